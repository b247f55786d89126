package model

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/assay/assay"
)

// withWindow returns an untrained model to which every letter is a token.
func withWindow(t *testing.T, d Design, window int) *Model {
	t.Helper()
	d.NoEvidence = true
	m, err := StartFrom(untrained(t), d, rand.New(rand.NewPCG(1, 0)))
	must(t, err)
	m.Network.Positions, m.Network.LongestPath = window, window
	return m
}

func letters(rng *rand.Rand, n int) string {
	var text strings.Builder
	for range n {
		text.WriteByte(byte('b' + rng.IntN(25)))
	}
	return text.String()
}

// computed counts the tokens that scoring runs through the network, and those of its largest batch.
func computed(m *Model, readings []Reading) (total, largest int) {
	for batch := m.NewBatch(); len(readings) > 0; batch.Reset() {
		n := fitting(readings, batchTokens)
		for _, r := range readings[:n] {
			batch.Add(r)
		}
		readings, total, largest = readings[n:], total+batch.Tokens(), max(largest, batch.Tokens())
	}
	return total, largest
}

func TestScoringCostsAtMostTwiceTheText(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, d := range []Design{{Kind: Step}, {Kind: Step, Layout: Tree}, {Kind: Discriminator}, {Kind: Path}} {
		for _, window := range []int{128, 512, 4096} {
			m := withWindow(t, d, window)
			for range 12 {
				question, longestStep := letters(rng, 1+rng.IntN(window)), 1+window>>rng.IntN(7)
				encoder, text := m.Encoder(assay.Problem{Question: question}), 0
				var readings []Reading
				for range 1 + rng.IntN(3) {
					var solution assay.Solution
					text += len(question) + 3
					for left := rng.IntN(10 * window); left >= 0; {
						step := letters(rng, 1+rng.IntN(longestStep))
						solution.Steps, left, text = append(solution.Steps, step), left-len(step), text+len(step)+1
					}
					readings = append(readings, encoder.Encode(solution).Readings...)
				}
				if total, largest := computed(m, readings); total > 2*text || largest > max(batchTokens, 6*window) {
					t.Errorf("%+v, window %d, question %d, steps up to %d: %d tokens for a text of %d, and %d at once",
						d, window, len(question), longestStep, total, text, largest)
				}
			}
		}
	}
}

func TestTextWithinAWideWindowIsComputedOnce(t *testing.T) {
	rng, m := rand.New(rand.NewPCG(1, 2)), withWindow(t, Design{}, 4096)
	var solution assay.Solution
	for range 100 {
		solution.Steps = append(solution.Steps, letters(rng, 29))
	}
	readings := m.Encoder(assay.Problem{Question: letters(rng, 98)}).Encode(solution).Readings
	if total, _ := computed(m, readings); total != 3100 {
		t.Errorf("%d tokens for a text of 3100", total)
	}
}

func TestEachWindowBeginsWithEarlierStepsAndIgnoresLaterOnes(t *testing.T) {
	rng, m := rand.New(rand.NewPCG(1, 2)), withWindow(t, Design{}, 512)
	var steps []string
	for range 200 {
		steps = append(steps, letters(rng, 19))
	}
	encoder := m.Encoder(assay.Problem{Question: letters(rng, 50)})
	for i, r := range encoder.Encode(assay.Solution{Steps: steps}).Readings {
		if i > 10 && r.segment.depth < 200 {
			t.Errorf("step %d is read after only %d tokens", i, r.segment.depth)
		}
		if i%20 == 0 && encoder.Encode(assay.Solution{Steps: steps[:i+1]}).Readings[i].segment != r.segment {
			t.Errorf("step %d is read differently when nothing follows it", i)
		}
	}
}
