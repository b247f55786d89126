package kernel

// A pair is two numbers in BF16, in the place of one float32. Some processors multiply pairs as fast as single numbers, and
// only they have the functions of this file: see [HasPairs].
type pairSet struct {
	pair     func(words, lower, upper []float32, stride, lowerStride, upperStride, rows, cols int)
	multiply panelProduct
	exponent exponents // of scoreRows rows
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

// WeighInPairs is [Scores.Weigh] to BF16's precision. It returns the pairs, in the memory of the scores: in each block of
// [ScoreColumns], those of the first half with the second.
func (s *Scores) WeighInPairs(scale float32) Matrix {
	words := s.Matrix
	words.Cols = roundUp(s.Cols, ScoreColumns) / 2
	s.exponentiate(active.pairs.exponent, scoreRows, scale, func(row, end int) { clear(words.Row(row)[roundUp(end, ScoreColumns)/2:]) })
	return words
}
