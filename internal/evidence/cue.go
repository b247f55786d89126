package evidence

import (
	"slices"

	"github.com/assay/assay/arith"
)

// A cue is what the words near a number of the question say should be done with it.
type cue uint8

const (
	noCue      cue = iota
	moreThan       // "3 more than"
	lessThan       // "3 years younger than"
	multiplier     // "3 times", "twice"
	portion        // "half", "2/3"
	percentOf      // "20%"
	rate           // "3 each", "each box holds 3"
	gained         // "receives 3", "3 more"
	lost           // "gave away 3"
	outcome        // "3 in total", "3 left"
)

func cueOf(n arith.Number, self token, before, after passage) cue {
	isNumber := func(t token) bool { return t.number >= 0 }
	if i := slices.IndexFunc(after, isNumber); i >= 0 {
		after = after[:i]
	}
	next, last := after[:min(len(after), 3)].sense(), tail(before, 3).sense()
	switch {
	case n.Form.Has(arith.Percent):
		return percentOf
	case n.Form.Has(arith.Fraction|arith.Word) && n.Value.Float64() < 1:
		return portion
	case self.sense.has(times) || next.has(times) && after.sense().has(than):
		return multiplier
	case next.has(more) && after.sense().has(than):
		return moreThan
	case next.has(less):
		return lessThan
	case next.has(each) || tail(before, 6).sense().has(each):
		return rate
	case next.has(more|gain) || last.has(gain):
		return gained
	case last.has(loss):
		return lost
	case (next | last).has(total | remainder):
		return outcome
	}
	return noCue
}

// sidesOf returns the words that belong to only one side of a comparison.
func sidesOf(before, after passage) (subject, reference topic) {
	subject = before.topic()
	for i, t := range slices.Backward(after) {
		if t.sense.has(than) {
			return subject &^ after[i:].topic(), after[i:].topic() &^ before.topic() &^ after[:i].topic()
		}
	}
	return subject &^ after.topic(), after.topic() &^ subject
}

// clashes reports whether a cue rules out the operator that is applied to its number.
func (c cue) clashes(operator byte) bool {
	switch c {
	case moreThan, lessThan:
		return operator == '*' || operator == '/'
	case multiplier:
		return operator == '+' || operator == '-'
	}
	return false
}

// runsBackwards reports whether a comparison is applied the wrong way round. "Ann has 3 more than Bob" adds to Bob's
// number to give Ann's, and subtracts from Ann's to give Bob's. input and output are the topics of those two numbers.
func (g *given) runsBackwards(operator byte, input, output topic) bool {
	lean := func(t topic) int { return min(1, (t&g.subject).size()) - min(1, (t&g.reference).size()) }
	forwards := lean(output) - lean(input)
	var with, against byte
	switch g.cue {
	case moreThan:
		with, against = '+', '-'
	case lessThan:
		with, against = '-', '+'
	case multiplier:
		with, against = '*', '/'
	default:
		return false
	}
	return forwards > 0 && operator == against || forwards < 0 && operator == with
}

// expectedOperators returns the operators with which a solution to the ask usually ends, if its words tell.
func (a ask) expectedOperators() string {
	switch {
	case a.sense.has(more | less | difference | remainder):
		return "-"
	case a.sense.has(average):
		return "/"
	case a.sense.has(percent):
		return "*/"
	case a.sense.has(total):
		return "+*"
	case a.sense.has(each):
		return "/"
	}
	return ""
}

func tail[S ~[]E, E any](s S, n int) S { return s[max(0, len(s)-n):] }
