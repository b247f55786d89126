package op

import (
	"math"
	"sync"

	"github.com/assay/assay/internal/nn/kernel"
)

// Rotations holds the angles of rotary position embeddings. They are tabulated as texts reach them, so a long window
// costs nothing until it is used.
type Rotations struct {
	frequencies []float32
	tables      []rotationTable
}

const tablePositions = 128

type rotationTable struct {
	once                  sync.Once
	cos, sin, negativeSin matrix // (tablePositions, D/2)
}

// NewRotations takes the angle by which each of a head's D/2 pairs turns from one position to the next.
func NewRotations(positions int, frequencies []float32) *Rotations {
	return &Rotations{frequencies, make([]rotationTable, blocks(positions, tablePositions))}
}

// at returns the angles of a position, or with back set their negatives.
func (r *Rotations) at(position int, back bool) (cos, sin []float32) {
	t, row := &r.tables[position/tablePositions], position%tablePositions
	t.once.Do(func() { t.fill(position-row, r.frequencies) })
	if back {
		return t.cos.Row(row), t.negativeSin.Row(row)
	}
	return t.cos.Row(row), t.sin.Row(row)
}

func (t *rotationTable) fill(first int, frequencies []float32) {
	table := func() matrix { return sized(matrix{}, tablePositions, len(frequencies)) }
	t.cos, t.sin, t.negativeSin = table(), table(), table()
	for p := range tablePositions {
		for i, frequency := range frequencies {
			// transformers rounds the angle to float32, which shows at late positions.
			sin, cos := math.Sincos(float64(float32(first+p) * frequency))
			t.cos.Row(p)[i], t.sin.Row(p)[i], t.negativeSin.Row(p)[i] = float32(cos), float32(sin), float32(-sin)
		}
	}
}

// Rotate turns the queries and keys by their tokens' positions, and passes the values on: (T,(H+2G)D) → the same.
func (g *Graph) Rotate(qkv *Node, forest *Forest, heads Heads, r *Rotations) *Node {
	values := heads.valueColumn(0)
	turn := func(y, x matrix, back bool) {
		g.eachRow(y, func(t int) {
			cos, sin := r.at(int(forest.Positions[t]), back)
			kernel.Rotate(y.Row(t)[:values], x.Row(t)[:values], cos, sin)
			passOn(y.Row(t)[values:], x.Row(t)[values:])
		})
	}
	return g.add(layer{
		name: "rotate", inputs: []*Node{qkv}, linear: true, inPlace: true,
		forward:  func(y matrix, x []matrix) { turn(y, x[0], false) },
		backward: func(dx, _ []matrix, dy matrix, _ []matrix) { turn(dx[0], dy, true) },
	})
}

// passOn copies x to y, unless the op works in place.
func passOn(y, x []float32) {
	if &y[0] != &x[0] {
		copy(y, x)
	}
}
