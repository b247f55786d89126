package main

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/assay/assay"
	"github.com/assay/assay/answer"
	"github.com/assay/assay/pal"
)

const poolSize = 8

// pool returns labelled programs for a record, or nil if its reference gives no right one. As in a model's samples, some
// questions are harder than others and the same mistakes recur, so the majority is sometimes wrong.
func pool(ctx context.Context, r assay.Record, random *rand.Rand) (samples []assay.Sample) {
	judge := pal.Judge(ctx, nil)
	right, ok := readPlan(r.Question, r.Reference.Text)
	if !ok {
		return nil
	}
	if result, _ := judge.Final(right.write(random)); !answer.Equal(result, r.Answer) {
		return nil
	}
	var wrong []plan
	for try := 0; len(wrong) < 4 && try < 50; try++ {
		p := right.mistaken(random)
		result, ran := judge.Final(p.write(random))
		if !ran || answer.Equal(result, r.Answer) || !p.computes(len(p.steps)-1) {
			continue
		}
		// Most random changes give away a negative or broken result, which would leave little else to learn.
		if !strings.ContainsAny(result, "-.") || random.IntN(2) == 0 {
			wrong = append(wrong, p)
		}
	}
	difficulty := 0.1 + 0.8*random.Float64()
	for range poolSize {
		p := right
		if len(wrong) > 0 && random.Float64() < difficulty {
			p = choose(wrong, random)
		}
		text := p.write(random)
		result, _ := judge.Final(text)
		label := assay.LabelOf(answer.Equal(result, r.Answer))
		samples = append(samples, assay.Sample{Solution: assay.Solution{Text: text}, Label: label})
	}
	return samples
}

// A writer words a plan. Its style is drawn alike for right and wrong plans, so that it tells nothing.
type writer struct {
	plan
	random *rand.Rand
	inline float64 // the chance that a given number is written without a name
	names  map[term]string
	lines  []string
}

// write returns a plan as a program: a function or a script, with a named variable for most quantities.
func (p plan) write(random *rand.Rand) string {
	w := writer{plan: p, random: random, inline: choose([]float64{0, 0, 0.3, 0.8}, random), names: map[term]string{}}
	if random.IntN(3) == 0 { // copy out the question first, needed or not
		for i := range p.givens {
			w.refer(term{kind: given, index: i})
		}
	}
	if random.IntN(3) == 0 { // keep steps that lead nowhere
		for i := range p.steps {
			w.refer(term{kind: step, index: i})
		}
	}
	last := w.refer(term{kind: step, index: len(p.steps) - 1})
	switch random.IntN(3) {
	case 0:
		return strings.Join(append(w.lines, "answer = "+last), "\n")
	case 1:
		w.lines, last = append(w.lines, "result = "+last), "result"
	}
	return "def solution():\n    " + strings.Join(append(w.lines, "return "+last), "\n    ")
}

// refer returns how a term is written, and first writes the statement that it needs, if any.
func (w *writer) refer(t term) string {
	if name, written := w.names[t]; written {
		return name
	}
	switch t.kind {
	case given:
		q := w.givens[t.index]
		if w.random.Float64() < w.inline {
			return decimal(q.value)
		}
		return w.assign(t, q.words, decimal(q.value))
	case step:
		q := w.steps[t.index]
		if len(q.formula) == 1 { // a step that a mistake left with nothing to do is not written
			return w.refer(q.formula[0])
		}
		var pieces []string
		for _, operand := range q.formula {
			pieces = append(pieces, w.refer(operand))
		}
		return w.assign(t, q.words, tidy.Replace(strings.Join(pieces, " ")))
	default:
		return t.text
	}
}

var tidy = strings.NewReplacer("( ", "(", " )", ")")

// assign names a quantity by two or three of its words, in their order.
func (w *writer) assign(t term, words []string, formula string) string {
	places := w.random.Perm(len(words))[:min(len(words), 2+w.random.IntN(2))]
	slices.Sort(places)
	var parts []string
	for _, i := range places {
		parts = append(parts, words[i])
	}
	if parts = slices.Compact(parts); len(parts) < 2 { // a single word might be a keyword
		parts = append([]string{"num"}, parts...)
	}
	name := strings.Join(parts, "_")
	for slices.ContainsFunc(w.lines, func(line string) bool { return strings.HasPrefix(line, name+" =") }) {
		name += "_2"
	}
	w.names[t], w.lines = name, append(w.lines, name+" = "+formula)
	return name
}
