//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// supportedSets returns the sets that this processor can run, fastest first. Go runs on no arm64 without NEON.
func supportedSets() []set { return []set{neonSet(), goSet()} }

func neonSet() set {
	s := set{
		name: "neon", panel: minPanel, int8Panel: minPanel,
		multiply: multiplyNEON, copyRows: copyRowsNEON, transpose: transposeNEON, spin: spinNEON,
		multiplyBFloat16: multiplyBFloat16NEON, multiplyInt8: multiplyInt8Go(minPanel), quantise: quantiseNEON,
		add: addNEON, mul: mulNEON, scale: scaleNEON, axpy: axpyNEON, dot: dotNEON, rotate: rotateNEON, dropout: dropoutNEON,
		addRows: addEachRow(addNEON), softmax: softmaxNEON, softmaxBackward: softmaxBackwardNEON,
		forward: [...]func(y, x []float32){GELU: geluNEON, GELUTanh: geluTanhNEON, SiLU: siluNEON, ReLU: reluNEON},
		backward: [...]func(dx, dy, x []float32){
			GELU: geluBackwardNEON, GELUTanh: geluTanhBackwardNEON, SiLU: siluBackwardNEON, ReLU: reluBackwardNEON,
		},
		sum: sumNEON, squares: squaresNEON, normalise: normaliseNEON,
		normSums: normSumsNEON, normBackward: normBackwardNEON, gainGradient: gainGradientNEON,
		adamW: adamWNEON,
	}
	if cpu.ARM64.HasASIMDDP {
		s.multiplyInt8 = multiplyInt8NEON
	}
	return s
}
