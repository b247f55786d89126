package main

import (
	"context"
	"time"
)

// A side does the work of a round and returns its speed. Round 0 is the warm-up.
type side func(round int) (speed float64, err error)

// A contest is two sides that do the same work.
type contest struct {
	ours, theirs side

	// note is printed after the peer's speed.
	note func() string
}

// results hold one value for each timed round.
type results struct{ ours, theirs, ratios []float64 }

// pause lets the spinning threads of the side that has just run go to sleep.
const pause = 250 * time.Millisecond

// alternate runs the warm-up and the rounds. The side that goes first changes each round, so that drift favours neither.
func (c contest) alternate(ctx context.Context, rounds int) (r results, err error) {
	sides := [2]side{c.ours, c.theirs}
	for round := range rounds + 1 {
		var speeds [2]float64
		for turn := range sides {
			select {
			case <-ctx.Done():
				return r, ctx.Err()
			case <-time.After(pause):
			}
			i := (round + turn) % 2
			if speeds[i], err = sides[i](round); err != nil {
				return r, err
			}
		}
		if round > 0 {
			r.ours, r.theirs = append(r.ours, speeds[0]), append(r.theirs, speeds[1])
			r.ratios = append(r.ratios, speeds[0]/speeds[1])
		}
	}
	return r, nil
}

func perSecond(items int, work func() error) (float64, error) {
	start := time.Now()
	err := work()
	return float64(items) / time.Since(start).Seconds(), err
}
