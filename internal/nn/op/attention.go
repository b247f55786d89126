package op

import (
	"slices"

	"github.com/assay/assay/internal/nn/kernel"
)

// Heads describes an attention layer. Its input holds, in each row, H queries, then G keys, then G values.
type Heads struct {
	Queries int     // H
	Keys    int     // G; each serves H/G queries
	Width   int     // D
	Scale   float32 // multiplies the scores before the softmax
	Bias    *RelativeBias

	// Sliding, unless it is 0, hides the keys that are this many positions or more from a query, on either side.
	// It does not go with Bias.
	Sliding int

	// Rough lets the forward pass of [Graph.Attention] multiply in BF16, where the processor does that faster.
	Rough bool

	// Wanted, if set, lists at each run the rows whose results will be read. [Graph.Attention] may leave the others stale.
	Wanted *[]int32
}

// sees returns the positions that a token attends to, of the first visible ones of its path.
func (h *Heads) sees(position, visible int32) Span {
	if h.Sliding == 0 {
		return Span{0, int(visible)}
	}
	return Span{max(0, int(position)+1-h.Sliding), min(int(visible), int(position)+h.Sliding)}
}

func (h *Heads) keyColumn(group int) int   { return (h.Queries + group) * h.Width }
func (h *Heads) valueColumn(group int) int { return (h.Queries + h.Keys + group) * h.Width }

// Attention lets each token attend to what the forest shows it: (T,(H+2G)D) → (T,HD).
// The probabilities are not kept; the backward pass computes them again.
func (g *Graph) Attention(qkv *Node, forest *Forest, heads Heads) *Node {
	var weights []*Weight
	if heads.Bias != nil {
		weights = append(weights, heads.Bias.Table)
	}
	return g.add(layer{
		name: "attention", inputs: []*Node{qkv}, weights: weights, cols: heads.Queries * heads.Width,
		forward: func(y matrix, x []matrix) {
			g.attend(y, x[0], forest, heads)
		},
		backward: func(dx, dw []matrix, dy matrix, x []matrix) {
			g.zero(dx[0])
			var dBias matrix // one row for each tree, so that workers share no cell
			if heads.Bias != nil {
				dBias = sized(dBias, len(forest.trees), len(dw[0].Data))
			}
			g.eachChain(forest, heads, x[0], func(a *attending) { a.backward(dx[0], dBias, dy) })
			if heads.Bias != nil {
				g.sumRows(dw[0].Data, dBias.Rows, func(sum []float32, tree int) { kernel.Add(sum, sum, dBias.Row(tree)) })
			}
		},
	})
}

func (g *Graph) attentionScratch(workers int) []attentionScratch {
	for len(g.attention) < workers {
		g.attention = append(g.attention, attentionScratch{})
	}
	return g.attention
}

const (
	// The rows of a block share one product. Short blocks skip most of what a causal mask hides.
	shortBlock, longBlock = 48, 192

	// The rows of a piece share one packing of the keys. There are enough to pay for that, and few enough to keep cores busy.
	longestPiece = 8 * longBlock
)

// attend gives each worker one key/value head of one piece of a chain at a time.
func (g *Graph) attend(y, qkv matrix, forest *Forest, heads Heads) {
	pieces, forward := heads.pieces(forest, g.wantedRows(heads, y.Rows)), (*attending).forward
	if heads.Rough && heads.Width%2 == 0 && kernel.HasPairs() {
		forward = (*attending).forwardRoughly
	}
	g.eachHead(len(pieces), forest, heads, qkv, func(a *attending, piece int) {
		a.prepare(pieces[piece])
		forward(a, y)
	})
}

// eachHead calls do for each key/value head of each of n things.
func (g *Graph) eachHead(n int, forest *Forest, heads Heads, qkv matrix, do func(a *attending, thing int)) {
	workers := g.Workers()
	scratch := g.attentionScratch(workers)
	shareOut(workers, n*heads.Keys, 1, func(worker, lo, hi int) {
		a := &attending{attentionScratch: &scratch[worker], Heads: heads, forest: forest, qkv: qkv}
		for task := lo; task < hi; task++ {
			a.group = task % heads.Keys
			do(a, task/heads.Keys)
		}
	})
}

// wantedRows returns the rows to compute, of n, in rising order.
func (g *Graph) wantedRows(heads Heads, n int) []int32 {
	if heads.Wanted != nil {
		return slices.Compact(slices.Sorted(slices.Values(*heads.Wanted)))
	}
	for len(g.everyRow) < n {
		g.everyRow = append(g.everyRow, int32(len(g.everyRow)))
	}
	return g.everyRow[:n]
}

// A piece is some rows of a chain, in rising order.
type piece struct {
	rows []int32
	path []Span
}

// pieces cuts some rows of a forest for the forward pass.
func (h *Heads) pieces(forest *Forest, rows []int32) (pieces []piece) {
	for _, c := range slices.Concat(forest.trees...) {
		pieces = h.cut(pieces, c, rows, longestPiece)
	}
	return pieces
}

// cut appends those of the rows that are in a chain, as pieces that span at most size. Under a sliding window a few rows at
// a time need few keys, so the time grows linearly with the path.
func (h *Heads) cut(pieces []piece, c chain, rows []int32, size int) []piece {
	if h.Sliding > 0 {
		size = min(longBlock, roundUp(h.Sliding, shortBlock))
	}
	for rows = rows[before(rows, c.rows.Start):before(rows, c.rows.End)]; len(rows) > 0; {
		n := before(rows, int(rows[0])+size)
		pieces, rows = append(pieces, piece{rows[:n], c.path}), rows[n:]
	}
	return pieces
}

// before counts the rows below end.
func before(rows []int32, end int) int {
	n, _ := slices.BinarySearch(rows, int32(end))
	return n
}

// eachChain gives each worker one head of one tree at a time, since the chains of a tree add to their ancestors' gradients.
func (g *Graph) eachChain(forest *Forest, heads Heads, qkv matrix, do func(*attending)) {
	rows := g.wantedRows(heads, qkv.Rows) // the others have no gradient
	g.eachHead(len(forest.trees), forest, heads, qkv, func(a *attending, tree int) {
		a.tree = tree
		for _, c := range forest.trees[tree] {
			for _, piece := range heads.cut(nil, c, rows, c.rows.Len()) {
				a.prepare(piece)
				do(a)
			}
		}
	})
}
