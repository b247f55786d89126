package kernel

import (
	"fmt"
	"os"
	"strings"
)

// A set is one implementation of every inner loop. The loops check nothing: the exported functions do that for them.
// Each is described at its plain Go version.
type set struct {
	name      string
	panel     int // columns in a panel of a Packed or a PackedBFloat16
	int8Panel int // and of a PackedInt8

	multiply  panelProduct
	copyRows  func(dst, src []float32, dstStride, srcStride, rows, cols int)
	transpose func(dst, src []float32, dstStride, srcStride, rows, cols int) // rows and cols are at least 8
	spin      func(rounds int) (operations int)

	multiplyBFloat16 bfloat16Product
	multiplyInt8     int8Product
	quantise         func(records []uint32, x []float32)
	even             *evenSet // may be nil
	pairs            *pairSet // likewise

	add, mul    func(y, a, b []float32)
	scale, axpy func(y, x []float32, s float32)
	addRows     func(sum, table []float32, rows []int32)
	dot         func(a, b []float32) float32
	rotate      func(y, x, cos, sin []float32)
	dropout     func(y, x []float32, scale float32, threshold, state, salt uint32)

	softmax         func(x []float32, scale float32) (peak, total float32)
	exponentRows    exponents // of rowsAtOnce rows, or nil
	rowsAtOnce      int
	softmaxBackward func(dp, p []float32, scale, mean float32)
	forward         [activations]func(y, x []float32)
	backward        [activations]func(dx, dy, x []float32)

	sum          func(x []float32) float32
	squares      func(x []float32, mean float32) float32
	norm         func(y, x, gain, bias []float32, eps float32, centred bool) // of many rows, or nil
	normalise    func(y, x, gain, bias []float32, mean, scale float32)       // serves in its place
	normSums     func(dy, x, gain []float32, mean float32) (plain, weighted float32)
	normBackward func(dx, dy, x, gain []float32, mean, scale, slope, offset float32)
	gainGradient func(dgain, dy, x []float32, mean, scale float32)

	adamW func(w, g, m, v []float32, gradientScale, beta1, beta2, shrink, rate, epsilon float32)
}

// active is the set in use. Only tests change it.
var active, errChoice = choose(supportedSets(), os.Getenv("ASSAY_KERNELS"))

// Name returns the name of the kernel set in use: "avx512", "avx2", "neon" or "go".
func Name() string { return active.name }

// Check returns an error if ASSAY_KERNELS names no set that this processor can run.
func Check() error { return errChoice }

// choose returns the set of that name, or the first for an empty one. With an error it returns the first too.
func choose(sets []set, name string) (set, error) {
	var names []string
	for _, s := range sets {
		if name == "" || s.name == name {
			return s, nil
		}
		names = append(names, s.name)
	}
	return sets[0], fmt.Errorf("ASSAY_KERNELS is %q, but the kernels that can run here are: %s", name, strings.Join(names, ", "))
}

func goSet() set {
	return set{
		name: "go", panel: 16, int8Panel: 16,
		multiply: multiplyGo(16), copyRows: copyRowsGo, transpose: transposeGo, spin: spinGo,
		multiplyBFloat16: multiplyBFloat16Go(16), multiplyInt8: multiplyInt8Go(16), quantise: quantiseGo,
		add: addGo, addRows: addEachRow(addGo), mul: mulGo, scale: scaleGo, axpy: axpyGo, dot: dotGo, rotate: rotateGo, dropout: dropoutGo,
		softmax: softmaxGo, softmaxBackward: softmaxBackwardGo,
		forward: [...]func(y, x []float32){GELU: geluGo, GELUTanh: geluTanhGo, SiLU: siluGo, ReLU: reluGo},
		backward: [...]func(dx, dy, x []float32){
			GELU: geluBackwardGo, GELUTanh: geluTanhBackwardGo, SiLU: siluBackwardGo, ReLU: reluBackwardGo,
		},
		sum: sumGo, squares: squaresGo, normalise: normaliseGo,
		normSums: normSumsGo, normBackward: normBackwardGo, gainGradient: gainGradientGo,
		adamW: adamWGo,
	}
}

// sameLength panics unless all the lengths are equal.
func sameLength(n int, others ...int) {
	for _, other := range others {
		if other != n {
			panic(lengthError{n, other})
		}
	}
}

// lengthError puts off formatting, which keeps sameLength small enough to inline.
type lengthError [2]int

func (e lengthError) Error() string {
	return fmt.Sprintf("kernel: lengths %d and %d should be equal", e[0], e[1])
}
