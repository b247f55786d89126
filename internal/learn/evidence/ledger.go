package evidence

import (
	"slices"
	"sync"

	"github.com/assay/assay/arith"
)

const memory = 96 // how many recent quantities a search covers, which keeps the work linear

// A ledger follows one solution. Its first quantities are the question's givens.
type ledger struct {
	*Question
	trace      *arith.Trace
	quantities []quantity
	events     tally
	operators  [4]int // counts of + - * /
	latest     int    // the last derived quantity, or -1
	said       topic
	lead       topic // the last words to open a sentence, which describe a calculation on a line of its own
	closing    topic // the words of the last sentence that had any
	algebra    bool
	equated    []int // quantities that algebra has taken in
	recent     []int // quantities mentioned since the last result
	step       int
	carried    carried
	texts      map[stem]bool

	// The current step.
	passage    passage
	numbers    []arith.Use
	entries    []entry // one for each number
	previous   int     // latest, before it
	repeats    bool
	hasUnknown bool
}

type tally [eventCount]int

func (t *tally) add(events eventSet, n int) {
	for e := range eventCount {
		if events.has(e) {
			t[e] += n
		}
	}
}

// An entry is what the ledger makes of one written number.
type entry struct {
	token   int
	lead    topic // the words that lead up to it
	id      int   // of its quantity, or -1
	origin  uint8
	verdict arith.Verdict
	events  eventSet
}

// Ledgers are pooled, since their buffers outweigh a typical solution.
var ledgers = sync.Pool{New: func() any { return &ledger{texts: map[stem]bool{}} }}

func newLedger(q *Question) *ledger {
	l := ledgers.Get().(*ledger)
	clear(l.texts)
	*l = ledger{
		Question: q, trace: q.trace.Clone(), quantities: append(l.quantities[:0], q.quantities...), latest: -1, step: -1,
		texts: l.texts, passage: l.passage[:0], entries: l.entries[:0],
	}
	return l
}

func (l *ledger) release() {
	if max(cap(l.passage), cap(l.quantities), len(l.texts)) <= 1024 {
		ledgers.Put(l)
	}
}

// enter reads the next step.
func (l *ledger) enter(text string, read arith.Step) {
	l.step++
	l.previous, l.numbers = l.latest, read.Numbers
	l.readWords(text)
	l.complete(text)

	var chain []input // of "a * b + c = d + c = e", the inputs of the first side
	next := 0
	for i, c := range read.Calculations {
		if c.Verdict == arith.Unjudged && !l.yieldsNewValue(c) {
			chain = nil
			continue
		}
		first, result := l.numberAt(c.Start), l.numberAt(c.Result.Start)
		l.mentionAll(next, first)
		if chain == nil {
			chain = l.inputs(c, first, result)
		}
		next = max(next, result)
		switch {
		case !c.Restated && result < len(l.numbers):
			l.calculate(c, chain, result)
			next = max(next, l.numberAt(c.Result.End))
		case c.Verdict == arith.Wrong:
			l.events[wrongEquation]++
		case i+1 < len(read.Calculations) && read.Calculations[i+1].Start < c.End:
			continue
		}
		chain = nil
	}
	l.mentionAll(next, len(l.numbers))
	if l.hasUnknown {
		l.equate()
	}
	l.carry(text)
}

// yieldsNewValue reports whether an unjudged equation is worth entering as a calculation.
func (l *ledger) yieldsNewValue(c arith.Calculation) bool {
	return c.Operators != "" && !c.Restated && !l.hasUnknown
}

// equate counts the numbers of a step of algebra as used. They reach the answer through the unknown.
func (l *ledger) equate() {
	l.algebra = true
	for _, e := range l.entries {
		if e.id >= 0 && e.origin != isResult && l.quantities[e.id].uses == 0 && l.quantities[e.id].step < l.step {
			l.use(input{id: e.id}, 1)
			l.equated = append(l.equated, e.id)
		}
	}
}

// numberAt returns the first number of the step that ends after an offset.
func (l *ledger) numberAt(offset int) int {
	i, _ := slices.BinarySearchFunc(l.numbers, offset, func(n arith.Use, offset int) int { return n.End - 1 - offset })
	return i
}

// inputs resolves the numbers on the left of a calculation.
func (l *ledger) inputs(c arith.Calculation, from, to int) []input {
	inputs := make([]input, 0, min(max(0, to-from), memory))
	operand := 0
	for i := from; i < min(to, from+memory); i++ {
		for operand < len(c.Operands) && c.Operands[operand].End <= l.numbers[i].Start {
			operand++
		}
		l.mention(i, operatorOn(c, operand))
		if e := &l.entries[i]; e.id >= 0 && operand < len(c.Operands) && c.Operands[operand].Start < l.numbers[i].End {
			e.verdict = c.Verdict
			inputs = append(inputs, input{e.id, operatorOn(c, operand)})
		}
	}
	return inputs
}

// operatorOn returns the operator that applies to an operand, brackets aside, or 0 if that is not clear.
func operatorOn(c arith.Calculation, i int) byte {
	if len(c.Operators) != len(c.Operands)-1 || c.Operators == "" || i >= len(c.Operands) {
		return 0
	}
	switch {
	case i > 0 && (c.Operators[i-1] == '*' || c.Operators[i-1] == '/'):
		return c.Operators[i-1]
	case i < len(c.Operators) && (c.Operators[i] == '*' || c.Operators[i] == '/'):
		return '*'
	case i > 0:
		return c.Operators[i-1]
	}
	return '+'
}

// calculate enters the result of a calculation, which is number i of the step.
func (l *ledger) calculate(c arith.Calculation, inputs []input, i int) {
	q := l.quantityAt(i)
	q.value, q.kind, q.inputs = c.Result.Value.Float64(), calculated, inputs
	q.events.note(wrongEquation, c.Verdict == arith.Wrong)
	q.events.note(rounding, c.Verdict == arith.Rounded)
	e := &l.entries[i]
	e.verdict, e.origin = c.Verdict, isResult
	if c.Operators == "" && len(inputs) == 1 && near(l.quantities[inputs[0].id].value, q.value) {
		e.id = inputs[0].id // "<<5=5>>" computes nothing
		return
	}
	if c.Operators == "" && len(inputs) == 1 {
		l.explainRatio(&q)
	}
	if e.id = l.repetitionOf(&q); e.id < 0 {
		e.id = l.derive(q, l.announcementOf(&q))
		e.events = l.quantities[e.id].events
	}
}

// repetitionOf returns an earlier quantity that came from the same calculation, or -1.
// Equal numbers that the question states twice make the same calculation a new one.
func (l *ledger) repetitionOf(q *quantity) int {
	sameValue := func(a, b input) bool { return l.quantities[a.id].value == l.quantities[b.id].value }
	fresh := slices.ContainsFunc(q.inputs, func(in input) bool { return in.id < len(l.givens) && l.quantities[in.id].uses == 0 })
	return l.search(func(old *quantity) bool {
		return old.kind == calculated && old.value == q.value && (!fresh || old.step == l.step) &&
			slices.EqualFunc(old.inputs, q.inputs, sameValue)
	})
}

// announcementOf returns a quantity that stated q's value ahead of its calculation, or -1.
func (l *ledger) announcementOf(q *quantity) int {
	id := l.search(func(old *quantity) bool {
		return (old.kind == inferred || old.kind == invented) && old.uses == 0 && near(old.value, q.value)
	})
	if slices.ContainsFunc(q.inputs, func(in input) bool { return in.id == id }) {
		return -1
	}
	return id
}

// search returns the latest quantity of the solution's own that matches, or -1.
func (l *ledger) search(matches func(*quantity) bool) int {
	for id := len(l.quantities) - 1; id >= l.oldest(); id-- {
		if matches(&l.quantities[id]) {
			return id
		}
	}
	return -1
}

func (l *ledger) oldest() int { return max(len(l.givens), len(l.quantities)-memory) }
