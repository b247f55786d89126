package op

import "github.com/assay/assay/internal/kernel"

// Linear returns x·wᵀ + bias: (T,I), (O,I), (1,O) → (T,O). The bias may be nil.
func (g *Graph) Linear(x *Node, w, bias *Weight) *Node {
	weights := []*Weight{w}
	var offset []float32
	if bias != nil {
		weights, offset = append(weights, bias), bias.Data
	}
	return g.add(layer{
		name: "linear", inputs: []*Node{x}, weights: weights, cols: w.Rows,
		forward: func(y matrix, x []matrix) {
			packed := w.packed
			if packed == nil {
				packed = g.pack(w.Matrix().T())
			}
			g.multiply(y, x[0], packed, offset)
		},
		backward: func(dx, dw []matrix, dy matrix, x []matrix) {
			g.multiply(dx[0], dy, g.pack(w.Matrix()), nil)
			g.multiply(dw[0], dy.T(), g.pack(x[0]), nil)
			if bias != nil {
				g.sumRows(dw[1].Data, dy.Rows, func(sum []float32, row int) { kernel.Add(sum, sum, dy.Row(row)) })
			}
		},
	})
}

func (g *Graph) multiply(c, a matrix, b *kernel.Packed, bias []float32) {
	g.eachBand(c.Rows, func(lo, hi int) { kernel.MatMul(band(c, lo, hi), band(a, lo, hi), b, bias) })
}

// pack returns b as the matrix product reads it. The result is valid until the next call.
func (g *Graph) pack(b matrix) *kernel.Packed {
	workers := min(g.Workers(), blocks(b.Rows*b.Cols, cellsPerTask))
	Parallel(workers, g.packed.Reset(b.Rows, b.Cols), func(_, part int) { g.packed.PackPart(b, part) })
	return &g.packed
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
	if cap(m.Data) < rows*cols {
		m.Data = make([]float32, rows*cols)
	}
	return kernel.Dense(m.Data[:rows*cols], rows, cols)
}
