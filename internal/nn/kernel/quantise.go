package kernel

import "math"

// Numbers are rounded to int8 in groups of consecutive k, each with its own scale, so that an outlier spoils only its group.
// A group is stored as a record of words: its numbers, four to a word, and then these.
const (
	groupSize  = 64
	groupWords = groupSize / 4

	scaleWord   = groupWords     // a float32
	halvesWord  = groupWords + 1 // -128 times the sum of each half, as two int16s
	wholeWord   = groupWords + 2 // -128 times the sum of all, as an int32
	recordWords = groupWords + 4
)

// The scale keeps AVX2's 16-bit sums exact. One instruction multiplies neighbours by weights that are offset to 0..255 and
// adds each pair, which cannot saturate while pairs sum to at most 128. The first pairs of all the words, or half the group,
// then add up in one lane, and the second pairs in another. A lane may wrap on the way, but with the offset taken out it
// ends as the dot product of two halves, which is at most the product of their norms: (178 + √32/2 for rounding)² < 2¹⁵.
// With AVX-512 VNNI nothing can overflow, so there the scale only makes the number of the greatest size -128.
const (
	largestPair = 127
	largestNorm = 178
	leastScale  = 1e-18 // below this, squares underflow
)

// Quantised is a left operand rounded to int8. Each row is rounded by itself, so its products do not depend on the others.
// The zero value is ready to use.
type Quantised struct {
	records []uint32
	rows, k int
}

// Reset makes room for rows x k numbers, reusing the storage.
func (q *Quantised) Reset(rows, k int) {
	q.rows, q.k = rows, k
	size := rows * q.stride()
	if size > cap(q.records) {
		q.records = alignedOf[uint32](size)
	}
	q.records = q.records[:size]
}

func (q *Quantised) stride() int { return ceilDiv(q.k, groupSize) * recordWords }

// GroupBlock is the multiple in which the parts of a row may be rounded: whole groups, and whole panels in any set.
const GroupBlock = groupSize

// Set rounds x into the block whose corner is at that row and column. Its columns start at a multiple of [GroupBlock], and
// end at one or with the row. Different blocks may be set concurrently. A row that is not finite gives products that are not.
func (q *Quantised) Set(row, column int, x Matrix) {
	x.check()
	if end := column + x.Cols; x.Transposed || column%groupSize != 0 || end > q.k || end < q.k && end%groupSize != 0 {
		panic("kernel: a part of a row must be whole groups")
	}
	stride, whole := q.stride(), x.Cols/groupSize
	block := q.records[row*stride : (row+x.Rows)*stride : len(q.records)]
	if x.Stride == q.k && whole*groupSize == q.k { // neither side has gaps between rows
		active.quantise(block, x.Data[:x.Rows*q.k])
		return
	}
	for i := range x.Rows {
		records, cells := block[i*stride+column/groupSize*recordWords:], x.Row(i)
		active.quantise(records, cells[:whole*groupSize])
		if rest := cells[whole*groupSize:]; len(rest) > 0 {
			quantisePadded(records[whole*recordWords:], rest)
		}
	}
}

func quantisePadded(record []uint32, x []float32) {
	pooled := scratch.Get().(*[]float32)
	defer scratch.Put(pooled)
	padded := (*pooled)[:groupSize]
	clear(padded[copy(padded, x):])
	active.quantise(record, padded)
}

// Rows returns a view of rows [lo, hi).
func (q *Quantised) Rows(lo, hi int) Quantised {
	return Quantised{records: q.records[lo*q.stride() : hi*q.stride() : len(q.records)], rows: hi - lo, k: q.k}
}

// quantiseGo writes a record for each group of x, which has only whole ones.
func quantiseGo(records []uint32, x []float32) {
	for ; len(x) > 0; records, x = records[recordWords:], x[groupSize:] {
		scale := groupScale(x[:groupSize])
		inverse := 1 / scale
		var sums [2]int32
		clear(records[:groupWords])
		for i, v := range x[:groupSize] {
			rounded := int8(math.RoundToEven(float64(v * inverse)))
			records[i/4] |= uint32(uint8(rounded)) << (i % 4 * 8)
			sums[i/2%2] -= 128 * int32(rounded)
		}
		records[scaleWord] = math.Float32bits(scale)
		records[halvesWord] = uint32(uint16(sums[0])) | uint32(sums[1])<<16
		records[wholeWord] = uint32(sums[0] + sums[1])
	}
}

func groupScale(group []float32) float32 {
	var squares [2]float32
	var pair float32
	for i := 0; i < len(group); i += 2 {
		a, b := group[i], group[i+1]
		squares[i/2%2] += a*a + b*b
		pair = max(pair, a, -a, b, -b, a+b, -a-b)
	}
	norm := float32(math.Sqrt(float64(max(squares[0], squares[1]))))
	return max(pair*(1.0/largestPair), norm*(1.0/largestNorm), leastScale)
}
