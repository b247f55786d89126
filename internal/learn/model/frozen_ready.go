package model

import (
	"context"

	"github.com/assay/assay"
)

// Ready finds what a frozen model needs before readings can join a batch: their states, and the guide's logits.
// For any other model it does nothing.
func (m *Model) Ready(ctx context.Context, readings []Reading) error {
	if m.Frozen == nil {
		return nil
	}
	seen := map[*segment]view{}
	err := m.eachBatchOfStates(ctx, readings, false, func(r Reading, found map[*segment]states) {
		r.frozen.states, r.frozen.view = found, m.frozen.trunk.view(r.segment, found, seen).cells
	})
	if err != nil || m.frozen.guide == nil {
		return err
	}
	guides := make([]Reading, len(readings))
	for i, r := range readings {
		guides[i] = r.frozen.guide
	}
	logits, err := m.frozen.guide.compute(ctx, guides)
	if err != nil {
		return err
	}
	for i, r := range readings {
		r.frozen.advice = float32(logits[i])
	}
	return nil
}

// Keep puts the solutions' states in a frozen model's cache. If they do not fit, the error is [statecache.ErrFull].
func (m *Model) Keep(ctx context.Context, problem assay.Problem, solutions []assay.Solution) error {
	e := &Encoder{Model: m, segments: map[segmentKey]*segment{}, question: m.frozenQuestion(problem)} // with no evidence or guide
	var readings []Reading
	for _, solution := range solutions {
		readings = append(readings, e.Encode(solution).Readings...)
	}
	return m.eachBatchOfStates(ctx, readings, true, func(Reading, map[*segment]states) {})
}

// Reading returns how many tokens a frozen model has run its base on, and the folder of its cache.
func (m *Model) Reading() (tokens int64, cache string) {
	return m.frozen.trunk.computed.Load(), m.frozen.trunk.cache.Folder()
}

func (m *Model) eachBatchOfStates(ctx context.Context, readings []Reading, strict bool, do func(Reading, map[*segment]states)) error {
	for len(readings) > 0 && ctx.Err() == nil {
		batch := readings[:fitting(readings, batchTokens)]
		found, err := m.frozen.trunk.statesOf(ctx, batch, strict)
		if err != nil {
			return err
		}
		for _, r := range batch {
			do(r, found)
		}
		readings = readings[len(batch):]
	}
	return ctx.Err()
}
