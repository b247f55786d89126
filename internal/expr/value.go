package expr

import "math/big"

// A Value is a rational, a complex number of high precision, or an infinity. The zero Value is 0. Values are immutable.
type Value struct {
	exact    Rat // or the sign of an infinity
	inexact  *bigComplex
	infinite bool
}

var one = exactly(Int(1))

func exactly(r Rat) Value { return Value{exact: r} }

// Exact returns v, if it is known to be rational.
func (v Value) Exact() (Rat, bool) { return v.exact, v.isExact() }

// Real returns v exactly, or else to more than 70 digits. It reports false if v is complex or infinite.
func (v Value) Real() (Rat, bool) {
	if v.inexact == nil || !v.isReal() {
		return v.exact, v.isExact()
	}
	r, _ := v.inexact.re.Rat(nil)
	return own(r), true
}

// Float64 returns the nearest float64, or false if v is complex or infinite.
func (v Value) Float64() (float64, bool) {
	if v.inexact == nil {
		return v.exact.Float64(), !v.infinite
	}
	f, _ := v.inexact.re.Float64()
	return f, v.isReal()
}

func (v Value) isExact() bool { return v.inexact == nil && !v.infinite }
func (v Value) isZero() bool  { return v == Value{} }
func (v Value) isReal() bool  { return v.inexact == nil || v.inexact.im.Sign() == 0 }

// sign is that of the real part.
func (v Value) sign() int {
	if v.inexact != nil {
		return v.inexact.re.Sign()
	}
	return v.exact.Sign()
}

func (v Value) neg() Value {
	if v.inexact == nil {
		return Value{exact: v.exact.Neg(), infinite: v.infinite}
	}
	z := newComplex(v.inexact.re.Prec())
	return Value{inexact: z.sub(z, v.inexact)}
}

// trusted returns how many of the bits of an inexact value are taken to be right.
func (c *Calculator) trusted() int { return int(c.precision) * 2 / 3 }

// complexOf returns a finite v as a number that must not be changed.
func (c *Calculator) complexOf(v Value) *bigComplex {
	if v.inexact != nil {
		return v.inexact
	}
	c.span = max(c.span, v.exact.height())
	z := newComplex(c.precision)
	if n, whole := v.exact.Int64(); whole {
		z.re.SetInt64(n)
	} else {
		z.re.SetRat(v.exact.view())
	}
	return z
}

// settle makes a value of a new result. It clears the noise of rounding from a part that is 0 and from a whole number.
func (c *Calculator) settle(z *bigComplex) Value { return c.settleAmong(z, z.exponent()) }

// settleAmong is settle for a result of operands with the given exponent, which may have cancelled.
func (c *Calculator) settleAmong(z *bigComplex, exponent int) Value {
	noise := exponent - c.trusted()
	for _, part := range [...]*big.Float{&z.re, &z.im} {
		if e := exponentOf(part); e <= noise || e == zeroExponent {
			part.SetInt64(0)
		} else {
			c.span = max(c.span, e, -e)
		}
	}
	if c.span > widestSpan {
		return c.fail(ErrTooLarge)
	}
	if z.im.Sign() == 0 {
		var rest big.Float
		nearest, _ := rest.Add(&z.re, big.NewFloat(0.5*float64(z.re.Sign()))).Int(nil)
		if exponentOf(rest.Sub(&z.re, rest.SetInt(nearest))) <= max(noise, zeroExponent) {
			return exactly(ownInt(nearest))
		}
	}
	return Value{inexact: z}
}

// finite reports whether arithmetic can go on with x and y.
func (c *Calculator) finite(x, y Value) bool {
	if x.infinite || y.infinite {
		c.fail(ErrUndefined)
	}
	return c.err == nil
}

// afford pays for one operation on x and y, and reports whether it can be done.
func (c *Calculator) afford(x, y Value) bool {
	if x.inexact != nil || y.inexact != nil {
		c.burnFloats(4)
	}
	return c.finite(x, y) && c.burn(x.exact.Bits()+y.exact.Bits())
}

func (c *Calculator) add(x, y Value) Value {
	switch {
	case !c.afford(x, y):
		return Value{}
	case x.isExact() && y.isExact():
		return exactly(x.exact.Add(y.exact))
	}
	a, b := c.complexOf(x), c.complexOf(y)
	return c.settleAmong(newComplex(c.precision).add(a, b), max(a.exponent(), b.exponent()))
}

func (c *Calculator) sub(x, y Value) Value { return c.add(x, y.neg()) }

func (c *Calculator) mul(x, y Value) Value {
	switch {
	case !c.afford(x, y):
		return Value{}
	case x.isExact() && y.isExact():
		return exactly(x.exact.Mul(y.exact))
	}
	return c.settle(newComplex(c.precision).mul(c.complexOf(x), c.complexOf(y)))
}

func (c *Calculator) quo(x, y Value) Value {
	switch {
	case !c.afford(x, y):
		return Value{}
	case y.isZero():
		return c.fail(ErrDivisionByZero)
	case x.isExact() && y.isExact():
		return exactly(x.exact.Quo(y.exact))
	}
	return c.settle(newComplex(c.precision).quo(c.complexOf(x), c.complexOf(y)))
}

func (c *Calculator) exp(x Value) Value {
	if !c.finite(x, x) || !c.burnSeries(1) {
		return Value{}
	}
	z := c.complexOf(x)
	if exponentOf(&z.re) > 12 || exponentOf(&z.im) > 64 {
		return c.fail(ErrTooLarge)
	}
	return c.settle(exponential(z))
}

func (c *Calculator) ln(x Value) Value {
	switch {
	case !c.finite(x, x) || !c.burnSeries(2) || x == one:
		return Value{}
	case x.isZero():
		return c.fail(ErrUndefined)
	}
	c.leftReals = c.leftReals || x.isReal() && x.sign() < 0
	z := logarithm(c.complexOf(x))
	return c.settleAmong(z, max(z.exponent(), 0))
}

func (c *Calculator) imaginaryUnit() Value {
	z := newComplex(c.precision)
	z.im.SetInt64(1)
	return Value{inexact: z}
}

func (c *Calculator) pi() Value {
	if c.precision > leastPrecision && !c.burnSeries(2) {
		return Value{}
	}
	return Value{inexact: pi(c.precision)}
}
