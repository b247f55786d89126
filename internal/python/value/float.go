package value

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/python/libm"
	"github.com/assay/assay/internal/python/syntax"
)

// LibmSteps is the cost of a function of package libm.
const LibmSteps = 80

// Finite reports whether x is neither infinite nor NaN.
func Finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Float returns a value that must be a real number.
func (t *Thread) Float(v Value) float64 {
	switch n := plain(v).(type) {
	case float64:
		return n
	case int:
		return float64(n)
	case *big.Int:
		if n.BitLen() <= 1024 {
			t.Spend(8)
			if x, _ := n.Float64(); Finite(x) {
				return x
			}
		}
		t.Throw(OverflowError, "int too large to convert to float")
	case Number:
		return n.Float(t)
	}
	t.Raise(TypeError, "must be real number, not %s", TypeOf(v).Name)
	return 0
}

// Whole returns the integer that equals a float without a fraction.
func (t *Thread) Whole(x float64) Value {
	switch {
	case math.Abs(x) < math.MaxInt/2:
		return int(x)
	case math.IsNaN(x):
		t.Throw(ValueError, "cannot convert float NaN to integer")
	case math.IsInf(x, 0):
		t.Throw(OverflowError, "cannot convert float infinity to integer")
	}
	t.Allocate(3, ObjectBytes)
	n, _ := big.NewFloat(x).Int(nil)
	return Int(n)
}

// Rat returns the exact value of a finite number, or nil for anything else. The result must not be changed.
func (t *Thread) Rat(v Value) *big.Rat {
	switch n := plain(v).(type) {
	case int, *big.Int:
		t.Spend(8 + t.Big(n).BitLen()/128)
		return new(big.Rat).SetInt(t.Big(n))
	case float64:
		t.Spend(40)
		return new(big.Rat).SetFloat64(n)
	case Number:
		return n.Rat(t)
	}
	return nil
}

func (t *Thread) floatBinary(op syntax.Op, x, y float64) Value {
	switch op {
	case syntax.Add:
		return x + y
	case syntax.Sub:
		return x - y
	case syntax.Mul:
		return x * y
	case syntax.Pow:
		return t.floatPower(x, y)
	case syntax.Div, syntax.FloorDiv, syntax.Mod:
		if y == 0 {
			t.Throw(ZeroDivisionError, byZero[op].float)
		}
		if op == syntax.Div {
			return x / y
		}
		q, r := t.floatDivMod(x, y)
		if op == syntax.Mod {
			return r
		}
		return q
	}
	return nil
}

// Fmod is C's fmod, which takes a turn of a loop for each bit of the quotient.
func (t *Thread) Fmod(x, y float64) float64 {
	_, high := math.Frexp(x)
	_, low := math.Frexp(y)
	t.Spend(2 + max(0, high-low))
	return math.Mod(x, y)
}

func (t *Thread) floatDivMod(x, y float64) (q, r float64) {
	r = t.Fmod(x, y)
	q = (x - r) / y
	switch {
	case r == 0:
		r = math.Copysign(0, y)
	case (y < 0) != (r < 0):
		q, r = q-1, r+y
	}
	if q == 0 {
		return math.Copysign(0, x/y), r
	}
	floor := math.Floor(q)
	if q-floor > 0.5 {
		floor++
	}
	return floor, r
}

// Pow is C's pow.
func (t *Thread) Pow(x, y float64) float64 {
	r, slow := libm.Pow(x, y)
	if t.Spend(4); slow {
		t.Spend(LibmSteps)
	}
	return t.Settle("a power", r)
}

func (t *Thread) floatPower(x, y float64) float64 {
	finite := Finite(x) && Finite(y)
	switch {
	case finite && x == 0 && y < 0:
		t.Throw(ZeroDivisionError, "0.0 cannot be raised to a negative power")
	case finite && x < 0 && y != math.Trunc(y):
		t.Unsupported("complex numbers")
	}
	z := t.Pow(x, y)
	if finite && !Finite(z) {
		t.Raise(OverflowError, "numerical result out of range")
	}
	return z
}

// floatRepr writes the shortest decimal that reads back as x.
func floatRepr(x float64) string {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return "nan"
	case x > math.MaxFloat64:
		return "inf"
	case x < -math.MaxFloat64:
		return "-inf"
	case x != 0 && (size < 1e-4 || size >= 1e16):
		return strconv.FormatFloat(x, 'e', -1, 64)
	}
	text := strconv.FormatFloat(x, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

// floatText is strconv.FormatFloat, paid for.
func (t *Thread) floatText(x float64, verb byte, precision int) string {
	_, exponent := math.Frexp(x)
	t.Allocate(precision, 3)
	t.SpendProduct(max(exponent, -exponent)+60, max(exponent, -exponent)+60, 200)
	return strconv.FormatFloat(x, verb, precision, 64)
}

// Round is round(v, digits), where digits may be missing or None.
func (t *Thread) Round(v, digits Value) Value {
	x, isFloat := v.(float64)
	number, isNumber := v.(Number)
	switch {
	case !isFloat && !isNumber && !IsInt(v):
		t.Raise(TypeError, "type %s doesn't define __round__ method", TypeOf(v).Name)
	case isFloat && !Given(digits):
		return t.Whole(math.RoundToEven(x))
	case !Given(digits):
		r := t.Rat(v)
		return Int(t.RoundedQuotient(r.Num(), r.Denom()))
	}
	n := t.Small(digits)
	switch {
	case isNumber:
		return number.Round(t, n)
	case isFloat && (!Finite(x) || n > 323), !isFloat && n >= 0:
		return plain(v)
	case n >= 0:
		x, _ = strconv.ParseFloat(t.floatText(x, 'f', n), 64)
		return x
	}
	r, unit := t.Rat(v), t.PowerOfTen(-max(n, -math.MaxInt))
	rounded := Int(t.Mul(t.RoundedQuotient(r.Num(), t.Mul(r.Denom(), unit)), unit))
	if isFloat {
		return math.Copysign(t.Float(rounded), x)
	}
	return rounded
}
