package evidence

import (
	"slices"
	"strings"

	"github.com/assay/assay/answer"
	"github.com/assay/assay/arith"
)

// A Question is what is known before any solution is read. It is safe for concurrent use.
type Question struct {
	// Marks are in order and do not overlap.
	Marks []Mark

	version    int
	trace      *arith.Trace
	skipped    int        // numbers before the givens, in a question that has too many
	givens     []given    // the last maxGivens numbers
	quantities []quantity // one for each given
	vocabulary map[stem]topic
	words      topic
	units      [unitCount]bool
	ask        ask
	decimals   bool
	symbols    *symbols // nil if there are quantities
	exercise   exercise
	options    answer.Judge
}

const maxGivens = 64 // so that a set of them is one word

// A given is a number of the question, with what the words round it say.
type given struct {
	form     arith.Form
	cue      cue
	sense    sense // of its clause
	sentence int
	onTopic  bool // its sentence shares words with what is asked
	optional bool // "one", an ordinal, a time of day or "the three boys", which a right solution often passes over
}

// An ask is what the question wants.
type ask struct {
	sentence int
	topic    topic
	sense    sense
	unit     unit
}

// Read examines a question.
func Read(question string) *Question { return ReadFor(Version, question) }

// ReadFor is [Read] for a model that was trained on some version of the evidence.
func ReadFor(version int, question string) *Question {
	q := &Question{version: version, trace: arith.NewTrace(question), vocabulary: map[stem]topic{}}
	numbers := make([]arith.Use, len(q.trace.Givens()))
	for i, known := range q.trace.Givens() {
		numbers[i].Number = known.Number
	}
	q.skipped = max(0, len(numbers)-maxGivens)
	p := scan(nil, question, numbers)
	q.learnWords(p)
	q.ask = readAsk(p, strings.ContainsAny(question, "$€£¥₹"))
	for i, t := range p {
		if t.number >= q.skipped {
			q.addGiven(p, i, numbers[t.number].Number)
		}
	}
	q.Marks = q.marks(p)
	q.symbols = q.readSymbols(question, p)
	q.exercise = readExercise(question)
	q.options = optionJudge(question)
	return q
}

func (q *Question) learnWords(p passage) {
	for i := range p {
		t := &p[i]
		if t.number >= 0 || t.sense.has(filler) {
			continue
		}
		if q.vocabulary[t.stem] == 0 {
			q.vocabulary[t.stem] = 1 << (len(q.vocabulary) % 64)
		}
		t.topic = q.vocabulary[t.stem]
		q.words |= t.topic
		q.units[t.unit] = true
	}
}

// readAsk reads from the last asking word to the end of its sentence, or else the last sentence.
func readAsk(p passage, hasMoney bool) ask {
	if len(p) == 0 {
		return ask{}
	}
	words := p.sentenceAround(len(p) - 1)
	for i := len(p) - 1; i >= 0; i-- {
		if p[i].sense.has(asking) {
			words = p.sentenceAround(i)
			words = words[slices.IndexFunc(words, func(t token) bool { return t.start == p[i].start }):]
			break
		}
	}
	if i := slices.IndexFunc(words, func(t token) bool { return t.stem == hash("if") }); i > 2 {
		words = words[:i]
	}
	return ask{sentence: words[0].sentence, topic: words.topic(), sense: words.sense(), unit: askedUnitOf(words, hasMoney)}
}

func askedUnitOf(words passage, hasMoney bool) unit {
	many := len(words) > 1 && words[1].stem == stemOf("many")
	if many {
		words = words[:min(len(words), 4)]
	}
	for _, t := range words {
		if t.unit != 0 && (many || t.unit <= percentage) {
			return t.unit
		}
	}
	switch {
	case words.sense().has(continuous | times):
		return 0
	case many || slices.ContainsFunc(words, func(t token) bool { return t.stem == stemOf("number") }):
		return things
	case hasMoney:
		return dollars
	}
	return 0
}

func (q *Question) addGiven(p passage, i int, n arith.Number) {
	before, after := p.around(i)
	value := n.Value.Float64()
	g := given{
		form:     n.Form,
		cue:      cueOf(n, p[i], before, after),
		sentence: p[i].sentence,
		onTopic:  p.sentenceAround(i).topic()&q.ask.topic != 0 || p[i].sentence == q.ask.sentence,
		optional: n.Form.Has(arith.Ordinal|arith.Clock) || value == 1 || refersBack(n, p[i], before),
		sense:    before.sense() | after.sense(),
	}
	noun, u := p.counted(i, n.Form)
	self := uint64(1) << len(q.givens)
	q.givens = append(q.givens, g)
	q.quantities = append(q.quantities, quantity{
		value: value, kind: stated, sources: self, addends: self, noun: noun, unit: u, step: -1,
		topic: before.topic() | after.topic(),
	})
	q.decimals = q.decimals || n.Form.Has(arith.Decimal) && !n.Value.IsInt()
}

// refersBack reports whether a number only picks something out, as in "the three boys", "the first half" and "mp3".
func refersBack(n arith.Number, self token, before passage) bool {
	if len(before) == 0 {
		return false
	}
	last := before[len(before)-1]
	return n.Form.Has(arith.Word) && last.sense.has(pointing) || n.Form == 0 && last.number < 0 && last.end == self.start
}

// countsThings reports whether the answer ought to be whole.
func (q *Question) countsThings() bool { return q.ask.unit == things && !q.ask.sense.has(average) }

func (q *Question) describe(v *vector) {
	v.count(questionSize, len(q.givens))
	v.flag(questionHasDecimals, q.decimals)
	v.flag(asksCount, q.countsThings())
	v.flag(asksMoney, q.ask.unit == dollars)
	v.flag(asksMeasure, q.ask.unit > dollars)
	v.flag(asksForNumber, q.asksNumber())
	v.flag(questionIsExercise, q.exercise.left != nil)
}
