package evidence

import "math"

// How many givens and results are paired. More would explain almost any number by chance.
const (
	maxInferredGivens  = 10
	maxInferredResults = 5
)

// infer guesses the unwritten calculation behind q, and reports whether there is one.
// This gives terse and algebraic solutions the same graph as those that spell everything out.
func (l *ledger) infer(q *quantity) bool {
	if math.IsInf(q.value, 0) {
		return false
	}
	var room [maxInferredGivens + maxInferredResults]int
	ids := room[:0]
	for id := len(l.quantities) - 1; id >= l.oldest() && len(ids) < maxInferredResults; id-- {
		if l.quantities[id].kind != constant {
			ids = append(ids, id)
		}
	}
	if len(ids) > 0 && roundsTo(l.quantities[ids[0]].value, q.value) {
		q.kind, q.inputs = inferred, []input{{id: ids[0]}}
		q.events.note(rounding, true)
		return true
	}
	for id := max(0, len(l.givens)-maxInferredGivens); id < len(l.givens); id++ {
		ids = append(ids, id)
	}
	if q.inputs = l.pairFor(q.value, ids); q.inputs == nil {
		q.inputs = l.sumFor(q.value, ids)
	}
	if q.inputs == nil {
		return false
	}
	q.kind = inferred
	q.events.note(inference, true)
	return true
}

// factor returns a quantity as it is multiplied by: 20% is 0.2.
func (l *ledger) factor(id int) float64 {
	if l.quantities[id].unit == percentage {
		return l.quantities[id].value / 100
	}
	return l.quantities[id].value
}

// pairFor returns the least used two quantities that give x in one operation, or nil.
func (l *ledger) pairFor(x float64, ids []int) (inputs []input) {
	fewest := math.MaxInt
	for _, i := range ids {
		for _, j := range ids {
			a, b := &l.quantities[i], &l.quantities[j]
			if i == j || a.uses+b.uses >= fewest {
				continue
			}
			var first, second byte
			switch {
			case near(a.value+b.value, x):
				first, second = '+', '+'
			case near(a.value-b.value, x):
				first, second = '+', '-'
			case near(a.value*l.factor(j), x):
				first, second = '*', '*'
			case near(a.value/l.factor(j), x):
				first, second = '*', '/'
			default:
				continue
			}
			inputs, fewest = []input{{i, first}, {j, second}}, a.uses+b.uses
		}
	}
	return inputs
}

// sumFor returns three unused quantities that add up to x, or nil.
func (l *ledger) sumFor(x float64, ids []int) []input {
	for n, i := range ids {
		for m, j := range ids[:n] {
			for _, k := range ids[:m] {
				a, b, c := &l.quantities[i], &l.quantities[j], &l.quantities[k]
				if a.uses+b.uses+c.uses == 0 && near(a.value+b.value+c.value, x) {
					return []input{{i, '+'}, {j, '+'}, {k, '+'}}
				}
			}
		}
	}
	return nil
}
