package kernel

import "math"

// PackedInt8 is a K x N right operand rounded to int8. Any number of products may read one at once.
type PackedInt8 struct {
	// data is one panel after another. A panel has panelRows rows of words for each group: the numbers of each column, four
	// to a word and offset by 128, and then each column's scale.
	data []uint32
	k, n int
	even []bool // for each block of columns; see [evenSet]
}

const panelRows = groupWords + 1

// An int8Product is a [bfloat16Product] for rows of records and a panel of a PackedInt8. Its depth counts groups.
type int8Product func(c, start []float32, a, b []uint32, cStride, startStride, aDown, rows, cols, depth, ahead, pace int)

// NewPackedInt8 returns a k x n operand of zeros.
func NewPackedInt8(k, n int) *PackedInt8 {
	words := ceilDiv(k, groupSize) * panelRows * roundUp(n, active.int8Panel)
	return &PackedInt8{data: alignedOf[uint32](words), k: k, n: n, even: make([]bool, ceilDiv(n, ColumnBlock))}
}

func (p *PackedInt8) panel(column int) []uint32 {
	words := ceilDiv(p.k, groupSize) * panelRows * active.int8Panel
	return p.data[column/active.int8Panel*words:][:words]
}

// setColumns sets the columns from first on to the rows of q. Different columns may be set concurrently.
func (p *PackedInt8) setColumns(first int, q *Quantised) {
	sameLength(p.k, q.k)
	if first < 0 || first+q.rows > p.n {
		panic("kernel: column out of range")
	}
	width := active.int8Panel
	for i := range q.rows {
		column, records := p.panel(first + i)[(first+i)%width:], q.Rows(i, i+1).records
		for group := range len(records) / recordWords {
			to, record := column[group*panelRows*width:], records[group*recordWords:]
			for row, word := range record[:groupWords] {
				to[row*width] = word ^ 0x80808080
			}
			to[scaleWord*width] = record[scaleWord]
		}
	}
}

// MatMulInt8 is [MatMulColumns] for operands in int8. Each group's sum is exact, and the groups are added in order.
func MatMulInt8(c Matrix, a Quantised, b *PackedInt8, first int, bias []float32) {
	checkColumns(&c, a.rows, a.k, b.k, b.n, first, bias)
	width, height := active.int8Panel, evenShare(c.Rows, blockRows, RowBlock)
	for i := 0; i < c.Rows; i += height {
		rows := min(height, c.Rows-i)
		ahead, pace := prefetchPlan(4*len(b.panel(0)), 4*width*roundRows*panelRows/groupWords, ceilDiv(rows, tileRows))
		for j := 0; j < c.Cols; j += width {
			multiply := active.multiplyInt8
			if b.even[(first+j)/ColumnBlock] {
				multiply = active.even.multiply
			}
			multiply(c.Data[i*c.Stride+j:], startOf(bias, j), a.Rows(i, i+rows).records, b.panel(first+j),
				c.Stride, 0, a.stride(), rows, min(width, c.Cols-j), ceilDiv(b.k, groupSize), ahead, pace)
		}
	}
}

// multiplyInt8Go returns the plain Go product for panels of that width. It multiplies two columns at once, in the halves of
// a 64-bit word.
func multiplyInt8Go(width int) int8Product {
	return func(c, start []float32, a, b []uint32, cStride, startStride, aDown, rows, cols, depth, _, _ int) {
		for i := range rows {
			copy(c[i*cStride:][:cols], start[i*startStride:])
		}
		var columns [groupSize]int64
		for group := range depth {
			words := b[group*panelRows*width:][:panelRows*width]
			scales := words[scaleWord*width:]
			for j := 0; j < cols; j += 2 {
				for k := range columns {
					left, right := words[k/4*width+j]>>(k%4*8), words[k/4*width+j+1]>>(k%4*8)
					columns[k] = int64(uint8(left)) | int64(uint8(right))<<32
				}
				for i := range rows {
					record, out := a[i*aDown+group*recordWords:][:recordWords], c[i*cStride:][j:min(j+2, cols)]
					sums := dotPairs(record, &columns)
					for side := range out {
						sum := float32(int32(sums)) * math.Float32frombits(scales[j+side])
						out[side] += sum * math.Float32frombits(record[scaleWord])
						sums = (sums + 1<<31) >> 32 // a negative lower sum borrowed from the upper
					}
				}
			}
		}
	}
}

func dotPairs(record []uint32, columns *[groupSize]int64) int64 {
	sums := int64(int32(record[wholeWord])) * (1<<32 + 1)
	for i, word := range record[:groupWords] {
		sums += int64(int8(word))*columns[4*i] + int64(int8(word>>8))*columns[4*i+1] +
			int64(int8(word>>16))*columns[4*i+2] + int64(int8(word>>24))*columns[4*i+3]
	}
	return sums
}

// agreesWithTwin tries a product on every height of tile, with a partial panel. The scales are powers of two, so that
// nothing is rounded and the bits must be equal.
func agreesWithTwin(multiply int8Product, width int) bool {
	const groups, stride = 2, 2 * recordWords
	x, a := make([]float32, tileRows*groups*groupSize), make([]uint32, tileRows*stride)
	for i := range x {
		x[i] = float32(i*i%251 - 125)
	}
	quantiseGo(a, x)
	b := make([]uint32, groups*panelRows*width)
	for i := range b {
		b[i] = a[i%(tileRows*groups)*recordWords+i/width%groupWords] ^ 0x80808080
		if i/width%panelRows == scaleWord {
			b[i] = math.Float32bits(float32(int(1) << (i % 3)))
		}
	}
	for i := scaleWord; i < len(a); i += recordWords {
		a[i] = math.Float32bits(float32(1 + i/recordWords%2))
	}
	for rows := 1; rows <= tileRows; rows++ {
		var got, want [tileRows * maxPanel]float32
		multiply(got[:], x, a, b, width, 0, stride, rows, width-rows/2, groups, 0, 0)
		multiplyInt8Go(width)(want[:], x, a, b, width, 0, stride, rows, width-rows/2, groups, 0, 0)
		if got != want {
			return false
		}
	}
	return true
}
