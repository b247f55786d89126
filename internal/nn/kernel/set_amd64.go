//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// supportedSets returns the sets that this processor can run, fastest first.
func supportedSets() []set {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return []set{goSet()}
	case !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ || !cpu.X86.HasAVX512BW || !cpu.X86.HasAVX512VL:
		return []set{avx2Set(), goSet()}
	default:
		return []set{avx512Set(), avx2Set(), goSet()}
	}
}

// useVNNI takes a faster int8 product if the processor has it and it passes a trial.
func (s *set) useVNNI(present bool, multiply int8Product, panel int) bool {
	if !present || !agreesWithTwin(multiply, panel) {
		return false
	}
	s.multiplyInt8, s.int8Panel = multiply, panel
	return true
}

func avx512Set() set {
	s := avx2Set()
	s.name, s.panel, s.multiply, s.spin = "avx512", maxPanel, multiplyAVX512, spinAVX512
	s.multiplyBFloat16 = multiplyBFloat16AVX512
	s.exponentRows, s.rowsAtOnce = exponentRowsAVX512, 4
	s.forward = [...]func(y, x []float32){GELU: geluAVX512, GELUTanh: geluTanhAVX512, SiLU: siluAVX512, ReLU: reluAVX512}
	s.backward = [...]func(dx, dy, x []float32){
		GELU: geluBackwardAVX512, GELUTanh: geluTanhBackwardAVX512, SiLU: siluBackwardAVX512, ReLU: reluBackwardAVX512,
	}
	s.add, s.addRows, s.mul, s.scale, s.axpy = addAVX512, addRowsAVX512, mulAVX512, scaleAVX512, axpyAVX512
	s.rotate, s.norm = rotateAVX512, normAVX512
	if s.useVNNI(cpu.X86.HasAVX512VNNI, multiplyInt8AVX512VNNI, maxPanel) {
		s.quantise = func(records []uint32, x []float32) { quantiseFullyAVX512(records, x, 128*leastScale) }
		s.even = &evenSet{quantiseFullyAVX512, multiplyInt8EvenAVX512VNNI}
	}
	if cpu.X86.HasAVX512BF16 && !cpu.X86.HasAMXBF16 { // those with AMX have the instruction, but no faster than float32
		s.pairs = &pairSet{pairAVX512, multiplyPairsAVX512, exponentPairsAVX512}
	}
	return s
}

func avx2Set() set {
	s := set{
		name: "avx2", panel: minPanel, int8Panel: minPanel,
		multiply: multiplyAVX2, copyRows: copyRowsAVX2, transpose: transposeAVX2, spin: spinAVX2,
		multiplyBFloat16: multiplyBFloat16AVX2, multiplyInt8: multiplyInt8AVX2, quantise: quantiseAVX2,
		add: addAVX2, mul: mulAVX2, scale: scaleAVX2, axpy: axpyAVX2, dot: dotAVX2, rotate: rotateAVX2, dropout: dropoutAVX2,
		addRows: addRowsAVX2,
		softmax: softmaxAVX2, exponentRows: exponentRowsAVX2, rowsAtOnce: 2, softmaxBackward: softmaxBackwardAVX2,
		forward: [...]func(y, x []float32){GELU: geluAVX2, GELUTanh: geluTanhAVX2, SiLU: siluAVX2, ReLU: reluAVX2},
		backward: [...]func(dx, dy, x []float32){
			GELU: geluBackwardAVX2, GELUTanh: geluTanhBackwardAVX2, SiLU: siluBackwardAVX2, ReLU: reluBackwardAVX2,
		},
		sum: sumAVX2, squares: squaresAVX2, norm: normAVX2,
		normSums: normSumsAVX2, normBackward: normBackwardAVX2, gainGradient: gainGradientAVX2,
		adamW: adamWAVX2,
	}
	s.useVNNI(cpu.X86.HasAVXVNNI, multiplyInt8AVXVNNI, minPanel)
	return s
}
