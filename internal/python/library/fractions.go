package library

import (
	"math/big"
	"strings"

	"github.com/assay/assay/internal/python/syntax"
	"github.com/assay/assay/internal/python/value"
)

var fractionType = &value.Type{Name: "Fraction", Module: "fractions"}

// fraction is a Fraction. Its value is never changed.
type fraction struct{ r *big.Rat }

func init() {
	module("fractions", members{"Fraction": fractionType}, nil)
	constructor(fractionType, "(numerator=, denominator=)", func(t *thread, a []val) val {
		if !value.Given(a[1]) {
			if text, ok := a[0].(string); ok {
				return parseFraction(t, text)
			}
			return toFraction(t, value.Or(a[0], 0))
		}
		x, y := rational(t, value.Or(a[0], 0)), rational(t, a[1])
		if x == nil || y == nil {
			t.Throw(value.TypeError, "both arguments should be Rational instances")
		}
		return ratio(t, t.Mul(x.Num(), y.Denom()), t.Mul(x.Denom(), y.Num()))
	})
	statics(fractionType, table{"from_float(f)": func(t *thread, a []val) val {
		if !value.IsReal(a[0]) {
			t.Raise(value.TypeError, "Fraction.from_float() only takes floats")
		}
		return toFraction(t, a[0])
	}})
	methods(fractionType, table{"as_integer_ratio()": integerRatio, "limit_denominator(max_denominator=)": on(limitDenominator)})
	properties(fractionType, map[string]func(fraction) val{
		"numerator":   func(f fraction) val { return value.Int(f.r.Num()) },
		"denominator": func(f fraction) val { return value.Int(f.r.Denom()) },
	})
}

func toFraction(t *thread, v val) fraction {
	r := exact(t, v)
	t.Allocate(2, value.ObjectBytes+(r.Num().BitLen()+r.Denom().BitLen())/16)
	return fraction{r}
}

// rational returns the value of an int or a Fraction, or else nil.
func rational(t *thread, v val) *big.Rat {
	if _, ok := v.(fraction); ok || value.IsInt(v) {
		return t.Rat(v)
	}
	return nil
}

func ratio(t *thread, x, y *big.Int) fraction {
	if y.Sign() == 0 {
		t.Raise(value.ZeroDivisionError, "a Fraction's denominator is 0")
	}
	return fraction{t.Ratio(x, y)}
}

func parseFraction(t *thread, text string) val {
	digits, negative := signed(t, text)
	var f fraction
	if above, below, found := strings.Cut(digits, "/"); found {
		t.SpendQuadratic(8*len(digits), 8*len(digits))
		if x, y := syntax.Integer(above, 10), syntax.Integer(below, 10); x != nil && y != nil {
			f = ratio(t, t.Big(x), t.Big(y))
		}
	} else if _, ok := syntax.Float(digits); ok && digits[0] != '-' && digits[0] != '+' {
		f = toFraction(t, parseDecimal(t, digits))
	}
	if f.r == nil {
		t.Throw(value.ValueError, "Invalid literal for Fraction: "+t.Repr(text))
	}
	if negative {
		return f.Neg(t)
	}
	return f
}

// limitDenominator follows the continued fraction until its denominators grow too large.
func limitDenominator(t *thread, f fraction, a []val) val {
	limit := value.Or(a[0], 1_000_000)
	if !value.IsInt(limit) {
		t.Unsupported("a greatest denominator that is not an int")
	}
	if t.Big(limit).Sign() <= 0 {
		t.Throw(value.ValueError, "max_denominator should be at least 1")
	}
	if f.r.Denom().Cmp(t.Big(limit)) <= 0 {
		return f
	}
	step := func(before, k, last *big.Int) *big.Int { return new(big.Int).Add(before, t.Mul(k, last)) }
	p0, q0, p1, q1 := big.NewInt(0), big.NewInt(1), big.NewInt(1), big.NewInt(0)
	for n, d := f.r.Num(), f.r.Denom(); ; {
		k, rest := t.DivMod(n, d)
		q2 := step(q0, k, q1)
		if q2.Cmp(t.Big(limit)) > 0 {
			break
		}
		p0, q0, p1, q1, n, d = p1, q1, step(p0, k, p1), q2, d, rest
	}
	k, _ := t.DivMod(new(big.Int).Sub(t.Big(limit), q0), q1)
	between, last := ratio(t, step(p0, k, p1), step(q0, k, q1)), ratio(t, p1, q1)
	if t.Compare(syntax.LessEqual, t.Abs(t.Binary(syntax.Sub, last, f)), t.Abs(t.Binary(syntax.Sub, between, f))) {
		return last
	}
	return between
}

func (fraction) Type() *value.Type         { return fractionType }
func (f fraction) Truth() bool             { return f.r.Sign() != 0 }
func (f fraction) Rat(*thread) *big.Rat    { return f.r }
func (f fraction) Float(t *thread) float64 { return t.Quotient(f.r.Num(), f.r.Denom()) }
func (f fraction) Pos(*thread) val         { return f }
func (f fraction) Neg(t *thread) val       { return fraction{new(big.Rat).Neg(toFraction(t, f).r)} }
func (f fraction) Abs(t *thread) val       { return fraction{new(big.Rat).Abs(toFraction(t, f).r)} }

func (f fraction) Round(t *thread, digits int) val {
	unit := t.Binary(syntax.Pow, fraction{big.NewRat(1, 10)}, digits)
	return t.Binary(syntax.Mul, t.Round(t.Binary(syntax.Div, f, unit), nil), unit)
}

func (f fraction) Str(t *thread) string {
	if f.r.IsInt() {
		return t.Digits(f.r.Num(), 10)
	}
	return t.Digits(f.r.Num(), 10) + "/" + t.Digits(f.r.Denom(), 10)
}

func (f fraction) Repr(t *thread) string {
	return "Fraction(" + t.Digits(f.r.Num(), 10) + ", " + t.Digits(f.r.Denom(), 10) + ")"
}

func (f fraction) Binary(t *thread, op syntax.Op, other val, reflected bool) val {
	x, y := f.r, rational(t, other)
	if _, isFloat := other.(float64); y == nil && !isFloat || op > syntax.Pow {
		return nil
	}
	if reflected {
		x, y = y, x
	}
	switch {
	case x == nil && op == syntax.Pow && y.IsInt():
		return t.Binary(op, other, value.Int(y.Num()))
	case x == nil:
		return t.Binary(op, other, f.Float(t))
	case y == nil:
		return t.Binary(op, f.Float(t), other)
	case op != syntax.Pow:
		return arithmetic(t, op, x, y)
	case !y.IsInt():
		return t.Binary(op, fraction{x}.Float(t), fraction{y}.Float(t))
	case reflected && y.Sign() >= 0:
		return t.Binary(op, other, value.Int(y.Num()))
	case y.Sign() < 0:
		x = ratio(t, x.Denom(), x.Num()).r
	}
	n := new(big.Int).Abs(y.Num())
	return ratio(t, t.Power(x.Num(), n), t.Power(x.Denom(), n))
}

func arithmetic(t *thread, op syntax.Op, x, y *big.Rat) val {
	if op == syntax.Mul {
		return ratio(t, t.Mul(x.Num(), y.Num()), t.Mul(x.Denom(), y.Denom()))
	}
	a, b := t.Mul(x.Num(), y.Denom()), t.Mul(y.Num(), x.Denom())
	switch op {
	case syntax.Div:
		return ratio(t, a, b)
	case syntax.FloorDiv:
		return t.Binary(op, value.Int(a), value.Int(b))
	}
	return ratio(t, t.Big(t.Binary(op, value.Int(a), value.Int(b))), t.Mul(x.Denom(), y.Denom()))
}
