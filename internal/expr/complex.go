package expr

import (
	"math"
	"math/big"
	"math/cmplx"
	"sync"
)

// A bigComplex is a complex number of high precision. Its methods set the receiver, which may also be an operand.
type bigComplex struct{ re, im big.Float }

// zeroExponent stands for the binary exponent of 0, which is below any other.
const zeroExponent = math.MinInt32

func newComplex(precision uint) *bigComplex {
	z := new(bigComplex)
	z.re.SetPrec(precision)
	z.im.SetPrec(precision)
	return z
}

func exponentOf(x *big.Float) int {
	if x.Sign() == 0 {
		return zeroExponent
	}
	return x.MantExp(nil)
}

// exponent returns the binary exponent of the larger part.
func (z *bigComplex) exponent() int { return max(exponentOf(&z.re), exponentOf(&z.im)) }

func (z *bigComplex) add(x, y *bigComplex) *bigComplex {
	z.re.Add(&x.re, &y.re)
	z.im.Add(&x.im, &y.im)
	return z
}

func (z *bigComplex) sub(x, y *bigComplex) *bigComplex {
	z.re.Sub(&x.re, &y.re)
	z.im.Sub(&x.im, &y.im)
	return z
}

// shift sets z to x times 2 to the power n.
func (z *bigComplex) shift(x *bigComplex, n int) *bigComplex {
	z.re.SetMantExp(z.re.Set(&x.re), n)
	z.im.SetMantExp(z.im.Set(&x.im), n)
	return z
}

func (z *bigComplex) mul(x, y *bigComplex) *bigComplex {
	if x.im.Sign() == 0 && y.im.Sign() == 0 {
		z.re.Mul(&x.re, &y.re)
		z.im.SetInt64(0)
		return z
	}
	var ac, bd, ad, bc big.Float
	ac.Mul(&x.re, &y.re)
	bd.Mul(&x.im, &y.im)
	ad.Mul(&x.re, &y.im)
	bc.Mul(&x.im, &y.re)
	z.re.Sub(&ac, &bd)
	z.im.Add(&ad, &bc)
	return z
}

// quo is for y other than 0.
func (z *bigComplex) quo(x, y *bigComplex) *bigComplex {
	if y.im.Sign() != 0 {
		conjugate := newComplex(z.re.Prec())
		conjugate.re.Set(&y.re)
		conjugate.im.Neg(&y.im)
		x, y = newComplex(z.re.Prec()).mul(x, conjugate), conjugate.mul(y, conjugate)
	}
	z.im.Quo(&x.im, &y.re)
	z.re.Quo(&x.re, &y.re)
	return z
}

// seriesLength is about how many squarings, and how many terms, an exponential takes.
func seriesLength(precision uint) int { return int(math.Sqrt(float64(precision))) }

// A gaussian is a complex number with whole parts. As a number with a fixed point it computes without allocating.
type gaussian struct {
	re, im         big.Int
	ac, bd, ad, bc big.Int // room for products
}

// mul multiplies z by x, which may be z, and drops so many bits.
func (z *gaussian) mul(x *gaussian, drop uint) {
	z.ac.Sub(z.ac.Mul(&z.re, &x.re), z.bd.Mul(&z.im, &x.im))
	z.ad.Add(z.ad.Mul(&z.re, &x.im), z.bc.Mul(&z.im, &x.re))
	z.re.Rsh(&z.ac, drop)
	z.im.Rsh(&z.ad, drop)
}

func (z *gaussian) bits() int { return max(z.re.BitLen(), z.im.BitLen()) }

// exponential halves x until Taylor's series is short, and squares the sum back.
func exponential(x *bigComplex) *bigComplex {
	const guardBits = 16
	halvings := max(0, x.exponent()+seriesLength(x.re.Prec()))
	point := int(x.re.Prec()) + halvings + guardBits
	var small, sum, term gaussian
	z := newComplex(x.re.Prec()).shift(x, point-halvings)
	z.re.Int(&small.re)
	z.im.Int(&small.im)
	term.re.Set(sum.re.SetBit(&sum.re, point, 1))
	var n, rest big.Int
	for i := int64(1); term.bits() > 1; i++ {
		term.mul(&small, uint(point))
		term.re.QuoRem(&term.re, n.SetInt64(i), &rest)
		term.im.QuoRem(&term.im, &n, &rest)
		sum.re.Add(&sum.re, &term.re)
		sum.im.Add(&sum.im, &term.im)
	}
	scale := -point // the sum stands for itself times 2 to this power
	for range halvings {
		drop := 2*sum.bits() - point
		sum.mul(&sum, uint(drop))
		scale = 2*scale + drop
	}
	z.re.SetInt(&sum.re)
	z.im.SetInt(&sum.im)
	return z.shift(z, scale)
}

// logarithm refines a float64's guess by Halley's method, which triples the good bits each time. It is for x other than 0.
func logarithm(x *bigComplex) *bigComplex {
	scaled := newComplex(53).shift(x, -x.exponent())
	re, _ := scaled.re.Float64()
	im, _ := scaled.im.Float64()
	if x.im.Sign() == 0 {
		im = 0 // not -0, which lies across the cut
	}
	guess := cmplx.Log(complex(re, im))
	y := newComplex(53)
	y.re.SetFloat64(real(guess) + float64(x.exponent())*math.Ln2)
	y.im.SetFloat64(imag(guess))
	for good, full := uint(36), x.re.Prec(); good < full; {
		good *= 3
		precision := min(good+32, full)
		y = newComplex(precision).shift(y, 0)
		power := exponential(y)
		step := newComplex(precision).sub(x, power)
		y.add(y, step.shift(step.quo(step, power.add(power, x)), 1))
	}
	return y
}

// pi returns a number that must not be changed.
func pi(precision uint) *bigComplex {
	if precision == leastPrecision {
		return usualPi()
	}
	return computePi(precision)
}

var usualPi = sync.OnceValue(func() *bigComplex { return computePi(leastPrecision) })

func computePi(precision uint) *bigComplex {
	z := newComplex(precision)
	z.re.SetInt64(-1)
	z.re.Set(&logarithm(z).im)
	return z
}
