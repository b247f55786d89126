package evidence

import (
	"math"
	"slices"
	"strings"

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
	algebra    bool
	step       int
	texts      map[stem]bool

	// The current step.
	passage  passage
	numbers  []arith.Use
	entries  []entry // one for each number
	previous int     // latest, before it
	repeats  bool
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
	id      int // of its quantity, or -1
	origin  uint8
	verdict arith.Verdict
	events  eventSet
}

func newLedger(q *Question) *ledger {
	quantities := append(make([]quantity, 0, len(q.quantities)+12), q.quantities...)
	return &ledger{Question: q, trace: q.trace.Clone(), quantities: quantities, latest: -1, step: -1, texts: map[stem]bool{}}
}

// enter reads the next step.
func (l *ledger) enter(text string, read arith.Step) {
	l.step++
	l.previous, l.numbers = l.latest, read.Numbers
	l.readWords(text)

	var chain []input // of "a * b + c = d + c = e", the inputs of the first side
	next := 0
	for i, c := range read.Calculations {
		first := l.numberAt(c.Start)
		for ; next < first; next++ {
			l.mention(next)
		}
		result := l.numberAt(c.Result.Start)
		if c.Verdict == arith.Unjudged && (c.Operators == "" || c.Restated) && chain == nil {
			continue
		}
		if chain == nil {
			chain = l.inputs(c, first, result)
		}
		next = max(next, result)
		if c.Restated && c.Verdict != arith.Wrong && i+1 < len(read.Calculations) && read.Calculations[i+1].Start < c.End {
			continue
		}
		if !c.Restated && result < len(l.numbers) {
			l.calculate(c, chain, result)
			next = max(next, l.numberAt(c.Result.End))
		} else if c.Verdict == arith.Wrong {
			l.events[wrongEquation]++
		}
		chain = nil
	}
	for ; next < len(l.numbers); next++ {
		l.mention(next)
	}
}

// numberAt returns the first number of the step that ends after an offset.
func (l *ledger) numberAt(offset int) int {
	i, _ := slices.BinarySearchFunc(l.numbers, offset, func(n arith.Use, offset int) int { return n.End - 1 - offset })
	return i
}

func (l *ledger) readWords(text string) {
	l.passage, l.entries = scan(l.passage[:0], text, l.numbers), l.entries[:0]
	for i := range l.passage {
		t := &l.passage[i]
		switch {
		case t.number >= 0:
			l.entries = append(l.entries, entry{token: i, id: -1})
		case t.sense.has(hedging):
			l.events[hedge]++
		case t.end == t.start+1:
			l.algebra = l.algebra || isVariable(text, t.start)
		case !t.sense.has(filler):
			t.topic = l.vocabulary[t.stem]
			l.said |= t.topic
		}
	}
	l.numbers = l.numbers[:len(l.entries)]
	key := hash(text)
	l.repeats, l.texts[key] = l.texts[key] && len(l.passage) > 3, true
}

// isVariable reports whether the lone letter at an offset is an unknown, as in "2x + 1" or "y = 3".
func isVariable(text string, at int) bool {
	rest := strings.TrimLeft(text[at+1:min(len(text), at+4)], " ")
	return rest != "" && strings.IndexByte("=+", rest[0]) >= 0 && (at == 0 || text[at-1] != '\'')
}

// inputs resolves the numbers on the left of a calculation.
func (l *ledger) inputs(c arith.Calculation, from, to int) []input {
	inputs := make([]input, 0, min(max(0, to-from), memory))
	operand := 0
	for i := from; i < min(to, from+memory); i++ {
		for operand < len(c.Operands) && c.Operands[operand].End <= l.numbers[i].Start {
			operand++
		}
		l.mention(i)
		if e := &l.entries[i]; e.id >= 0 && operand < len(c.Operands) && c.Operands[operand].Start < l.numbers[i].End {
			e.verdict = c.Verdict
			inputs = append(inputs, input{e.id, operatorOn(c, operand)})
		}
	}
	return inputs
}

// operatorOn returns the operator that applies to an operand, brackets aside, or 0 if that is not clear.
func operatorOn(c arith.Calculation, i int) byte {
	if len(c.Operators) != len(c.Operands)-1 || c.Operators == "" {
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

// quantityAt returns what the text says of number i of the step.
func (l *ledger) quantityAt(i int) quantity {
	n, at := &l.numbers[i], l.entries[i].token
	q := quantity{value: n.Value.Float64(), step: l.step, topic: l.passage.sentenceAround(at).topic()}
	q.noun, q.unit = l.passage.counted(at, n.Form)
	return q
}

// mention links number i of the step, which is not a result, to its quantity, making one if need be.
func (l *ledger) mention(i int) {
	n, e := &l.numbers[i], &l.entries[i]
	if e.origin != 0 || n.Form.Has(arith.Label|arith.Ordinal) {
		return
	}
	q := l.quantityAt(i)
	if e.id = l.lookUp(i, &q); e.id < 0 {
		if n.Role == arith.Mention && (n.Form.Has(arith.Word|arith.Clock) || n.Origin.Source == arith.Constant) {
			e.origin = isConstant // "one of them" claims nothing
			return
		}
		e.id = l.introduce(q, n)
		e.events = l.quantities[e.id].events
	}
	known := &l.quantities[e.id]
	known.mentioned = true
	e.origin = l.originOf(e.id)
	if known.noun != 0 && q.noun != 0 && known.noun&q.noun == 0 && n.Role == arith.Operand && !known.events.has(nounClash) {
		e.events.note(nounClash, true)
		known.events.note(nounClash, true)
		l.events[nounClash]++
	}
	if known.kind != stated && known.unit == 0 {
		known.noun, known.unit = q.noun, q.unit
	}
}

// lookUp returns the known quantity that number i of the step stands for, or -1.
// Of several with its value it prefers the least used, and then the latest.
func (l *ledger) lookUp(i int, q *quantity) int {
	best, fewest := -1, math.MaxInt
	consider := func(id int) {
		known := &l.quantities[id]
		if !near(known.value, q.value) {
			return
		}
		uses := 2 * known.uses
		for _, e := range tail(l.entries[:i], 8) {
			if e.id == id && e.origin != isResult && l.numbers[l.passage[e.token].number].Role == arith.Operand {
				uses += 2
			}
		}
		if known.noun&q.noun == 0 {
			uses++
		}
		if uses < fewest {
			best, fewest = id, uses
		}
	}
	for id := len(l.quantities) - 1; id >= l.oldest(); id-- {
		if k := l.quantities[id].kind; k != constant {
			consider(id)
		}
	}
	for id := range l.givens {
		consider(id)
	}
	if origin := l.numbers[i].Origin; best < 0 && origin.Source == arith.Question && origin.Index >= l.skipped {
		return origin.Index - l.skipped // in another form, as 0.2 for 20%
	}
	return best
}

// introduce enters a number that is new, and not the result of a written calculation.
func (l *ledger) introduce(q quantity, n *arith.Use) int {
	if n.Origin.Source == arith.Constant || l.converts(q.value) {
		q.kind = constant
		if id := l.search(func(old *quantity) bool { return old.kind == constant && old.value == q.value }); id >= 0 {
			return id
		}
	} else if l.infer(&q) {
		return l.derive(q, -1)
	} else {
		q.kind, q.tainted = invented, true
		q.events.note(invention, true)
		l.events[invention]++
	}
	l.quantities = append(l.quantities, q)
	return len(l.quantities) - 1
}

// converts reports whether x is a factor to or from a unit of the question.
func (q *Question) converts(x float64) bool {
	for _, c := range conversions {
		if x == c.factor && q.units[c.small] && q.units[c.large] {
			return true
		}
	}
	return x == 30 && q.units[months] && q.units[days]
}
