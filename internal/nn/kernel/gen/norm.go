package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func moments() {
	function("sumAVX2", "func(x []float32) float32", func() {
		x, sums := base("x"), zeros(4)
		sweep(length("x"), len(sums), func(w window) { sums[:w.vectors].plus(w.load(x)) })
		result(0, fold(VADDPS, sums))
	})
	function("squaresAVX2", "func(x []float32, mean float32) float32", func() {
		x, mean, sums := base("x"), scalar("mean"), zeros(4)
		sweep(length("x"), len(sums), func(w window) {
			centred := w.only(sub(w.load(x), mean))
			sums[:w.vectors].plusProduct(centred, centred)
		})
		result(0, fold(VADDPS, sums))
	})
}

// norm takes all the rows in one call, so that the processor starts on the next while the folds of one are under way.
func norm(set isa) {
	functionIn(set, "norm", "func(y, x, gain, bias []float32, eps float32, centred bool)", func() {
		y, x, gain, bias, n := base("y"), base("x"), base("gain"), base("bias"), length("gain")
		end, count, eps := address(indexed(x, length("x"), 4)), vec{width.vector()}, scalar("eps")
		VMOVQ(n, firstLanes(count[0]))
		VPBROADCASTD(firstLanes(count[0]), count[0])
		VCVTDQ2PS(count[0], count[0])
		average := func(addTo func(sums vec, w window)) vec {
			sums := zeros(4)
			sweep(n, len(sums), func(w window) { addTo(sums[:w.vectors], w) })
			return div(fold(VADDPS, sums), count)
		}

		row, uncentred, unbiased, stored := label("row"), label("uncentred"), label("unbiased"), label("stored")
		here(row)
		mean := zeros(1)
		CMPB(Load(Param("centred"), GP8()), U8(0))
		JE(uncentred)
		mean.plus(average(func(sums vec, w window) { sums.plus(w.load(x)) }))
		here(uncentred)
		variance := average(func(sums vec, w window) {
			centred := w.only(sub(w.load(x), mean))
			sums.plusProduct(centred, centred)
		})
		scale := div(constant(1), sqrt(add(variance, eps)))
		normalised := func(w window) vec { return mul(sub(w.load(x), mean), scale) }
		CMPQ(length("bias"), n)
		JNE(unbiased)
		sweep(n, 2, func(w window) { w.store(y, normalised(w).timesPlus(w.load(gain), w.load(bias))) })
		JMP(stored)
		here(unbiased)
		sweep(n, 2, func(w window) { w.store(y, mul(normalised(w), w.load(gain))) })
		here(stored)
		LEAQ(indexed(y, n, 4), y)
		LEAQ(indexed(x, n, 4), x)
		CMPQ(x, end)
		JB(row)
	})
}

func normGradients() {
	function("normSumsAVX2", "func(dy, x, gain []float32, mean float32) (plain, weighted float32)", func() {
		dy, x, gain, mean := base("dy"), base("x"), base("gain"), scalar("mean")
		plain, weighted := zeros(2), zeros(2)
		sweep(length("x"), len(plain), func(w window) {
			g := mul(w.load(dy), w.load(gain))
			plain[:w.vectors].plus(g)
			weighted[:w.vectors].plusProduct(g, sub(w.load(x), mean))
		})
		result(0, fold(VADDPS, plain))
		result(1, fold(VADDPS, weighted))
	})
	function("normBackwardAVX2", "func(dx, dy, x, gain []float32, mean, scale, slope, offset float32)", func() {
		dx, dy, x, gain := base("dx"), base("dy"), base("x"), base("gain")
		mean, scale, slope, offset := scalar("mean"), scalar("scale"), scalar("slope"), scalar("offset")
		sweep(length("x"), 4, func(w window) {
			g := sub(mul(w.load(dy), w.load(gain)), offset)
			w.store(dx, mul(g.minusProduct(sub(w.load(x), mean), slope), scale))
		})
	})
	function("gainGradientAVX2", "func(dgain, dy, x []float32, mean, scale float32)", func() {
		dgain, dy, x, mean, scale := base("dgain"), base("dy"), base("x"), scalar("mean"), scalar("scale")
		sweep(length("x"), 4, func(w window) {
			normalised := mul(sub(w.load(x), mean), scale)
			w.store(dgain, w.load(dgain).plusProduct(normalised, w.load(dy)))
		})
	})
}
