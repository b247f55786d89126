package align

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

func leaf[T float32 | float64](g *gorgonia.ExprGraph, name string, data []float64, cols int) *gorgonia.Node {
	cells := make([]T, len(data))
	for i, x := range data {
		cells[i] = T(x)
	}
	value := tensor.New(tensor.WithShape(len(data)/cols, cols), tensor.WithBacking(cells))
	return gorgonia.NewMatrix(g, value.Dtype(),
		gorgonia.WithName(name), gorgonia.WithShape(value.Shape()...), gorgonia.WithValue(value))
}

const testWidth = 3

// lossOf runs Cost(S)² + sum(S²) with S = Similarity(tanh(a), b), where x holds a's m rows and then b's.
func lossOf[T float32 | float64](t *testing.T, x []float64, m int) (loss float64, gradient []float64) {
	t.Helper()
	g := gorgonia.NewGraph()
	a, b := leaf[T](g, "a", x[:m*testWidth], testWidth), leaf[T](g, "b", x[m*testWidth:], testWidth)
	must := gorgonia.Must
	similarity := must(Similarity(must(gorgonia.Tanh(a)), b))
	cost := must(Cost(similarity, Settings{Threshold: 0.9}))
	total := must(gorgonia.Add(must(gorgonia.Square(cost)), must(gorgonia.Sum(must(gorgonia.Square(similarity))))))
	var value gorgonia.Value
	gorgonia.Read(total, &value)
	gradients, err := gorgonia.Grad(total, a, b)
	if err != nil {
		t.Fatal(err)
	}
	if err := gorgonia.NewTapeMachine(g).RunAll(); err != nil {
		t.Fatal(err)
	}
	for _, node := range gradients {
		for _, d := range node.Value().Data().([]T) {
			gradient = append(gradient, float64(d))
		}
	}
	return float64(value.Data().(T)), gradient
}

func TestGradientsInAGraphOfStockOps(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, size := range [][2]int{{3, 4}, {1, 2}, {2, 1}} {
		x := make([]float64, (size[0]+size[1])*testWidth)
		for i := range x {
			x[i] = 0.5 + random.NormFloat64()
		}
		_, exact := lossOf[float64](t, x, size[0])
		_, single := lossOf[float32](t, x, size[0])
		moved := func(i int, by float64) float64 {
			y := slices.Clone(x)
			y[i] += by
			loss, _ := lossOf[float64](t, y, size[0])
			return loss
		}
		for i := range x {
			want := (moved(i, 1e-6) - moved(i, -1e-6)) / 2e-6
			if math.Abs(exact[i]-want) > 1e-6 || math.Abs(single[i]-want) > 1e-4 {
				t.Errorf("%v, input %d: gradients %v and %v, want %v", size, i, exact[i], single[i], want)
			}
		}
	}
}

func TestGraphGivesWhatEmbeddingsDoes(t *testing.T) {
	sample, _ := NewEmbedding([][]float32{{1, 2}, {0, 0}, {3, -1}})
	reference, _ := NewEmbedding([][]float32{{2, 1}, {1, -1}})
	g := gorgonia.NewGraph()
	similarity := gorgonia.Must(Similarity(
		leaf[float64](g, "a", []float64{1, 2, 0, 0, 3, -1}, 2), leaf[float64](g, "b", []float64{2, 1, 1, -1}, 2)))
	all := []Settings{{Threshold: 0.95}, {Threshold: 0.95, Gap: 0.1}}
	costs := gorgonia.Nodes{gorgonia.Must(Cost(similarity, all[0])), gorgonia.Must(Cost(similarity, all[1]))}
	if err := gorgonia.NewTapeMachine(g).RunAll(); err != nil {
		t.Fatal(err)
	}
	for i, settings := range all {
		if want, err := Embeddings(sample, reference, settings); err != nil || costs[i].Value().Data() != want.Cost {
			t.Errorf("%+v: got %v, want %v (%v)", settings, costs[i].Value(), want.Cost, err)
		}
	}
}

func TestGraphRefusesBadShapes(t *testing.T) {
	g := gorgonia.NewGraph()
	wide, narrow := leaf[float64](g, "wide", make([]float64, 6), 3), leaf[float64](g, "narrow", make([]float64, 4), 2)
	for _, other := range []*gorgonia.Node{nil, narrow, gorgonia.NewScalar(g, tensor.Float64)} {
		if _, err := Similarity(wide, other); err == nil {
			t.Errorf("Similarity accepted %v", other)
		}
	}
	if _, err := Cost(wide, Settings{Naive: true}); err == nil {
		t.Error("Cost accepted a naive alignment of 2 steps with 3")
	}
}
