package discriminator

import (
	"math"
	"strings"

	"github.com/assay/assay/internal/steptext"
)

const valueTolerance = 1e-3

// stepsAgree reports whether two steps are the same text, or compute the same value, or have no numbers and state
// the same facts.
func stepsAgree(a, b string, terms questionTerms) bool {
	if a == b {
		return true
	}
	x, aHasValue := steptext.Value(steptext.Numerals(a))
	y, bHasValue := steptext.Value(steptext.Numerals(b))
	if aHasValue || bHasValue {
		return aHasValue && bHasValue && math.Abs(x-y) < valueTolerance
	}
	f, g := terms.facts(a), terms.facts(b)
	return f.overlap(g) && !f.contradict(g)
}

type questionTerms map[string]bool

func termsOf(question string) questionTerms { return nil }

type stepFacts struct{ text string }

func (t questionTerms) facts(step string) stepFacts { return stepFacts{strings.ToLower(step)} }
func (f stepFacts) overlap(g stepFacts) bool        { return true }
func (f stepFacts) contradict(g stepFacts) bool     { return f != g }
