package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/limit"
)

// A layout turns the rows of one file into entries. It judges each row by its own fields, so layouts may be mixed.
type layout struct {
	mapping *mapping
	options Options
}

func (l layout) entry(row row) (*Entry, error) {
	if row.kind != object {
		return nil, fmt.Errorf("a record must be an object in braces, not %s", row.describe())
	}
	e := &Entry{fields: l.mapping.apply(row.items, false)}
	if !e.fields.has(questionNames...) && !e.fields.has(chosenNames...) && !e.fields.has(chatNames...) {
		if l.options.QuestionOptional {
			return e, nil
		}
		return nil, fmt.Errorf("cannot read the record: %w", l.mapping.noQuestion(row.items))
	}
	if id, _ := e.fields.get(idNames...); id.scalar() {
		e.Record.ID = strings.TrimSpace(id.text)
	}
	if err := e.readQuestion(); err != nil {
		return nil, err
	}
	err := l.readSamples(e)
	if err = cmp.Or(l.mapping.checkUsed(false), err); err != nil {
		return nil, err
	}
	if strings.TrimSpace(e.Record.Question) == "" && !l.options.QuestionOptional {
		return nil, errors.New("the question is empty")
	}
	if err := e.readGold(l.options.Judge); err != nil {
		return nil, err
	}
	e.fillLabels(l.options.Judge)
	return e, nil
}

func (e *Entry) readQuestion() error {
	v, ok := e.fields.get(questionNames...)
	if !ok {
		return nil // it is inside a conversation
	}
	question, err := promptOf(v)
	if err != nil {
		return err
	}
	input, _ := e.fields.get("input")
	if sameName(v.name, "instruction") && input.kind == text && !input.blank() { // Alpaca's two halves
		question += "\n\n" + input.text
	}
	if question == v.text {
		e.fields = e.fields.replace(v.name, v.named("question"))
	}
	e.setQuestion(question)
	return nil
}

func (e *Entry) setQuestion(question string) {
	e.Record.Question = question
	if v, _ := e.fields.get("question"); v.blank() {
		e.fields = e.fields.set(textValue("question", question))
	}
}

func (l layout) readSamples(e *Entry) error {
	listed, _ := e.fields.get(samplesNames...)
	listed = listed.expanded()
	stepwise := sameName(listed.name, "completions") && !listed.listOfObjects() && e.fields.has(stepLabelsNames...)
	chosen, _ := e.fields.get(chosenNames...)
	rejected, _ := e.fields.get(rejectedNames...)
	switch {
	case stepwise:
		e.fields = e.fields.replace(listed.name, listed.named("steps"))
		return e.readSingle()
	case listed.kind == list:
		return l.readPool(e, listed)
	case chosen.kind >= text && rejected.kind >= text:
		return e.readPreference(chosen, rejected)
	case hasSolution(e.fields):
		return e.readSingle()
	case !listed.blank():
		return fmt.Errorf("%q must be a list of solutions, not %s", listed.name, listed.describe())
	case chosen.name != "" || rejected.name != "":
		return errors.New(`a preference row needs text in both "chosen" and "rejected"`)
	case e.fields.has(chatNames...):
		return e.readConversation()
	}
	return e.readNested()
}

// readPool reads a list of samples. Their labels may be in a list beside it.
func (l layout) readPool(e *Entry, listed value) error {
	if len(listed.items) > limit.Samples {
		return limit.Errorf("%q has %d samples, over the limit of %d", listed.name, len(listed.items), limit.Samples)
	}
	e.pooled = true
	e.fields = e.fields.replace(listed.name, value{name: "samples", kind: list})
	labels, _ := e.fields.get("correct", "is_correct", "labels", "label")
	if labels = labels.expanded(); labels.kind != list || listed.listOfObjects() {
		labels = value{}
	} else if len(labels.items) != len(listed.items) {
		return fmt.Errorf("%q has %d labels for %d samples", labels.name, len(labels.items), len(listed.items))
	}
	e.Record.Samples = slices.Grow(e.Record.Samples, len(listed.items))
	e.sources = slices.Grow(e.sources, len(listed.items))
	for i, item := range listed.items {
		f := fields{item.named("text")}
		if item.kind == object {
			f = l.mapping.apply(item.items, true)
		} else if labels.kind == list {
			f = append(f, labels.items[i].named("correct"))
		}
		if err := e.addSample(f); err != nil {
			return fmt.Errorf("sample %d: %w", i, err)
		}
	}
	return nil
}

func (e *Entry) addSample(f fields) error {
	read, err := readSample(f)
	if err != nil {
		return err
	}
	for _, v := range read.content {
		f = f.replace(v.from, v.value)
	}
	e.add(read.Sample, source{fields: f, masked: read.masked})
	return nil
}

// readSingle reads a row that is one solution. Its text moves to a sample, with its labels in our spelling, and the
// row keeps everything else.
func (e *Entry) readSingle() error {
	read, err := readSample(e.fields)
	if err != nil {
		return err
	}
	if gold, _ := e.fields.first(answerNames...); isUnknown(gold) {
		read.labelFromSteps()
	}
	var f fields
	for _, v := range read.content {
		e.fields = e.fields.without(v.from)
		f = append(f, v.value)
	}
	f = append(f, labelFields(read.Sample)...)
	if read.masked {
		f = append(f, value{name: "correct", kind: number, text: "-100"})
	}
	e.add(read.Sample, source{fields: f, masked: read.masked})
	return nil
}

// readNested reads solutions that are fields named after their generators, as GSM8K publishes them.
// A row with none is a question alone.
func (e *Entry) readNested() error {
	var kept fields
	for _, v := range e.fields {
		f := fields(v.items)
		if v.kind != object || !f.has("solution") && (!hasSolution(f) || !f.has(labelNames...)) {
			kept = append(kept, v)
			continue
		}
		if !f.has("generator") {
			f = append(f, textValue("generator", v.name))
		}
		if err := e.addSample(f); err != nil {
			return fmt.Errorf("%q: %w", v.name, err)
		}
	}
	e.fields, e.pooled = kept, true
	v, _ := e.fields.get(labelNames...)
	if label, _ := labelOf(v); label != assay.Unlabelled && len(e.sources) == 0 {
		return fmt.Errorf("the record has a label but %w", noSolution(e.fields))
	}
	return nil
}
