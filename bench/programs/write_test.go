package main

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/assay/assay"
	"github.com/assay/assay/pal"
)

func TestPoolsAreLabelledByRunning(t *testing.T) {
	r := assay.Record{
		Problem: assay.Problem{Question: "Ines bakes 40 rolls and sells 25% of them at $3 a roll. What does she earn?"},
		Answer:  "30",
		Reference: assay.Solution{
			Text: "She sells 40 * .25 = <<40*.25=10>>10 rolls.\nShe earns 10 * 3 = <<10*3=30>>30 dollars.\n#### 30",
		},
	}
	labels := map[assay.Label]int{}
	for seed := range uint64(20) {
		for _, sample := range pool(t.Context(), r, rand.New(rand.NewPCG(seed, 0))) {
			result, ran := pal.Judge(t.Context(), nil).Final(sample.Text)
			if !ran || sample.Label != assay.LabelOf(result == "30") || !strings.Contains(sample.Text, "_") {
				t.Errorf("%q is %v, from\n%s", result, sample.Label, sample.Text)
			}
			labels[sample.Label]++
		}
	}
	if labels[assay.Right] < 40 || labels[assay.Wrong] < 40 {
		t.Errorf("the labels are %v", labels)
	}
	r.Reference.Text = "Had she sold 17, she would earn <<17*3=51>>51."
	if samples := pool(t.Context(), r, rand.New(rand.NewPCG(0, 0))); samples != nil {
		t.Errorf("a number from nowhere gave %v", samples)
	}
}
