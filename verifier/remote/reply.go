package remote

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/assay/assay/internal/learn/form"
	"github.com/assay/assay/internal/web"
)

// A number is a float that must be there: encoding/json would take a null, which is how servers write NaN, for 0.
type number = *float64

func nonsense(format string, args ...any) error { return web.Nonsense(fmt.Sprintf(format, args...)) }

func checkCount(got, want int) error {
	if got != want {
		return nonsense("%d results, where %d were asked for", got, want)
	}
	return nil
}

// indexed is the part of a result that says which text it is about.
type indexed struct{ Index *int }

func (i indexed) place() *int { return i.Index }

// byIndex puts results, which servers sort by score, in the order of the n texts.
func byIndex[T interface{ place() *int }](results []T, n int) ([]T, error) {
	if err := checkCount(len(results), n); err != nil {
		return nil, err
	}
	sorted := make([]T, n)
	for _, result := range results {
		switch i := result.place(); {
		case i == nil:
			return nil, nonsense("a result without an index")
		case *i < 0 || *i >= n:
			return nil, nonsense("a result for text %d of %d, counted from 0", *i, n)
		case sorted[*i].place() != nil:
			return nil, nonsense("two results for text %d", *i)
		default:
			sorted[*i] = result
		}
	}
	return sorted, nil
}

// A ranked is a reranker's result, under either name for its score.
type ranked struct {
	indexed
	Score     number
	Relevance number `json:"relevance_score"`
}

// logitsOf returns the one logit of each of n texts.
func (s *server) logitsOf(results []ranked, n int) (logits [][]float64, _ error) {
	results, err := byIndex(results, n)
	for _, result := range results {
		if result.Score == nil {
			result.Score = result.Relevance
		}
		logit, err := s.logit([]number{result.Score}, s.head)
		if err != nil {
			return nil, err
		}
		logits = append(logits, []float64{logit})
	}
	return logits, err
}

func checked(outputs []number) ([]float64, error) {
	const largest = 1e4 // rewards stay within about 100, so this is a server's stand-in for an infinity
	values := make([]float64, len(outputs))
	for i, x := range outputs {
		if x == nil {
			return nil, nonsense("a result without a score")
		}
		if values[i] = *x; math.Abs(*x) > largest {
			return nil, nonsense("a score of %g, which is no logit", *x)
		}
	}
	return values, nil
}

// logit returns the log-odds that a head's outputs stand for.
func (s *server) logit(outputs []number, head form.Head) (float64, error) {
	values, err := checked(outputs)
	switch {
	case err != nil:
		return 0, err
	case len(values) == 0:
		return 0, nonsense("a result without a score")
	case len(head.Names) > 0 && len(head.Names) != len(values):
		return 0, nonsense("%d scores for a model with %d labels", len(values), len(head.Names))
	}
	verdict, err := head.Verdict(len(values), s.Label)
	if err != nil {
		return 0, errors.New(s.client.Quote(err.Error())) // the labels are the server's words
	}
	return verdict.Logit(values), nil
}

// oddsOf returns the log-odds of the first of two tokens, given their log-probabilities. One that was not found is NaN.
func oddsOf(logProbs [2]float64) (float64, error) {
	const impossible, rounding = -100, 1e-3 // servers write a probability of 0 in many ways
	switch {
	case slices.ContainsFunc(logProbs[:], math.IsNaN) || max(logProbs[0], logProbs[1]) <= impossible:
		return 0, nonsense("a list of likely tokens that lacks + or -, so its model was not trained to give those verdicts")
	case max(logProbs[0], logProbs[1]) > rounding:
		return 0, nonsense("a probability above 1")
	}
	return max(logProbs[0], impossible) - max(logProbs[1], impossible), nil
}

func orNaN(x number) float64 {
	if x == nil {
		return math.NaN()
	}
	return *x
}
