package run

import (
	"context"
	"fmt"

	"github.com/assay/assay"
	"github.com/assay/assay/solve"
)

// Solve answers each question by one of the methods.
type Solve struct {
	Questions
	Method string
	Model  string

	// Each method reads its own settings. Their seeds and judges are filled in for each question.
	Whole solve.Settings // greedy, vote and rerank
}

// A method is a way to answer one question.
type method struct {
	solve       func(ctx context.Context, g assay.Generator, problem assay.Problem, seed uint64) (assay.Outcome, error)
	width       int  // about how many completions it keeps in flight
	samplesOnly bool // its pick is of no interest
}

// Run writes each question with its attempts and its pick, and reports the accuracy.
func (s Solve) Run(ctx context.Context, c *Console) error {
	m, err := s.method()
	if err != nil {
		return err
	}
	return s.answer(ctx, c, m, nil)
}

func (s Solve) method() (method, error) {
	scorer, err := openModel(s.Model)
	if err != nil {
		return method{}, err
	}
	solver := func(ctx context.Context, g assay.Generator, problem assay.Problem, seed uint64) (assay.Outcome, error) {
		whole := s.Whole
		whole.Seed, whole.Judge, whole.Sampling = seed, s.Judge, s.Sampling.over(usualSampling)
		switch s.Method {
		case "greedy":
			return solve.Greedy(ctx, g, problem, whole)
		case "vote":
			return solve.Vote(ctx, g, problem, whole)
		case "rerank":
			return solve.Rerank(ctx, g, scorer, problem, whole)
		}
		return assay.Outcome{}, fmt.Errorf("unknown method %q", s.Method)
	}
	return method{solve: solver, width: s.Whole.N}, nil
}
