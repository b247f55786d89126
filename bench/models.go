package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay"
	"github.com/assay/assay/bench/internal/contest"
	"github.com/assay/assay/discriminator"
	"github.com/assay/assay/verifier"
)

// oneStep makes a model to score with: speed does not depend on what it has learnt.
var oneStep = assay.Training{Base: base, Steps: 1, BatchSize: 4}

// primer returns too few questions for any to be held out.
func (b *bench) primer() ([]assay.Record, error) { return take(b, 9, twoOfEach) }

func (b *bench) verifier(ctx context.Context, kind verifier.Kind) (*verifier.Model, error) {
	records, err := b.primer()
	if err != nil {
		return nil, err
	}
	return verifier.Train(ctx, records, verifier.Settings{Training: oneStep, Kind: kind})
}

func (b *bench) pathExactly(ctx context.Context) ([]contest.Side, error) {
	return b.pathScoring(ctx, "path", "float32")
}

func (b *bench) pathInInt8(ctx context.Context) ([]contest.Side, error) {
	return b.pathScoring(ctx, "int8", "int8")
}

// pathScoring is the scoring of a file: we have several records under way, and the peer sorts all their texts together.
func (b *bench) pathScoring(ctx context.Context, task, precision string) ([]contest.Side, error) {
	rounds, err := deal(b, b.questions(6), sixteenSolutions)
	if err != nil {
		return nil, err
	}
	m, err := b.verifier(ctx, verifier.Path)
	if err != nil {
		return nil, err
	}
	if m, err = m.WithPrecision(precision); err != nil {
		return nil, err
	}
	calls := func(round int) [][]text { return [][]text{textsOf(rounds[round]...)} }
	return b.against(ctx, task, calls, scoring(ctx, m, rounds, runtime.GOMAXPROCS(0)))
}

// stepScoring gives both sides one question at a time.
func (b *bench) stepScoring(ctx context.Context) ([]contest.Side, error) {
	rounds, err := deal(b, b.questions(2), sixteenOpenings)
	if err != nil {
		return nil, err
	}
	m, err := b.verifier(ctx, verifier.Step)
	if err != nil {
		return nil, err
	}
	calls := func(round int) (calls [][]text) {
		for _, r := range rounds[round] {
			calls = append(calls, textsOf(r))
		}
		return calls
	}
	return b.against(ctx, "steps", calls, scoring(ctx, m, rounds, 1))
}

func scoring(ctx context.Context, scorer assay.Scorer, rounds [][]assay.Record, atOnce int) contest.Work {
	return func(round int) (float64, error) {
		return contest.PerSecond(len(rounds[round])*solutionsPerQuestion, func() error {
			var group errgroup.Group
			group.SetLimit(atOnce)
			for _, r := range rounds[round] {
				group.Go(func() error { return scoreWhole(ctx, scorer, r) })
			}
			return group.Wait()
		})
	}
}

func scoreWhole(ctx context.Context, scorer assay.Scorer, r assay.Record) error {
	scores, err := scorer.Score(ctx, r.Problem, r.Solutions())
	if slices.ContainsFunc(scores, func(s assay.Score) bool { return s.Truncated }) {
		return fmt.Errorf("a solution of %q does not fit the window", r.Question)
	}
	return err
}

// rating gives both sides one choice at a time, as a search does.
func (b *bench) rating(ctx context.Context) ([]contest.Side, error) {
	rounds, err := deal(b, b.questions(2), choiceOf)
	if err != nil {
		return nil, err
	}
	records, err := b.primer()
	if err != nil {
		return nil, err
	}
	m, err := discriminator.Train(ctx, records, discriminator.Settings{Training: oneStep})
	if err != nil {
		return nil, err
	}
	calls := func(round int) (calls [][]text) {
		for _, c := range rounds[round] {
			calls = append(calls, c.texts())
		}
		return calls
	}
	return b.against(ctx, "candidates", calls, func(round int) (float64, error) {
		return contest.PerSecond(len(rounds[round])*candidatesPerPrefix, func() error {
			for _, c := range rounds[round] {
				if _, err := m.Rate(ctx, c.Problem, c.prefix, c.candidates); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

func (b *bench) trainingExactly(ctx context.Context) ([]contest.Side, error) {
	return b.training(ctx, "float32")
}

func (b *bench) trainingInBFloat16(ctx context.Context) ([]contest.Side, error) {
	return b.training(ctx, "bfloat16")
}

func (b *bench) training(ctx context.Context, precision string) ([]contest.Side, error) {
	rounds, err := deal(b, b.questions(4), twoOfEach)
	if err != nil {
		return nil, err
	}
	calls := func(round int) [][]text { return [][]text{textsOf(rounds[round]...)} }
	return b.against(ctx, "train", calls, func(round int) (float64, error) {
		if round == 0 {
			return 0, nil // each of our rounds warms itself up
		}
		return secondStep(ctx, rounds[round], precision)
	})
}

// secondStep trains on records that make exactly one batch, and returns the speed of the step after the first,
// which allocates. Train deals its own batches, so only a run of their own gives it the same texts as the peer.
func secondStep(ctx context.Context, records []assay.Record, precision string) (float64, error) {
	const steps = 2
	batch := len(textsOf(records...))
	var ended [steps + 1]time.Time
	m, err := verifier.Train(ctx, records, verifier.Settings{Kind: verifier.Path, Training: assay.Training{
		Base: base, Steps: steps, BatchSize: batch, Precision: precision,
		Progress: func(p assay.Progress) { ended[p.Step] = time.Now() },
	}})
	if err != nil {
		return 0, err
	}
	if report := m.Report(); report.Examples != steps*batch || report.Truncated > 0 {
		return 0, errors.New("training did not read the whole batch at each step")
	}
	return float64(batch) / ended[2].Sub(ended[1]).Seconds(), nil
}
