package main

import "github.com/assay/assay/internal/nn/kernel/gen/formula"

var ops = formula.Ops[vec]{
	Constant: constant, Add: add, Sub: sub, Mul: mul, Div: div, AtLeast: atLeast, AtMost: atMost, Abs: abs,
	PlusProduct: vec.plusProduct, MinusProduct: vec.minusProduct, BySign: bySign, Polynomial: polynomial,
	ToExponent: func(x vec) vec { return shiftLeft(x, 23) },
}

func activations(w isa) {
	forward := func(name string, group int, f func(x vec) vec) {
		functionIn(w, name, "func(y, x []float32)", func() {
			y, x := base("y"), base("x")
			sweep(length("x"), group, func(w window) { w.store(y, f(w.load(x))) })
		})
	}
	if w.isWide() {
		forward("gelu", 2, ops.GELU) // its constants take most of the registers
	} else {
		forward("gelu", 3, ops.GELU)
	}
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
	backward("gelu", 1, times(ops.GELUSlope))
	backward("geluTanh", 1, times(ops.GELUTanhSlope))
	backward("silu", 2, times(ops.SiLUSlope))
	backward("relu", 4, func(dy, x vec) vec { return and(dy, compare(x, notLessOrEqual, constant(0))) })
}
