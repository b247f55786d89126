package discriminator

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

func goldenPairCases[T any](t *testing.T, file string) []T {
	t.Helper()
	data, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	var cases []T
	for line := range strings.Lines(string(data)) {
		var c T
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func TestGoldenStepMatch(t *testing.T) {
	type match struct {
		Sampled, Reference string
		Recommended        bool
	}
	for _, c := range goldenPairCases[match](t, "grace_step_match.jsonl") {
		if got := stepsAgree(c.Sampled, c.Reference, termsOf("")); got != c.Recommended {
			t.Errorf("%q and %q: got %v", c.Sampled, c.Reference, got)
		}
	}
}

func TestStepsWithoutNumbersAgree(t *testing.T) {
	terms := termsOf("Ada owns The Old Mill, Bo owns Deep Water and Cy owns a blue kite. Ada and Bo trade. Cy flips a coin.")
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"Cy flips it, so it shows tails.", "After Cy's turn the coin isn't heads up.", true},
		{"Cy flips it from heads to tails.", "Cy flips it from tails to heads.", false},
		{"Cy does not flip it: heads.", "Cy leaves it, and it is still heads.", true},
		{"Cy leaves it: heads.", "Bo leaves it: heads.", false},
		{"Ada and Bo trade: Ada: Deep Water, Bo: Old Mill.", "Now Bo has The Old Mill and Ada is holding Deep Water.", true},
		{"Ada and Bo trade: Ada: Deep Water, Bo: Old Mill.", "Ada -> Old Mill; Bo -> Deep Water", false},
		{"Ada gets the kite.", "Ada now has the blue kite.", true},
		{"The lamp is on.", "The lamp on the desk is off.", false},
		{"Add the piles.", "So we add the piles", true},
		{"Add the piles.", "Do not add the piles.", false},
	} {
		if stepsAgree(c.a, c.b, terms) != c.want || stepsAgree(c.b, c.a, terms) != c.want {
			t.Errorf("%q and %q: want %v", c.a, c.b, c.want)
		}
	}
}
