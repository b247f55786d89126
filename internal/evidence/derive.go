package evidence

import (
	"slices"
	"strings"
)

// derive judges a result and enters it, in place of the quantity that announced it unless that is -1.
func (l *ledger) derive(q quantity, id int) int {
	if id < 0 {
		id, l.quantities = len(l.quantities), append(l.quantities, quantity{})
	} else {
		l.retract(&l.quantities[id])
	}
	q.tainted, q.rounded = q.events.has(wrongEquation), q.events.has(rounding)
	q.events.note(derivation, len(q.inputs) != 1 || !q.rounded)
	for _, in := range q.inputs {
		from := &l.quantities[in.id]
		q.sources |= from.sources
		q.depth = max(q.depth, from.depth+1)
		q.tainted, q.rounded = q.tainted || from.tainted, q.rounded || from.rounded
		l.use(in, 1)
	}
	q.operator = lastOperator(q.inputs)
	l.judgeSum(&q, id)
	l.judgeValue(&q)
	l.judgeCues(&q)
	l.count(&q, 1)
	l.quantities[id], l.latest = q, id
	return id
}

// retract takes back what was guessed about a quantity, now that its calculation is shown.
func (l *ledger) retract(q *quantity) {
	for _, in := range q.inputs {
		l.use(in, -1)
	}
	l.count(q, -1)
}

func (l *ledger) count(q *quantity, n int) {
	l.events.add(q.events, n)
	if i := strings.IndexByte("+-*/", q.operator); i >= 0 {
		l.operators[i] += n
	}
}

// use counts a use of an input if n is 1, and takes one back if n is -1.
func (l *ledger) use(in input, n int) {
	q := &l.quantities[in.id]
	first := min(q.uses, q.uses+n) == 0
	q.uses += n
	switch {
	case q.kind == stated && first:
		l.events[firstUse] += n
	case q.kind == stated:
		l.events[givenReuse] += n
	case q.kind == constant && first:
		l.events[constantInput] += n
	case q.kind == invented && first:
		l.events[inventedInput] += n
	case q.derived() && !first:
		l.events[resultReuse] += n
	}
}

func lastOperator(inputs []input) byte {
	for _, operator := range [...]byte{'-', '+', '/', '*'} {
		if slices.ContainsFunc(inputs, func(in input) bool { return in.operator == operator }) {
			return operator
		}
	}
	return 0
}

// judgeSum looks for terms that are counted twice, or that measure different things.
func (l *ledger) judgeSum(q *quantity, id int) {
	var common unit
	for _, in := range q.inputs {
		if in.operator != '+' && in.operator != '-' {
			continue
		}
		term := &l.quantities[in.id]
		if in.operator == '+' && q.operator == '+' {
			q.events.note(doubleCount, q.addends&term.addends != 0 && !l.compares(term))
			q.addends |= term.addends
		}
		q.events.note(unlikeUnits, common != 0 && term.unit != 0 && term.unit != common)
		common = max(common, term.unit)
	}
	if q.addends |= 1 << (id % 64); l.compares(q) {
		q.addends = 1 << (id % 64) // Ann's 3 more than Bob's do not include Bob's
	}
	if q.unit == 0 && (q.operator == '+' || q.operator == '-') {
		q.unit = common
	}
}

// compares reports whether q comes from applying a "more than".
func (l *ledger) compares(q *quantity) bool {
	return slices.ContainsFunc(q.inputs, func(in input) bool {
		return in.id < len(l.givens) && (l.givens[in.id].cue == moreThan || l.givens[in.id].cue == lessThan)
	})
}

func (l *ledger) judgeValue(q *quantity) {
	whole := isWhole(q.value)
	q.events.note(fractionalPart, !whole && q.value > 1 && !l.decimals && (q.unit == things || q.unit == 0 && l.countsThings()))
	q.events.note(endlessDecimal, !inCents(q.value) || q.events.has(rounding) && !whole)
	q.events.note(notPositive, q.value <= 0)
	for _, in := range q.inputs {
		from := &l.quantities[in.id]
		q.events.note(exactDivision, in.operator == '/' && whole && from.value > 2 && from.value != 100 &&
			q.kind == calculated && !q.events.has(rounding) && !q.events.has(wrongEquation))
		for _, earlier := range from.inputs {
			q.events.note(circle, near(l.quantities[earlier.id].value, q.value))
		}
	}
}

func (l *ledger) judgeCues(q *quantity) {
	for i, in := range q.inputs {
		if in.id >= len(l.givens) {
			continue
		}
		g := &l.givens[in.id]
		q.events.note(cueClash, g.cue.clashes(in.operator) && len(q.inputs) == 2)
		if len(q.inputs) == 2 {
			q.events.note(wrongWay, g.runsBackwards(in.operator, l.quantities[q.inputs[1-i].id].topic, q.topic))
		}
	}
}
