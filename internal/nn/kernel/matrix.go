package kernel

import "fmt"

// A Matrix is a view of Rows x Cols numbers. Element (i, j) is Data[i*Stride+j], or Data[j*Stride+i] if Transposed.
// It is as safe for concurrent use as its Data.
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
	Transposed         bool
}

// Dense views data as rows of cols numbers each, with no gaps.
func Dense(data []float32, rows, cols int) Matrix {
	return Matrix{Data: data[:rows*cols], Rows: rows, Cols: cols, Stride: cols}
}

// T returns the transpose of m, which shares its data.
func (m Matrix) T() Matrix {
	return Matrix{Data: m.Data, Rows: m.Cols, Cols: m.Rows, Stride: m.Stride, Transposed: !m.Transposed}
}

// Row returns row i of a matrix that is not transposed.
func (m *Matrix) Row(i int) []float32 {
	if m.Transposed || uint(i) >= uint(m.Rows) {
		panic("kernel: row out of range, or of a transposed matrix")
	}
	return m.Data[i*m.Stride:][:m.Cols]
}

// Slice returns a view of rows [row0, row1) and columns [col0, col1).
func (m Matrix) Slice(row0, row1, col0, col1 int) Matrix {
	if row0 < 0 || row0 > row1 || row1 > m.Rows || col0 < 0 || col0 > col1 || col1 > m.Cols {
		panic(fmt.Sprintf("kernel: slice [%d:%d, %d:%d] of a %d x %d matrix", row0, row1, col0, col1, m.Rows, m.Cols))
	}
	down, across := m.steps()
	m.Data = m.Data[min(row0*down+col0*across, len(m.Data)):] // an empty view may start past the end
	m.Rows, m.Cols = row1-row0, col1-col0
	return m
}

// steps returns how far it is in Data from an element to the one below it, and to the one on its right.
func (m *Matrix) steps() (down, across int) {
	if m.Transposed {
		return 1, m.Stride
	}
	return m.Stride, 1
}

// check panics unless every element of m lies within its Data.
func (m *Matrix) check() {
	down, across := m.steps()
	last := (m.Rows-1)*down + (m.Cols-1)*across
	if m.Rows < 0 || m.Cols < 0 || m.Stride < 0 || m.Rows > 0 && m.Cols > 0 && uint(last) >= uint(len(m.Data)) {
		panic(fmt.Sprintf("kernel: a %d x %d matrix of stride %d does not fit in %d numbers",
			m.Rows, m.Cols, m.Stride, len(m.Data)))
	}
}
