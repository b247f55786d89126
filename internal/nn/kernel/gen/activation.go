package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/assay/assay/internal/nn/kernel/gen/formula"
)

func (w isa) ops() formula.Ops[vec] {
	ops := formula.Ops[vec]{
		Constant: constant, Add: add, Sub: sub, Mul: mul, Div: div, AtLeast: atLeast, AtMost: atMost, Abs: abs,
		PlusProduct: vec.plusProduct, MinusProduct: vec.minusProduct, BySign: bySign, Polynomial: polynomial,
		ToExponent: func(x vec) vec { return shiftLeft(x, 23) },
	}
	if w.isWide() {
		ops.OwnExp2 = wideExp2
	}
	return ops
}

// wideExp2 is Exp2 with AVX-512's own instructions for the fraction and the exponent. Its polynomial is for [0, 1).
func wideExp2(t vec) vec {
	p := polynomial(fraction(t), 1, 0.693151312, 0.24016445, 0.0557999128, 0.00901703079, 0.00186712984)
	for i := range p {
		large := K()
		VCMPPS(notLess, constant(-64)[0], t[i], large)
		VSCALEFPS_Z(t[i], p[i], large, p[i])
	}
	return p
}

// fraction is how far t lies above its floor.
func fraction(t vec) vec {
	const aboveFloor = 9
	return apply(func(ops ...Op) { VREDUCEPS(U8(aboveFloor), ops[1], ops[2]) }, t, t)
}

func activations(w isa) {
	forward := func(name string, group int, f func(x vec) vec) {
		functionIn(w, name, "func(y, x []float32)", func() {
			y, x := base("y"), base("x")
			sweep(length("x"), group, func(w window) { w.store(y, f(w.load(x))) })
		})
	}
	ops := w.ops()
	forward("gelu", 3, ops.GELU)
	forward("geluTanh", 3, ops.GELUTanh)
	forward("silu", 3, ops.SiLU)
	forward("relu", 4, func(x vec) vec { return atLeast(x, constant(0)) })
}

func slopes(set isa) {
	backward := func(name string, group int, gradient func(dy, x vec) vec) {
		functionIn(set, name+"Backward", "func(dx, dy, x []float32)", func() {
			dx, dy, x := base("dx"), base("dy"), base("x")
			sweep(length("x"), group, func(w window) { w.store(dx, gradient(w.load(dy), w.load(x))) })
		})
	}
	times := func(slope func(x vec) vec) func(dy, x vec) vec {
		return func(dy, x vec) vec { return mul(slope(x), dy) }
	}
	ops := set.ops()
	backward("gelu", 1, times(ops.GELUSlope))
	backward("geluTanh", 2, times(ops.GELUTanhSlope))
	backward("silu", 2, times(ops.SiLUSlope))
	backward("relu", 4, func(dy, x vec) vec { return and(dy, compare(x, notLessOrEqual, constant(0))) })
}
