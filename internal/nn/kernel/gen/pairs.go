package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// pairs writes the functions on words of two BF16 numbers.
func pairs() {
	multiply("multiplyPairs", avx512, VPDPWSSD) // which stands for VDPBF16PS until encode has run

	const signature = "func(words, lower, upper []float32, stride, lowerStride, upperStride, rows, cols int)"
	functionIn(avx512, "pair", signature, func() {
		words, lower, upper, cols := base("words"), base("lower"), base("upper"), integer("cols")
		countDown(integer("rows"), 1, func() {
			sweep(cols, 2, func(w window) {
				// A head's rows lie pages apart, where the processor foresees nothing, and the heads to their right come next.
				for _, row := range []Register{lower, upper} {
					next := address(indexed(row, cols, 8))
					for i := range w.vectors {
						PREFETCHT1(w.place(next, i))
					}
				}
				w.store(words, paired(w.load(lower), w.load(upper)))
			})
			ADDQ(byteStride("stride"), words)
			ADDQ(byteStride("lowerStride"), lower)
			ADDQ(byteStride("upperStride"), upper)
		})
	})

	functionIn(avx512, "exponentPairs", exponentSignature, func() {
		s, peaks := newStack(2 * width.lanes())
		scale, sums := mul(scalar("scale"), constant(math.Log2E)), zeros(len(peaks))
		offsets := mul(peaks, scale)
		exp := func(vector int) vec {
			t := s.cells(4, vector).inRegisters()
			e := roughExp2(t.update(VFMSUB213PS, scale, offsets))
			sums.plus(e)
			return e
		}
		s.pass(2, func() { paired(exp(0), exp(1)).storeTo(s.cells(2, 0)) })
		storeInverses(sums)
	})
}

// paired rounds two vectors to BF16, and puts them in the lower and the upper halves of one.
func paired(lower, upper vec) vec {
	const secondWhereThird = 0xd8 // a truth table: the second operand where the third is set, and elsewhere the first
	round := func(v vec) vec { return apply(VPADDD, v, pattern(1<<15)) }
	blend := func(ops ...Op) { VPTERNLOGD(U8(secondWhereThird), ops[0], ops[1], ops[2]) }
	return shiftRight(round(lower), 16).update(blend, round(upper), pattern(0xffff0000))
}

// roughExp2 is 2^t with a relative error of 1e-4, a twentieth of BF16's rounding.
func roughExp2(t vec) vec {
	return apply(VSCALEFPS, polynomial(fraction(t), 0.99992522, 0.69583354, 0.22606716, 0.07802452), t)
}
