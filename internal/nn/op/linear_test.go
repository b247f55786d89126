package op

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/assay/assay/internal/nn/kernel"
)

// The row counts take every way of sharing a product: not at all, by columns and by bands.
func TestFrozenLinearHasTheSameBitsForAnyRowsAndWorkers(t *testing.T) {
	const inputs, outputs, most = 130, 333, 300
	apply := func(precision kernel.Precision, rows, workers int) []float32 {
		r := rig{rng: rand.New(rand.NewPCG(1, 2))}
		x, w, bias := r.weight(most, inputs).Data[:rows*inputs], r.weight(outputs, inputs), r.weight(1, outputs)
		for i, v := range w.Data {
			w.Data[i] = float32(math.Round(float64(v)*16) / 16) // which BF16 holds
		}
		freeze(t, w, precision)
		var y *Node
		g, err := Build(func(g *Graph) { y = g.Keep(g.Linear(g.Data(&x, inputs), w, bias)) })
		if err != nil {
			t.Fatal(err)
		}
		g.Workers = func() int { return workers }
		run(t, g)
		return g.Matrix(y).Data
	}
	exact, rounded := apply(kernel.Float32, most, 1), apply(kernel.Int8, most, 1)
	for precision, want := range map[kernel.Precision][]float32{kernel.Float32: exact, kernel.BFloat16: exact, kernel.Int8: rounded} {
		for _, rows := range []int{1, 16, 49, most} {
			if got := apply(precision, rows, 3); !slices.Equal(got, want[:rows*outputs]) {
				t.Errorf("precision %d, %d rows: the bits differ", precision, rows)
			}
		}
	}
}

func TestFrozenFeedForwardHasTheBitsOfItsParts(t *testing.T) {
	const width, most = 70, 170
	for _, c := range []struct{ up, inner int }{{333, 333}, {2 * 288, 288}, {2 * 50, 50}} {
		for _, precision := range []kernel.Precision{kernel.Float32, kernel.Int8} {
			r := rig{rng: rand.New(rand.NewPCG(1, 2))}
			all, up, upBias, down := r.weight(most, width).Data, r.weight(c.up, width), r.weight(1, c.up), r.weight(width, c.inner)
			freeze(t, up, precision)
			freeze(t, down, precision)
			var x []float32
			var fused, parts *Node
			g, err := Build(func(g *Graph) {
				in, between := g.Data(&x, width), g.Activate
				if c.up > c.inner {
					between = g.Gate
				}
				fused = g.Keep(g.FeedForward(in, kernel.SiLU, up, upBias, down, nil))
				parts = g.Keep(g.Linear(between(g.Linear(in, up, upBias), kernel.SiLU), down, nil))
			})
			if err != nil {
				t.Fatal(err)
			}
			for i, rows := range []int{most, 1, 49, most} {
				x, g.Workers = all[:rows*width], func() int { return i + 1 }
				if run(t, g); !slices.Equal(g.Matrix(fused).Data, g.Matrix(parts).Data) {
					t.Errorf("%v in precision %d, %d rows: the bits differ", c, precision, rows)
				}
			}
		}
	}
}

func TestProjectHasLinearsBitsWhereTheyAreRead(t *testing.T) {
	const width, rows = 70, 200
	heads := Heads{Queries: 4, Keys: 2, Width: 16, Wanted: &[]int32{199, 0, 57, 57}}
	for _, precision := range []kernel.Precision{kernel.Float32, kernel.Int8} {
		r := rig{rng: rand.New(rand.NewPCG(1, 2))}
		x, w, bias := r.weight(rows, width).Data, r.weight(128, width), r.weight(1, 128)
		freeze(t, w, precision)
		var narrow, whole *Node
		g, err := Build(func(g *Graph) {
			in := g.Data(&x, width)
			narrow, whole = g.Keep(g.Project(in, w, bias, heads)), g.Keep(g.Linear(in, w, bias))
		})
		if err != nil {
			t.Fatal(err)
		}
		run(t, g)
		got, want := g.Matrix(narrow), g.Matrix(whole)
		for row := range rows {
			first := heads.keyColumn(0)
			if slices.Contains(*heads.Wanted, int32(row)) {
				first = 0
			}
			if !slices.Equal(got.Row(row)[first:], want.Row(row)[first:]) {
				t.Fatalf("precision %d, row %d: the bits differ", precision, row)
			}
		}
	}
}

// The sizes are odd and even on each side, and take every way of sharing a product.
func TestRoughLinearIsNearAndHasTheSameBitsForAnyWorkers(t *testing.T) {
	if !kernel.HasPairs() {
		t.Skip("this processor or build has no product of BF16 pairs")
	}
	for _, shape := range [][3]int{{1, 1, 1}, {17, 5, 8}, {128, 333, 130}, {127, 300, 401}} {
		gradients := func(rough bool, workers int) (all [][]float32) {
			f := new(Forest)
			f.Add(NoParent, shape[0], false)
			r, _ := build(t, func(r *rig) *Node {
				return r.Linear(r.tokens(f, shape[1]), r.weight(shape[2], shape[1]), r.weight(1, shape[2]))
			})
			r.Rough, r.Workers = rough, func() int { return workers }
			run(t, r.Graph)
			for _, w := range r.weights {
				all = append(all, r.Gradient(w))
			}
			return all
		}
		exact, rough, shared := gradients(false, 1), gradients(true, 1), gradients(true, 3)
		for i, want := range exact {
			miss := slices.Clone(rough[i])
			kernel.Axpy(miss, want, -1)
			if share := math.Sqrt(float64(kernel.Dot(miss, miss) / kernel.Dot(want, want))); !(share > 0 && share < 0.015) {
				t.Errorf("%v: gradient %d is off by %g of its length", shape, i, share)
			}
			if !slices.Equal(rough[i], shared[i]) {
				t.Errorf("%v: other workers change the bits of gradient %d", shape, i)
			}
		}
	}
}

func freeze(t *testing.T, w *Weight, precision kernel.Precision) {
	t.Helper()
	if err := w.Freeze(precision, w.CopyRows); err != nil {
		t.Fatal(err)
	}
}

// Lingering workers pass from one caller's job to another's.
func TestParallelGivesEachTaskAndEachWorkerNumberOnce(t *testing.T) {
	var callers sync.WaitGroup
	for caller := range 3 {
		callers.Go(func() {
			for round := range 300 {
				workers := 2 + (caller+round)%3
				busy, done := make([]atomic.Bool, workers), make([]int, round%20)
				Parallel(workers, len(done), func(worker, task int) {
					if busy[worker].Swap(true) {
						t.Errorf("two workers have number %d", worker)
					}
					done[task]++
					runtime.Gosched()
					busy[worker].Store(false)
				})
				if slices.ContainsFunc(done, func(times int) bool { return times != 1 }) {
					t.Errorf("the tasks ran %v times", done)
				}
			}
		})
	}
	callers.Wait()
}
