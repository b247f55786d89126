package discriminator

import "math"

// A Candidate is one of the distinct texts that were drawn for a step.
type Candidate struct {
	// Text has its line break, unless it ends the solution or ran into the token limit. The next step then goes on with
	// its line.
	Text string

	// Draws counts how often it was drawn.
	Draws int

	// Probability is the paper's p̄, the geometric mean of its tokens' probabilities, and LogProb the sum of their
	// logarithms. A calculator's tokens are left out. Without log-probabilities they are its share of the draws, and
	// the logarithm of that.
	Probability, LogProb float64

	// Rating is the paper's D: the scorer's Raw for the step. It is 0 where [Choice.Rated] is false.
	Rating float64

	// Ends says that it states the answer, or that the generator ended its text.
	Ends bool

	// Score is what the [Rule] made of it.
	Score float64
}

// A Rule gives each candidate a score, in order; the highest wins, and the first of a tie. Where the candidates were not
// rated, beta is 0. A Rule must be safe for concurrent use.
type Rule func(candidates []Candidate, beta float64) []float64

// Merged is (1−β)·p̄ + β·softmax(D), with each distinct candidate in the softmax once. It is the default [Rule].
func Merged(candidates []Candidate, beta float64) []float64 {
	return blend(candidates, beta, probability, softmax(candidates, func(Candidate) float64 { return 1 }))
}

// Published is the [Rule] of the authors' code, whose softmax has a term for every draw. Over twenty bounded ratings it
// is nearly flat, so the generator's probability all but decides.
func Published(candidates []Candidate, beta float64) []float64 {
	return blend(candidates, beta, probability, softmax(candidates, draws))
}

// Unnormalised is the [Rule] (1−β)·p̄ + β·D, with no softmax.
func Unnormalised(candidates []Candidate, beta float64) []float64 {
	return blend(candidates, beta, probability, func(c Candidate) float64 { return c.Rating })
}

// Preprint is the [Rule] as the preprint prints it: [Published] with the step's log-probability in place of p̄.
func Preprint(candidates []Candidate, beta float64) []float64 {
	return blend(candidates, beta, func(c Candidate) float64 { return c.LogProb }, softmax(candidates, draws))
}

func probability(c Candidate) float64 { return c.Probability }

func draws(c Candidate) float64 { return float64(max(c.Draws, 1)) }

func blend(candidates []Candidate, beta float64, likely, right func(Candidate) float64) []float64 {
	scores := make([]float64, len(candidates))
	for i, c := range candidates {
		if scores[i] = beta * right(c); beta < 1 { // a log-probability may be infinite
			scores[i] += (1 - beta) * likely(c)
		}
	}
	return scores
}

func softmax(candidates []Candidate, copies func(Candidate) float64) func(Candidate) float64 {
	highest, sum := math.Inf(-1), 0.0
	for _, c := range candidates {
		highest = max(highest, c.Rating)
	}
	for _, c := range candidates {
		sum += copies(c) * math.Exp(c.Rating-highest)
	}
	return func(c Candidate) float64 { return math.Exp(c.Rating-highest) / sum }
}
