package expr

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"
)

const (
	mostDigits = 2000    // a longer numeral is not read
	mostBits   = 1 << 16 // a larger exact value is not computed
	smallLimit = 1 << 31 // below this, cross products cannot overflow an int64
)

// A Rat is an exact rational number. The zero Rat is 0. Rats are immutable, and so safe for concurrent use.
type Rat struct {
	// Nearly every number in a solution is small, so it is kept in lowest terms as num/(denLess1+1) and never allocates.
	num, denLess1 int64
	large         *big.Rat // set only if the value is not small
}

// Int returns n.
func Int(n int64) Rat {
	if -smallLimit < n && n < smallLimit {
		return Rat{num: n}
	}
	return Rat{large: reduced(n, 1)}
}

// Ratio returns num/den, for den other than 0.
func Ratio(num, den int64) Rat {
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
	if num >= smallLimit || num <= -smallLimit || den >= smallLimit {
		return Rat{large: reduced(num, den)}
	}
	return Rat{num: num, denLess1: den - 1}
}

// reduced is [big.NewRat] for a fraction that is known to be in lowest terms.
func reduced(num, den int64) *big.Rat {
	r := new(big.Rat).SetInt64(num)
	r.Denom().SetInt64(den)
	return r
}

// FromBig returns the value of r, which the caller may go on changing.
func FromBig(r *big.Rat) Rat { return own(new(big.Rat).Set(r)) }

// own is FromBig for a number that nobody else holds.
func own(r *big.Rat) Rat {
	if r.Num().BitLen() < 32 && r.Denom().BitLen() < 32 {
		return Rat{num: r.Num().Int64(), denLess1: r.Denom().Int64() - 1}
	}
	return Rat{large: r}
}

func ownInt(n *big.Int) Rat { return own(new(big.Rat).SetInt(n)) }

// Decimal returns the value of digits with at most one point, or false if s is anything else or too long.
func Decimal(s string) (Rat, bool) {
	whole, fraction, _ := strings.Cut(s, ".")
	digits := len(whole) + len(fraction)
	if digits == 0 || digits > mostDigits || countDigits(whole)+countDigits(fraction) != digits {
		return Rat{}, false
	}
	if digits > 18 {
		r, _ := new(big.Rat).SetString(s)
		return own(r), true
	}
	num, den := int64(0), int64(1)
	for i := range len(whole) {
		num = num*10 + int64(whole[i]-'0')
	}
	for i := range len(fraction) {
		num, den = num*10+int64(fraction[i]-'0'), den*10
	}
	return Ratio(num, den), true
}

func (x Rat) den() int64 { return x.denLess1 + 1 }

// view returns x as a big.Rat that must not be changed.
func (x Rat) view() *big.Rat {
	if x.large != nil {
		return x.large
	}
	return reduced(x.num, x.den())
}

// Big returns x as a new big.Rat.
func (x Rat) Big() *big.Rat {
	if x.large != nil {
		return new(big.Rat).Set(x.large)
	}
	return x.view()
}

// Small returns x in lowest terms, if both are below 2^31.
func (x Rat) Small() (num, den int64, ok bool) { return x.num, x.den(), x.large == nil }

// Int64 returns x, if it is a whole number below 2^31 in size.
func (x Rat) Int64() (int64, bool) { return x.num, x.large == nil && x.denLess1 == 0 }

// Float64 returns the nearest float64, which is infinite if x is too large.
func (x Rat) Float64() float64 {
	if x.large != nil {
		f, _ := x.large.Float64()
		return f
	}
	return float64(x.num) / float64(x.den())
}

// IsInt reports whether x is a whole number.
func (x Rat) IsInt() bool {
	if x.large != nil {
		return x.large.IsInt()
	}
	return x.denLess1 == 0
}

// Sign returns -1, 0 or 1.
func (x Rat) Sign() int {
	if x.large != nil {
		return x.large.Sign()
	}
	return cmp.Compare(x.num, 0)
}

// Bits returns the size of the numerator and the denominator together, or 0 if x is small.
func (x Rat) Bits() int {
	if x.large == nil {
		return 0
	}
	return x.large.Num().BitLen() + x.large.Denom().BitLen()
}

// Equal reports whether x and y are the same number.
func (x Rat) Equal(y Rat) bool {
	if x.large != nil && y.large != nil {
		return x.large.Num().Cmp(y.large.Num()) == 0 && x.large.Denom().Cmp(y.large.Denom()) == 0
	}
	return x == y
}

// Cmp returns the sign of x - y.
func (x Rat) Cmp(y Rat) int {
	if x.large != nil || y.large != nil {
		return x.view().Cmp(y.view())
	}
	return cmp.Compare(x.num*y.den(), y.num*x.den())
}

// Less reports whether x is below y.
func (x Rat) Less(y Rat) bool { return x.Cmp(y) < 0 }

// Places returns how many decimal places x has, and whether they come to an end.
func (x Rat) Places() (places int, ends bool) {
	if x.IsInt() {
		return 0, true
	}
	return x.view().FloatPrec()
}

// String returns x as a plain decimal if it has one, and as a/b otherwise.
func (x Rat) String() string {
	if n, ok := x.Int64(); ok {
		return strconv.FormatInt(n, 10)
	}
	if places, ends := x.Places(); ends {
		return x.view().FloatString(places)
	}
	return x.view().String()
}

// Neg returns -x.
func (x Rat) Neg() Rat {
	if x.large != nil {
		return Rat{large: new(big.Rat).Neg(x.large)}
	}
	return Rat{num: -x.num, denLess1: x.denLess1}
}

// Abs returns x without its sign.
func (x Rat) Abs() Rat {
	if x.Sign() < 0 {
		return x.Neg()
	}
	return x
}

// Add returns x + y.
func (x Rat) Add(y Rat) Rat {
	if x.large != nil || y.large != nil {
		return own(new(big.Rat).Add(x.view(), y.view()))
	}
	return Ratio(x.num*y.den()+y.num*x.den(), x.den()*y.den())
}

// Sub returns x - y.
func (x Rat) Sub(y Rat) Rat { return x.Add(y.Neg()) }

// Mul returns x times y.
func (x Rat) Mul(y Rat) Rat {
	if x.large != nil || y.large != nil {
		return own(new(big.Rat).Mul(x.view(), y.view()))
	}
	return Ratio(x.num*y.num, x.den()*y.den())
}

// Quo returns x/y, for y other than 0.
func (x Rat) Quo(y Rat) Rat {
	if x.large != nil || y.large != nil {
		return own(new(big.Rat).Quo(x.view(), y.view()))
	}
	return Ratio(x.num*y.den(), x.den()*y.num)
}

// Floor returns the largest whole number that is not above x.
func (x Rat) Floor() Rat {
	if x.large != nil {
		return ownInt(new(big.Int).Div(x.large.Num(), x.large.Denom()))
	}
	q := x.num / x.den()
	if x.num%x.den() < 0 {
		q--
	}
	return Int(q)
}
