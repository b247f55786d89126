package kernel

import (
	"fmt"
	"unsafe"
)

const (
	cacheLine = 16  // numbers in a cache line
	partSide  = 256 // a part of a Packed is a square of this side, a multiple of every panel width
	copyBand  = 32  // rows copied to all the panels of a part before moving down, so that both sides run sequentially
)

// Packed is a K x N right operand, laid out for [MatMul]. The zero value is ready to use, and packing again reuses the
// storage. Any number of products may read one at once, but not while it is being packed.
type Packed struct {
	data []float32 // one panel after another, each k rows of active.panel numbers; the last is padded with zeros
	k, n int
}

// Pack makes p a copy of b, which may be plain or transposed.
func (p *Packed) Pack(b Matrix) {
	for part := range p.Reset(b.Rows, b.Cols) {
		p.PackPart(b, part)
	}
}

// SetColumns sets the columns from first on, a multiple of [ColumnBlock], to the rows of w. They are a multiple too, or the
// last. Different columns may be set concurrently.
func (p *Packed) SetColumns(first int, w Matrix) {
	w = w.T()
	w.check()
	if end := first + w.Cols; w.Rows != p.k || first%ColumnBlock != 0 || end > p.n || end < p.n && end%ColumnBlock != 0 {
		panic("kernel: column out of range")
	}
	(&Packed{data: p.data[first*p.k:], k: p.k, n: w.Cols}).fill(&w, 0, p.k, 0, w.Cols)
}

// Reset makes room for a k x n operand, and returns the number of parts that [Packed.PackPart] must then fill.
func (p *Packed) Reset(k, n int) (parts int) {
	if k < 0 || n < 0 {
		panic(fmt.Sprintf("kernel: cannot pack a %d x %d matrix", k, n))
	}
	p.data, p.k, p.n = Resized(p.data, k*roundUp(n, active.panel)), k, n
	return ceilDiv(k, partSide) * ceilDiv(n, partSide)
}

// PackPart copies one part of b, whose shape was given to [Packed.Reset]. Different parts may be packed concurrently.
func (p *Packed) PackPart(b Matrix, part int) {
	b.check()
	perRow := ceilDiv(p.n, partSide)
	if b.Rows != p.k || b.Cols != p.n || part < 0 || part >= perRow*ceilDiv(p.k, partSide) {
		panic(fmt.Sprintf("kernel: part %d of a %d x %d matrix, with room for %d x %d", part, b.Rows, b.Cols, p.k, p.n))
	}
	k0, j0 := part/perRow*partSide, part%perRow*partSide
	k1, j1 := min(k0+partSide, p.k), min(j0+partSide, p.n)
	if b.Transposed {
		p.fill(&b, k0, k1, j0, j1)
		return
	}
	for k := k0; k < k1; k += copyBand {
		p.fill(&b, k, min(k+copyBand, k1), j0, j1)
	}
}

// fill copies rows [k0, k1) and columns [j0, j1) of b, where j0 is the first column of a panel.
func (p *Packed) fill(b *Matrix, k0, k1, j0, j1 int) {
	width, depth := active.panel, k1-k0
	for j := j0; j < j1; j += width {
		dst, cols := p.data[j*p.k+k0*width:][:depth*width], min(width, j1-j)
		if cols < width {
			clear(dst)
		}
		if b.Transposed {
			transpose(dst, b.Data[j*b.Stride+k0:], width, b.Stride, cols, depth)
		} else {
			active.copyRows(dst, b.Data[k0*b.Stride+j:], width, b.Stride, depth, cols)
		}
	}
}

// transpose writes the transpose of src, which is rows x cols, to dst.
func transpose(dst, src []float32, dstStride, srcStride, rows, cols int) {
	if rows < 8 || cols < 8 {
		transposeGo(dst, src, dstStride, srcStride, rows, cols)
		return
	}
	active.transpose(dst, src, dstStride, srcStride, rows, cols)
}

func transposeGo(dst, src []float32, dstStride, srcStride, rows, cols int) {
	for i := range rows {
		for j, v := range src[i*srcStride:][:cols] {
			dst[j*dstStride+i] = v
		}
	}
}

// copyRowsGo copies src, which is rows x cols, to dst. Its twin also pads each row with zeros to a multiple of 16.
func copyRowsGo(dst, src []float32, dstStride, srcStride, rows, cols int) {
	for i := range rows {
		copy(dst[i*dstStride:][:cols], src[i*srcStride:])
	}
}

// Aligned returns n zeros that start on a cache line, so that no vector load straddles two.
func Aligned(n int) []float32 { return alignedOf[float32](n) }

// Resized returns n aligned numbers of any value, in data's memory if that is large enough. New memory has room to spare, since
// attention's blocks grow a little at a time.
func Resized(data []float32, n int) []float32 {
	if n > cap(data) {
		data = Aligned(max(n, cap(data)+cap(data)/4))
	}
	return data[:n]
}

func alignedOf[T float32 | uint32](n int) []T {
	data := make([]T, n+cacheLine-1)
	skip := int(-(uintptr(unsafe.Pointer(&data[0])) / 4) % cacheLine)
	return data[skip : skip+n : skip+n]
}

func ceilDiv(n, d int) int { return (n + d - 1) / d }

func roundUp(n, multiple int) int { return ceilDiv(n, multiple) * multiple }
