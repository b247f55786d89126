package arith

import (
	"slices"

	"github.com/assay/assay/internal/expr"
)

// A Role says what a step does with a number.
type Role uint8

// The roles. A result that the same step goes on to compute with is still a Result.
const (
	Mention Role = iota // in no calculation
	Operand
	Result
)

// A Source is a kind of place that a number comes from.
type Source uint8

// The sources.
const (
	Nowhere  Source = iota
	Question        // a number of the question
	Earlier         // the result of an earlier calculation
	Computed        // worked out on the spot: a result, or the 5 and 45 of "1*5 + 15*3 = 5 + 45"
	Constant        // common knowledge, such as 7, 60 or 100
	Implied         // one unwritten operation away from two known numbers
	Repeated        // an earlier number that itself came from nowhere, or was implied
)

// An Origin says where a number comes from.
type Origin struct {
	Source Source

	// Index is a place in [Trace.Givens] if the source is Question, and in [Trace.Results] if it is Earlier or the
	// number is a result. Otherwise it is -1.
	Index int

	// Converted reports that the number is another form of its source: 20% as 0.2, 0.8 or 1.2, or half as 2.
	Converted bool
}

// A Use is a number of a step, with its role and origin. Labels and ordinals come from nowhere, and mean nothing by it.
type Use struct {
	Number
	Role   Role
	Origin Origin
}

// A Step is what a [Trace] makes of one step. Offsets are within that step's text.
type Step struct {
	Numbers      []Use // in order, never overlapping
	Calculations []Calculation
}

// A Known is a number of the question or a result, with what has been done with it so far.
type Known struct {
	Number

	// Step is the index of the step that computed it, or -1 for a number of the question.
	Step int

	// Operands and Mentions count its later uses in each role.
	Operands, Mentions int
}

// A Trace follows one solution through its steps. What it says of a step depends on nothing after that step.
// It is not safe for concurrent use, except that any number of goroutines may clone one that none is adding to.
type Trace struct {
	givens, results []Known
	loose           []expr.Rat // stated with no source
	steps           int
	setting         setting
}

// NewTrace returns a trace of a solution to the question, with no steps yet.
func NewTrace(question string) *Trace {
	r := read(question, false, setting{})
	defer r.release()
	numbers := r.numbers()
	t := &Trace{setting: r.setting, givens: slices.Grow([]Known(nil), len(numbers))}
	for _, n := range numbers {
		if !n.Form.Has(Label) {
			t.givens = append(t.givens, Known{Number: n, Step: -1})
		}
	}
	return t
}

// Clone returns an independent copy, so that a question or a shared prefix is read only once.
func (t *Trace) Clone() *Trace {
	clone := *t
	clone.givens, clone.results, clone.loose = slices.Clone(t.givens), slices.Clone(t.results), slices.Clone(t.loose)
	return &clone
}

// Givens returns the numbers of the question, labels apart. The slice is the trace's own, and valid until the next Add.
func (t *Trace) Givens() []Known { return t.givens }

// Results returns the results so far, wrong ones too. The slice is the trace's own, and valid until the next Add.
func (t *Trace) Results() []Known { return t.results }

// Add reads the next step. cutOff is as for [Check].
func (t *Trace) Add(step string, cutOff bool) Step {
	r := read(step, cutOff, t.setting)
	defer r.release()
	r.find()
	s := Step{Calculations: r.calculations(), Numbers: make([]Use, 0, r.countNumerals())}
	r.assignRoles()
	firstResult, notes := len(t.results), r.notes
	shown := 0 // how many numbers come before the current annotation
	for i := 0; i < len(r.tokens); i++ {
		number := &r.tokens[i]
		if number.kind != numeral {
			continue
		}
		use := Use{Number: r.number(i), Role: number.role}
		if r.startsFraction(i) && t.isOneNumber(r, i) {
			use.Number = r.fraction(i)
			i += 2
		}
		for len(notes) > 0 && notes[0].to <= i {
			notes = notes[1:]
		}
		if len(notes) == 0 || i < notes[0].from {
			shown = len(s.Numbers) + 1
		}
		if use.Role == Result {
			use.Origin = t.record(use, firstResult)
		} else if origin, ok := repeatedOperand(s.Numbers[:min(shown, len(s.Numbers))], len(s.Numbers)-shown, use); ok {
			use.Origin = origin
		} else {
			use.Origin = t.trace(use, number.restated)
		}
		s.Numbers = append(s.Numbers, use)
	}
	t.steps, t.setting = t.steps+1, r.setting
	return s
}

// repeatedOperand finds the nth operand of an annotation among the operands shown just before it, as in
// "3 + 3 = <<3+3=6>>", so that one use counts once. n is negative outside an annotation.
func repeatedOperand(shown []Use, n int, use Use) (Origin, bool) {
	if n < 0 {
		return Origin{}, false
	}
	shown = tail(shown, maxKnown)
	from := len(shown)
	for from > 0 && shown[from-1].Role == Operand {
		from--
	}
	shown = shown[from:]
	for i := range shown {
		if u := &shown[(i+n)%len(shown)]; u.Value.Equal(use.Value) {
			return u.Origin, true
		}
	}
	return Origin{}, false
}

// assignRoles marks the numerals that take part in calculations.
func (r *reader) assignRoles() {
	mark := func(s side, role Role, restated bool) {
		for _, t := range r.termsOf(s) {
			if number := r.token(t.token); t.kind == numeral {
				number.role, number.restated = max(number.role, role), number.restated || restated
				if t.flip && number.value.Sign() < 0 {
					number.value = number.value.Neg()
				}
			}
		}
	}
	for i := range r.found {
		f := &r.found[i]
		mark(f.left, Operand, false)
		switch {
		case f.restates, f.left.operators == 0 && f.annotation: // <<5=5>> computes nothing
			mark(f.right, Operand, f.verdict.OK() && f.restates)
		default:
			mark(f.right, Result, false)
		}
		if f.remainder > 0 {
			r.tokens[f.remainder].role = Result
		}
	}
}

func (r *reader) countNumerals() (numerals int) {
	for i := range r.tokens {
		if r.tokens[i].kind == numeral {
			numerals++
		}
	}
	return numerals
}

// isOneNumber decides whether the a/b at token i is a fraction or a division, by what is already known.
func (t *Trace) isOneNumber(r *reader, i int) bool {
	top, bottom := &r.tokens[i], &r.tokens[i+2]
	if top.role == Result || bottom.role == Result {
		return top.role == bottom.role
	}
	if _, k := t.lookUp(r.fraction(i), false); k != nil && k.Form.Has(Fraction) {
		return true
	}
	_, a := t.lookUp(r.number(i), false)
	_, b := t.lookUp(r.number(i+2), false)
	return !r.isDivision(i) && (b == nil || a == nil && numeratorOf(top.value) != 1)
}

// record adds a result, unless it only repeats the last one of the same step, as the text after an annotation does.
func (t *Trace) record(use Use, firstOfStep int) Origin {
	if n := len(t.results); n == firstOfStep || !t.results[n-1].Value.Equal(use.Value) {
		t.results = append(t.results, Known{Number: use.Number, Step: t.steps})
	}
	last := &t.results[len(t.results)-1]
	last.Operands, last.Mentions = 0, 0
	return Origin{Source: Computed, Index: len(t.results) - 1}
}
