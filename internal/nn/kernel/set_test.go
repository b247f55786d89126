package kernel

import (
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// eachSet runs a test on every kernel set. The set "wide" has AVX-512's panels and packing around a plain Go tile, so
// that all but that one function is tested on any processor.
func eachSet(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	for _, name := range []string{"go", "avx2", "avx512", "neon", "wide"} {
		t.Run(name, func(t *testing.T) {
			s, _ := choose(supportedSets(), name)
			if name == "wide" {
				s.panel, s.multiply, s.multiplyBFloat16 = maxPanel, multiplyGo(maxPanel), multiplyBFloat16Go(maxPanel)
				s.int8Panel, s.multiplyInt8, s.even, s.pairs = maxPanel, multiplyInt8Go(maxPanel), nil, nil
			} else if s.name != name {
				t.Skipf("this processor or build has no %s kernels", name)
			}
			using(s, func() { test(t) })
		})
	}
}

func using(s set, f func()) {
	defer func(old set) { active = old }(active)
	active = s
	f()
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

func normal(r *rand.Rand, n int) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(r.NormFloat64())
	}
	return x
}

func float64s(x []float32) []float64 {
	wide := make([]float64, len(x))
	for i, v := range x {
		wide[i] = float64(v)
	}
	return wide
}

var (
	nan = float32(math.NaN())
	inf = float32(math.Inf(1))
)

func isNaN(x float32) bool { return math.IsNaN(float64(x)) }

func sameBits(a, b []float32) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Float32bits(x) == math.Float32bits(y) })
}

// near fails unless got is within tolerance of want, absolutely or relatively.
func near(t *testing.T, what string, got []float32, want []float64, tolerance float64) {
	t.Helper()
	for i, w := range want {
		if within := math.Abs(float64(got[i])-w) <= tolerance*max(1, math.Abs(w)); !within {
			t.Fatalf("%s: element %d of %d is %v, want %v", what, i, len(want), got[i], w)
		}
	}
}

func TestChoose(t *testing.T) {
	sets := []set{{name: "avx2"}, {name: "go"}}
	for asked, want := range map[string]string{"": "avx2", "go": "go", "avx2": "avx2"} {
		if got, err := choose(sets, asked); got.name != want || err != nil {
			t.Errorf("asking for %q gives %q (%v), want %q", asked, got.name, err, want)
		}
	}
	for _, asked := range []string{"avx512", "AVX2", "other"} {
		if _, err := choose(sets, asked); err == nil || !strings.HasSuffix(err.Error(), "avx2, go") {
			t.Errorf("asking for %q gives %v, want an error that lists the sets", asked, err)
		}
	}
}

func TestPeakIsMeasured(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		if peak := PeakGFLOPS(); peak <= 0 || math.IsInf(peak, 0) {
			t.Errorf("the limit of %s is %v", Name(), peak)
		}
	})
}

// Short of registers, avo silently takes those that only AVX-512 has, which would pass every test on such a processor.
func TestAVX2KeepsToSixteenRegisters(t *testing.T) {
	source, err := os.ReadFile("kernels_amd64.s")
	if err != nil {
		t.Fatal(err)
	}
	high := regexp.MustCompile(`.*\b(Z\d+|[XY](1[6-9]|[23]\d))\b.*`)
	for function := range strings.SplitSeq(string(source), "\nTEXT ") {
		name, _, _ := strings.Cut(function, "(")
		if found := high.FindString(function); found != "" && !strings.Contains(name, "AVX512") {
			t.Errorf("%s: %s", name, found)
		}
	}
}

func TestWrongShapesPanic(t *testing.T) {
	long, short := make([]float32, 16), make([]float32, 15)
	square := Dense(long, 4, 4)
	overrun := Matrix{Data: short, Rows: 4, Cols: 4, Stride: 4}
	var b Packed
	b.Pack(square)
	for name, call := range map[string]func(){
		"short c":         func() { MatMul(overrun, square, &b, nil) },
		"short a":         func() { MatMulAdd(square, overrun.T(), &b) },
		"short b":         func() { new(Packed).Pack(overrun) },
		"short bias":      func() { MatMul(square, square, &b, short[:3]) },
		"negative stride": func() { MatMulAdd(square, Matrix{Data: long, Rows: 4, Cols: 4, Stride: -1}, &b) },
		"transposed c":    func() { MatMulAdd(square.T(), square, &b) },
		"rows differ":     func() { MatMulAdd(square, Dense(long, 3, 4), &b) },
		"too deep":        func() { MatMulAdd(Dense(long, 2, 4), Dense(long, 2, 5), &b) },
		"too wide":        func() { MatMulAdd(Dense(long, 2, 5), Dense(long, 2, 4), &b) },
		"no such part":    func() { b.PackPart(square, 1) },
		"another shape":   func() { b.PackPart(Dense(long, 2, 8), 0) },
		"slice":           func() { square.Slice(0, 5, 0, 4) },
		"transposed row":  func() { new(square.T()).Row(0) },
		"add":             func() { Add(long, long, short) },
		"mul":             func() { Mul(long, short, long) },
		"scale":           func() { Scale(long, short, 1) },
		"axpy":            func() { Axpy(long, short, 1) },
		"dot":             func() { Dot(long, short) },
		"rotate":          func() { Rotate(long, long, short[:3], short[:3]) },
		"dropout":         func() { Dropout(short, long, 0.5, 0, 0) },
		"softmax":         func() { SoftmaxBackward(long, short, 1) },
		"beyond a row":    func() { var s Scores; s.Reset(1, 4); s.Ends[0] = 5; s.Weigh(1) },
		"forward":         func() { GELU.Forward(short, long) },
		"backward":        func() { GELU.Backward(long, short, long) },
		"norm":            func() { LayerNorm(long, long, long, short, 1) },
		"part of a row":   func() { RMSNorm(long, long, short, 1) },
		"beyond a table":  func() { AddRows(long[:4], short, []int32{0, 3}) },
		"before a table":  func() { AddRows(long[:4], short, []int32{-1}) },
		"norm backward":   func() { RMSNormBackward(long, long, long, short, 1) },
		"adamw":           func() { AdamW{Step: 1}.Update(long, long, long, short) },
		"adamw step":      func() { AdamW{}.Update(long, long, long, long) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}
