package op

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/assay/assay/internal/nn/kernel"
)

const testedWidth = 6

func attentionOf(t *testing.T, qkv []float32, f *Forest, heads Heads, workers int) matrix {
	t.Helper()
	var y *Node
	g, err := Build(func(g *Graph) { y = g.Keep(g.Attention(g.Data(&qkv, 4*testedWidth), f, heads)) })
	if err != nil {
		t.Fatal(err)
	}
	g.Workers = func() int { return workers }
	run(t, g)
	return g.Matrix(y)
}

// attentionByHand returns what a query makes of the given rows of qkv.
func attentionByHand(qkv matrix, query []float32, keys Span, scale float64) (y [testedWidth]float64) {
	total := 0.0
	for key := keys.Start; key < keys.End; key++ {
		weight := math.Exp(scale * float64(kernel.Dot(query, qkv.Row(key)[2*testedWidth:][:testedWidth])))
		for i, value := range qkv.Row(key)[3*testedWidth:] {
			y[i] += weight * float64(value)
		}
		total += weight
	}
	for i := range y {
		y[i] /= total
	}
	return y
}

func TestFoldedAttentionIsAttentionAndHasTheSameBitsInAnyBatch(t *testing.T) {
	const width = 50
	for precision, tolerance := range map[kernel.Precision]float64{kernel.Float32: 1e-5, kernel.Int8: 0.05} {
		r := rig{rng: rand.New(rand.NewPCG(1, 2))}
		f, wanted := branching(), []int32{16, 0, 3, 5, 7, 10, 3}
		heads := Heads{Queries: 2, Keys: 2, Width: 32, Scale: 0.3, Wanted: &wanted}
		x, w, bias := r.weight(f.Len(), width).Data, r.weight(192, width), r.weight(1, 192)
		kernel.Scale(w.Data, w.Data, 0.2)
		freeze(t, w, precision)
		var folded, plain *Node
		g, err := Build(func(g *Graph) {
			in := g.Data(&x, width)
			folded = g.Keep(g.Gather(g.FoldedAttention(in, w, bias, f, heads), &wanted))
			plain = g.Keep(g.Gather(g.Attention(g.Linear(in, w, bias), f, heads), &wanted))
		})
		if err != nil {
			t.Fatal(err)
		}
		run(t, g)
		together := slices.Clone(g.Matrix(folded).Data)
		for i, want := range g.Matrix(plain).Data {
			if !(math.Abs(float64(together[i]-want)) <= tolerance) {
				t.Fatalf("precision %d, cell %d: got %g, want %g", precision, i, together[i], want)
			}
		}
		wanted, g.Workers = wanted[:1], func() int { return 3 }
		if run(t, g); !slices.Equal(g.Matrix(folded).Data, together[:64]) {
			t.Errorf("precision %d: a row that is wanted alone has other bits", precision)
		}
	}
}

// A text of several pieces is right, and a row has the same bits in another batch, on other cores, or wanted alone.
func TestLongAttention(t *testing.T) {
	const length, opening, other = longestPiece + 141, 77, 13
	qkv := (&rig{rng: rand.New(rand.NewPCG(5, 6))}).weight(length, 4*testedWidth).Matrix()
	wanted := []int32{length - 1, 0, 3, opening, 500, 531, 500, 533, longestPiece - 1, longestPiece}
	for _, sliding := range []int{0, 65, 700} {
		for _, c := range []struct{ causal, rough bool }{{true, false}, {false, false}, {true, true}, {false, true}} {
			heads := Heads{Queries: 2, Keys: 1, Width: testedWidth, Scale: 1.5, Sliding: sliding, Rough: c.rough}
			plain, tree := new(Forest), new(Forest)
			plain.Add(plain.Add(NoParent, opening, c.causal), length-opening, c.causal)
			root := tree.Add(NoParent, opening, c.causal)
			tree.Add(root, other, c.causal)
			tree.Add(root, length-opening, c.causal)

			y := attentionOf(t, qkv.Data, plain, heads, 1)
			inTree := attentionOf(t, slices.Concat(qkv.Data[:(opening+other)*qkv.Cols], qkv.Data[opening*qkv.Cols:]), tree, heads, 3)
			if !slices.Equal(y.Data[opening*y.Cols:], inTree.Data[(opening+other)*y.Cols:]) {
				t.Errorf("sliding %d, %+v: another batch changes the bits", sliding, c)
			}
			heads.Wanted = &wanted
			few, tolerance := attentionOf(t, qkv.Data, plain, heads, 2), map[bool]float64{false: 1e-5, true: 1e-2}[c.rough]
			for _, row := range wanted {
				keys := Span{0, int(plain.visible[row])}
				if sliding > 0 {
					keys = Span{max(0, int(row)-sliding+1), min(keys.End, int(row)+sliding)}
				}
				for i, want := range attentionByHand(qkv, qkv.Row(int(row))[testedWidth:][:testedWidth], keys, 1.5) {
					got, alone := y.Row(int(row))[testedWidth+i], few.Row(int(row))[testedWidth+i]
					if !(math.Abs(float64(got)-want) <= tolerance) || alone != got {
						t.Fatalf("sliding %d, %+v, row %d: got %g, and alone %g, want %g", sliding, c, row, got, alone, want)
					}
				}
			}
		}
	}
}
