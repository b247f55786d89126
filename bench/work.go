package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay"
	"github.com/assay/assay/dataset"
	"github.com/assay/assay/steps"
)

const (
	solutionsPerQuestion = 16
	prefixSteps          = 4
	candidatesPerPrefix  = 20

	// longestText, in bytes with the question, keeps texts inside MiniLM's window of 512 tokens.
	longestText = 1400
)

// take returns the first n things that shape can make from the file's records, once repeats and long texts are gone.
func take[T any](b *bench, n int, shape func(assay.Record) (T, bool)) ([]T, error) {
	records, err := dataset.Load(b.data, dataset.Options{})
	if err != nil {
		return nil, fmt.Errorf("-data: %w", err)
	}
	var taken []T
	for _, r := range records {
		r.Samples = slices.DeleteFunc(distinct(r.Samples, assay.Sample.String), func(s assay.Sample) bool {
			return s.CutOff || len(split(s)) == 0 || len(r.Question)+len(s.String()) > longestText
		})
		if thing, ok := shape(r); ok {
			if taken = append(taken, thing); len(taken) == n {
				return taken, nil
			}
		}
	}
	return nil, fmt.Errorf("%s has %d questions that suit this comparison, and it needs %d", b.data, len(taken), n)
}

// deal gives each round, the warm-up included, work of its own.
func deal[T any](b *bench, perRound int, shape func(assay.Record) (T, bool)) ([][]T, error) {
	all, err := take(b, perRound*(b.rounds+1), shape)
	return slices.Collect(slices.Chunk(all, perRound)), err
}

// questions is how many of them a round has.
func (b *bench) questions(usual int) int {
	if b.quick {
		return 1
	}
	return usual
}

// distinct keeps the first of the items whose texts differ only in case and spaces, which MiniLM cannot tell apart.
func distinct[T any](items []T, text func(T) string) []T {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		key := strings.ToLower(strings.Join(strings.Fields(text(item)), ""))
		repeat := seen[key]
		seen[key] = true
		return repeat
	})
}

func split(s assay.Sample) []string { return steps.Sentences.Split(s.String()) }

func sixteenSolutions(r assay.Record) (assay.Record, bool) {
	r.Samples = r.Samples[:min(len(r.Samples), solutionsPerQuestion)]
	return r, len(r.Samples) == solutionsPerQuestion
}

// sixteenOpenings leaves a step verifier nothing to share but the question.
func sixteenOpenings(r assay.Record) (assay.Record, bool) {
	r.Samples = distinct(r.Samples, func(s assay.Sample) string { return split(s)[0] })
	return sixteenSolutions(r)
}

// twoOfEach keeps as many solutions as training draws from a question, so that its batch is known.
func twoOfEach(r assay.Record) (assay.Record, bool) {
	count := map[assay.Label]int{}
	r.Samples = slices.DeleteFunc(r.Samples, func(s assay.Sample) bool {
		count[s.Label]++
		return s.Label == assay.Unlabelled || count[s.Label] > 2
	})
	return r, len(r.Samples) == 4
}

// A choice is a point in a search.
type choice struct {
	assay.Problem
	prefix, candidates []string
}

// choiceOf takes the prefix from one solution, and as candidates the others' fifth steps, then their fourth, and so on.
// A solution's last step is never one, since it only states the answer and is far shorter than the rest.
func choiceOf(r assay.Record) (choice, bool) {
	c := choice{Problem: r.Problem}
	var others [][]string
	for _, s := range r.Samples {
		if all := split(s); c.prefix == nil && len(all) > prefixSteps {
			c.prefix = all[:prefixSteps]
		} else {
			others = append(others, all[:len(all)-1])
		}
	}
	for i := prefixSteps; i >= 0; i-- {
		for _, other := range others {
			if i < len(other) {
				c.candidates = append(c.candidates, other[i])
			}
		}
	}
	c.candidates = distinct(c.candidates, strings.TrimSpace)
	c.candidates = c.candidates[:min(len(c.candidates), candidatesPerPrefix)]
	return c, c.prefix != nil && len(c.candidates) == candidatesPerPrefix
}

func (c choice) texts() (texts []text) {
	for _, candidate := range c.candidates {
		texts = append(texts, text{First: c.Question + " " + strings.Join(c.prefix, " "), Second: candidate})
	}
	return texts
}

func textsOf(records ...assay.Record) (texts []text) {
	for group, r := range records {
		for _, s := range r.Samples {
			texts = append(texts, text{r.Question, s.String(), s.Label == assay.Right, group})
		}
	}
	return texts
}
