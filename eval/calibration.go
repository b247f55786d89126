package eval

import (
	"cmp"
	"math"
	"slices"
)

// A forecast is a stated chance, and what came of it: 1, 0 or, for a tie, something between.
type forecast struct{ chance, outcome float64 }

// scoresAreChances reports whether every score lies in [0,1], which another tool's rewards need not.
func (r *Report) scoresAreChances() bool {
	outside := func(x float64) bool { return x < 0 || x > 1 }
	return !slices.ContainsFunc(r.questions, func(q question) bool {
		return slices.ContainsFunc(q.scores.right, outside) || slices.ContainsFunc(q.scores.wrong, outside)
	})
}

func (r *Report) measureCalibration() {
	if !r.scoresAreChances() {
		return
	}
	var scores, picks []forecast
	for _, q := range r.questions {
		for _, score := range q.scores.right {
			scores = append(scores, forecast{score, 1})
		}
		for _, score := range q.scores.wrong {
			scores = append(scores, forecast{score, 0})
		}
		if q.picked {
			picks = append(picks, forecast{q.confidence, q.whole[pick]})
		}
	}
	for _, forecasts := range [][]forecast{scores, picks} {
		slices.SortFunc(forecasts, func(a, b forecast) int {
			return cmp.Or(cmp.Compare(b.chance, a.chance), cmp.Compare(b.outcome, a.outcome))
		})
	}
	r.Calibration, r.PickCalibration, r.Coverage = calibration(scores), calibration(picks), coverage(picks, r.Judged)
}

func calibration(forecasts []forecast) *Calibration {
	if len(forecasts) == 0 {
		return nil
	}
	var c Calibration
	var bins [10]Bin
	n := float64(len(forecasts))
	for _, f := range forecasts {
		bin := &bins[min(int(f.chance*float64(len(bins))), len(bins)-1)]
		bin.Count++
		bin.Stated += f.chance
		bin.Observed += f.outcome
		c.Brier += (f.outcome*(1-f.chance)*(1-f.chance) + (1-f.outcome)*f.chance*f.chance) / n
	}
	for _, bin := range bins {
		if count := float64(bin.Count); count > 0 {
			c.Error += math.Abs(bin.Stated-bin.Observed) / n
			c.Bins = append(c.Bins, Bin{bin.Count, bin.Stated / count, bin.Observed / count})
		}
	}
	return &c
}

// coverage returns a point for about every tenth of the questions, given their picks from the most confident down.
// No point falls between equal confidences, so each is one that a threshold really gives.
func coverage(picks []forecast, questions int) []Coverage {
	var points []Coverage
	right, tenths := 0.0, 0
	for i, f := range picks {
		right += f.outcome
		answered := i + 1
		if answered == len(picks) || picks[answered].chance < f.chance && 10*answered/questions > tenths {
			tenths = 10 * answered / questions
			points = append(points, Coverage{f.chance, 100 * float64(answered) / float64(questions), 100 * right / float64(answered)})
		}
	}
	return points
}
