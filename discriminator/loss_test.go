package discriminator_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/assay/assay/discriminator"
)

type pairLoss func(right, wrong, mask *gorgonia.Node) (*gorgonia.Node, error)

// inStockGraph returns a loss of right and wrong, which pass through stock ops first, and its slope in right[0].
func inStockGraph(t *testing.T, loss pairLoss, right, wrong []float64) (value, slope float64) {
	t.Helper()
	g := gorgonia.NewGraph()
	input := func(name string, data []float64) *gorgonia.Node {
		return gorgonia.NodeFromAny(g, tensor.New(tensor.WithBacking(slices.Clone(data))), gorgonia.WithName(name))
	}
	twiceNegated := func(n *gorgonia.Node) *gorgonia.Node {
		return gorgonia.Must(gorgonia.Neg(gorgonia.Must(gorgonia.Neg(n))))
	}
	variable := input("right", right)
	cost := gorgonia.Must(loss(twiceNegated(variable), twiceNegated(input("wrong", wrong)), nil))
	gradients, err := gorgonia.Grad(cost, variable)
	if err != nil {
		t.Fatal(err)
	}
	var result, gradient gorgonia.Value
	gorgonia.Read(cost, &result)
	gorgonia.Read(gradients[0], &gradient)
	if err := gorgonia.NewTapeMachine(g).RunAll(); err != nil {
		t.Fatal(err)
	}
	return result.Data().(float64), gradient.Data().([]float64)[0]
}

func TestLossesMatchTheAuthors(t *testing.T) {
	data, err := os.ReadFile("testdata/grace_loss.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c struct {
			Positive, Negative []float64
			Margin             float64
			Hinge              float64 `json:"hinge_mean"`
			Logistic           float64 `json:"logistic_mean"`
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		classifier := 0.0
		for i := range c.Positive {
			classifier += (math.Log1p(math.Exp(-c.Positive[i])) + math.Log1p(math.Exp(c.Negative[i]))) / float64(len(c.Positive))
		}
		maxMargin := func(right, wrong, mask *gorgonia.Node) (*gorgonia.Node, error) {
			return discriminator.MaxMarginLoss(right, wrong, mask, c.Margin)
		}
		for i, loss := range []pairLoss{maxMargin, discriminator.PairwiseLoss, discriminator.CrossEntropyLoss} {
			want := []float64{c.Hinge, c.Logistic, classifier}[i]
			got, slope := inStockGraph(t, loss, c.Positive, c.Negative)
			moved := slices.Clone(c.Positive)
			moved[0] += 1e-7
			nearby, _ := inStockGraph(t, loss, moved, c.Negative)
			if !(math.Abs(got-want) < 1e-9 && math.Abs(slope-(nearby-got)/1e-7) < 1e-5) {
				t.Errorf("loss %d of %s: got %v with slope %v, want %v with %v", i, line, got, slope, want, (nearby-got)/1e-7)
			}
		}
	}
}
