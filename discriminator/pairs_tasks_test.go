package discriminator

import (
	"fmt"
	"slices"
	"testing"

	"github.com/assay/assay/tasks"
)

func TestPairsFindTheKnownWrongStep(t *testing.T) {
	for _, task := range []tasks.Task{tasks.CoinFlip, tasks.ShuffledObjects, tasks.WordProblems} {
		for _, difficulty := range []int{3, 8} {
			for _, gaps := range []bool{false, true} {
				t.Run(fmt.Sprintf("%v/difficulty=%d/gaps=%v", task, difficulty, gaps), func(t *testing.T) {
					checkKnownWrongSteps(t, tasks.Settings{Task: task, Difficulty: difficulty, MissingAndExtra: gaps, Questions: 150})
				})
			}
		}
	}
}

func checkKnownWrongSteps(t *testing.T, settings tasks.Settings) {
	records, err := tasks.Generate(settings)
	if err != nil {
		t.Fatal(err)
	}
	var wrong, found, continued float64
	for i, record := range records {
		comparisons, err := Compare(t.Context(), record, PairSettings{ReferenceFirst: i%2 == 0})
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range comparisons {
			wrong++
			if want, _ := record.Samples[c.Sample].FirstError(); c.FirstWrong == want {
				found++
				if c.Pairs[0].Right == c.Right[want] && slices.Equal(c.Pairs[0].Prefix, c.Steps[:want]) {
					continued++
				}
			}
		}
	}
	t.Logf("of %v wrong samples: step found in %.1f%%, with the right step that was due in %.1f%%",
		wrong, 100*found/wrong, 100*continued/wrong)
	if !(continued/wrong >= 0.95) {
		t.Error("want at least 95%")
	}
}
