package local

import (
	"errors"
	"math"
	"testing"

	"github.com/assay/assay"
)

func TestDistribution(t *testing.T) {
	var logits []float32
	for _, chance := range []float64{0.1, 0.4, 0.2, 0.29999, 0.00001} {
		logits = append(logits, float32(math.Log(chance)))
	}
	for name, c := range map[string]struct {
		assay.Sampling
		bias    map[int32]float64
		weights [5]float64
	}{
		"plain":           {assay.Sampling{Temperature: 1}, nil, [5]float64{1, 4, 2, 3}},
		"cold":            {assay.Sampling{Temperature: 0.5}, nil, [5]float64{1, 16, 4, 9}},
		"hot":             {assay.Sampling{Temperature: 1e300}, nil, [5]float64{1, 1, 1, 1, 1}},
		"top-k":           {assay.Sampling{Temperature: 1, TopK: 2}, nil, [5]float64{0, 4, 0, 3}},
		"top-k of all":    {assay.Sampling{Temperature: 1, TopK: 50}, nil, [5]float64{1, 4, 2, 3}},
		"top-p":           {assay.Sampling{Temperature: 1, TopP: 0.75}, nil, [5]float64{0, 4, 2, 3}},
		"top-p after k":   {assay.Sampling{Temperature: 1, TopK: 3, TopP: 0.75}, nil, [5]float64{0, 4, 0, 3}},
		"tiny top-p":      {assay.Sampling{Temperature: 1, TopP: 1e-9}, nil, [5]float64{0, 1}},
		"bias after heat": {assay.Sampling{Temperature: 0.5}, map[int32]float64{1: -math.Ln2}, [5]float64{1, 8, 4, 9}},
	} {
		var d distribution
		if err := d.set(logits, c.Sampling, c.bias); err != nil {
			t.Fatal(err)
		}
		const draws = 10000
		shares, total := [5]float64{}, 0.0
		for i := range draws {
			shares[d.draw((float64(i)+0.5)/draws)] += 1.0 / draws
		}
		for _, weight := range c.weights {
			total += weight
		}
		for id, weight := range c.weights {
			want := weight / total
			if math.Abs(shares[id]-want) > 1e-3 || want > 0 && math.Abs(math.Exp(d.logProb(int32(id)))-want) > 1e-3 {
				t.Errorf("%s: token %d has a share of %.4f and log-probability %.4f, want %.4f",
					name, id, shares[id], d.logProb(int32(id)), want)
			}
		}
	}

	var d distribution
	if err := d.set(logits, assay.Sampling{}, nil); err != nil || d.draw(0.999) != 1 || math.Abs(d.logProb(1)-math.Log(0.4)) > 1e-5 {
		t.Errorf("greedy drew %d with log-probability %v (%v)", d.draw(0.999), d.logProb(1), err)
	}
	if err := d.set([]float32{1, float32(math.NaN())}, assay.Sampling{}, nil); !errors.Is(err, errNotANumber) {
		t.Errorf("NaN gave %v", err)
	}
}
