package kernel

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"
	"time"
)

var limit = sync.OnceValue(func() float64 { return max(PeakGFLOPS(), PeakGFLOPS(), PeakGFLOPS()) })

// fastest returns the nanoseconds that f takes at best, since other work on the machine can only slow it down.
// It times several calls together, to make the clock's own cost small.
func fastest(b *testing.B, calls int, f func()) float64 {
	best := time.Duration(math.MaxInt64)
	for b.Loop() {
		begin := time.Now()
		for range calls {
			f()
		}
		best = min(best, time.Since(begin))
	}
	nanoseconds := float64(best.Nanoseconds()) / float64(calls)
	b.ReportMetric(nanoseconds, "ns/op")
	return nanoseconds
}

func reportProduct(b *testing.B, m, k, n int, f func()) {
	operations := 2 * m * k * n
	speed := float64(operations) / fastest(b, 1+2_000_000/operations, f)
	b.ReportMetric(speed, "GFLOP/s")
	b.ReportMetric(100*speed/limit(), "%limit")
}

func filled(rows, cols int) Matrix { return Dense(normal(seeded(rows), rows*cols), rows, cols) }

func BenchmarkLinear(b *testing.B) {
	for _, m := range []int{96, 1024} {
		for _, shape := range [][2]int{{384, 1152}, {384, 384}, {384, 1536}, {1536, 384}, {128, 384}, {128, 512}, {256, 128}} {
			k, n := shape[0], shape[1]
			b.Run(fmt.Sprintf("%dx%dx%d", m, k, n), func(b *testing.B) {
				y, x, weight, bias := filled(m, n), filled(m, k), pack(filled(n, k).T()), filled(1, n).Data
				reportProduct(b, m, k, n, func() { MatMul(y, x, weight, bias) })
			})
		}
	}
}

// BenchmarkColdLinear takes turns among more weights than the caches hold, as a whole model does.
func BenchmarkColdLinear(b *testing.B) {
	const k, n = 384, 1536
	weights, source := make([]Packed, 24), filled(k, n)
	for i := range weights {
		weights[i].Pack(source)
	}
	for _, m := range []int{48, 96, 288} {
		b.Run(fmt.Sprintf("%dx%dx%d", m, k, n), func(b *testing.B) {
			y, x, turn := filled(m, n), filled(m, k), 0
			reportProduct(b, m, k, n, func() { turn++; MatMul(y, x, &weights[turn%len(weights)], nil) })
		})
	}
}

func BenchmarkWeightGradient(b *testing.B) {
	const tokens = 2500
	for _, shape := range [][3]int{{96, 1536, 384}, {96, 384, 1536}, {384, 384, 384}, {384, 384, 1536}, {1536, 1536, 384}} {
		m, stride, n := shape[0], shape[1], shape[2]
		b.Run(fmt.Sprintf("%dof%dx%dx%d", m, stride, tokens, n), func(b *testing.B) {
			dw, dy, x := filled(m, n), filled(tokens, stride).T().Slice(0, m, 0, tokens), pack(filled(tokens, n))
			reportProduct(b, m, tokens, n, func() { MatMulAdd(dw, dy, x) })
		})
	}
}

// head is one head's 32 columns of the queries, keys and values.
func head(tokens int) Matrix { return filled(tokens, 1152).Slice(0, tokens, 32, 64) }

func BenchmarkAttention(b *testing.B) {
	for _, shape := range [][2]int{{20, 60}, {48, 160}, {35, 260}} {
		m, n := shape[0], shape[1]
		queries, keys, scores := head(m), head(n), filled(m, n)
		keysT, values, gradient := pack(keys.T()), pack(keys), pack(queries)
		run := func(name string, f func()) {
			b.Run(fmt.Sprintf("%s/%dx%d", name, m, n), func(b *testing.B) { reportProduct(b, m, 32, n, f) })
		}
		out := head(m)
		run("scores", func() { MatMul(scores, queries, keysT, nil) })
		run("mix", func() { MatMul(out, scores, values, nil) })
		run("transposed", func() { MatMulAdd(keys, scores.T(), gradient) })
	}
}

func BenchmarkWeigh(b *testing.B) {
	for _, n := range []int{165, 8000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			var s Scores
			s.Reset(48, n)
			copy(s.Ends, slices.Repeat([]int32{int32(n)}, 48))
			b.ReportMetric(float64(48*n)/fastest(b, 1, func() { s.Weigh(1) }), "numbers/ns")
		})
	}
}

// BenchmarkInt8 leaves out the rounding, and is short enough to find a quiet moment.
func BenchmarkInt8(b *testing.B) {
	for _, shape := range [][2]int{{384, 1152}, {1536, 384}, {1024, 512}, {3072, 256}} {
		const m = blockRows
		k, n := shape[0], shape[1]
		y, x, w := filled(m, n), filled(m, k), packInt8(filled(n, k))
		q := quantised(x)
		b.Run(fmt.Sprintf("%dx%dx%d", m, k, n), func(b *testing.B) { reportProduct(b, m, k, n, func() { MatMulInt8(y, q, w, 0, nil) }) })
		b.Run(fmt.Sprint("rounding/", k), func(b *testing.B) {
			b.ReportMetric(float64(m*k)/fastest(b, 1, func() { q.Set(0, 0, x) }), "numbers/ns")
		})
	}
}

func BenchmarkPack(b *testing.B) {
	for _, c := range []struct {
		name string
		b    Matrix
	}{{"keys", head(165).T()}, {"values", head(165)}, {"weight", filled(1536, 384).T()}, {"tokens", filled(2500, 1536)}} {
		b.Run(c.name, func(b *testing.B) {
			var p Packed
			size := c.b.Rows * c.b.Cols
			b.ReportMetric(float64(size)/fastest(b, 1+100_000/size, func() { p.Pack(c.b) }), "numbers/ns")
		})
	}
}

func BenchmarkRow(b *testing.B) {
	dropout := rowCase{name: "Dropout", run: func(y, x, _, _ []float32) { Dropout(y, x, 0.1, 1, 2) }}
	for _, c := range append(rowCases(), dropout) {
		for _, n := range []int{165, 1536} {
			b.Run(fmt.Sprintf("%s/%d", c.name, n), func(b *testing.B) {
				rows := randomRows(n)
				Scale(rows[3], rows[3], 0.1) // AdamW's case squares it again and again
				b.ReportMetric(float64(n)/fastest(b, 50, func() { c.on(rows) }), "numbers/ns")
			})
		}
	}
}
