package run

import (
	"context"

	"github.com/assay/assay"
	"github.com/assay/assay/solve"
)

// Sample writes solutions to each question, labelled where its answer is known.
type Sample struct {
	Questions
	Whole solve.Settings
}

// Run writes a pool of samples for each question.
func (s Sample) Run(ctx context.Context, c *Console) error {
	s.Whole.Judge, s.Whole.Sampling = s.Judge, s.Sampling.over(usualSampling)
	draw := func(ctx context.Context, g assay.Generator, problem assay.Problem, seed uint64) (assay.Outcome, error) {
		settings := s.Whole
		settings.Seed = seed
		return solve.Vote(ctx, g, problem, settings)
	}
	return s.answer(ctx, c, method{solve: draw, width: s.Whole.N, samplesOnly: true}, nil)
}
