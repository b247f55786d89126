package discriminator

import (
	"math"
	"slices"

	"github.com/assay/assay/arith"
	"github.com/assay/assay/internal/steptext"
)

// A working is what one step does with numbers.
type working struct {
	claims   []float64 // its results, and the numbers that it is the first to state
	uses     []float64 // the numbers that it takes from elsewhere
	computes bool      // it holds a calculation that could be checked
	faulty   bool      // and one of them is wrong
}

func readWorking(step arith.Step) working {
	var w working
	for _, calculation := range step.Calculations {
		w.computes = w.computes || calculation.Verdict != arith.Unjudged
		w.faulty = w.faulty || calculation.Verdict == arith.Wrong
	}
	for _, n := range step.Numbers {
		isNew := n.Origin.Source == arith.Nowhere || n.Origin.Source == arith.Implied
		switch {
		case !steptext.IsNumeral(n.Number):
		case n.Role == arith.Result || n.Role == arith.Mention && isNew:
			w.claims = append(w.claims, n.Value.Float64())
		default:
			w.uses = append(w.uses, n.Value.Float64())
		}
	}
	return w
}

// readWorkings follows the arithmetic of every solution. A correct sample with wrong arithmetic was only lucky,
// and is left out unless there is nothing better.
func (c *comparer) readWorkings() {
	if len(c.right) == 0 {
		return
	}
	question := arith.NewTrace(c.problem.Question)
	for _, a := range slices.Concat(c.wrong, c.right) {
		trace := question.Clone()
		for _, step := range a.steps {
			a.workings = append(a.workings, readWorking(trace.Add(step, false)))
		}
	}
	lucky := func(a *attempt) bool {
		return a.index != theReference && slices.ContainsFunc(a.workings, func(w working) bool { return w.faulty })
	}
	if sound := slices.DeleteFunc(slices.Clone(c.right), lucky); len(sound) > 0 {
		c.right = sound
	}
	for _, a := range c.right {
		for _, w := range a.workings {
			c.known = append(c.known, w.claims...)
		}
	}
	slices.Sort(c.known)
}

// knownValues is a sorted list of values.
type knownValues []float64

func claimsOf(workings []working) knownValues {
	var values knownValues
	for _, w := range workings {
		values = append(values, w.claims...)
	}
	slices.Sort(values)
	return values
}

// has allows for a value that was rounded to two decimals.
func (k knownValues) has(value float64) bool {
	tolerance := valueTolerance
	if value != math.Trunc(value) && math.Abs(value) > 0.1 {
		tolerance = 0.007
	}
	i, _ := slices.BinarySearch(k, value-tolerance)
	return i < len(k) && k[i] <= value+tolerance
}

func (k knownValues) hasLast(values []float64) bool {
	return len(values) > 0 && k.has(values[len(values)-1])
}
