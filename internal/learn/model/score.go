package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/learn/calibrate"
	"github.com/assay/assay/internal/nn/op"
	"github.com/assay/assay/internal/reply"
)

// Score implements [assay.Scorer].
func (m *Model) Score(ctx context.Context, problem assay.Problem, solutions []assay.Solution) ([]assay.Score, error) {
	return m.scores(ctx, problem, solutions, false)
}

// ScoreLastSteps scores only the last step of each solution, which saves the work of reading the others.
func (m *Model) ScoreLastSteps(ctx context.Context, problem assay.Problem, solutions []assay.Solution) ([]assay.Score, error) {
	return m.scores(ctx, problem, solutions, true)
}

func (m *Model) scores(ctx context.Context, problem assay.Problem, solutions []assay.Solution, lastOnly bool) ([]assay.Score, error) {
	if err := CheckSize(problem, solutions, m.reader()); err != nil {
		return nil, err
	}
	outputs, err := m.outputs(ctx, problem, solutions, lastOnly)
	if err != nil {
		return nil, err
	}
	return m.Calibration.Scores(problem.Question, solutions, outputs, m.Reply()), nil
}

// Reply returns the reader of the part of a solution that the model scores.
func (m *Model) Reply() reply.Reader { return reply.Reader{Thoughts: m.Thoughts} }

// Outputs returns what the model makes of each solution, before calibration.
func (m *Model) Outputs(ctx context.Context, problem assay.Problem, solutions []assay.Solution) ([]calibrate.Output, error) {
	return m.outputs(ctx, problem, solutions, false)
}

func (m *Model) outputs(
	ctx context.Context, problem assay.Problem, solutions []assay.Solution, lastOnly bool,
) ([]calibrate.Output, error) {
	// Solutions are encoded some at a time, so that memory does not grow with their number or their total length.
	const solutionsAtOnce, stepsAtOnce, bytesAtOnce = 256, 8192, 1 << 20
	outputs := make([]calibrate.Output, len(solutions))
	for next := 0; next < len(solutions); {
		encoder := m.Encoder(problem)
		var readings []Reading
		var ahead []examined
		first, end := next, min(len(solutions), next+solutionsAtOnce)
		for steps, bytes := 0, 0; next < end && steps < stepsAtOnce && bytes < bytesAtOnce; next++ {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if len(ahead) == 0 {
				ahead = encoder.examineSome(solutions[next:end])
			}
			solution := solutions[next]
			e := encoder.encode(solution, ahead[0])
			ahead = ahead[1:]
			if e.Err != nil {
				return nil, fmt.Errorf("solution %d: %w", next, e.Err)
			}
			steps, bytes = steps+len(e.Readings), bytes+length(solution)
			if e.OnlyThoughts && !solution.Unfinished { // with no answer it cannot be right, and with no logit it scores least
				e.Readings = nil
			}
			given := solution.Steps
			if lastOnly {
				e, given = e.lastStep(len(given)), tail(given, 1)
			}
			readings = append(readings, e.Readings...)
			outputs[next] = calibrate.Output{
				Logits: make([]float64, len(e.Readings)), Steps: e.Steps, Faults: e.Faults,
				Unfinished: solution.Unfinished, Truncated: e.Truncated, Omitted: e.Omitted, Whole: m.input.once,
			}
			if e.Places != nil && (m.Kind != Path || m.published != nil) {
				outputs[next].Given, outputs[next].Places = given, e.Places
			}
		}
		logits, err := m.compute(ctx, readings)
		if err != nil {
			return nil, err
		}
		for _, output := range outputs[first:next] {
			logits = logits[copy(output.Logits, logits):]
		}
	}
	return outputs, nil
}

// lastStep returns what concerns the last step, of so many that were given ready-made.
func (e Encoded) lastStep(given int) Encoded {
	e.Readings, e.Steps, e.Faults = tail(e.Readings, 1), tail(e.Steps, 1), tail(e.Faults, 1)
	if slices.Contains(e.Places, given-1) {
		e.Places = []int{0}
	} else if e.Places != nil {
		e.Places = []int{}
	}
	return e
}

// compute returns the readings' logits, working on as many cores as are free.
func (m *Model) compute(ctx context.Context, readings []Reading) ([]float64, error) {
	logits := make([]float64, len(readings))
	group, groupCtx := errgroup.WithContext(ctx)
	for first := 0; first < len(readings); {
		end := first + fitting(readings[first:], m.batchSize())
		s, err := m.graphs.Take(groupCtx, m.describeScoring)
		if err != nil {
			return nil, cmp.Or(group.Wait(), err)
		}
		some, into := readings[first:end], logits[first:end]
		group.Go(func() error {
			defer m.graphs.Put(s)
			return m.run(groupCtx, s, some, into)
		})
		first = end
	}
	return logits, group.Wait()
}

// scoring is the input and the output of a graph that scores.
type scoring struct {
	batch  *Batch
	logits *op.Node
}

func (m *Model) describeScoring(g *op.Graph) scoring {
	batch := m.NewBatch()
	_, logits := m.Apply(g, batch, 0)
	return scoring{batch, g.Keep(logits)}
}

func (m *Model) run(ctx context.Context, g *op.Pooled[scoring], readings []Reading, logits []float64) error {
	if err := m.Ready(ctx, readings); err != nil {
		return err
	}
	g.Ends.batch.Reset()
	for _, r := range readings {
		g.Ends.batch.Add(r)
	}
	if err := g.Run(ctx); err != nil {
		return err
	}
	for i, logit := range g.Matrix(g.Ends.logits).Data {
		if logits[i] = float64(logit); math.IsNaN(logits[i]) || math.IsInf(logits[i], 0) {
			return errors.New("the model's output is not a finite number; its weights are unusable")
		}
	}
	return nil
}
