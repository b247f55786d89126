package op

import "github.com/assay/assay/internal/nn/kernel"

// FeedForward is [Graph.Linear] by up, then [Graph.Activate], then Linear by down: (T,C), (I,C), (O,I) → (T,O). If up has 2I
// rows, [Graph.Gate] comes between them. The biases may be nil.
//
// With frozen weights it is one op with the same bits, whose wide inner layer exists only for a patch of rows at a time.
func (g *Graph) FeedForward(x *Node, f kernel.Activation, up, upBias, down, downBias *Weight) *Node {
	inner, between := down.Cols, g.Activate
	gated := up.Rows == 2*inner
	if gated {
		between = g.Gate
	}
	if up.frozen == nil || down.frozen == nil || gated && inner%kernel.ColumnBlock != 0 {
		return g.Linear(between(g.Linear(x, up, upBias), f), down, downBias)
	}
	w := widening{f, up.frozen(), upBias.values(), inner, gated}
	narrowing := down.frozen()
	return g.add(layer{
		name: "feedForward", inputs: []*Node{x}, cols: down.Rows,
		forward: func(y matrix, x []matrix) {
			g.eachPatch(y, up.Rows+inner, func(rows Span, share sharer) {
				in, out := workbenches.Get().(*workbench), workbenches.Get().(*workbench)
				defer workbenches.Put(in)
				defer workbenches.Put(out)
				left, wide := w.meet(band(x[0], rows.Start, rows.End), in, share), out.blank(narrowing, rows.Len(), inner)
				share(inner, kernel.GroupBlock, func(lo, hi int) { w.fill(wide, left, rows.Len(), Span{lo, hi}) })
				narrowing.multiplyShared(band(y, rows.Start, rows.End), wide, 0, downBias.values(), share)
			})
		},
	})
}

// blank returns a factor for o that is yet to be filled.
func (b *workbench) blank(o operand, rows, cols int) factor {
	if o.int8 != nil {
		b.rounded.Reset(rows, cols)
		return factor{rounded: &b.rounded}
	}
	b.values = sized(b.values, rows, cols)
	return factor{matrix: b.values}
}

// widening is the first half of a feed-forward layer.
type widening struct {
	f kernel.Activation
	operand
	bias  []float32
	inner int
	gated bool
}

// fill sets some columns of the inner layer. It takes a strip at a time, which is activated and rounded while in the cache.
func (w widening) fill(wide, x factor, rows int, cols Span) {
	const strip = 4 * kernel.GroupBlock
	bench := workbenches.Get().(*workbench)
	defer workbenches.Put(bench)
	for first := cols.Start; first < cols.End; first += strip {
		bench.values = sized(bench.values, 2*rows, min(strip, cols.End-first))
		gate, value := band(bench.values, 0, rows), band(bench.values, rows, 2*rows)
		if wide.rounded == nil {
			gate = wide.Slice(0, rows, first, first+gate.Cols)
		}
		w.multiply(gate, x, first, w.bias)
		if w.gated {
			w.multiply(value, x, w.inner+first, w.bias)
		}
		eachStretch(gate, func(cells []float32, before int) {
			if w.f.Forward(cells, cells); w.gated {
				kernel.Mul(cells, cells, value.Data[before:][:len(cells)])
			}
		})
		if wide.rounded != nil {
			wide.rounded.Set(0, first, gate)
		}
	}
}

// eachStretch calls do with each run of m's cells that has no gap, and the number of cells before it.
func eachStretch(m matrix, do func(cells []float32, before int)) {
	if m.Stride == m.Cols {
		do(m.Data[:m.Rows*m.Cols], 0)
		return
	}
	for row := range m.Rows {
		do(m.Row(row), row*m.Cols)
	}
}
