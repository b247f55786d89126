package value

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/assay/assay/internal/python/syntax"
)

// Int returns the value of an integer that will not be changed again.
func Int(n *big.Int) Value {
	if n.IsInt64() && int64(int(n.Int64())) == n.Int64() {
		return int(n.Int64())
	}
	return n
}

// plain turns a bool into the int that it stands for.
func plain(v Value) Value {
	if b, ok := v.(bool); ok {
		if b {
			return 1
		}
		return 0
	}
	return v
}

// IsInt reports whether v is an int or a bool.
func IsInt(v Value) bool {
	switch v.(type) {
	case bool, int, *big.Int:
		return true
	}
	return false
}

// Big returns a value that must be an integer. The result must not be changed.
func (t *Thread) Big(v Value) *big.Int {
	switch n := plain(v).(type) {
	case int:
		return big.NewInt(int64(n))
	case *big.Int:
		return n
	}
	t.Raise(TypeError, "'%s' object cannot be interpreted as an integer", TypeOf(v).Name)
	return nil
}

// Small returns a value that must be an integer that fits an int.
func (t *Thread) Small(v Value) int {
	n, ok := plain(v).(int)
	if !ok {
		t.Big(v)
		t.Unsupported("an integer this large as an argument or index")
	}
	return n
}

// ReserveBits pays for an integer of a size that is about to be computed.
func (t *Thread) ReserveBits(n float64) {
	if n > float64(t.limits.IntegerBits) {
		t.Exceed("an integer would have more than %d bits", t.limits.IntegerBits)
	}
	t.Spend(8)
	t.Allocate(1, int(n/8)+ObjectBytes/2)
}

// SpendQuadratic pays for multiplying or dividing integers of two sizes in bits.
func (t *Thread) SpendQuadratic(a, b int) { t.SpendProduct(a+64, b+64, 64*64*16) }

// Mul is x × y, within the budgets.
func (t *Thread) Mul(x, y *big.Int) *big.Int {
	t.ReserveBits(float64(x.BitLen() + y.BitLen()))
	t.SpendQuadratic(x.BitLen(), y.BitLen())
	return new(big.Int).Mul(x, y)
}

// Power is x to a power that is not negative, within the budgets.
func (t *Thread) Power(x, y *big.Int) *big.Int {
	if x.BitLen() <= 1 && y.Sign() > 0 {
		y = big.NewInt(2 - int64(y.Bit(0)))
	}
	exponent, _ := y.Float64()
	size := float64(x.BitLen())
	if x.IsInt64() {
		size = math.Log2(max(1, math.Abs(float64(x.Int64()))))
	}
	size *= exponent
	t.ReserveBits(size)
	t.SpendQuadratic(int(size/2), int(size/2))
	t.Spend(3 * y.BitLen())
	return new(big.Int).Exp(x, y, nil)
}

// PowerOfTen is 10 to a power that is not negative.
func (t *Thread) PowerOfTen(n int) *big.Int { return t.Power(big.NewInt(10), big.NewInt(int64(n))) }

// DivMod is the floored quotient and remainder of x and a y that is not 0.
func (t *Thread) DivMod(x, y *big.Int) (q, r *big.Int) {
	t.ReserveBits(float64(max(x.BitLen(), y.BitLen())))
	t.SpendQuadratic(2*max(0, x.BitLen()-y.BitLen()), y.BitLen()+256)
	q, r = new(big.Int).QuoRem(x, y, new(big.Int))
	if r.Sign()*y.Sign() < 0 {
		return q.Sub(q, big.NewInt(1)), r.Add(r, y)
	}
	return q, new(big.Int).Set(r) // r may sit in a buffer the size of x
}

// Ratio is x/y in lowest terms, for a y that is not 0.
func (t *Thread) Ratio(x, y *big.Int) *big.Rat {
	t.ReserveBits(float64(max(x.BitLen(), y.BitLen())))
	t.SpendGCD(x, y)
	return new(big.Rat).SetFrac(x, y)
}

// SpendGCD pays for a greatest common divisor.
func (t *Thread) SpendGCD(x, y *big.Int) {
	t.Spend(20 + min(x.BitLen(), y.BitLen())/4)
	t.SpendQuadratic(8*x.BitLen(), y.BitLen())
}

// RoundedQuotient is x/y to the nearest integer, a half going to the even one. y is positive.
func (t *Thread) RoundedQuotient(x, y *big.Int) *big.Int {
	q, r := t.DivMod(x, y)
	if c := r.Lsh(r, 1).Cmp(y); c > 0 || c == 0 && q.Bit(0) == 1 {
		q.Add(q, big.NewInt(1))
	}
	return q
}

// Quotient is the float nearest to x/y, for a y that is not 0.
func (t *Thread) Quotient(x, y *big.Int) float64 {
	if x.Sign() == 0 {
		return math.Copysign(0, float64(y.Sign()))
	}
	f, _ := t.Ratio(x, y).Float64()
	if math.IsInf(f, 0) {
		t.Throw(OverflowError, "integer division result too large for a float")
	}
	return f
}

// exactInFloat reports whether a float holds n and all its neighbours.
func exactInFloat(n int) bool { return -1<<53 < int64(n) && int64(n) < 1<<53 }

// smallBinary does what needs no big integers and raises nothing. Otherwise it returns nil.
func smallBinary(op syntax.Op, x, y int) Value {
	switch op {
	case syntax.Add:
		if z := x + y; (z > x) == (y > 0) {
			return z
		}
	case syntax.Sub:
		if z := x - y; (z < x) == (y > 0) {
			return z
		}
	case syntax.Mul:
		if z, ok := multiply(x, y); ok {
			return z
		}
	case syntax.Div:
		if y != 0 && exactInFloat(x) && exactInFloat(y) {
			return float64(x) / float64(y)
		}
	case syntax.FloorDiv:
		if y != 0 && x != math.MinInt {
			q, _ := FloorDivMod(x, y)
			return q
		}
	case syntax.Mod:
		if y != 0 {
			_, r := FloorDivMod(x, y)
			return r
		}
	case syntax.Pow:
		z, ok := 1, 0 <= y && y < 24
		for ; ok && y > 0; y-- {
			z, ok = multiply(z, x)
		}
		if ok {
			return z
		}
	case syntax.ShiftLeft:
		if y >= 0 && y < bits.UintSize && x<<y>>y == x {
			return x << y
		}
	case syntax.ShiftRight:
		if y >= 0 {
			return x >> y
		}
	case syntax.BitAnd:
		return x & y
	case syntax.BitOr:
		return x | y
	case syntax.BitXor:
		return x ^ y
	}
	return nil
}

func multiply(x, y int) (z int, ok bool) {
	hi, lo := bits.Mul(uint(max(x, -x)), uint(max(y, -y)))
	return x * y, hi == 0 && lo <= math.MaxInt
}

// FloorDivMod is Python's divmod.
func FloorDivMod[T int | int64](x, y T) (q, r T) {
	q, r = x/y, x%y
	if r != 0 && (r < 0) != (y < 0) {
		return q - 1, r + y
	}
	return q, r
}

func (t *Thread) bigBinary(op syntax.Op, x, y *big.Int) Value {
	switch op {
	case syntax.Mul:
		return Int(t.Mul(x, y))
	case syntax.Div, syntax.FloorDiv, syntax.Mod:
		return t.bigDivide(op, x, y)
	case syntax.Pow:
		if y.Sign() < 0 {
			return t.floatPower(t.Float(x), t.Float(y))
		}
		return Int(t.Power(x, y))
	case syntax.ShiftLeft, syntax.ShiftRight:
		if y.Sign() < 0 {
			t.Throw(ValueError, "negative shift count")
		}
		n := t.Small(Int(y))
		if op == syntax.ShiftRight {
			t.ReserveBits(float64(x.BitLen()))
			return Int(new(big.Int).Rsh(x, uint(n)))
		}
		t.ReserveBits(float64(x.BitLen()) + float64(n))
		return Int(new(big.Int).Lsh(x, uint(n)))
	}
	t.ReserveBits(float64(max(x.BitLen(), y.BitLen()) + 1))
	switch z := new(big.Int); op {
	case syntax.Add:
		return Int(z.Add(x, y))
	case syntax.Sub:
		return Int(z.Sub(x, y))
	case syntax.BitAnd:
		return Int(z.And(x, y))
	case syntax.BitOr:
		return Int(z.Or(x, y))
	case syntax.BitXor:
		return Int(z.Xor(x, y))
	}
	return nil
}

var byZero = map[syntax.Op]struct{ integer, float string }{
	syntax.Div:      {"division by zero", "float division by zero"},
	syntax.FloorDiv: {"integer division or modulo by zero", "float floor division by zero"},
	syntax.Mod:      {"integer modulo by zero", "float modulo"},
}

func (t *Thread) bigDivide(op syntax.Op, x, y *big.Int) Value {
	if y.Sign() == 0 {
		t.Throw(ZeroDivisionError, byZero[op].integer)
	}
	if op == syntax.Div {
		return t.Quotient(x, y)
	}
	q, r := t.DivMod(x, y)
	if op == syntax.Mod {
		return Int(r)
	}
	return Int(q)
}

// Digits writes an integer in a base, with CPython's limit on decimal digits.
func (t *Thread) Digits(n *big.Int, base int) string {
	if base != 10 {
		t.Allocate(n.BitLen(), 1)
		return n.Text(base)
	}
	if n.BitLen() <= 4*syntax.MaxDigits {
		t.Spend(10 + n.BitLen()/4)
		t.Allocate(n.BitLen()/3, 1)
		if text := n.String(); len(text)+min(n.Sign(), 0) <= syntax.MaxDigits {
			return text
		}
	}
	t.Raise(ValueError, "exceeds the limit (%d digits) for integer string conversion", syntax.MaxDigits)
	return ""
}
