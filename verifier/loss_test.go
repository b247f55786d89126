package verifier_test

import (
	"math"
	"testing"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/assay/assay/internal/testkit/testenv"
	"github.com/assay/assay/verifier"
)

// TestLossesInAStockGraph puts stock ops before and after each loss, and checks its value and its gradient.
func TestLossesInAStockGraph(t *testing.T) {
	type nodes struct{ values, logits, labels, groups, mask *gorgonia.Node }
	softplus := func(x float64) float64 { return math.Log1p(math.Exp(x)) }
	squared := func(s float64) float64 { return ((0.5*s-1)*(0.5*s-1) + s*s + (2*s-1)*(2*s-1)) / 3 }
	language := func(s float64) float64 { return (softplus(s) + softplus(-2*s) + softplus(-3*s)) / 3 }
	cases := map[string]struct {
		loss func(nodes) (*gorgonia.Node, error)
		want func(scale float64) float64
	}{
		"step": {func(n nodes) (*gorgonia.Node, error) { return verifier.StepLoss(n.values, n.labels, n.mask) }, squared},
		"path": {
			func(n nodes) (*gorgonia.Node, error) { return verifier.PathLoss(n.values, n.labels, nil) },
			func(s float64) float64 { return (3*squared(s) + 9*s*s) / 4 },
		},
		"language": {func(n nodes) (*gorgonia.Node, error) { return verifier.LanguageLoss(n.logits, n.labels, n.mask) }, language},
		"combined": {
			func(n nodes) (*gorgonia.Node, error) {
				step := gorgonia.Must(verifier.StepLoss(n.values, n.labels, n.mask))
				path := gorgonia.Must(verifier.PathLoss(n.values, n.labels, n.mask))
				return verifier.CombinedLoss(step, gorgonia.Must(verifier.LanguageLoss(n.logits, n.labels, n.mask)), path)
			},
			func(s float64) float64 { return 2*squared(s) + language(s) },
		},
		"cross-entropy": {
			func(n nodes) (*gorgonia.Node, error) { return verifier.CrossEntropyLoss(n.values, n.labels, n.mask) },
			func(s float64) float64 { return (softplus(-0.5*s) + softplus(-s) + softplus(-2*s)) / 3 },
		},
		"pairwise": {
			func(n nodes) (*gorgonia.Node, error) {
				return verifier.PairwiseLoss(n.values, n.labels, n.groups, n.mask)
			},
			func(s float64) float64 { return softplus(-1.5 * s) },
		},
	}
	for name, c := range cases {
		for _, dtype := range []tensor.Dtype{tensor.Float32, tensor.Float64} {
			t.Run(name+"/"+dtype.String(), func(t *testing.T) {
				g := gorgonia.NewGraph()
				input := func(name string, data []float64, shape ...int) *gorgonia.Node {
					value := tensor.New(tensor.Of(dtype), tensor.WithShape(shape...))
					for i, x := range data {
						value.Set(i, in(dtype, x))
					}
					return gorgonia.NodeFromAny(g, value, gorgonia.WithName(name))
				}
				const s = 0.7
				scale := gorgonia.NodeFromAny(g, in(dtype, s), gorgonia.WithName("scale"))
				loss, err := c.loss(nodes{
					values: gorgonia.Must(gorgonia.Mul(input("values", []float64{0.5, -1, 2, 3}, 4), scale)),
					logits: gorgonia.Must(gorgonia.Mul(input("logits", []float64{200, 199, 2, 0, -1, 2, 5, 5}, 4, 2), scale)),
					labels: input("labels", []float64{1, 0, 1, 0}, 4),
					groups: input("groups", []float64{0, 0, 1, 1}, 4),
					mask:   input("mask", []float64{1, 1, 1, 0}, 4),
				})
				if err != nil {
					t.Fatal(err)
				}
				cost := gorgonia.Must(gorgonia.Square(loss))
				gradients, err := gorgonia.Grad(cost, scale)
				if err != nil {
					t.Fatal(err)
				}
				var value, gradient gorgonia.Value
				gorgonia.Read(cost, &value)
				gorgonia.Read(gradients[0], &gradient)
				if err := gorgonia.NewTapeMachine(g).RunAll(); err != nil {
					t.Fatal(err)
				}
				want, slope := c.want(s), (c.want(s+1e-5)-c.want(s-1e-5))/2e-5
				if !(math.Abs(number(value)-want*want) < 1e-4 && math.Abs(number(gradient)-2*want*slope) < 1e-3) {
					t.Errorf("got %v with gradient %v, want %v with %v", value, gradient, want*want, 2*want*slope)
				}
			})
		}
	}
}

func in(dtype tensor.Dtype, x float64) any {
	if dtype == tensor.Float32 {
		return float32(x)
	}
	return x
}

func number(v gorgonia.Value) float64 {
	if x, ok := v.Data().(float32); ok {
		return float64(x)
	}
	return v.Data().(float64)
}

func TestLossesRefuseWhatDoesNotFit(t *testing.T) {
	g := gorgonia.NewGraph()
	vector := func(name string, dtype tensor.Dtype, n int) *gorgonia.Node {
		return gorgonia.NewVector(g, dtype, gorgonia.WithName(name), gorgonia.WithShape(n))
	}
	three, four, whole := vector("a", tensor.Float32, 3), vector("b", tensor.Float32, 4), vector("c", tensor.Int, 3)
	_, err := verifier.StepLoss(three, four, nil)
	testenv.WantError(t, err, "StepLoss", "shape")
	_, err = verifier.PathLoss(three, nil, nil)
	testenv.WantError(t, err, "nil")
	_, err = verifier.CrossEntropyLoss(three, whole, nil)
	testenv.WantError(t, err, "int")
	_, err = verifier.LanguageLoss(three, three, three)
	testenv.WantError(t, err, "vocabulary")
	_, err = verifier.CombinedLoss(three, nil, nil)
	testenv.WantError(t, err, "scalar")
}
