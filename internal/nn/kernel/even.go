package kernel

import "math"

// In an even panel all the groups of a column have one scale, which a product can then apply once, at the end. That spares a
// twentieth of its work with AVX-512 VNNI. Any other product reads such a panel like the rest.
type evenSet struct {
	quantise func(records []uint32, x []float32, largest float32) // as if each group held a number of that size
	multiply int8Product
}

// A panel is made even only if that multiplies the square of its rounding error by at most this, which is half a bit.
const evenCost = 2

// Round sets the columns from first on, a multiple of [ColumnBlock], to the rows of w, which are at most that many. It
// overwrites room. Different columns may be set concurrently.
func (p *PackedInt8) Round(first int, w Matrix, room *Quantised) {
	room.Reset(w.Rows, w.Cols)
	room.Set(0, 0, w)
	if active.even != nil && w.Cols%groupSize == 0 && room.costsLittleToEven() {
		for i := range w.Rows {
			largest, _ := room.scales(i)
			active.even.quantise(room.Rows(i, i+1).records, w.Row(i), largest*(128*128/127.0)) // so that either sign fits
		}
		p.even[first/ColumnBlock] = true
	}
	p.setColumns(first, room)
}

func (q *Quantised) costsLittleToEven() bool {
	var even, grouped float64
	for i := range q.rows {
		largest, meanSquare := q.scales(i)
		even, grouped = even+float64(largest)*float64(largest), grouped+meanSquare
	}
	return even/grouped <= evenCost
}

// scales sums up the sizes of a row's scales.
func (q *Quantised) scales(row int) (largest float32, meanSquare float64) {
	records := q.Rows(row, row+1).records
	for i := scaleWord; i < len(records); i += recordWords {
		scale := math.Float32frombits(records[i])
		largest, meanSquare = max(largest, scale, -scale), meanSquare+float64(scale)*float64(scale)
	}
	return largest, meanSquare / float64(len(records)/recordWords)
}
