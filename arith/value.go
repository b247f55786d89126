package arith

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

const (
	maxDigits = 1000    // a longer numeral is not read
	maxBits   = 8192    // a larger intermediate value is not computed
	smallMax  = 1 << 31 // below this, cross products cannot overflow an int64
)

// A Value is an exact rational number. The zero Value is 0. Values are immutable, and so safe for concurrent use.
type Value struct {
	// Nearly every number in a solution is small, so it is kept in lowest terms as num/(denLess1+1) and never allocates.
	num, denLess1 int64
	large         *big.Rat // set only if the value is not small
}

// ValueOf returns the value of r.
func ValueOf(r *big.Rat) Value { return fromRat(new(big.Rat).Set(r)) }

func fromRat(r *big.Rat) Value {
	if r.Num().BitLen() < 32 && r.Denom().BitLen() < 32 {
		return Value{num: r.Num().Int64(), denLess1: r.Denom().Int64() - 1}
	}
	return Value{large: r}
}

func whole(n int64) Value { return ratio(n, 1) }

// ratio returns num/den, for den other than 0.
func ratio(num, den int64) Value {
	if den < 0 {
		num, den = -num, -den
	}
	if den != 1 {
		a, b := max(num, -num), den
		for b != 0 {
			a, b = b, a%b
		}
		num, den = num/a, den/a
	}
	if max(num, -num) >= smallMax || den >= smallMax {
		return Value{large: big.NewRat(num, den)}
	}
	return Value{num: num, denLess1: den - 1}
}

func (v Value) den() int64 { return v.denLess1 + 1 }

// rat returns v as a big.Rat that must not be changed.
func (v Value) rat() *big.Rat {
	if v.large != nil {
		return v.large
	}
	return big.NewRat(v.num, v.den())
}

// Rat returns v as a new big.Rat.
func (v Value) Rat() *big.Rat { return new(big.Rat).Set(v.rat()) }

// Float64 returns the nearest float64, which is infinite if v is too large.
func (v Value) Float64() float64 {
	if v.large != nil {
		f, _ := v.large.Float64()
		return f
	}
	return float64(v.num) / float64(v.den())
}

// IsInt reports whether v is a whole number.
func (v Value) IsInt() bool {
	if v.large != nil {
		return v.large.IsInt()
	}
	return v.denLess1 == 0
}

// Sign returns -1, 0 or 1.
func (v Value) Sign() int {
	if v.large != nil {
		return v.large.Sign()
	}
	return int(max(-1, min(1, v.num)))
}

// Equal reports whether v and w are the same number.
func (v Value) Equal(w Value) bool {
	if v.large != nil && w.large != nil {
		return v.large.Num().Cmp(w.large.Num()) == 0 && v.large.Denom().Cmp(w.large.Denom()) == 0
	}
	return v == w
}

// String returns v as a plain decimal if it has one, and as a/b otherwise.
func (v Value) String() string {
	if v.large == nil && v.IsInt() {
		return strconv.FormatInt(v.num, 10)
	}
	r := v.rat()
	if places, exact := r.FloatPrec(); exact {
		return r.FloatString(places)
	}
	return r.String()
}

// rounded returns v as a plain decimal of so many significant digits. The whole part is always written in full.
func (v Value) rounded(digits int) string {
	if v.IsInt() {
		return v.String()
	}
	scientific := new(big.Float).SetPrec(128).SetRat(v.rat()).Text('e', digits-1)
	exponent, _ := strconv.Atoi(scientific[strings.IndexByte(scientific, 'e')+1:])
	text := v.rat().FloatString(max(digits-1-exponent, 1))
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}

func (v Value) bits() int {
	if v.large == nil {
		return 0
	}
	return v.large.Num().BitLen() + v.large.Denom().BitLen()
}

func (v Value) neg() Value {
	if v.large != nil {
		return Value{large: new(big.Rat).Neg(v.large)}
	}
	return Value{num: -v.num, denLess1: v.denLess1}
}

func (v Value) abs() Value {
	if v.Sign() < 0 {
		return v.neg()
	}
	return v
}

func (v Value) add(w Value) Value {
	if v.large != nil || w.large != nil {
		return fromRat(new(big.Rat).Add(v.rat(), w.rat()))
	}
	return ratio(v.num*w.den()+w.num*v.den(), v.den()*w.den())
}

func (v Value) sub(w Value) Value { return v.add(w.neg()) }

func (v Value) less(w Value) bool { return v.sub(w).Sign() < 0 }

func (v Value) mul(w Value) Value {
	if v.large != nil || w.large != nil {
		return fromRat(new(big.Rat).Mul(v.rat(), w.rat()))
	}
	return ratio(v.num*w.num, v.den()*w.den())
}

// quo returns v/w, for w other than 0.
func (v Value) quo(w Value) Value {
	if v.large != nil || w.large != nil {
		return fromRat(new(big.Rat).Quo(v.rat(), w.rat()))
	}
	return ratio(v.num*w.den(), v.den()*w.num)
}

func (v Value) floor() Value {
	if v.large != nil {
		return fromRat(new(big.Rat).SetInt(new(big.Int).Div(v.large.Num(), v.large.Denom())))
	}
	q := v.num / v.den()
	if v.num%v.den() < 0 {
		q--
	}
	return whole(q)
}

// pow returns v to the power w, or false if that is undefined or too large. A root is good to 14 digits.
func (v Value) pow(w Value) (Value, bool) {
	if !w.IsInt() {
		f := math.Pow(v.Float64(), w.Float64())
		if math.IsNaN(f) || math.IsInf(f, 0) || f == 0 && v.Sign() != 0 {
			return Value{}, false
		}
		r, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'e', 13, 64))
		return fromRat(r), true
	}
	r, n := v.rat(), max(w.num, -w.num)
	if w.large != nil || n*int64(max(r.Num().BitLen(), r.Denom().BitLen())) > maxBits || v.Sign() == 0 && w.num < 0 {
		return Value{}, false
	}
	num, den := new(big.Int).Exp(r.Num(), big.NewInt(n), nil), new(big.Int).Exp(r.Denom(), big.NewInt(n), nil)
	if w.num < 0 {
		num, den = den, num
	}
	return fromRat(new(big.Rat).SetFrac(num, den)), true
}

// powerOfTen returns 10 to the power n, for n no further from 0 than maxDigits.
func powerOfTen(n int) Value {
	if n < -18 || n > 18 {
		v, _ := whole(10).pow(whole(int64(n)))
		return v
	}
	p := int64(1)
	for range max(n, -n) {
		p *= 10
	}
	if n < 0 {
		return ratio(1, p)
	}
	return whole(p)
}
