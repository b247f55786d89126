package expr

import (
	"math"
	"math/big"
	"math/bits"
)

// highestRoot bounds the roots that are tried exactly.
const highestRoot = 64

// PowerOfTen returns 10 to the power n, for n no further from 0 than a few thousand.
func PowerOfTen(n int) Rat { return Int(10).raise(int64(n)) }

// Pow returns x to the power y, or false if that is irrational, undefined or too large.
func (x Rat) Pow(y Rat) (Rat, bool) {
	n, degree, small := y.Small()
	if !small || degree > highestRoot || x.Sign() == 0 && n < 0 || x.powerBits(n)/degree > mostBits {
		return Rat{}, false
	}
	if degree > 1 {
		var exact bool
		if x, exact = x.root(degree); !exact {
			return Rat{}, false
		}
	}
	return x.raise(n), true
}

// height returns the size in bits of the larger of the numerator and the denominator.
func (x Rat) height() int {
	if x.large != nil {
		return max(x.large.Num().BitLen(), x.large.Denom().BitLen())
	}
	return bits.Len64(uint64(max(x.num, -x.num, x.den())))
}

// powerBits estimates the height of x to the power n, to within a factor of two.
func (x Rat) powerBits(n int64) int64 { return max(n, -n) * int64(x.height()-1) }

func (x Rat) raise(n int64) Rat {
	if n < 0 {
		x, n = Int(1).Quo(x), -n
	}
	if n < 63 && n*int64(x.height()) < 63 && x.large == nil {
		num, den := int64(1), int64(1)
		for range n {
			num, den = num*x.num, den*x.den()
		}
		return Ratio(num, den)
	}
	r, exponent, power := x.view(), big.NewInt(n), reduced(1, 1) // the powers of lowest terms are lowest terms
	power.Num().Exp(r.Num(), exponent, nil)
	power.Denom().Exp(r.Denom(), exponent, nil)
	return own(power)
}

// root returns the real root of x, if it is rational.
func (x Rat) root(degree int64) (Rat, bool) {
	if x.Sign() < 0 {
		r, exact := x.Neg().root(degree)
		return r.Neg(), exact && degree%2 == 1
	}
	if x.large == nil {
		nearest := func(n int64) int64 { return int64(math.Round(math.Pow(float64(n), 1/float64(degree)))) }
		r := Ratio(nearest(x.num), nearest(x.den()))
		return r, r.raise(degree) == x
	}
	r := x.view()
	num, exact := wholeRoot(r.Num(), degree)
	if !exact {
		return Rat{}, false
	}
	den, exact := wholeRoot(r.Denom(), degree)
	return own(new(big.Rat).SetFrac(num, den)), exact
}

// wholeRoot finds the floor of a root by Newton's method, from above, and reports whether it is the root itself.
func wholeRoot(n *big.Int, degree int64) (*big.Int, bool) {
	if n.BitLen() < 2 {
		return n, true
	}
	d, dLess1 := big.NewInt(degree), big.NewInt(degree-1)
	x := new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen()/int(degree)+1))
	for {
		power := new(big.Int).Exp(x, dLess1, nil)
		next := new(big.Int).Mul(x, dLess1)
		next.Add(next, new(big.Int).Quo(n, power)).Quo(next, d)
		if next.Cmp(x) >= 0 {
			return x, power.Mul(power, x).Cmp(n) == 0
		}
		x = next
	}
}

// power returns x to the power y.
func (c *Calculator) power(x, y Value) Value {
	n, degree, small := y.exact.Small()
	small = small && y.isExact()
	switch {
	case !c.finite(x, y):
		return Value{}
	case x.isZero():
		return c.powerOfZero(y)
	case x.isExact() && small:
		if !c.burn(x.exact.Bits()*int(min(degree, 8)) + int(min(x.exact.powerBits(n)/degree, mostBits))) {
			return Value{}
		}
		if r, ok := x.exact.Pow(y.exact); ok {
			return exactly(r)
		}
		if degree == 1 {
			return c.fail(ErrTooLarge)
		}
	}
	negative := x.isReal() && x.sign() < 0
	switch {
	case small && degree == 1:
		return c.wholePower(x, n)
	case small && negative && degree%2 == 1:
		return c.mul(c.power(x.neg(), y), exactly(Int(1-2*(n&1))))
	case small && degree == 2 && x.isReal():
		return c.wholePower(c.squareRoot(x), n)
	}
	return c.exp(c.mul(y, c.ln(x)))
}

func (c *Calculator) powerOfZero(y Value) Value {
	switch {
	case !y.isReal() || y.isZero():
		return c.fail(ErrUndefined)
	case y.sign() < 0:
		return c.fail(ErrDivisionByZero)
	}
	return Value{}
}

func (c *Calculator) wholePower(x Value, n int64) Value {
	if n < 0 {
		return c.quo(one, c.wholePower(x, -n))
	}
	if n == 0 {
		return one
	}
	result := x
	for bit := bits.Len64(uint64(n)) - 2; bit >= 0; bit-- {
		if result = c.mul(result, result); n>>bit&1 == 1 {
			result = c.mul(result, x)
		}
	}
	return result
}

// squareRoot is for a real x.
func (c *Calculator) squareRoot(x Value) Value {
	if !c.burnFloats(10) {
		return Value{}
	}
	z := newComplex(c.precision)
	z.re.Abs(&c.complexOf(x).re)
	z.re.Sqrt(&z.re)
	if x.sign() < 0 {
		c.leftReals = true
		return c.mul(c.settle(z), c.imaginaryUnit())
	}
	return c.settle(z)
}
