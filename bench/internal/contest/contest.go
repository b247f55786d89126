// Package contest times Assay and its peers in turns, and reports how many times as fast it is as each.
package contest

import (
	"context"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/assay/assay/internal/stats"
)

// Work does a round and returns its speed. Round 0 is the warm-up.
type Work func(round int) (speed float64, err error)

// A Side is one way to do the work.
type Side struct {
	Name string
	Work Work
	Note func() string // is printed at the end, and may be nil
}

// pause lets the spinning threads of the side that has just run go to sleep.
const pause = 250 * time.Millisecond

// Run has the sides take turns, and prints the median speed of each and the ratios of the first side's speed to it.
// Another side goes first in each round, so that drift favours none.
func Run(ctx context.Context, w io.Writer, sides []Side, rounds int, unit string) error {
	speeds := make([][]float64, len(sides))
	for round := range rounds + 1 {
		for turn := range sides {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(pause):
			}
			i := (round + turn) % len(sides)
			speed, err := sides[i].Work(round)
			if err != nil {
				return fmt.Errorf("%s: %w", sides[i].Name, err)
			}
			if round > 0 {
				speeds[i] = append(speeds[i], speed)
			}
		}
	}
	return report(w, sides, speeds, unit)
}

func report(w io.Writer, sides []Side, speeds [][]float64, unit string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for i, side := range sides {
		var ratio, note string
		if i > 0 {
			ratios := slices.Clone(speeds[0])
			for round := range ratios {
				ratios[round] /= speeds[i][round]
			}
			ratio = fmt.Sprintf("ratio %.2f (%.2f to %.2f)", stats.Median(ratios), slices.Min(ratios), slices.Max(ratios))
		}
		if side.Note != nil {
			note = side.Note()
		}
		fmt.Fprintf(table, "  %s\t%8.2f %s\t%s\t%s\n", side.Name, stats.Median(speeds[i]), unit, ratio, note)
	}
	return table.Flush()
}

// PerSecond returns the speed of work on so many items, the second time that it runs. The first wakes the cores and fills the
// caches, as in the middle of a long file.
func PerSecond(items int, work func() error) (float64, error) {
	if err := work(); err != nil {
		return 0, err
	}
	start := time.Now()
	err := work()
	return float64(items) / time.Since(start).Seconds(), err
}
