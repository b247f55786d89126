package library

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/python/syntax"
	"github.com/assay/assay/internal/python/value"
)

var (
	decimalType      = &value.Type{Name: "Decimal", Module: "decimal"}
	invalidOperation = exception("InvalidOperation", "decimal", value.ArithmeticError)
	decimalByZero    = exception("DivisionByZero", "decimal", value.ZeroDivisionError)
)

// decimal is a finite Decimal: ±coefficient × 10^exponent. It is never changed.
type decimal struct {
	negative    bool
	coefficient *big.Int
	exponent    int
}

// maxExponent is far inside CPython's, so overflow and subnormal numbers never arise.
const maxExponent = 100_000

func init() {
	constants := members{"Decimal": decimalType, "InvalidOperation": invalidOperation, "DivisionByZero": decimalByZero}
	for name := range roundings {
		constants[name] = name
	}
	module("decimal", constants, table{"getcontext()": func(t *thread, _ []val) val { return contextOf(t) }})
	constructor(decimalType, "(value=)", func(t *thread, a []val) val {
		switch v := value.Or(a[0], 0).(type) {
		case string:
			return parseDecimal(t, v)
		case float64:
			r := t.Rat(finite(t, v))
			twos := r.Denom().BitLen() - 1
			return newDecimal(t, math.Signbit(v), t.Mul(r.Num(), t.Power(big.NewInt(5), big.NewInt(int64(twos)))), -twos)
		case value.Tuple, *value.List:
			t.Unsupported("a Decimal made from a sequence")
		}
		return mustBeDecimal(t, value.Or(a[0], 0))
	})
	integral := on(func(t *thread, d decimal, a []val) val {
		return d.rescale(t, max(0, d.exponent), contextOf(t).roundingOr(t, a[0]))
	})
	methods(decimalType, table{
		"quantize(exp, rounding=)": on(func(t *thread, d decimal, a []val) val {
			return d.quantize(t, mustBeDecimal(t, a[0]).exponent, contextOf(t).roundingOr(t, a[1]))
		}),
		"to_integral_value(rounding=)": integral,
		"to_integral(rounding=)":       integral,
		"normalize()":                  on(func(t *thread, d decimal, _ []val) val { return contextOf(t).fit(t, d).normalise(t) }),
		"sqrt()":                       on(func(t *thread, d decimal, _ []val) val { return contextOf(t).sqrt(t, d) }),
		"is_zero()":                    on(func(_ *thread, d decimal, _ []val) val { return !d.Truth() }),
		"as_integer_ratio()":           integerRatio,
	})
}

// newDecimal ignores the sign of coefficient.
func newDecimal(t *thread, negative bool, coefficient *big.Int, exponent int) decimal {
	if exponent < -maxExponent || exponent > maxExponent {
		t.Unsupported("a Decimal with an exponent beyond %d", maxExponent)
	}
	t.ReserveBits(float64(coefficient.BitLen()))
	return decimal{negative, new(big.Int).Abs(coefficient), exponent}
}

func toDecimal(t *thread, v val) (decimal, bool) {
	if value.IsInt(v) {
		return newDecimal(t, t.Big(v).Sign() < 0, t.Big(v), 0), true
	}
	d, ok := v.(decimal)
	return d, ok
}

func mustBeDecimal(t *thread, v val) decimal {
	d, ok := toDecimal(t, v)
	if !ok {
		t.Raise(value.TypeError, "conversion from %s to Decimal is not supported", value.TypeOf(v).Name)
	}
	return d
}

func parseDecimal(t *thread, text string) decimal {
	numeral, negative := signed(t, strings.ReplaceAll(strings.TrimSpace(text), "_", ""))
	numeral = strings.ToLower(numeral)
	if strings.Contains(numeral, "inf") || strings.Contains(numeral, "nan") || len(numeral) > syntax.MaxDigits {
		t.Unsupported("an infinite, NaN or very long Decimal")
	}
	mantissa, power, scientific := strings.Cut(numeral, "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	t.Spend(20)
	coefficient := syntax.Integer(whole+fraction, 10)
	exponent, err := strconv.ParseInt(power, 10, 30)
	if coefficient == nil || scientific && err != nil && exponent == 0 || strings.ContainsFunc(strings.TrimSpace(text), isSpace) {
		t.Raise(invalidOperation, "invalid literal for Decimal: %.40q", text)
	}
	return newDecimal(t, negative, t.Big(coefficient), int(exponent)-len(fraction))
}

func (d decimal) text(t *thread) string {
	t.Spend(10)
	t.Allocate(1, d.coefficient.BitLen()/3)
	t.SpendQuadratic(8*d.coefficient.BitLen(), d.coefficient.BitLen()+1024)
	return d.coefficient.String()
}

func (d decimal) digits(t *thread) int { return len(d.text(t)) }

// scaled returns the signed coefficient that d has at an exponent no greater than its own.
func (d decimal) scaled(t *thread, exponent int) *big.Int {
	n := t.Mul(d.coefficient, t.PowerOfTen(d.exponent-exponent))
	if d.negative {
		n.Neg(n)
	}
	return n
}

func (decimal) Type() *value.Type { return decimalType }
func (d decimal) Truth() bool     { return d.coefficient.Sign() != 0 }

func (d decimal) Rat(t *thread) *big.Rat {
	exponent := min(0, d.exponent)
	return t.Ratio(d.scaled(t, exponent), t.PowerOfTen(-exponent))
}

func (d decimal) Float(t *thread) float64 { return parseFloat(t, d.Str(t)).(float64) }

func (d decimal) Round(t *thread, digits int) val {
	return d.quantize(t, -max(digits, -2*maxExponent), contextOf(t).rounding)
}

// withSign rounds d to the context. A zero loses its sign, unless rounding is towards minus infinity.
func (d decimal) withSign(t *thread, negative bool) val {
	c := contextOf(t)
	d.negative = negative && (d.Truth() || c.rounding == roundFloor)
	return c.fit(t, d)
}

func (d decimal) Pos(t *thread) val { return d.withSign(t, d.negative) }
func (d decimal) Neg(t *thread) val { return d.withSign(t, !d.negative) }
func (d decimal) Abs(t *thread) val { return d.withSign(t, false) }

func (d decimal) Repr(t *thread) string { return "Decimal('" + d.Str(t) + "')" }

func (d decimal) Str(t *thread) string {
	if d.negative {
		return "-" + d.numeral(t, 'G')
	}
	return d.numeral(t, 'G')
}

// numeral writes d without its sign, in the format f, e, E, g or G.
func (d decimal) numeral(t *thread, verb byte) string {
	digits := d.text(t)
	point, suffix := len(digits)+d.exponent, ""
	if verb|0x20 == 'e' || verb != 'f' && (d.exponent > 0 || point <= -6) {
		suffix = string('E'|verb&0x20) + t.Format(point-1, "+d")
		point = 1
	}
	switch {
	case point <= 0:
		return "0." + t.Repeat("0", -point) + digits
	case point < len(digits):
		return digits[:point] + "." + digits[point:] + suffix
	case !d.Truth():
		return "0" + suffix
	}
	return digits + t.Repeat("0", point-len(digits)) + suffix
}

func (d decimal) Format(t *thread, spec string) string {
	s, c := t.ParseSpec(spec, true), *contextOf(t)
	verb, suffix := s.Verb, ""
	switch verb {
	case 0:
		verb = 'G'
	case 'F':
		verb = 'f'
	case '%':
		verb, suffix, d.exponent = 'f', "%", d.exponent+2
	}
	if !s.Plain() || strings.IndexByte("feEgG", verb) < 0 || verb != 'f' && !d.Truth() && (s.Precision >= 0 || s.Verb != 0) {
		t.Unsupported("the format %.40q for this Decimal", spec)
	}
	switch {
	case s.Precision < 0:
	case verb == 'f':
		d = d.rescale(t, -s.Precision, c.rounding)
	case verb|0x20 == 'g':
		c.precision = max(1, s.Precision)
		d = c.fit(t, d)
	default:
		c.precision = s.Precision + 1
		d = c.fit(t, d)
		d = d.rescale(t, d.exponent+d.digits(t)-c.precision, c.rounding)
	}
	return t.LayOut(d.negative, d.numeral(t, verb)+suffix, s)
}
