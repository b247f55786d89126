// Package evidence turns what package arith finds into a network's input: tags on tokens, and features at the head.
//
// A solution is read into a ledger of quantities, each linked to those it was worked out from. Features count
// quantities, not words or steps, so that layout and verbosity leave them alone. They describe the step, the prefix
// up to it, the question and, at a finished solution's last step only, the whole solution.
package evidence

import (
	"strings"

	"github.com/assay/assay/answer"
	"github.com/assay/assay/arith"
)

// The shape of the evidence. Trained models depend on the meaning and the place of every tag and feature,
// so new ones come last, under a new Version.
const (
	Version        = 2
	Channels       = 6
	TagsPerChannel = 16
	Features       = int(featureCount)
)

// Width returns how many of the leading features a model of the version reads, which is from 0, for no evidence, to [Version].
func Width(version int) int { return [...]int{0, int(firstVersionCount), Version: Features}[version] }

// A Mark tags the bytes of a text from Start up to End. Tag 0 says nothing.
type Mark struct {
	Start, End int
	Tags       [Channels]uint8
}

// An Ending says how the last of some steps ends.
type Ending int

// The endings.
const (
	Finished  Ending = iota // the solution is complete
	AfterStep               // the last step is whole, and more are to come
	MidStep                 // the text stops anywhere
)

// A Step is the evidence about one step. It uses nothing after that step. It is a plain value, safe to share.
type Step struct {
	Marks    []Mark // in order, never overlapping
	Features [Features]float32
	Faults   []string
}

// Examine returns the evidence about each of the steps.
func (q *Question) Examine(steps []string, ending Ending) []Step {
	return q.ExamineWithin(strings.Join(steps, "\n"), steps, ending)
}

// ExamineWithin is [Question.Examine] with the final answer read from the solution that the steps were taken from.
func (q *Question) ExamineWithin(solution string, steps []string, ending Ending) []Step {
	found := make([]Step, len(steps))
	l, symbols := newLedger(q), q.symbols.forSolution()
	defer l.release()
	var r review
	for i, text := range steps {
		last, before := i == len(steps)-1, l.events
		read := l.trace.Add(text, last && ending == MidStep)
		l.enter(text, read)
		r.follow(l, read.Calculations)

		found[i].Marks, found[i].Faults = l.marks(), arith.Faults(read.Calculations)
		if symbols != nil {
			found[i].Marks = symbols.mark(found[i].Marks, l.passage, func(token) int { return i + 1 })
		}
		v := (*vector)(&found[i].Features)
		q.describe(v)
		l.describeStep(v, &before, text)
		l.describePrefix(v)
		r.describe(v, l, text)
		if last && ending == Finished {
			final, _ := answer.Final(solution)
			l.describeWhole(v, final)
			r.describeOutcome(v, l, text, final)
		}
	}
	return found
}
