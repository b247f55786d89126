package kernel

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func quantised(m Matrix) Quantised {
	var q Quantised
	q.Reset(m.Rows, m.Cols)
	q.Set(0, 0, m)
	return q
}

func packInt8(w Matrix) *PackedInt8 {
	p, q := NewPackedInt8(w.Cols, w.Rows), quantised(w)
	p.setColumns(0, &q)
	return p
}

// rounded returns the numbers that a row stands for.
func rounded(q Quantised, i int) []float64 {
	x := make([]float64, q.k)
	for k := range x {
		record := q.Rows(i, i+1).records[k/groupSize*recordWords:]
		x[k] = float64(int8(record[k%groupSize/4]>>(k%4*8))) * float64(math.Float32frombits(record[scaleWord]))
	}
	return x
}

// checkInt8 compares a product with that of the rounded operands in float64, which any overflow would be far from.
func checkInt8(t *testing.T, what string, c, a, w Matrix, first int, bias []float32) {
	t.Helper()
	left, right, want := quantised(a), quantised(w), float64s(c.Data) // the gaps in c must stay as they are
	rows := make([][]float64, c.Rows)
	for i := range rows {
		rows[i] = rounded(left, i)
	}
	for j := range c.Cols {
		column := rounded(right, first+j)
		for i := range c.Rows {
			sum := 0.0
			if bias != nil {
				sum = float64(bias[j])
			}
			for k, v := range rows[i] {
				sum += v * column[k]
			}
			want[i*c.Stride+j] = sum
		}
	}
	MatMulInt8(c, left, packInt8(w), first, bias)
	near(t, what, c.Data, want, 3e-5)
}

func testInt8Shapes(t *testing.T) {
	for seed, shape := range frozenShapes() {
		r, m, k, n := seeded(seed), shape[0], shape[1], shape[2]
		first := r.IntN(ceilDiv(n, ColumnBlock)) * ColumnBlock
		var bias []float32
		if seed%2 == 0 {
			bias = fenced(t, normal(r, n-first))
		}
		c, a, w := randomMatrix(t, r, m, n-first, false), randomMatrix(t, r, m, k, false), randomMatrix(t, r, n, k, false)
		checkInt8(t, fmt.Sprint(shape), c, a, w, first, bias)
	}
}

// Sums are largest where a row meets itself or its negative, with its size spread over any number of places.
func testInt8Extremes(t *testing.T) {
	r, x := seeded(1), Dense(make([]float32, 4*groupSize*groupSize), 4*groupSize, groupSize)
	for places := range groupSize {
		for k := range places + 1 {
			x.Row(4 * places)[k], x.Row(4*places + 2)[k] = 1, float32(r.NormFloat64())
		}
		Scale(x.Row(4*places+1), x.Row(4*places), -1)
		Scale(x.Row(4*places+3), x.Row(4*places+2), -1)
	}
	checkInt8(t, "extremes", filled(x.Rows, x.Rows), x, x, 0, nil)
}

func TestInt8ProductIsExactForTheRoundedOperands(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		testInt8Shapes(t)
		testInt8Extremes(t)
	})
}

func TestRoundingIsFineAndAnOutlierSpoilsOnlyItsGroup(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		x := normal(seeded(2), 5*groupSize+7)
		x[3] = 5000
		clear(x[groupSize : 2*groupSize])
		got := rounded(quantised(Dense(x, 1, len(x))), 0)
		near(t, "the outlier", x[3:4], got[3:4], 0.005)
		near(t, "zeros", x[groupSize:], got[groupSize:2*groupSize], 0)
		near(t, "the other groups", x[groupSize:], got[groupSize:], 0.025)
	})
}

func TestOnlyColumnsWithoutOutliersAreEvened(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		const k, n = 6 * groupSize, 2*ColumnBlock + 5
		w, bias, b := filled(n, k), normal(seeded(1), n), NewPackedInt8(k, n)
		w.Row(ColumnBlock + 3)[70] = 500
		want := make([][]float64, n)
		for first := 0; first < n; first += ColumnBlock {
			var q Quantised
			b.Round(first, w.Slice(first, min(n, first+ColumnBlock), 0, k), &q)
			for i := range q.rows {
				want[first+i] = rounded(q, i)
				near(t, "a rounded column", w.Row(first + i)[2*groupSize:], want[first+i][2*groupSize:], 0.025)
			}
		}
		if can := active.even != nil; !slices.Equal(b.even, []bool{can, false, can}) {
			t.Errorf("the even blocks are %v", b.even)
		}
		for _, rows := range []int{1, 2, 3, 4, 5, 6, 29} {
			a, c := quantised(filled(rows, k)), filled(rows, n)
			MatMulInt8(c, a, b, 0, bias)
			for i := range rows {
				sums := float64s(bias)
				for term, v := range rounded(a, i) {
					for j := range sums {
						sums[j] += v * want[j][term]
					}
				}
				near(t, "the product", c.Row(i), sums, 3e-5)
			}
		}
	})
}

func TestInt8BitsDependOnlyOnRowAndColumn(t *testing.T) {
	const m, k, n = 157, 200, 99
	eachSet(t, func(t *testing.T) {
		r, whole := seeded(3), filled(m, n)
		a, b, bias := filled(m, k), packInt8(filled(n, k)), normal(r, n)
		MatMulInt8(whole, quantised(a), b, 0, bias)
		for range 20 {
			i0, j0 := r.IntN(m), r.IntN(4)*ColumnBlock
			i1, j1 := i0+1+r.IntN(m-i0), j0+1+r.IntN(n-j0)
			part := filled(i1-i0, j1-j0)
			MatMulInt8(part, quantised(a.Slice(i0, i1, 0, k)), b, j0, bias[j0:j1])
			for i := range part.Rows {
				if !sameBits(part.Row(i), whole.Row(i0 + i)[j0:j1]) {
					t.Fatalf("row %d of [%d:%d, %d:%d] differs from the whole product", i, i0, i1, j0, j1)
				}
			}
		}
	})
}

func TestInt8DoesNotHideWhatIsNotFinite(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for place := range 2 * 9 {
			a, c := filled(2, 70), filled(2, 3)
			a.Data[place/2*7] = []float32{nan, -inf}[place%2]
			MatMulInt8(c, quantised(a), packInt8(filled(3, 70)), 0, nil)
			finite := func(x float32) bool { return !isNaN(x - x) }
			if slices.ContainsFunc(c.Row(0), finite) || !finite(c.Row(1)[0]) {
				t.Errorf("case %d gives %v", place, c.Data)
			}
		}
	})
}

func TestTrialTellsAWrongProduct(t *testing.T) {
	short := func(c, start []float32, a, b []uint32, cStride, startStride, aDown, rows, cols, depth, _, _ int) {
		multiplyInt8Go(minPanel)(c, start, a, b, cStride, startStride, aDown, rows, cols, depth-1, 0, 0)
	}
	if agreesWithTwin(short, minPanel) || !agreesWithTwin(multiplyInt8Go(maxPanel), maxPanel) {
		t.Error("the trial must pass the twin and fail a product that drops a group")
	}
}

// BenchmarkFrozen takes turns among more weights than the caches hold, as a decoder does.
func BenchmarkFrozen(b *testing.B) {
	const k, n, turns = 960, 2560, 32
	w := filled(n, k)
	var (
		packed   [turns]*Packed
		bfloat16 [turns]*PackedBFloat16
		bytes    [turns]*PackedInt8
	)
	for i := range turns {
		packed[i], bfloat16[i], bytes[i] = pack(w.T()), packBFloat16(w), packInt8(w)
	}
	for _, m := range []int{1, 2, 4, 16, 32, 48, 288} {
		y, x, q, turn := filled(m, n), filled(m, k), quantised(filled(m, k)), 0
		run := func(name string, product func(i int)) {
			b.Run(fmt.Sprint(m, "/", name), func(b *testing.B) {
				reportProduct(b, m, k, n, func() { turn++; product(turn % turns) })
			})
		}
		run("float32", func(i int) { MatMulColumns(y, x, packed[i], 0, nil) })
		run("bfloat16", func(i int) { MatMulBFloat16(y, x, bfloat16[i], 0, nil) })
		run("int8", func(i int) {
			q.Set(0, 0, x)
			MatMulInt8(y, q, bytes[i], 0, nil)
		})
	}
}
