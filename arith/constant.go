package arith

import (
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/internal/expr"
)

// The share of its value by which a formula with decimals in it may miss, and one that is said to be only near.
const (
	decimalTolerance     = 0.01
	approximateTolerance = 0.05
)

// judgeConstants judges a claim without unknowns, on the school reading and then on the others.
func (r *reader) judgeConstants(c *claim) Verdict {
	if !c.computes() {
		return Unjudged
	}
	defer func() { r.calculator.Reading = expr.Reading{} }()
	r.calculator.Degrees = c.has(expr.Degree, "") && !c.has(expr.Constant, "pi")
	verdict, computed, isReal := r.compare(c, c.leftTokens, c.rightTokens)
	if verdict != Wrong {
		return verdict
	}
	stated := c.stated
	holds := r.holdsRunning(c) || r.holdsOtherwise(c)
	switch c.stated = stated; {
	case holds, isReal && r.setting.reduces(computed, stated):
		return Lenient
	case c.mayOmitBase(), isReal && r.mayConvert(c, computed):
		return Unjudged
	}
	left, right := r.quote(c.left), r.quote(c.right)
	switch {
	case !isReal:
		c.fault = left + " is not " + right
	case isLone(c.leftTokens):
		c.fault = right + " is " + describeValue(stated) + ", not " + left
	case isLone(c.rightTokens):
		c.fault = left + " is " + describeValue(computed) + ", not " + right
	default:
		c.fault = left + " is " + describeValue(computed) + ", but " + right + " is " + describeValue(stated)
	}
	return Wrong
}

// computes reports whether a claim works something out. "5 = 7" is a conclusion, "π = 3" a choice, and "x = 1 + √2" above
// "x = 1 - √2" gives two roots.
func (c *claim) computes() bool {
	first := c.leftTokens[0]
	switch {
	case c.renamed:
		return len(c.rightTokens) < len(c.leftTokens) && !isLone(c.leftTokens)
	case isLone(c.leftTokens) && isLone(c.rightTokens):
		return isInBase(first)
	}
	return len(c.leftTokens) > 1 || first.Kind != expr.Constant
}

// isLone reports whether the tokens are one number, with at most a sign and a mark.
func isLone(tokens []expr.Token) bool {
	numbers := 0
	for _, t := range tokens {
		switch t.Kind {
		case expr.Number:
			numbers++
		case expr.Minus, expr.Open, expr.Close, expr.Percent, expr.Degree:
		default:
			return false
		}
	}
	return numbers == 1 && !hasToken(tokens, expr.Open, "floor") && !hasToken(tokens, expr.Open, "ceil")
}

// mayOmitBase reports whether some numerals state a base that others may share, as in "12 + 13 = 25_8".
// A sum of powers is the usual way to convert one, and is in base ten.
func (c *claim) mayOmitBase() bool {
	omits := func(side []expr.Token) bool {
		isBare := func(t expr.Token) bool { return t.Kind == expr.Number && !isInBase(t) }
		return !hasToken(side, expr.Power, "") && slices.ContainsFunc(side, isBare)
	}
	states := slices.ContainsFunc(c.leftTokens, isInBase) || slices.ContainsFunc(c.rightTokens, isInBase)
	return states && (omits(c.leftTokens) || omits(c.rightTokens))
}

func isInBase(t expr.Token) bool {
	return t.Kind == expr.Number && strings.ContainsAny(t.Name, "_xb₀₁₂₃₄₅₆₇₈₉")
}

// compare judges two sides as they are written, and notes the value of the right one in the claim.
func (r *reader) compare(c *claim, left, right []expr.Token) (verdict Verdict, computed expr.Rat, isReal bool) {
	x, err := r.compute(left)
	if err != nil {
		return Unjudged, computed, false
	}
	y, err := r.compute(right)
	if err != nil {
		return Unjudged, computed, false
	}
	computed, err = r.real(x)
	stated, errToo := r.real(y)
	if err != nil || errToo != nil {
		return r.compareComplex(c, left, right), computed, false
	}
	_, exact := x.Exact()
	_, exactToo := y.Exact()
	relative := math.Abs(computed.Sub(stated).Float64() / computed.Float64())
	switch c.stated = stated; {
	case computed.Equal(stated), (!exact || !exactToo) && relative < 1e-12:
		return Holds, computed, true
	case c.relation == nearlyEqualTo && relative < approximateTolerance,
		(c.hasDecimals() || !exact && isLone(right)) && relative < decimalTolerance,
		computed.Sub(stated).Abs().Less(lastDigit(right, stated)):
		return Rounded, computed, true
	}
	return Wrong, computed, true
}

func (r *reader) compareComplex(c *claim, left, right []expr.Token) Verdict {
	switch verdict := r.compareTrees(left, right); {
	case verdict == expr.Same:
		return Holds
	case verdict == expr.Different && c.has(expr.Constant, "i") && !c.hasDecimals() && c.relation == equalTo:
		return Wrong
	}
	return Unjudged
}

func (r *reader) compareTrees(left, right []expr.Token) expr.Verdict {
	a, err := r.leftTree.Parse(left)
	b, errToo := r.rightTree.Parse(right)
	if err != nil || errToo != nil {
		return expr.Undecided
	}
	return r.calculator.Compare(a, b)
}

func (c *claim) hasDecimals() bool {
	isDecimal := func(t expr.Token) bool {
		return t.Kind == expr.Number && strings.Contains(t.Name, ".") && !strings.Contains(t.Name, `\overline`)
	}
	return slices.ContainsFunc(c.leftTokens, isDecimal) || slices.ContainsFunc(c.rightTokens, isDecimal)
}

// lastDigit returns what the last digit is worth in a side that is one number, perhaps times a power of ten, or else 0.
func lastDigit(side []expr.Token, value expr.Rat) expr.Rat {
	i := slices.IndexFunc(side, func(t expr.Token) bool { return t.Kind == expr.Number })
	scientific := i >= 0 && i+3 < len(side) && side[i+1].Kind == expr.Times && side[i+2].Name == "10" && isLone(side[i+4:])
	if !isLone(side) && !scientific || strings.Contains(side[i].Name, `\overline`) {
		return expr.Rat{}
	}
	_, decimals, _ := strings.Cut(side[i].Name, ".")
	digit := expr.PowerOfTen(-skipDigits(decimals, 0))
	if value.Sign() == 0 || side[i].Value.Sign() == 0 {
		return digit
	}
	return digit.Mul(value.Quo(side[i].Value).Abs())
}

// holdsOtherwise tries the other usual readings of a claim's functions and of its layout.
func (r *reader) holdsOtherwise(c *claim) bool {
	lefts, rights := layouts(c.leftTokens), layouts(c.rightTokens)
	readings := []expr.Reading{{}, {Degrees: true}}
	if c.has(expr.Function, "log") || c.has(expr.Function, "lg") {
		readings = append(readings, expr.Reading{NaturalLog: true}, expr.Reading{BinaryLog: true})
	}
	for _, r.calculator.Reading = range readings {
		for _, left := range lefts {
			for _, right := range rights {
				if verdict, _, _ := r.compare(c, left, right); verdict.OK() {
					return true
				}
			}
		}
	}
	return false
}

// holdsRunning reads "√16 = 4 + 3 = 7", where the right side starts with the result and carries on.
func (r *reader) holdsRunning(c *claim) bool {
	if !r.survey.goesOn(c.equality) {
		return false
	}
	depth := 0
	for i, t := range c.rightTokens {
		if depth += nestingOf(t.Kind); depth == 0 && i > 0 && t.Kind >= expr.Plus && t.Kind <= expr.Divide {
			verdict, _, _ := r.compare(c, c.leftTokens, c.rightTokens[:i])
			return verdict.OK()
		}
	}
	return false
}

// mayConvert reports whether the right side may be the computed value in another unit, which a word after it names.
func (r *reader) mayConvert(c *claim, computed expr.Rat) bool {
	after := byteAt(r.tail(c.right.to), 1)
	if !isLetter(after) && after != '#' {
		return false
	}
	factor := math.Abs(computed.Float64() / c.stated.Float64())
	for _, size := range [...]float64{math.Pow(10, math.Round(math.Log10(factor))), 12, 60, 3600, 180 / math.Pi} {
		if size != 1 && (math.Abs(factor/size-1) < decimalTolerance || math.Abs(factor*size-1) < decimalTolerance) {
			return true
		}
	}
	return false
}
