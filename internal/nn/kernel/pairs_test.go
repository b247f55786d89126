package kernel

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func needPairs(t *testing.T) {
	if !HasPairs() {
		t.Skip("this processor or build has no product of BF16 pairs")
	}
}

func halves(word float32) (lower, upper float64) {
	bits := math.Float32bits(word)
	return float64(math.Float32frombits(bits << 16)), float64(math.Float32frombits(bits &^ lowerHalf))
}

func randomPairs(t *testing.T, seed, rows, cols int) Matrix {
	r := seeded(seed)
	words, lower, upper := randomMatrix(t, r, rows, cols, false), randomMatrix(t, r, rows, cols, false), filled(rows, cols)
	Pair(words, lower, upper)
	for i := range rows {
		for j, word := range words.Row(i) {
			a, b := halves(word)
			if !(math.Abs(a/float64(lower.Row(i)[j])-1) <= 0x1p-8 && math.Abs(b/float64(upper.Row(i)[j])-1) <= 0x1p-8) {
				t.Fatalf("%v and %v are paired as %v and %v", lower.Row(i)[j], upper.Row(i)[j], a, b)
			}
		}
	}
	return words
}

func TestProductOfPairs(t *testing.T) {
	needPairs(t)
	for seed, shape := range [][3]int{{1, 1, 1}, {7, 16, 33}, {11, 37, 64}, {50, 230, 21}, {3, 5, 100}, {14, 64, 16}} {
		m, k, n := shape[0], shape[1], shape[2]
		c, a, b := randomMatrix(t, seeded(seed), m, n, false), randomPairs(t, seed, m, k), randomPairs(t, seed+9, n, k)
		MatMulPairs(c, a, pack(b.T()), 0, nil)
		for i := range m {
			want := make([]float64, n)
			for j := range want {
				for term := range k {
					a0, a1 := halves(a.Row(i)[term])
					b0, b1 := halves(b.Row(j)[term])
					want[j] += a0*b0 + a1*b1
				}
			}
			near(t, fmt.Sprint(shape), c.Row(i), want, 3e-5)
		}
	}
}

func TestWeighInPairs(t *testing.T) {
	needPairs(t)
	const half = ScoreColumns / 2
	var s, want Scores
	for _, scores := range []*Scores{&s, &want} {
		scores.Reset(9, 90)
		copy(scores.Data, normal(seeded(1), len(scores.Data)))
		copy(scores.Ends, []int32{1, 2, 16, 17, 31, 33, 32, 5, 90})
		scores.Row(4)[0], scores.Row(4)[31], scores.Row(8)[40] = -inf, nan, nan
	}
	want.Weigh(7)
	want.Normalise(want.Matrix)
	words := s.WeighInPairs(7)
	for i := range 8 {
		padded := append(slices.Clone(want.Row(i)), make([]float32, half)...)
		for j, word := range words.Row(i) {
			lower, upper := halves(word)
			for side, got := range []float64{lower, upper} {
				p := float64(padded[j/half*ScoreColumns+side*half+j%half])
				if got *= float64(s.inverses[i]); !(math.Abs(got-p) <= 0.005*p+1e-18) {
					t.Fatalf("row %d, word %d: got %v, want %v", i, j, got, p)
				}
			}
		}
	}
	if !isNaN(s.inverses[8]) {
		t.Error("a NaN was lost")
	}
}
