package model

import (
	"cmp"
	"context"
	"errors"
	"math"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/calibrate"
	"github.com/assay/assay/internal/op"
)

// Score implements [assay.Scorer].
func (m *Model) Score(ctx context.Context, problem assay.Problem, solutions []assay.Solution) ([]assay.Score, error) {
	outputs, err := m.Outputs(ctx, problem, solutions)
	if err != nil {
		return nil, err
	}
	scores := make([]assay.Score, len(outputs))
	for i, output := range outputs {
		scores[i] = m.Calibration.Score(output)
	}
	return scores, nil
}

// Outputs returns what the model makes of each solution, before calibration.
func (m *Model) Outputs(ctx context.Context, problem assay.Problem, solutions []assay.Solution) ([]calibrate.Output, error) {
	// Solutions are encoded some at a time, so that memory does not grow with their number.
	const atOnce = 256
	outputs := make([]calibrate.Output, len(solutions))
	for first := 0; first < len(solutions); first += atOnce {
		encoder := m.Encoder(problem)
		var readings []Reading
		some := outputs[first:min(len(outputs), first+atOnce)]
		for i := range some {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			solution := solutions[first+i]
			e := encoder.Encode(solution)
			readings = append(readings, e.Readings...)
			some[i] = calibrate.Output{
				Logits: make([]float64, len(e.Readings)), Steps: e.Steps, Faults: e.Faults,
				Unfinished: solution.Unfinished, Truncated: e.Truncated,
			}
		}
		logits, err := m.Logits(ctx, readings)
		if err != nil {
			return nil, err
		}
		for _, output := range some {
			logits = logits[copy(output.Logits, logits):]
		}
	}
	return outputs, nil
}

// batchTokens is the size of a scoring batch: enough to keep the matrix product busy, and small enough to stay in cache.
const batchTokens = 1024

// Logits computes the readings, on as many cores as are free.
func (m *Model) Logits(ctx context.Context, readings []Reading) ([]float64, error) {
	logits := make([]float64, len(readings))
	group, groupCtx := errgroup.WithContext(ctx)
	for first := 0; first < len(readings); {
		end := first + fitting(readings[first:], batchTokens)
		s, err := m.scorers.take(groupCtx, m)
		if err != nil {
			return nil, cmp.Or(group.Wait(), err)
		}
		some, into := readings[first:end], logits[first:end]
		group.Go(func() error {
			defer m.scorers.put(s)
			return s.run(groupCtx, some, into)
		})
		first = end
	}
	return logits, group.Wait()
}

// fitting returns how many of the leading readings fit in so many tokens, but at least one.
func fitting(readings []Reading, tokens int) int {
	var tally Tally
	for i, r := range readings {
		if tally.Add(r); i > 0 && tally.Tokens > tokens {
			return i
		}
	}
	return len(readings)
}

// A scorer is one graph with its batch.
type scorer struct {
	graph  *op.Graph
	batch  *Batch
	logits *op.Node
}

func (s *scorer) run(ctx context.Context, readings []Reading, logits []float64) error {
	s.batch.Reset()
	for _, r := range readings {
		s.batch.Add(r)
	}
	if err := s.graph.Run(ctx); err != nil {
		return err
	}
	for i, logit := range s.graph.Matrix(s.logits).Data {
		if logits[i] = float64(logit); math.IsNaN(logits[i]) || math.IsInf(logits[i], 0) {
			return errors.New("the model's output is not a finite number; its weights are unusable")
		}
	}
	return nil
}

// A scorerPool holds at most one scorer for each core, which bounds memory however many goroutines score.
// Scorers are built when first needed.
type scorerPool struct {
	once  sync.Once
	slots chan struct{}

	mu   sync.Mutex
	idle []*scorer
}

func (p *scorerPool) take(ctx context.Context, m *Model) (*scorer, error) {
	p.once.Do(func() { p.slots = make(chan struct{}, runtime.GOMAXPROCS(0)) })
	select {
	case p.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		s, err := p.build(m)
		if err != nil {
			<-p.slots
			return nil, err
		}
		p.idle = append(p.idle, s)
	}
	s := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return s, nil
}

func (p *scorerPool) put(s *scorer) {
	p.mu.Lock()
	p.idle = append(p.idle, s)
	p.mu.Unlock()
	<-p.slots
}

func (p *scorerPool) build(m *Model) (s *scorer, err error) {
	s = &scorer{batch: m.NewBatch()}
	s.graph, err = op.Build(func(g *op.Graph) {
		_, logits := m.Apply(g, s.batch, 0)
		s.logits = g.Keep(logits)
		// Whole batches on separate cores are the fastest. A batch that runs alone spreads its ops over the idle ones.
		g.Workers = func() int { return cap(p.slots) / max(1, len(p.slots)) }
	})
	return s, err
}
