package formula

import "math"

// Ops are a processor's operations on its vectors V. Each writes its instructions when it is called, so a formula's order of
// evaluation is the order of the assembly. PlusProduct and MinusProduct overwrite their first argument.
type Ops[V any] struct {
	Constant                  func(x float64) V
	Add, Sub, Mul, Div        func(a, b V) V
	AtLeast, AtMost           func(x, limit V) V
	Abs                       func(x V) V
	PlusProduct, MinusProduct func(sum, a, b V) V
	BySign                    func(sign, negative, positive V) V
	Polynomial                func(x V, lowestFirst ...float64) V
	ToExponent                func(x V) V // shifts the low bits into a float's exponent
	OwnExp2                   func(t V) V // if set, stands for Exp2
}

// Exp2 is 2^t for t up to 0, with a relative error of 2e-7. It is zero below about 2^-64, and passes NaN on.
//
// It splits t into a whole n and a fraction. Adding 1.5 * 2^23 rounds t and leaves n in the low bits, from where a shift
// makes it an exponent. That exponent is biased so that the lowest n gives the bits of zero, and the polynomial for the
// fraction is scaled to make up for it.
func (o Ops[V]) Exp2(t V) V {
	if o.OwnExp2 != nil {
		return o.OwnExp2(t)
	}
	const lowest = -65
	const rounder, unbias = 3<<22 - lowest, 1 << (127 + lowest)
	t = o.AtLeast(t, o.Constant(lowest))
	rounded := o.Add(t, o.Constant(rounder))
	fraction := o.Sub(t, o.Sub(rounded, o.Constant(rounder)))
	power := o.ToExponent(rounded)
	// The polynomial of this degree that is 1 at 0 and has the least relative error from 2^f on [-0.5, 0.5].
	c := []float64{1, 0.693146978, 0.240222419, 0.0555073377, 0.00967152315, 0.00132647565}
	for i := range c {
		c[i] *= unbias
	}
	return o.Mul(o.Polynomial(fraction, c...), power)
}

// saturated is the |x| by which both GELUs are exactly 0 or x.
const saturated = 10

// normalTail is Φ(-a), for a from 0 to saturated. Its logarithm is nearly a parabola, so it needs no division. The
// polynomial is the minimax fit to log2 Φ(-a) on [0, 7], weighted by max(a, 1) Φ(-a): its error in GELU is under 2e-7.
func (o Ops[V]) normalTail(a V) V {
	return o.Exp2(o.Polynomial(a, -1, -1.15112185, -0.459041518, -0.0530276658, 0.00782350605, -0.000689342436, 2.38617871e-05))
}

// GELU is max(x, 0) - |x| Φ(-|x|).
func (o Ops[V]) GELU(x V) V {
	a := o.AtMost(o.Abs(x), o.Constant(saturated))
	positive := o.AtLeast(x, o.Constant(0))
	return o.MinusProduct(positive, a, o.normalTail(a))
}

// GELUSlope is Φ(x) + x φ(x), whose values at x and -x add up to 1.
func (o Ops[V]) GELUSlope(x V) V {
	a := o.AtMost(o.Abs(x), o.Constant(saturated))
	density := o.Exp2(o.Polynomial(o.Mul(a, a), -math.Log2(2*math.Pi)/2, -math.Log2E/2))
	left := o.MinusProduct(o.normalTail(a), a, density)
	return o.BySign(x, left, o.Sub(o.Constant(1), left))
}

const (
	tanhLinear = 2 * math.Sqrt2 / math.SqrtPi
	tanhCubic  = 0.044715 * tanhLinear
)

func (o Ops[V]) tanhArgument(x V) V {
	return o.Mul(x, o.Polynomial(o.Mul(x, x), tanhLinear, tanhCubic))
}

// GELUTanh is GELU's tanh form, x sigmoid(tanhLinear x + tanhCubic x³).
func (o Ops[V]) GELUTanh(x V) V { return o.timesSigmoid(x, o.tanhArgument(x)) }

// GELUTanhSlope is the slope of [Ops.GELUTanh].
func (o Ops[V]) GELUTanhSlope(x V) V {
	x = o.AtLeast(o.AtMost(x, o.Constant(saturated)), o.Constant(-saturated)) // or x³ could overflow
	return o.timesSigmoidSlope(o.tanhArgument(x), o.Mul(x, o.Polynomial(o.Mul(x, x), tanhLinear, 3*tanhCubic)))
}

// SiLU is x sigmoid(x).
func (o Ops[V]) SiLU(x V) V { return o.timesSigmoid(x, x) }

// SiLUSlope is the slope of [Ops.SiLU].
func (o Ops[V]) SiLUSlope(x V) V { return o.timesSigmoidSlope(x, x) }

// decay is exp(-|z|), which cannot overflow.
func (o Ops[V]) decay(z V) V { return o.Exp2(o.Mul(o.Abs(z), o.Constant(-math.Log2E))) }

// timesSigmoid is x sigmoid(z), where z has the sign of x.
func (o Ops[V]) timesSigmoid(x, z V) V {
	e := o.decay(z)
	return o.Div(o.BySign(x, o.Mul(x, e), x), o.Add(e, o.Constant(1)))
}

// timesSigmoidSlope is the slope of x sigmoid(z), given stretch = x dz/dx.
func (o Ops[V]) timesSigmoidSlope(z, stretch V) V {
	e := o.decay(z)
	large := o.Div(o.Constant(1), o.Add(e, o.Constant(1)))
	small := o.Mul(e, large)
	return o.PlusProduct(o.BySign(z, small, large), o.Mul(small, large), stretch)
}
