package kernel

// A pair is two numbers in BF16, in the place of one float32. Some processors multiply pairs as fast as single numbers, and
// only they have the functions of this file: see [HasPairs].
type pairSet struct {
	pair     func(words, lower, upper []float32, stride, lowerStride, upperStride, rows, cols int)
	multiply panelProduct
	exponent func(x, inverses []float32, ends []int32, stride int, scale float32) // of PairRows rows
}

// HasPairs reports whether the kernel set in use can work on pairs.
func HasPairs() bool { return active.pairs != nil }

// Pair rounds two matrices to BF16 and sets words to their pairs. The three have one shape, and are all plain or all transposed.
func Pair(words, lower, upper Matrix) {
	if words.Transposed {
		words, lower, upper = words.T(), lower.T(), upper.T()
	}
	for _, m := range []*Matrix{&words, &lower, &upper} {
		if m.check(); m.Transposed || m.Rows != words.Rows || m.Cols != words.Cols {
			panic("kernel: only matrices of one shape and layout can be paired")
		}
	}
	active.pairs.pair(words.Data, lower.Data, upper.Data, words.Stride, lower.Stride, upper.Stride, words.Rows, words.Cols)
}

// PairColumns is [Pair] for the left half of m's columns and the right. An odd last column is paired with zeros.
func PairColumns(words, m Matrix) {
	half := m.Cols / 2
	sameLength(words.Cols, m.Cols-half)
	Pair(words.Slice(0, m.Rows, 0, half), m.Slice(0, m.Rows, 0, half), m.Slice(0, m.Rows, half, 2*half))
	if m.Cols%2 == 1 {
		nothing := Matrix{Data: make([]float32, m.Rows), Rows: m.Rows, Cols: 1, Stride: 1, Transposed: m.Transposed}
		Pair(words.Slice(0, m.Rows, half, half+1), m.Slice(0, m.Rows, 2*half, m.Cols), nothing)
	}
}

// MatMulPairs is [MatMulColumns] for operands of pairs. Each term is the sum of the lower numbers' product and the upper numbers'.
func MatMulPairs(c, a Matrix, b *Packed, first int, bias []float32) {
	if bias != nil {
		sameLength(c.Cols, len(bias))
	}
	product(active.pairs.multiply, &c, &a, b.from(first), bias, 0)
}

// [SoftmaxPairs] takes rows in multiples of PairRows, and pairs the first half of each PairBlock columns with the second.
const (
	PairRows  = 4
	PairBlock = 2 * SoftmaxLanes
)

// SoftmaxPairs is [SoftmaxRows] to BF16's precision, for whole blocks. It returns the left half of m, which then holds pairs.
// They are yet to be multiplied by their row's inverse, which is cheaper after a product.
func SoftmaxPairs(m Matrix, inverses []float32, ends []int32, scale float32) Matrix {
	sameLength(m.Rows, len(inverses))
	if checkSoftmax(&m, ends); m.Rows%PairRows != 0 || m.Cols%PairBlock != 0 {
		panic("kernel: a softmax into pairs needs whole blocks")
	}
	for i := 0; i < m.Rows; i += PairRows {
		active.pairs.exponent(m.Data[i*m.Stride:], inverses[i:], ends[i:], m.Stride, scale)
		if end := roundUp(int(ends[i+PairRows-1]), PairBlock); end < m.Cols {
			for row := i; row < i+PairRows; row++ {
				clear(m.Row(row)[end/2 : m.Cols/2])
			}
		}
	}
	return m.Slice(0, m.Rows, 0, m.Cols/2)
}
