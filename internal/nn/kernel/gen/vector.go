package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/assay/assay/internal/nn/kernel/gen/formula"
)

func arithmetic(set isa) {
	binary := func(name string, operation func(a, b vec) vec) {
		functionIn(set, name, "func(y, a, b []float32)", func() {
			y, a, b := base("y"), base("a"), base("b")
			sweep(length("y"), 4, func(w window) { w.store(y, operation(w.load(a), w.load(b))) })
		})
	}
	binary("add", add)
	binary("mul", mul)
	functionIn(set, "scale", "func(y, x []float32, s float32)", func() {
		y, x, s := base("y"), base("x"), scalar("s")
		sweep(length("y"), 4, func(w window) { w.store(y, mul(w.load(x), s)) })
	})
	functionIn(set, "axpy", "func(y, x []float32, s float32)", func() {
		y, x, s := base("y"), base("x"), scalar("s")
		sweep(length("y"), 4, func(w window) { w.store(y, w.load(y).plusProduct(w.load(x), s)) })
	})
}

func addRows(set isa) {
	functionIn(set, "addRows", "func(sum, table []float32, rows []int32)", func() {
		sum, rowBytes := base("sum"), length("sum")
		SHLQ(U8(2), rowBytes)
		sweep(length("sum"), 4, func(w window) {
			total, rows := w.load(sum), base("rows")
			countDown(length("rows"), 1, func() {
				row := GP64()
				MOVLQSX(at(rows, 0), row)
				IMULQ(rowBytes, row)
				ADDQ(base("table"), row)
				total.plus(w.load(row))
				ADDQ(U8(4), rows)
			})
			w.store(sum, total)
		})
	})
}

func dot() {
	function("dotAVX2", "func(a, b []float32) float32", func() {
		a, b, sums := base("a"), base("b"), zeros(4)
		sweep(length("a"), len(sums), func(w window) { sums[:w.vectors].plusProduct(w.load(a), w.load(b)) })
		result(0, fold(VADDPS, sums))
	})
}

func rotate(set isa) {
	functionIn(set, "rotate", "func(y, x, cos, sin []float32)", func() {
		y1, x1, cos, sin := base("y"), base("x"), base("cos"), base("sin")
		half, end := length("cos"), address(indexed(x1, length("x"), 4))
		head := label("head")
		here(head)
		y2, x2 := address(indexed(y1, half, 4)), address(indexed(x1, half, 4))
		sweep(half, 2, func(w window) {
			a, b, c, s := w.load(x1), w.load(x2), w.load(cos), w.load(sin)
			w.store(y1, mul(a, c).minusProduct(b, s))
			w.store(y2, mul(b, c).plusProduct(a, s))
		})
		LEAQ(indexed(y2, half, 4), y1)
		LEAQ(indexed(x2, half, 4), x1)
		CMPQ(x1, end)
		JB(head)
	})
}

func adamW() {
	flush := func(moment vec) vec { return and(moment, compare(abs(moment), notLess, constant(formula.TinyMoment))) }
	function("adamWAVX2", "func(w, g, m, v []float32, gradientScale, beta1, beta2, shrink, rate, epsilon float32)", func() {
		weights, g, m, v := base("w"), base("g"), base("m"), base("v")
		beta1, beta2 := scalar("beta1"), scalar("beta2")
		rest1, rest2 := sub(constant(1), beta1), sub(constant(1), beta2)
		sweep(length("w"), 2, func(w window) {
			gradient := mul(w.load(g), scalar("gradientScale"))
			first := flush(mul(w.load(m), beta1).plusProduct(gradient, rest1))
			second := flush(mul(w.load(v), beta2).plusProduct(mul(gradient, rest2), gradient))
			w.store(m, first)
			w.store(v, second)
			step := div(first, add(sqrt(second), scalar("epsilon")))
			w.store(weights, mul(w.load(weights), scalar("shrink")).minusProduct(step, scalar("rate")))
		})
	})
}
