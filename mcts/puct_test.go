package mcts

import (
	"math"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

func vector(g *gorgonia.ExprGraph, name string, cells ...float64) *gorgonia.Node {
	return gorgonia.NewVector(g, tensor.Float64, gorgonia.WithName(name), gorgonia.WithShape(len(cells)),
		gorgonia.WithValue(tensor.New(tensor.WithBacking(cells))))
}

func TestPUCTInAGraphOfStockOps(t *testing.T) {
	g := gorgonia.NewGraph()
	totals, logPriors := vector(g, "totals", 1, 3, 0), vector(g, "logPriors", math.Log(0.5), math.Log(0.2), math.Log(0.3))
	c := gorgonia.NewScalar(g, tensor.Float64, gorgonia.WithName("c"), gorgonia.WithValue(0.2))
	visits := vector(g, "visits", 4, 5, 0)
	ratings := gorgonia.Must(PUCT(totals, gorgonia.Must(gorgonia.Exp(logPriors)), c, visits, gorgonia.Must(gorgonia.Sum(visits))))
	var value gorgonia.Value
	gorgonia.Read(ratings, &value)
	gradients, err := gorgonia.Grad(gorgonia.Must(gorgonia.Sum(ratings)), totals, logPriors, c)
	if err != nil {
		t.Fatal(err)
	}
	if err := gorgonia.NewTapeMachine(g).RunAll(); err != nil {
		t.Fatal(err)
	}
	for name, pair := range map[string][2][]float64{
		"ratings":               {value.Data().([]float64), {0.31, 0.62, 0.18}},
		"gradient of totals":    {gradients[0].Value().Data().([]float64), {0.25, 0.2, 1}},
		"gradient of logPriors": {gradients[1].Value().Data().([]float64), {0.06, 0.02, 0.18}},
		"gradient of c":         {{gradients[2].Value().Data().(float64)}, {1.3}},
	} {
		if !floats.EqualApprox(pair[0], pair[1], 1e-12) {
			t.Errorf("%s: got %v, want %v", name, pair[0], pair[1])
		}
	}
}

func TestPUCTRefusesBadInputs(t *testing.T) {
	g := gorgonia.NewGraph()
	two, three := vector(g, "two", 1, 2), vector(g, "three", 1, 2, 3)
	whole := gorgonia.NewVector(g, tensor.Int, gorgonia.WithName("whole"), gorgonia.WithShape(2))
	for _, bad := range []*gorgonia.Node{nil, three, whole} {
		if _, err := PUCT(two, two, two, bad, two); err == nil {
			t.Errorf("visits of %v were accepted", bad)
		}
	}
}

func TestRatesManyChildrenOfManySearches(t *testing.T) {
	var searches sync.WaitGroup
	for c := range 8 {
		searches.Go(func() {
			var children []Stats
			var want []float64
			for i := range 2*lanes + c {
				children = append(children, Stats{Visits: 3, Total: float64(i), Prior: 0.5})
				want = append(want, float64(i)/3+float64(c)/2)
			}
			for range 20 {
				if got, err := rate(Stats{Visits: 16}, children, float64(c)); err != nil || !floats.Equal(got, want) {
					t.Errorf("got %v and %v, want %v", got, err, want)
				}
			}
		})
	}
	searches.Wait()
}
