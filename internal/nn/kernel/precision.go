package kernel

import "fmt"

// Precision says how frozen weights are kept and multiplied.
type Precision int8

const (
	// Float32 keeps four bytes a weight.
	Float32 Precision = iota
	// BFloat16 keeps two bytes a weight where that loses nothing, and gives the same bits as Float32.
	BFloat16
	// Int8 rounds weights and activations to small integers.
	Int8
)

// ParsePrecision reads a user's choice. "float32" and the empty name give exact, which is Float32 or BFloat16.
func ParsePrecision(name string, exact Precision) (Precision, error) {
	switch name {
	case "", "float32":
		return exact, nil
	case "int8":
		return Int8, nil
	}
	return 0, fmt.Errorf("precision %q is not float32 or int8", name)
}

// ColumnBlock is the multiple in which callers share the columns of a product among workers: whole panels in any set.
const ColumnBlock = maxPanel

// MatMulColumns sets c = a·b + bias for the columns of b from first on, which is a multiple of [ColumnBlock].
// c and bias hold just those columns.
func MatMulColumns(c, a Matrix, b *Packed, first int, bias []float32) {
	checkColumns(&c, a.Rows, a.Cols, b.k, b.n, first, bias)
	MatMul(c, a, b.from(first), bias)
}

// from returns the columns from first on, which starts a panel.
func (p *Packed) from(first int) *Packed {
	return &Packed{data: p.data[first*p.k:], k: p.k, n: p.n - first}
}

// checkColumns panics unless c is columns, from first on, of the product of a rows x depth and a k x n matrix.
func checkColumns(c *Matrix, rows, depth, k, n, first int, bias []float32) {
	c.check()
	if bias != nil {
		sameLength(c.Cols, len(bias))
	}
	if c.Transposed || c.Rows != rows || depth != k || k == 0 || first < 0 || first%ColumnBlock != 0 || first+c.Cols > n {
		panic(fmt.Sprintf("kernel: %d x %d times %d x %d does not give %d x %d from column %d",
			rows, depth, k, n, c.Rows, c.Cols, first))
	}
}

// startOf returns where the sums of the panel at column j start.
func startOf(bias []float32, j int) []float32 {
	if bias == nil {
		return zeros[:]
	}
	return bias[j:]
}

// In the assembly a tile has this many rows of a, and a round this many of the panel.
const tileRows, roundRows = 6, 4

// prefetchPlan spreads the fetching of weights evenly over the tiles that pass over a panel of that many bytes, each in
// rounds of that many. It returns how far ahead fetching starts, and how far it moves in a round. With one tile, as in
// decoding, it runs just far enough ahead to hide the latency of memory.
func prefetchPlan(panel, round, tiles int) (ahead, pace int) {
	const lead = 2048
	return panel - panel/tiles + lead, ceilDiv(round, tiles)
}
