package main

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/arith"
)

// A plan is a solution apart from how it is written. Its last step is the answer.
type plan struct {
	givens []quantity // the question's numbers
	steps  []quantity
}

// A quantity has a value if it is given, and else a formula.
type quantity struct {
	words   []string // to name it by
	value   float64
	formula []term
}

// A term is an operator or bracket, a constant, or a reference to a given or a step.
type term struct {
	kind  kind
	text  string
	index int
}

type kind int

const (
	symbol kind = iota
	constant
	given
	step
)

var (
	annotation = regexp.MustCompile(`<<([^=>]*)=([^>]*)>>`)
	piece      = regexp.MustCompile(`\d*\.?\d+|\S`)
	word       = regexp.MustCompile(`[a-z]+`)

	constants = []float64{0.25, 0.5, 1, 2, 3, 4, 5, 7, 10, 12, 24, 30, 52, 60, 100, 365, 1000}
	fillers   = strings.Fields(`a all also an and are as at be because been but by can could did do does each find first for from
		get gets had has have he her him his how i if in is it its many means much of on or s she since so than that the their them then
		there therefore they this thus to us was we were what when which who will with would x you`)
)

// readPlan follows the calculator annotations of a worked solution. It reports false if they use a number that was
// worked out in the prose alone.
func readPlan(question, worked string) (p plan, ok bool) {
	for _, n := range arith.Numbers(question) {
		if !n.Form.Has(arith.Label | arith.Ordinal) {
			before, after := contentWords(question[:n.Start]), contentWords(clause(question[n.End:]))
			words := slices.Concat(before[max(0, len(before)-2):], after[:min(2, len(after))])
			p.givens = append(p.givens, quantity{words: words, value: n.Value.Float64()})
		}
	}
	used := map[term]int{}
	for line := range strings.Lines(worked) {
		for _, m := range annotation.FindAllStringSubmatch(line, -1) {
			q := quantity{words: contentWords(annotation.ReplaceAllString(line, ""))}
			q.value, _ = strconv.ParseFloat(m[2], 64)
			for _, text := range piece.FindAllString(strings.TrimLeft(m[1], "+"), -1) {
				terms := p.resolve(text, used)
				if terms == nil {
					return p, false
				}
				q.formula = append(q.formula, terms...)
			}
			if len(q.formula) > 1 {
				p.steps = append(p.steps, q)
			}
		}
	}
	return p, len(p.steps) > 0
}

// resolve finds what a piece of a formula stands for. Of quantities with its value, it takes the least used.
func (p plan) resolve(text string, used map[term]int) []term {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		if strings.ContainsAny(text, "+-*/()") {
			return []term{{text: text}}
		}
		return nil
	}
	matches := append(find(step, p.steps, x), find(given, p.givens, x)...)
	if len(matches) > 0 {
		t := slices.MinFunc(matches, func(a, b term) int { return cmp.Compare(used[a], used[b]) })
		used[t]++
		return []term{t}
	}
	if percent := find(given, p.givens, 100*x); len(percent) > 0 {
		return []term{{text: "("}, percent[0], {text: "/"}, {kind: constant, text: "100"}, {text: ")"}}
	}
	if x == 0.01 || slices.Contains(constants, x) || len(find(given, p.givens, 100*math.Abs(1-x))) > 0 {
		return []term{{kind: constant, text: decimal(x)}}
	}
	return nil
}

func find(k kind, quantities []quantity, x float64) (terms []term) {
	for i, q := range quantities {
		if math.Abs(q.value-x) < 1e-9 {
			terms = append(terms, term{kind: k, index: i})
		}
	}
	return terms
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func clause(text string) string { return text[:strings.IndexAny(text+".", ".,?")] }

func contentWords(text string) []string {
	return slices.DeleteFunc(word.FindAllString(strings.ToLower(text), -1), func(w string) bool { return slices.Contains(fillers, w) })
}
