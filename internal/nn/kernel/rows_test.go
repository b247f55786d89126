package kernel

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func oddLengths() []int {
	lengths := []int{63, 64, 65, 127, 257}
	for n := range 42 {
		lengths = append(lengths, n)
	}
	return lengths
}

func randomRows(n int) [4][]float32 {
	r := seeded(n)
	return [4][]float32{normal(r, n), normal(r, n), normal(r, n), normal(r, n)}
}

func (c rowCase) on(rows [4][]float32) [4][]float32 {
	c.run(rows[0], rows[1], rows[2], rows[3])
	return rows
}

func TestRowKernelsMatchFloat64AndTheirTwins(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for _, c := range rowCases() {
			for _, n := range oddLengths() {
				var got, twin [4][]float32
				var want [4][]float64
				for i, row := range randomRows(n) {
					got[i], want[i] = fenced(t, row), float64s(row)
				}
				c.on(got)
				using(goSet(), func() { twin = c.on(randomRows(n)) })
				c.reference(want[0], want[1], want[2], want[3])
				for i := range got {
					near(t, c.name, got[i], want[i], 4e-6)
					near(t, c.name+" against its twin", got[i], float64s(twin[i]), 4e-6)
				}
			}
		}
	})
}

// Run on a stretch of longer rows, a kernel leaves the rest alone, and gives the bits that it gives elsewhere.
func TestRowKernelsIgnoreTheirPosition(t *testing.T) {
	const n = 100
	eachSet(t, func(t *testing.T) {
		for _, c := range rowCases() {
			whole := c.on(randomRows(n))
			for size := range 70 {
				from, got, want := size%11, randomRows(n), randomRows(n)
				var stretch, moved [4][]float32
				for i := range got {
					stretch[i], moved[i] = got[i][from:from+size], slices.Clone(got[i][from:from+size])
				}
				c.on(stretch)
				for i, row := range c.on(moved) {
					copy(want[i][from:], row)
					if !sameBits(got[i], want[i]) || c.elementwise && !sameBits(row, whole[i][from:from+size]) {
						t.Fatalf("%s: row %d differs on %d elements from %d", c.name, i, size, from)
					}
				}
			}
		}
	})
}

func TestOutputsMayBeInputs(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for _, c := range rowCases() {
			for input := 1; input <= 2 && c.name != "AdamW" && c.name != "Softmax" && c.name != "SoftmaxBackward"; input++ {
				apart, shared := randomRows(45), randomRows(45)
				apart[0], shared[0] = slices.Clone(apart[input]), shared[input]
				if !sameBits(c.on(apart)[0], c.on(shared)[0]) {
					t.Errorf("%s differs when it overwrites input %d", c.name, input)
				}
			}
		}
	})
}

func TestNaNPropagates(t *testing.T) {
	const n = 43
	eachSet(t, func(t *testing.T) {
		for _, c := range rowCases() {
			for i := range n {
				rows := randomRows(n)
				rows[0][i], rows[1][i] = nan, nan
				if c.name == "ReLUBackward" {
					rows[2][i] = nan // as in PyTorch, its x only lets dy through
				}
				if out := c.on(rows)[0]; !isNaN(out[i]) && c.name != "Dot" || c.name == "Dot" && !isNaN(out[0]) {
					t.Fatalf("%s loses a NaN at %d", c.name, i)
				}
			}
		}
	})
}

func TestActivationsOverTheirWholeRange(t *testing.T) {
	x := []float32{-1e30, -1e13, -1000, -88, 88, 1000, 1e13, 1e30}
	for v := -50.0005; v < 50; v += 0.003 {
		x = append(x, float32(v))
	}
	eachSet(t, func(t *testing.T) {
		for a, exact := range exactActivations {
			y, dx := make([]float32, len(x)), slices.Repeat([]float32{1}, len(x))
			a.Forward(y, x)
			a.Backward(dx, dx, x)
			values, slopes := float64s(x), float64s(x)
			for i, v := range float64s(x) {
				values[i], slopes[i] = exact.f(v), slope(exact.f, v)
			}
			near(t, exact.name, y, values, 1e-6)
			near(t, exact.name+" backward", dx, slopes, 1e-6)
			if slices.ContainsFunc(slices.Concat(y, dx), nearlyDenormal) {
				t.Errorf("%s gives numbers close to denormal", exact.name)
			}
		}
	})
}

func nearlyDenormal(x float32) bool { return x != 0 && math.Abs(float64(x)) < 1e-30 }

func TestSoftmaxAtExtremes(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		x := []float32{-1e30, 3e4, 3e4, -inf}
		near(t, "logSumExp", []float32{Softmax(x, 2)}, []float64{6e4 + math.Ln2}, 1e-7)
		near(t, "probabilities", x, []float64{0, 0.5, 0.5, 0}, 0)

		ramp := make([]float32, 1500)
		for i := range ramp {
			ramp[i] = -500 - float32(i)/8
		}
		Softmax(ramp, 1)
		if slices.ContainsFunc(ramp, nearlyDenormal) {
			t.Error("some probabilities are close to denormal")
		}
		for i := range 340 {
			near(t, "relative size", []float32{ramp[i] / ramp[0] * float32(math.Exp(float64(i)/8))}, []float64{1}, 4e-6)
		}
		if !isNaN(Softmax([]float32{1, nan, 2}, 1)) || Softmax(nil, 1) != -inf {
			t.Error("logSumExp should be NaN with a NaN, and -Inf of nothing")
		}
	})
}

func TestSoftmaxIgnoresMaskedEnds(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for n := 1; n < 70; n++ {
			x := normal(seeded(n), n)
			padded := slices.Concat(x, slices.Repeat([]float32{-inf}, 29))
			if Softmax(x, 0.2) != Softmax(padded, 0.2) || !sameBits(padded, slices.Concat(x, make([]float32, 29))) {
				t.Fatalf("-Inf after %d elements changes them", n)
			}
		}
	})
}

func TestNormOfManyRowsHasTheBitsOfEach(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for _, n := range []int{1, 7, 64, 165} {
			r := seeded(n)
			x, gain, bias := fenced(t, normal(r, 5*n)), fenced(t, normal(r, n)), fenced(t, normal(r, n))
			for name, norm := range map[string]func(y, x []float32){
				"LayerNorm": func(y, x []float32) { LayerNorm(y, x, gain, bias, 1e-5) },
				"RMSNorm":   func(y, x []float32) { RMSNorm(y, x, gain, 1e-5) },
			} {
				together, apart := fenced(t, normal(r, 5*n)), normal(r, 5*n)
				norm(together, x)
				for i := 0; i < len(x); i += n {
					norm(apart[i:i+n], x[i:i+n])
				}
				if !sameBits(together, apart) {
					t.Errorf("%s on rows of %d: the bits differ", name, n)
				}
			}
		}
	})
}

func TestAddRowsAddsInOrder(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for _, n := range []int{1, 7, 64, 165} {
			r, rows := seeded(n), []int32{4, 0, 2, 4}
			table, got := fenced(t, normal(r, 5*n)), fenced(t, normal(r, n))
			want := slices.Clone(got)
			for _, row := range rows {
				addGo(want, want, table[int(row)*n:])
			}
			if AddRows(got, table, rows); !sameBits(got, want) {
				t.Errorf("rows of %d: the bits differ", n)
			}
		}
	})
}

func TestLayerNormWithLargeMeanAndNoBias(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		x := slices.Repeat([]float32{9999, 10001}, 21)
		LayerNorm(x, x, slices.Repeat([]float32{2}, 42), nil, 1e-12)
		near(t, "norm", x, slices.Repeat([]float64{-2, 2}, 21), 1e-6)
	})
}

func TestRotate(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for half := 1; half < 35; half++ {
			r, n := seeded(half), 2*half*(1+half%3)
			x, cos, sin := fenced(t, normal(r, n)), fenced(t, normal(r, half)), fenced(t, normal(r, half))
			want := make([]float64, n)
			for i := range want {
				if j := i % (2 * half); j < half {
					z := complex128(complex(x[i], x[i+half])) * complex128(complex(cos[j], sin[j]))
					want[i], want[i+half] = real(z), imag(z)
				}
			}
			y := fenced(t, normal(r, n))
			Rotate(y, x, cos, sin)
			near(t, fmt.Sprint("halves of ", half), y, want, 1e-6)
			if Rotate(x, x, cos, sin); !sameBits(x, y) {
				t.Fatalf("halves of %d differ in place", half)
			}
		}
	})
}

func TestDropoutIsTheSameInEverySetAndInPieces(t *testing.T) {
	const n, counter = 200, math.MaxUint32 - 50
	x, want := normal(seeded(5), n), make([]float32, n)
	using(goSet(), func() { Dropout(want, x, 0.3, 7, counter) })
	eachSet(t, func(t *testing.T) {
		for from := range n + 1 {
			y := fenced(t, x[from:])
			if Dropout(y, y, 0.3, 7, counter+uint32(from)); !sameBits(y, want[from:]) {
				t.Fatalf("differs from element %d on", from)
			}
		}
	})
}

func TestDropoutStatistics(t *testing.T) {
	const n = 1 << 17
	mask := func(rate float32, key, counter uint32) []float32 {
		y := slices.Repeat([]float32{1}, n)
		Dropout(y, y, rate, key, counter)
		return y
	}
	for rate, want := range map[float32]float64{0: 1, 0.1: 1, 0.5: 1, 1: 0} {
		near(t, fmt.Sprint("mean at rate ", rate), []float32{average(mask(rate, 1, 0))}, []float64{want}, 0.012)
	}
	// Independent masks of 0 and 2 have a mean product of 1, give or take 0.005.
	first := mask(0.5, 0, 0)
	for _, other := range [][2]uint32{{1, 0}, {2, 0}, {1 << 31, 0}, {0, 1}, {0, 2}, {0, 384}, {0, 1 << 16}, {1, 1}} {
		product := Dot(first, mask(0.5, other[0], other[1])) / n
		near(t, fmt.Sprint("against key and counter ", other), []float32{product}, []float64{1}, 0.02)
	}
}

func TestAdamWMomentsNeverTurnDenormal(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		rows := randomRows(11)
		w, g, m, v := rows[0], make([]float32, 11), rows[2], rows[3]
		Mul(v, v, v)
		for a := testAdamW; a.Step < 8000; a.Step++ {
			a.Decay = 0
			a.Update(w, g, m, v)
			if slices.ContainsFunc(slices.Concat(m, v), nearlyDenormal) {
				t.Fatalf("at step %d the moments are %v and %v", a.Step, m, v)
			}
		}
		if Dot(m, m) != 0 || average(v) != 0 || isNaN(average(w)) {
			t.Errorf("ended with weights %v and moments %v and %v", w, m, v)
		}
	})
}

// softmaxOf returns the probabilities of rows of scores, each after so many hidden ones. Whatever lies beyond them is NaN.
func softmaxOf(hidden int, rows ...[]float32) (s Scores) {
	s.Reset(len(rows), hidden+len(slices.MaxFunc(rows, func(a, b []float32) int { return len(a) - len(b) })))
	copy(s.Data, slices.Repeat([]float32{nan}, len(s.Data)))
	for i, row := range rows {
		s.Ends[i] = int32(copy(s.Row(i), append(slices.Repeat([]float32{-inf}, hidden), row...)))
	}
	s.Weigh(3)
	s.Normalise(s.Matrix)
	return s
}

func TestScoresGiveASoftmaxWhoseBitsDependOnNoOtherRow(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for seed := range 200 {
			r := seeded(seed)
			rows, hidden := make([][]float32, 1+r.IntN(11)), ScoreColumns*r.IntN(2)
			for i := range rows {
				rows[i] = normal(r, 1+r.IntN(90))
			}
			together := softmaxOf(hidden, rows...)
			for i, row := range rows {
				alone, want := softmaxOf(0, row), make([]float32, together.Cols)
				copy(want[hidden:], alone.Row(0))
				if !sameBits(together.Row(i), want) {
					t.Fatalf("seed %d, row %d: got %v, want %v", seed, i, together.Row(i), want)
				}
				Softmax(row, 3)
				near(t, "softmax", alone.Row(0), float64s(row), 1e-6)
			}
		}
	})
}

func TestScoresPassOnNaNAndNeverTurnDenormal(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		ramp := make([]float32, 400)
		for i := range ramp {
			ramp[i] = -float32(i) / 8
		}
		s := softmaxOf(0, ramp, []float32{1, nan, 2})
		if slices.ContainsFunc(s.Row(0), nearlyDenormal) || !isNaN(s.Row(1)[0]) {
			t.Errorf("got %v and %v", s.Row(0), s.Row(1)[:3])
		}
	})
}
