package op

import "github.com/assay/assay/internal/nn/kernel"

// Project is [Graph.Linear] for the input of an attention layer: (T,C), ((H+2G)D,C) → (T,(H+2G)D). With a frozen weight it
// leaves stale the queries of the rows that are not wanted.
func (g *Graph) Project(x *Node, w, bias *Weight, heads Heads) *Node {
	keys := heads.keyColumn(0)
	if heads.Wanted == nil || w.frozen == nil || keys%kernel.ColumnBlock != 0 {
		return g.Linear(x, w, bias)
	}
	var wanted, queries matrix
	return g.add(layer{
		name: "project", inputs: []*Node{x}, cols: w.Rows,
		forward: func(y matrix, x []matrix) {
			g.linear(y.Slice(0, y.Rows, keys, y.Cols), x[0], w.frozen(), keys, bias.values())
			queries = sized(queries, len(*heads.Wanted), keys)
			g.linear(queries, gatherRows(&wanted, x[0], *heads.Wanted), w.frozen(), 0, bias.values())
			scatterRows(y, queries, *heads.Wanted)
		},
	})
}

// FoldedAttention is [Graph.Project] and then [Graph.Attention], to rounding error, for a layer of which few rows are wanted:
// (T,C), (3HD,C) → (T,HD).
//
// With a frozen weight it computes no key and no value. A score q·(Kx) is also (Kᵀq)·x, and a mean of values Vx is V times
// that mean of x. So each query is folded through K, attends to x itself, and only its result meets V.
func (g *Graph) FoldedAttention(x *Node, w, bias *Weight, forest *Forest, heads Heads) *Node {
	plain := heads.Queries == heads.Keys && heads.Bias == nil && heads.Sliding == 0
	if !plain || heads.Wanted == nil || w.frozen == nil || heads.Width%kernel.ColumnBlock != 0 {
		return g.Attention(g.Project(x, w, bias, heads), forest, heads)
	}
	keys, width := g.keyWeights(w, heads), w.Cols
	var wanted, narrow, wide matrix // (R,C), (R,HD) and (R,HC)
	head := func(m matrix, h int) matrix { return m.Slice(0, m.Rows, h*m.Cols/heads.Keys, (h+1)*m.Cols/heads.Keys) }
	return g.add(layer{
		name: "foldedAttention", inputs: []*Node{x}, cols: heads.keyColumn(0),
		forward: func(y matrix, x []matrix) {
			rows := g.wantedRows(heads, y.Rows)
			narrow, wide = sized(narrow, len(rows), y.Cols), sized(wide, len(rows), heads.Keys*width)
			g.linear(narrow, gatherRows(&wanted, x[0], rows), w.frozen(), 0, bias.values())
			for h := range keys { // the keys' bias adds the same to all of a query's scores, which changes nothing
				kernel.MatMul(head(wide, h), head(narrow, h), &keys[h], nil)
			}
			g.attendFolded(wide, x[0], rows, forest, heads.Scale)
			for h := range keys {
				g.linear(head(narrow, h), head(wide, h), w.frozen(), heads.valueColumn(h), bias.values())
			}
			scatterRows(y, narrow, rows)
		},
	})
}

// keyWeights returns each head's K, (D,C). A frozen weight can only be multiplied by, so it meets the identity.
func (g *Graph) keyWeights(w *Weight, heads Heads) []kernel.Packed {
	identity, columns := kernel.Dense(kernel.Aligned(w.Cols*w.Cols), w.Cols, w.Cols), sized(matrix{}, w.Cols, heads.Width)
	for i := range w.Cols {
		identity.Row(i)[i] = 1
	}
	keys := make([]kernel.Packed, heads.Keys)
	for h := range keys {
		g.linear(columns, identity, w.frozen(), heads.keyColumn(h), nil)
		keys[h].Pack(columns.T())
	}
	return keys
}

// attendFolded replaces each row's folded queries, (H,C), by the means of x that they choose.
func (g *Graph) attendFolded(queries, x matrix, rows []int32, forest *Forest, scale float32) {
	whole := Heads{Keys: 1, Width: x.Cols} // whose keys are all of a row
	pieces := whole.pieces(forest, rows)
	g.eachHead(len(pieces), forest, whole, x, func(a *attending, i int) {
		a.look(pieces[i])
		seen := a.gather(0, &a.keyBuffer)
		a.packedKeysT.Pack(seen.T())
		a.packedValues.Pack(seen)
		for _, row := range a.rows {
			folded := kernel.Dense(queries.Row(before(rows, int(row))), queries.Cols/x.Cols, x.Cols)
			a.p.Reset(folded.Rows, a.seenBy(row).End)
			kernel.MatMul(a.p.Matrix, folded, &a.packedKeysT, nil)
			a.p.Weigh(scale)
			kernel.MatMul(folded, a.p.Matrix, &a.packedValues, nil)
			a.p.Normalise(folded)
		}
	})
}
