package main

import (
	"math"

	"github.com/assay/assay/internal/kernel/gen/fit"
)

func activations() {
	forward("gelu", 2, gelu)
	backward("gelu", geluSlope)
	forward("geluTanh", 3, func(x vec) vec { return timesSigmoid(x, tanhArgument(x)) })
	backward("geluTanh", geluTanhSlope)
	forward("silu", 3, func(x vec) vec { return timesSigmoid(x, x) })
	backward("silu", func(x vec) vec { return timesSigmoidSlope(x, x) })
	forward("relu", 4, func(x vec) vec { return atLeast(x, constant(0)) })
	function("reluBackward", backwardSignature, func() {
		dx, dy, x := base("dx"), base("dy"), base("x")
		sweep(length("x"), 4, func(w *window) {
			w.store(dx, zeroWhere(greaterOrEqual(constant(0), w.load(x)), w.load(dy)))
		})
	})
}

func forward(name string, group int, f func(x vec) vec) {
	function(name, "func(y, x []float32)", func() {
		y, x := base("y"), base("x")
		sweep(length("x"), group, func(w *window) { w.store(y, f(w.load(x))) })
	})
}

const backwardSignature = "func(dx, dy, x []float32)"

func backward(name string, slope func(x vec) vec) {
	function(name+"Backward", backwardSignature, func() {
		dx, dy, x := base("dx"), base("dy"), base("x")
		sweep(length("x"), 2, func(w *window) { w.store(dx, mul(slope(w.load(x)), w.load(dy))) })
	})
}

// saturated is the |x| by which both GELUs are exactly 0 or x.
const saturated = 10

// normalTail is Φ(-a), for a from 0 to saturated. Its logarithm is nearly a parabola, so it needs no division.
func normalTail(a vec) vec { return exp2(polynomial(a, fit.NormalTail()...)) }

// gelu is max(x, 0) - |x| Φ(-|x|).
func gelu(x vec) vec {
	a := atMost(abs(x), constant(saturated))
	tail := normalTail(a)
	return atLeast(x, constant(0)).minusProduct(a, tail)
}

// geluSlope is Φ(x) + x φ(x), whose values at x and -x add up to 1.
func geluSlope(x vec) vec {
	a := atMost(abs(x), constant(saturated))
	density := exp2(polynomial(mul(a, a), -math.Log2(2*math.Pi)/2, -math.Log2E/2))
	left := normalTail(a).minusProduct(a, density)
	return bySign(x, left, sub(constant(1), left))
}

// GELU's tanh form is x sigmoid(tanhLinear x + tanhCubic x³).
const (
	tanhLinear = 2 * math.Sqrt2 / math.SqrtPi
	tanhCubic  = 0.044715 * tanhLinear
)

func tanhArgument(x vec) vec { return mul(x, polynomial(mul(x, x), tanhLinear, tanhCubic)) }

func geluTanhSlope(x vec) vec {
	x = atLeast(atMost(x, constant(saturated)), constant(-saturated)) // or x³ could overflow
	return timesSigmoidSlope(tanhArgument(x), mul(x, polynomial(mul(x, x), tanhLinear, 3*tanhCubic)))
}

// decay is exp(-|z|), which cannot overflow.
func decay(z vec) vec { return exp2(mul(abs(z), constant(-math.Log2E))) }

// timesSigmoid is x sigmoid(z), where z has the sign of x.
func timesSigmoid(x, z vec) vec {
	e := decay(z)
	return div(bySign(x, mul(x, e), x), add(e, constant(1)))
}

// timesSigmoidSlope is the slope of x sigmoid(z), given stretch = x dz/dx.
func timesSigmoidSlope(z, stretch vec) vec {
	e := decay(z)
	large := div(constant(1), add(e, constant(1)))
	small := mul(e, large)
	return bySign(z, small, large).plusProduct(mul(small, large), stretch)
}
