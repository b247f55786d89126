package answer

import "github.com/assay/assay/internal/expr"

// A Judge reads and compares final answers. The zero Judge uses [Final] and [Equal].
// It is safe for concurrent use if its functions are.
type Judge struct {
	// Read, if not nil, replaces [Final].
	Read func(text string) (string, bool)

	// Same, if not nil, replaces [Equal].
	Same func(a, b string) bool

	// Tolerance also makes two numbers equal if they differ by no more than this.
	Tolerance float64

	// RelativeTolerance also makes two numbers equal if they differ by no more than this share of the larger.
	RelativeTolerance float64

	// SignificantFigures, if above 0, also makes two numbers equal if they are the same when rounded to so many figures.
	SignificantFigures int

	options func() []string // those that the question lists; nil if there is no question
}

// Final returns the final answer of a solution, and whether it has one.
func (j Judge) Final(text string) (string, bool) {
	if j.Read != nil {
		return j.Read(text)
	}
	return Final(text)
}

// Equal reports whether two answers are the same.
func (j Judge) Equal(a, b string) bool {
	return j.same(a, b) || j.options != nil && j.sameChoice(a, b)
}

// Grade returns the final answer of a solution, or "" if it has none, and whether that is the gold answer.
// It sees what the plain form of an answer leaves out, so "The answer is 2 hours." is wrong if gold is "2 minutes".
func (j Judge) Grade(text, gold string) (final string, right bool) {
	if j.Read != nil || j.Same != nil {
		if final, ok := j.Final(text); ok && final != "" {
			return final, j.Equal(final, gold)
		}
		return "", false
	}
	v := finalValue(text)
	return v.String(), j.Equal(v.stated(), gold) || v.other != "" && parse(gold).other == "" && j.Equal(v.other, gold)
}

// same is Equal without regard to the question.
func (j Judge) same(a, b string) bool {
	t := tolerance{j.Tolerance, j.RelativeTolerance, j.SignificantFigures}
	if j.Same == nil {
		return equal(a, b, t)
	}
	if j.Same(a, b) {
		return true
	}
	if t == (tolerance{}) {
		return false
	}
	x, y := parse(a).number, parse(b).number
	return x != nil && y != nil && t.joins(expr.FromBig(x), expr.FromBig(y))
}

// Equal reports whether two answers have the same value. An empty answer equals nothing.
//
// Numbers and formulas are compared by what they come to, and a decimal of six figures or more equals what it was rounded
// from. Equations, inequalities, points, intervals, sets, lists and matrices are compared by what they describe. A unit
// matters only if both answers state one. Anything else is compared as text, without regard to case, spacing or markup.
func Equal(a, b string) bool { return equal(a, b, tolerance{}) }
