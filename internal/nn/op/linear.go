package op

import (
	"sync"

	"github.com/assay/assay/internal/nn/kernel"
)

// Linear returns x·wᵀ + bias: (T,I), (O,I), (1,O) → (T,O). The bias may be nil.
func (g *Graph) Linear(x *Node, w, bias *Weight) *Node {
	weights := []*Weight{w}
	if bias != nil {
		weights = append(weights, bias)
	}
	return g.add(layer{
		name: "linear", inputs: []*Node{x}, weights: weights, cols: w.Rows,
		forward: func(y matrix, x []matrix) { g.linear(y, x[0], g.operand(w), 0, bias.values()) },
		backward: func(dx, dw []matrix, dy matrix, x []matrix) {
			g.linear(dx[0], dy, g.pack(w.Matrix()), 0, nil)
			g.linear(dw[0], dy.T(), g.pack(x[0]), 0, nil)
			if bias != nil {
				g.sumRows(dw[1].Data, dy.Rows, func(sum []float32, row int) { kernel.Add(sum, sum, dy.Row(row)) })
			}
		},
	})
}

// A workbench holds what a product needs for a patch of rows, small enough to stay in the cache.
type workbench struct {
	rounded kernel.Quantised
	values  matrix
}

var workbenches = sync.Pool{New: func() any { return new(workbench) }}

// A factor is the left operand of a product, in the form that the right one needs.
type factor struct {
	matrix
	rounded *kernel.Quantised
}

// meet readies x to be multiplied by o.
func (o operand) meet(x matrix, bench *workbench, share sharer) factor {
	if o.pairs != nil {
		return factor{matrix: pairColumns(&bench.values, x)}
	}
	if o.int8 == nil {
		return factor{matrix: x}
	}
	bench.rounded.Reset(x.Rows, x.Cols)
	share(x.Rows, blocks(cellsPerTask, x.Cols), func(lo, hi int) { bench.rounded.Set(lo, 0, band(x, lo, hi)) })
	return factor{rounded: &bench.rounded}
}

// multiply sets c to the columns of x·o + bias from first on.
func (o operand) multiply(c matrix, x factor, first int, bias []float32) {
	if bias != nil {
		bias = bias[first:][:c.Cols]
	}
	switch {
	case o.int8 != nil:
		kernel.MatMulInt8(c, *x.rounded, o.int8, first, bias)
	case o.bfloat16 != nil:
		kernel.MatMulBFloat16(c, x.matrix, o.bfloat16, first, bias)
	case o.pairs != nil:
		kernel.MatMulPairs(c, x.matrix, o.pairs, first, bias)
	default:
		kernel.MatMulColumns(c, x.matrix, o.packed, first, bias)
	}
}

// multiplyShared is multiply with the columns shared out.
func (o operand) multiplyShared(c matrix, x factor, first int, bias []float32, share sharer) {
	share(c.Cols, kernel.ColumnBlock, func(lo, hi int) { o.multiply(c.Slice(0, c.Rows, lo, hi), x, first+lo, bias) })
}

// operand returns w as a product reads it. Unless w is frozen, that is valid until the next packing.
func (g *Graph) operand(w *Weight) operand {
	if w.frozen == nil {
		return g.pack(w.Matrix().T())
	}
	return w.frozen()
}

// linear sets y to the columns of x·right + bias from first on.
func (g *Graph) linear(y, x matrix, right operand, first int, bias []float32) {
	g.eachPatch(y, x.Cols, func(rows Span, share sharer) {
		bench := workbenches.Get().(*workbench)
		defer workbenches.Put(bench)
		right.multiplyShared(band(y, rows.Start, rows.End), right.meet(band(x, rows.Start, rows.End), bench, share), first, bias, share)
	})
}

// A sharer calls do on ranges that cover n, in multiples of unit.
type sharer func(n, unit int, do func(lo, hi int))

func alone(n, _ int, do func(lo, hi int)) { do(0, n) }

// eachPatch shares out the rows of y, a product of the given depth. A few rows, as in decoding, stay together and are shared
// by columns, so that each weight is read from memory once.
func (g *Graph) eachPatch(y matrix, depth int, do func(rows Span, share sharer)) {
	const (
		leastWork = 1 << 19 // multiply-adds that pay for another core
		leastRows = 4       // reading a weight takes about as long as using it this often
		mostRows  = 3 * kernel.RowBlock
	)
	switch {
	case max(y.Rows, leastRows)*depth < leastWork/y.Cols:
		do(Span{0, y.Rows}, alone)
	case y.Rows < 2*kernel.RowBlock*g.Workers() && y.Rows < y.Cols:
		do(Span{0, y.Rows}, g.eachShare)
	default:
		g.eachShare(y.Rows, kernel.RowBlock, func(lo, hi int) {
			for left := blocks(hi-lo, mostRows); left > 0; left-- {
				end := min(hi, lo+roundUp(blocks(hi-lo, left), kernel.RowBlock/2))
				do(Span{lo, end}, alone)
				lo = end
			}
		})
	}
}

// pack returns b as the matrix product reads it. The result is valid until the next call.
func (g *Graph) pack(b matrix) operand {
	o := operand{packed: &g.packed}
	if g.Rough && kernel.HasPairs() {
		columns := b.T()
		words := roomForPairs(&g.words, columns)
		g.eachShare(words.Rows, kernel.ColumnBlock*blocks(cellsPerTask, kernel.ColumnBlock*b.Rows), func(lo, hi int) {
			kernel.PairColumns(band(words, lo, hi), band(columns, lo, hi))
		})
		b, o = words.T(), operand{pairs: &g.packed}
	}
	workers := min(g.Workers(), blocks(b.Rows*b.Cols, cellsPerTask))
	Parallel(workers, g.packed.Reset(b.Rows, b.Cols), func(_, part int) { g.packed.PackPart(b, part) })
	return o
}

// sumRows sets total to the sum of what add contributes for each row. The blocks are the same for any number of workers.
func (g *Graph) sumRows(total []float32, rows int, add func(sum []float32, row int)) {
	const blockRows = 128
	g.partialSums = sized(g.partialSums, blocks(rows, blockRows), len(total))
	sums := g.partialSums
	g.eachBlock(rows, blockRows, func(lo, hi int) {
		sum := sums.Row(lo / blockRows)
		clear(sum)
		for row := lo; row < hi; row++ {
			add(sum, row)
		}
	})
	clear(total)
	for i := range sums.Rows {
		kernel.Add(total, total, sums.Row(i))
	}
}

// sized returns a dense matrix of the given shape, in m's memory if that is large enough.
func sized(m matrix, rows, cols int) matrix {
	return kernel.Dense(kernel.Resized(m.Data, rows*cols), rows, cols)
}
