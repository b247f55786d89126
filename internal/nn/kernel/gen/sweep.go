package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// lanes is the number in an AVX2 vector.
const lanes = 8

// A window is the stretch of its slices that one round of a loop works on: whole vectors, or one under a mask.
type window struct {
	index   Register
	vectors int
	mask    vec
}

// sweep writes body three times: for groups of vectors, for single vectors, and for the masked rest of n elements.
func sweep(n Register, group int, body func(window)) {
	index := sweepWhole(n, group, body)
	done := label("done")
	CMPQ(index, n)
	JE(done)
	body(tail(n))
	here(done)
}

// sweepWhole leaves out the masked rest, and returns where that begins.
func sweepWhole(n Register, group int, body func(window)) Register {
	index, left := GP64(), clone(n)
	XORQ(index, index)
	for _, vectors := range []int{group, 1} {
		countDown(left, width.lanes()*vectors, func() {
			body(window{index: index, vectors: vectors})
			ADDQ(U8(width.lanes()*vectors), index)
		})
	}
	return index
}

// tail is the window on what is left of n elements after the whole vectors, which may be nothing.
func tail(n Register) window {
	index, rest := clone(n), clone(n)
	ANDQ(I8(-width.lanes()), index)
	ANDQ(U8(width.lanes()-1), rest)
	if width.isWide() {
		mask := K()
		KMOVW(lowBits(rest).As32(), mask)
		return window{index: index, vectors: 1, mask: vec{mask}}
	}
	return window{index: index, vectors: 1, mask: vec{at(maskFor(rest), 0)}.inRegisters()}
}

// maskFor returns the address of n set lanes, for n up to sixteen, followed by sixteen clear ones.
func maskFor(n Register) Register {
	ones := table("masks", 4*lanes, func(i int) uint32 {
		if i < 2*lanes {
			return math.MaxUint32
		}
		return 0
	})
	back := clone(n)
	NEGQ(back)
	return address(indexed(address(ones), back, 4).Offset(4 * 2 * lanes))
}

// load reads the window of a slice. Masked lanes are zero.
func (w window) load(slice Register) vec {
	v := make(vec, w.vectors)
	for i := range v {
		switch v[i] = width.vector(); {
		case w.mask == nil:
			VMOVUPS(w.place(slice, i), v[i])
		case width.isWide():
			VMOVUPS_Z(w.place(slice, i), w.mask[0], v[i])
		default:
			VMASKMOVPS(w.place(slice, i), w.mask[0], v[i])
		}
	}
	return v
}

func (w window) store(slice Register, v vec) {
	for i := range v {
		switch {
		case w.mask == nil:
			VMOVUPS(v[i], w.place(slice, i))
		case width.isWide():
			VMOVUPS(v[i], w.mask[0], w.place(slice, i))
		default:
			VMASKMOVPS(v[i], w.mask[0], w.place(slice, i))
		}
	}
}

// only clears the masked lanes of v, to keep them out of a sum.
func (w window) only(v vec) vec {
	switch {
	case w.mask == nil:
		return v
	case width.isWide():
		return apply(func(ops ...Op) { VMOVAPS_Z(ops[0], w.mask[0], ops[2]) }, v, v)
	default:
		return and(v, w.mask)
	}
}

func (w window) place(slice Register, vector int) Mem {
	return indexed(slice, w.index, 4).Offset(width.bytes * vector)
}
