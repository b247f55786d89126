package kernel

import "slices"

// [Scores] are padded to multiples of so many rows and columns. So many columns of -Inf before a row change no bit of its softmax.
const (
	scoreRows    = 4
	ScoreColumns = 32
)

// Scores are a block of attention's scores, with the padding that a softmax of several rows at once needs.
// The zero value is ready to use.
type Scores struct {
	Matrix

	// Ends holds how many of each row's scores count, at least one. The others get no weight.
	Ends []int32

	inverses []float32
}

// exponents replaces a few rows of scores by exp(scale*(x-peak)), up to the vector in which the longest ends, and gives the
// inverse of each row's sum.
type exponents func(x, inverses []float32, ends []int32, stride int, scale float32)

// Reset makes room for rows x cols scores, all of which count. It reuses the storage.
func (s *Scores) Reset(rows, cols int) {
	// The rows are an odd number of cache lines apart, and so spread over all the cache's sets.
	height, stride := roundUp(rows, scoreRows), roundUp(cols, ScoreColumns)+cacheLine
	s.Matrix = Matrix{Data: Resized(s.Data, height*stride), Rows: rows, Cols: cols, Stride: stride}
	s.Ends, s.inverses = slices.Grow(s.Ends[:0], height)[:rows], slices.Grow(s.inverses[:0], height)[:height]
	for i := range s.Ends {
		s.Ends[i] = int32(cols)
	}
}

// Weigh replaces each row by weights in the proportions of softmax(scale*row). [Scores.Normalise] finishes the softmax, which
// is cheaper after the weights have been multiplied by the values.
func (s *Scores) Weigh(scale float32) {
	if active.exponentRows != nil {
		s.exponentiate(active.exponentRows, active.rowsAtOnce, scale, func(row, end int) { clear(s.Row(row)[end:]) })
		return
	}
	for i, end := range s.Ends {
		active.softmax(s.Row(i)[:end], scale)
		clear(s.Row(i)[end:])
		s.inverses[i] = 1
	}
}

// exponentiate runs f on n rows at a time. Where the longest of them ends early, it calls clearFrom for each.
func (s *Scores) exponentiate(f exponents, n int, scale float32, clearFrom func(row, end int)) {
	if slices.Min(s.Ends) < 1 || int(slices.Max(s.Ends)) > s.Cols {
		panic("kernel: the ends of a softmax do not fit")
	}
	ends := s.Ends
	for len(ends) < len(s.inverses) {
		ends = append(ends, ends[s.Rows-1])
	}
	for i := 0; i < s.Rows; i += n {
		f(s.Data[i*s.Stride:], s.inverses[i:], ends[i:], s.Stride, scale)
		if end := int(slices.Max(ends[i : i+n])); end < s.Cols {
			for row := i; row < min(i+n, s.Rows); row++ {
				clearFrom(row, end)
			}
		}
	}
}

// Normalise divides each row of m, which is the weights or their product with something, by the sum of that row's weights.
func (s *Scores) Normalise(m Matrix) {
	sameLength(s.Rows, m.Rows)
	for i, inverse := range s.inverses[:m.Rows] {
		row := m.Row(i)
		active.scale(row, row, inverse)
	}
}
