package main

// As in package kernel.
const (
	hashStep   = 0x9e3779b1
	hashFirst  = 0x21f0aaad
	hashSecond = 0x735a2d97
	drawBits   = 24
)

func dropout() {
	function("dropout", "func(y, x []float32, scale float32, threshold, state, salt uint32)", func() {
		y, x := base("y"), base("x")
		scale, threshold, salt := scalar("scale"), scalar("threshold"), scalar("salt")
		laneNumbers := fresh(1, func(_ int, r *register) { emit("VMOVQ $0x100000000, $0x300000002, V%d", r) })
		state := iadd.of(scalar("state"), mulIntegers(laneNumbers, pattern(hashStep)))
		sweep(length("y"), 4, func(w *window) {
			var states vec
			for range w.vectors {
				states = append(states, state.copies(1)...)
				state.update(iadd, state, pattern(lanes*hashStep%(1<<32)))
			}
			draw := shiftRight(hash(states, salt), 32-drawBits)
			w.store(y, zeroWhere(greaterUnsigned(threshold, draw), mul(w.load(x), scale)))
		})
	})
}

func hash(h, salt vec) vec {
	h = ixor.of(mulIntegers(ixor.of(h, shiftRight(h, 16)), pattern(hashFirst)), salt)
	return mulIntegers(ixor.of(h, shiftRight(h, 15)), pattern(hashSecond))
}
