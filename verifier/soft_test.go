package verifier_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/testkit/testbase"
	"github.com/assay/assay/internal/testkit/testenv"
	"github.com/assay/assay/tasks"
	"github.com/assay/assay/verifier"
)

// Both chances are above one half, so rounded labels would teach nothing.
func TestSoftLabelsAreLearnt(t *testing.T) {
	chances := map[assay.Label]float64{assay.Right: 0.9, assay.Wrong: 0.6}
	records := testbase.Problems(t, tasks.Train, 300)
	for i, r := range records {
		records[i] = assay.Record{Problem: r.Problem}
		for _, s := range r.Samples {
			records[i].Samples = append(records[i].Samples, assay.Sample{Solution: s.Solution, SoftLabel: assay.ChanceOf(chances[s.Label])})
		}
	}
	s := tiny(120)
	s.NoLanguageLoss = true
	var notes []string
	s.Progress = func(p assay.Progress) { notes = append(notes, p.Note) }
	m := train(t, records, s)
	if !slices.ContainsFunc(notes, func(note string) bool { return strings.Contains(note, "only soft labels") }) {
		t.Error("no note says that the model is not calibrated")
	}
	sums, counts := map[assay.Label]float64{}, map[assay.Label]float64{}
	for _, r := range testbase.Problems(t, tasks.Test, 40) {
		for i, got := range score(t, m, r.Problem, r.Solutions()...) {
			sums[r.Samples[i].Label] += got.Value
			counts[r.Samples[i].Label]++
		}
	}
	for label, want := range chances {
		if got := sums[label] / counts[label]; math.Abs(got-want) > 0.1 {
			t.Errorf("%v solutions score %.3f on average, want about %v", label, got, want)
		}
	}

	records[0].Samples[0].SoftLabel.Value = math.NaN()
	_, err := verifier.Train(t.Context(), records, s)
	testenv.WantError(t, err, "record 1, sample 1", "not a chance")
}
