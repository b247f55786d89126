package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/answer"
	"github.com/assay/assay/dataset"
	"github.com/assay/assay/pal"
)

// A set is a benchmark, with the rule by which PAL counts an answer right. One without a file is generated.
type set struct {
	name, file string
	task       pal.Task
	right      func(result, gold string) bool
}

var sets = []*set{
	{"svamp", "svamp.jsonl", pal.Maths, near},
	{"gsm-hard", "gsmhardv2.jsonl", pal.Maths, near},
	{"dates", "date_understanding.json", pal.Dates, same},
	{"objects", "reasoning_about_colored_objects.json", pal.Objects, sameOrCount},
	{"penguins", "penguins_in_a_table.json", pal.Tables, same},
	{"counting", "object_counting.json", pal.Counting, same},
	{"repeat-copy", "", pal.RepeatCopy, same},
}

func near(result, gold string) bool {
	x, isNumber := answer.Number(result)
	y, known := answer.Number(gold)
	if !isNumber || !known {
		return false
	}
	difference, _ := x.Sub(x, y).Float64()
	return math.Abs(difference) < 1e-3
}

func same(result, gold string) bool { return result == gold }

var counts = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen")

func sameOrCount(result, gold string) bool {
	n := slices.Index(counts, gold)
	return result == gold || n >= 0 && result == strconv.Itoa(n)
}

type question struct {
	index      int // in the set
	text, gold string
}

// draw returns the first n questions of a fixed shuffle, so a larger n only adds to them.
func (s *set) draw(folder string, n int) (questions []question, err error) {
	if s.file == "" {
		for i := range n {
			questions = append(questions, repeatCopy(i))
		}
		return questions, nil
	}
	for entry, err := range dataset.StreamFile(filepath.Join(folder, s.file), dataset.Options{}) {
		if err != nil {
			return nil, err
		}
		q, ok := withoutOptions(question{len(questions), entry.Record.Question, entry.Record.Answer})
		if !ok {
			return nil, fmt.Errorf("%s:%d: the answer %q is not one of the options", entry.File, entry.Line, entry.Record.Answer)
		}
		questions = append(questions, q)
	}
	rand.New(rand.NewPCG(1, 0)).Shuffle(len(questions), func(i, j int) { questions[i], questions[j] = questions[j], questions[i] })
	return questions[:min(n, len(questions))], nil
}

// withoutOptions hides a question's options, as PAL does, and makes the text of the right one its answer.
func withoutOptions(q question) (question, bool) {
	text, options, has := strings.Cut(q.text, "\nOptions:\n")
	if !has {
		return q, true
	}
	for option := range strings.Lines(options) {
		if gold, ok := strings.CutPrefix(option, q.gold); ok {
			return question{q.index, text, strings.TrimSpace(gold)}, true
		}
	}
	return q, false
}

// repeatCopy makes up a question in the manner of BIG-Bench's Repeat Copy. The forms take turns.
func repeatCopy(index int) question {
	random := rand.New(rand.NewPCG(2, uint64(index)))
	words := strings.Fields("maple cloud pepper violin harbour button lemon tiger candle meadow")
	random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
	a, b, c := words[0], words[1], words[2]
	m, n := 2+random.IntN(3), 2+random.IntN(3)
	times := func(n int, text string) string { return strings.Repeat(text+" ", n) }
	forms := []struct{ text, gold string }{
		{fmt.Sprintf("Repeat %s %s %s times, then say %s.", a, b, counts[n], c), times(n, a+" "+b) + c},
		{fmt.Sprintf("Repeat the word %s %s times, but halfway through also say %s.", a, counts[2*n], b),
			times(n, a) + b + " " + times(n, a)},
		{fmt.Sprintf("Say %s %s times and %s once, and then repeat all of this once more.", a, counts[m], b),
			times(2, times(m, a)+b)},
		{fmt.Sprintf("Say %s %s times, and before every odd time say %s.", a, counts[2*n], b), times(n, b+" "+a+" "+a)},
		{fmt.Sprintf("Say each word of %s %s %s %s times.", a, b, c, counts[m]), times(m, a) + times(m, b) + times(m, c)},
	}
	form := forms[index%len(forms)]
	return question{index, form.text, strings.TrimSpace(form.gold)}
}
