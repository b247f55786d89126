package op

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"weak"

	"gorgonia.org/gorgonia"

	"github.com/assay/assay/internal/nn/kernel"
)

// A rig makes random weights for a graph under test.
type rig struct {
	*Graph
	rng     *rand.Rand
	weights []*Weight
}

func (r *rig) weight(rows, cols int) *Weight {
	w := &Weight{Name: "w", Rows: rows, Cols: cols, Data: make([]float32, rows*cols)}
	for i := range w.Data {
		w.Data[i] = float32(r.rng.NormFloat64() * 0.7)
	}
	r.weights = append(r.weights, w)
	return w
}

// tokens returns a value for each token, as a weight of its own, so that checking weights also checks an op's inputs.
func (r *rig) tokens(f *Forest, cols int) *Node {
	ids := make([]int32, f.Len())
	for i := range ids {
		ids[i] = int32(i)
	}
	return r.Embed(f, Lookup{Table: r.weight(f.Len(), cols), IDs: &ids})
}

// scalar reduces a layer to a number that depends on each of its cells differently.
func (r *rig) scalar(y *Node) *Node {
	const length = 128
	targets := make([]float32, length)
	for i := range targets {
		targets[i] = float32(r.rng.NormFloat64())
	}
	column := r.Column(r.Linear(y, r.weight(1, width(y)), nil), 0, 1, length)
	return r.Check(gorgonia.Sum(r.Check(gorgonia.HadamardProd(column, r.Vector("targets", targets)))))
}

func build(t *testing.T, describe func(*rig) *Node) (*rig, *Node) {
	t.Helper()
	var r *rig
	var loss *Node
	_, err := Build(func(g *Graph) {
		r = &rig{Graph: g, rng: rand.New(rand.NewPCG(1, 2))}
		if loss = describe(r); !loss.IsScalar() {
			loss = r.scalar(loss)
		}
		g.Differentiate(loss, r.weights)
	})
	if err != nil {
		t.Fatal(err)
	}
	return r, loss
}

func run(t *testing.T, g *Graph) {
	t.Helper()
	if err := g.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
}

// branching is two trees with chains, branches, and both kinds of segment.
func branching() *Forest {
	f := new(Forest)
	root := f.Add(NoParent, 3, false)
	first := f.Add(root, 2, false)
	f.Add(first, 3, true)
	f.Add(NoParent, 4, true)
	f.Add(f.Add(root, 1, true), 2, false)
	f.Add(first, 2, false)
	return f
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	f := branching()
	grouped := Heads{Queries: 4, Keys: 2, Width: 4, Scale: 0.5}
	vector := func(r *rig) *Node { return r.Column(r.tokens(f, 1), 0, 1, f.Len()) }
	pattern := func(r *rig, period int) *Node {
		data := make([]float32, f.Len())
		for i := range data {
			data[i] = float32(i % period)
		}
		return r.Vector("pattern", data)
	}
	cases := map[string]func(*rig) *Node{
		"linear":    func(r *rig) *Node { return r.Linear(r.tokens(f, 5), r.weight(7, 5), r.weight(1, 7)) },
		"layerNorm": func(r *rig) *Node { return r.LayerNorm(r.tokens(f, 9), r.weight(1, 9), r.weight(1, 9), 1e-5) },
		"rmsNorm":   func(r *rig) *Node { return r.RMSNorm(r.tokens(f, 9), r.weight(1, 9), 1e-5) },
		"gelu":      func(r *rig) *Node { return r.Activate(r.tokens(f, 3), kernel.GELU) },
		"relu":      func(r *rig) *Node { return r.Activate(r.tokens(f, 1), kernel.ReLU) },
		"siluGate":  func(r *rig) *Node { return r.Gate(r.tokens(f, 6), kernel.SiLU) },
		"geluGate":  func(r *rig) *Node { return r.Gate(r.tokens(f, 6), kernel.GELUTanh) },
		"dropout":   func(r *rig) *Node { return r.Dropout(r.tokens(f, 5), 0.3) },
		"gather":    func(r *rig) *Node { return r.Gather(r.tokens(f, 3), &[]int32{4, 0, 4, 9}) },
		"maxPool":   func(r *rig) *Node { return r.MaxPool(r.tokens(f, 3), &[]Span{{0, 3}, {2, 6}, {9, 10}}) },
		"attention": func(r *rig) *Node { return r.Attention(r.tokens(f, 32), f, grouped) },
		"rotate":    func(r *rig) *Node { return r.Rotate(r.tokens(f, 32), f, grouped, NewRotations(16, []float32{1, 0.1})) },
		"slidingAttention": func(r *rig) *Node {
			heads := grouped
			heads.Sliding = 3
			return r.Attention(r.tokens(f, 32), f, heads)
		},
		"wantedAttention": func(r *rig) *Node {
			heads := grouped
			heads.Wanted = &[]int32{16, 0, 3, 5, 7, 10}
			return r.Gather(r.Attention(r.tokens(f, 32), f, heads), heads.Wanted)
		},
		"normHeads": func(r *rig) *Node { return r.NormHeads(r.tokens(f, 32), grouped, r.weight(1, 4), r.weight(1, 4), 1e-5) },
		"residual": func(r *rig) *Node {
			x := r.tokens(f, 4)
			y := r.Residual(x, r.Linear(x, r.weight(4, 4), nil), 0.25)
			return r.Residual(r.Residual(y, r.Activate(y, kernel.GELU), 0), y, 0)
		},
		"sharedBias": func(r *rig) *Node {
			heads := Heads{Queries: 2, Keys: 2, Width: 3, Scale: 1, Bias: NewRelativeBias(r.weight(8, 2), 16, 6)}
			return r.Attention(r.Linear(r.Attention(r.tokens(f, 18), f, heads), r.weight(18, 6), nil), f, heads)
		},
		"embed": func(r *rig) *Node {
			pairs := slices.Repeat([]int32{0, 2, 2, 2, 1, 0}, 6)
			return r.Embed(f, Lookup{Table: r.weight(12, 3), IDs: &f.Positions, Offset: 2}, Lookup{Table: r.weight(3, 3), IDs: &pairs, PerToken: 2})
		},
		"data": func(r *rig) *Node { return r.Linear(r.Data(&[]float32{1, 2, 3, 4, 5, 6}, 2), r.weight(3, 2), nil) },
		"squared": func(r *rig) *Node {
			return r.Check(MeanLoss("squared", Squared, vector(r), pattern(r, 2), pattern(r, 3)))
		},
		"logistic": func(r *rig) *Node { return r.Check(MeanLoss("logistic", Logistic, vector(r), pattern(r, 2), nil)) },
		"hinge": func(r *rig) *Node {
			both := r.tokens(f, 1)
			margin := func(a, b float64) (float64, [2]float64) {
				loss, slope := Hinge(a-b, 0.5)
				return loss, [2]float64{slope, -slope}
			}
			return r.Check(PairLoss("hinge", margin, r.Column(both, 0, 2, 9), r.Column(both, 1, 2, 9), nil))
		},
		"ranking": func(r *rig) *Node {
			return r.Check(RankingLoss("ranking", vector(r), pattern(r, 2), pattern(r, 3), pattern(r, 5)))
		},
		"tiedNextToken": func(r *rig) *Node {
			table := r.weight(9, 4)
			logits := r.Linear(r.Embed(f, Lookup{Table: table, IDs: &f.Positions}), table, nil)
			return r.Check(NextTokenLoss("next", logits, pattern(r, 7), pattern(r, 3)))
		},
	}
	for name, describe := range cases {
		t.Run(name, func(t *testing.T) {
			r, loss := build(t, describe)
			run(t, r.Graph)
			run(t, r.Graph) // gradients must not pile up, nor depend on what the buffers held
			var gradients [][]float32
			for _, w := range r.weights {
				gradients = append(gradients, slices.Clone(r.Gradient(w)))
			}
			for n, w := range r.weights {
				for i, value := range w.Data {
					const h = 4e-3
					at := func(x float32) float64 { w.Data[i] = x; run(t, r.Graph); return Scalar(loss) }
					want := (at(value+h) - at(value-h)) / (2 * h)
					w.Data[i] = value
					if got := float64(gradients[n][i]); !(math.Abs(got-want) <= 3e-3+1e-2*math.Abs(want)) {
						t.Fatalf("weight %d, cell %d: gradient %g, finite difference %g", n, i, got, want)
					}
				}
			}
		})
	}
}

// TestAttentionFollowsTheForest compares with attention written out from the forest's definition.
func TestAttentionFollowsTheForest(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 20 {
		f := new(Forest)
		var sees [][]int // for each token, the rows that it attends to
		var paths [][]int
		for s := range 1 + rng.IntN(8) {
			parent, length, causal := rng.IntN(s+1)-1, 1+rng.IntN(70), rng.IntN(2) == 0
			var path []int
			if parent != NoParent {
				path = slices.Clone(paths[parent])
			}
			depth := len(path)
			for i := range length {
				path = append(path, f.Len()+i)
			}
			for i := range length {
				if sees = append(sees, path); causal {
					sees[len(sees)-1] = path[:depth+i+1]
				}
			}
			paths = append(paths, path)
			f.Add(parent, length, causal)
		}
		heads := Heads{Queries: 2, Keys: 1, Width: 5, Scale: 0.4}
		var qkv, y *Node
		g, err := Build(func(g *Graph) {
			qkv = g.Keep((&rig{Graph: g, rng: rng}).tokens(f, 20))
			y = g.Keep(g.Attention(qkv, f, heads))
		})
		if err != nil {
			t.Fatal(err)
		}
		run(t, g)
		x := g.Matrix(qkv)
		for row, keys := range sees {
			for column, got := range new(g.Matrix(y)).Row(row) {
				query := x.Row(row)[column/5*5:][:5]
				var sum, total float64
				for _, key := range keys {
					weight := math.Exp(0.4 * float64(kernel.Dot(query, x.Row(key)[10:15])))
					sum, total = sum+weight*float64(x.Row(key)[15+column%5]), total+weight
				}
				if !(math.Abs(float64(got)-sum/total) <= 1e-5) {
					t.Fatalf("row %d, column %d: got %g, want %g", row, column, got, sum/total)
				}
			}
		}
	}
}

func TestWorkersDoNotChangeTheBits(t *testing.T) {
	f := new(Forest)
	for range 3 {
		root := f.Add(NoParent, 90, false)
		f.Add(root, 110, true)
		f.Add(root, 70, false)
	}
	var want [][]float32
	for _, workers := range []int{1, 2, 7} {
		r, _ := build(t, func(r *rig) *Node {
			x := r.tokens(f, 64)
			qkv := r.Linear(r.LayerNorm(x, r.weight(1, 64), r.weight(1, 64), 1e-5), r.weight(192, 64), r.weight(1, 192))
			y := r.Residual(x, r.Attention(qkv, f, Heads{Queries: 4, Keys: 4, Width: 16, Scale: 0.01}), 0.1)
			return r.Gather(y, &[]int32{5, 199, 500, 800})
		})
		r.Workers = func() int { return workers }
		run(t, r.Graph)
		for i, w := range r.weights {
			if workers == 1 {
				want = append(want, r.Gradient(w))
			} else if !slices.Equal(r.Gradient(w), want[i]) {
				t.Errorf("%d workers change the gradient of weight %d", workers, i)
			}
		}
	}
}

func TestRunStopsWhenCancelledAndRunsAgain(t *testing.T) {
	r, _ := build(t, func(r *rig) *Node { return r.tokens(branching(), 3) })
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := r.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want a cancellation", err)
	}
	run(t, r.Graph)
}

func TestPanicInAnOpIsAnError(t *testing.T) {
	r, _ := build(t, func(r *rig) *Node { return r.Gather(r.tokens(branching(), 3), &[]int32{1000}) })
	if err := r.Run(t.Context()); err == nil {
		t.Fatal("a row outside the batch gave no error")
	}
}

func TestGraphIsCollected(t *testing.T) {
	r, _ := build(t, func(r *rig) *Node { return r.tokens(branching(), 3) })
	run(t, r.Graph)
	graph := weak.Make(r.Graph)
	for range 3 {
		runtime.GC()
	}
	if graph.Value() != nil {
		t.Fatal("an unreachable graph is still in memory")
	}
}
