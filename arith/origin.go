package arith

import (
	"math"
	"slices"

	"github.com/assay/assay/internal/expr"
)

// These keep the search linear, however many numbers a text has.
const (
	maxKnown   = 256 // how many givens, results and loose numbers a number is compared with
	maxImplied = 8   // how many givens and results are paired to imply a number
)

func tail[T any](s []T, n int) []T { return s[max(0, len(s)-n):] }

// trace finds the origin of a number that is not a result, and counts the use.
func (t *Trace) trace(use Use, restated bool) Origin {
	if use.Form.Has(Label) {
		return Origin{Index: -1}
	}
	origin, known := t.lookUp(use.Number, false)
	if known == nil {
		origin, known = t.lookUp(use.Number, true)
	}
	switch {
	case known != nil && use.Role == Operand:
		known.Operands++
	case known != nil:
		known.Mentions++
	case use.Form.Has(Ordinal):
	case restated:
		origin.Source = Computed
	case isConstant(use.Number):
		origin.Source = Constant
	case slices.ContainsFunc(tail(t.loose, maxKnown), use.Value.rat.Equal):
		origin.Source = Repeated
	default:
		if t.implies(use.Value.rat) {
			origin.Source = Implied
		}
		t.loose = append(t.loose, use.Value.rat)
	}
	return origin
}

// lookUp finds the known number that n is, or if converted is another form of.
// Of several it prefers one not yet computed with, then the latest result, then the first given.
func (t *Trace) lookUp(n Number, converted bool) (Origin, *Known) {
	origin, best := Origin{Index: -1}, (*Known)(nil)
	consider := func(k *Known, source Source, i int) {
		if (best == nil || k.Operands < best.Operands) && (converted && otherForm(&k.Number, &n) || !converted && k.Value.Equal(n.Value)) {
			origin, best = Origin{source, i, converted}, k
		}
	}
	for i := len(t.results) - 1; i >= max(0, len(t.results)-maxKnown); i-- {
		consider(&t.results[i], Earlier, i)
	}
	for i := max(0, len(t.givens)-maxKnown); i < len(t.givens); i++ {
		consider(&t.givens[i], Question, i)
	}
	return origin, best
}

// otherForm reports whether n is a usual way to bring a known number into a calculation.
func otherForm(known, n *Number) bool {
	k, v, one := known.Value.rat, n.Value.rat, expr.Int(1)
	if !isSmall(k) || !isSmall(v) {
		return false
	}
	if known.Form.Has(Percent) {
		k = k.Quo(expr.Int(100))
	}
	if n.Form.Has(Percent) {
		v = v.Quo(expr.Int(100))
	}
	switch {
	case k.Equal(v), k.Equal(v.Neg()):
		return true
	case known.Form.Has(Percent | Fraction):
		num, den, _ := k.Small()
		return v.Equal(one.Sub(k)) || v.Equal(one.Add(k)) ||
			known.Form.Has(Fraction) && (v.Equal(expr.Int(den)) || num > 1 && v.Equal(expr.Int(num)))
	case known.Form.Has(Money) && (v.Equal(k.Mul(expr.Int(100))) && !k.IsInt() || k.Equal(v.Mul(expr.Int(100))) && !v.IsInt()):
		return true
	case known.Form.Has(Word) && k.Mul(v).Equal(one):
		return true
	}
	return !k.IsInt() && isRoundingOf(v, k)
}

func isRoundingOf(v, exact expr.Rat) bool {
	miss := math.Abs(v.Float64() - exact.Float64())
	return v.IsInt() && miss < 1 && numeratorOf(v) > 1 || miss < 0.01 && miss < 0.01*math.Abs(exact.Float64())
}

func isConstant(n Number) bool {
	value, ok := n.Value.rat.Int64()
	if !ok {
		return false
	}
	switch value {
	case 0, 1, 100:
		return true
	case 2, 7, 12, 24, 52, 60, 365, 1000, 3600, 5280:
		return !n.Form.Has(Money | Percent)
	}
	return false
}

// implies reports whether v is the sum, difference, product or quotient of two recent numbers.
func (t *Trace) implies(v expr.Rat) bool {
	values := make([]float64, 0, 3*maxImplied)
	for _, known := range [...][]Known{t.givens, t.results} {
		for _, k := range tail(known, maxImplied) {
			if k.Form.Has(Percent) {
				values = append(values, k.Value.Float64()/100)
			} else if isSmall(k.Value.rat) {
				values = append(values, k.Value.Float64())
			}
		}
	}
	for _, loose := range tail(t.loose, maxImplied/2) {
		values = append(values, loose.Float64())
	}
	target := v.Float64()
	near := func(x float64) bool { return math.Abs(x-target) < 1e-9*math.Abs(target) }
	for i, a := range values {
		for _, b := range values[:i] {
			if near(a+b) || near(math.Abs(a-b)) || near(a*b) || near(a/b) || near(b/a) {
				return true
			}
		}
	}
	return false
}
