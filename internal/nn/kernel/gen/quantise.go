package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/assay/assay/internal/nn/kernel/gen/formula"
)

// quantise finds all the scales before it rounds, since two short loops overlap their rounds better than a long one.
func quantise() {
	function("quantiseAVX2", "func(records []uint32, x []float32)", func() {
		eachGroup := func(body func(record Register, group vec)) {
			records, x := base("records"), base("x")
			countDown(length("x"), formula.GroupSize, func() {
				group := make(vec, formula.GroupSize/lanes)
				for i := range group {
					group[i] = at(x, 4*lanes*i)
				}
				body(records, group)
				ADDQ(U32(4*formula.GroupSize), x)
				ADDQ(U8(4*formula.RecordWords), records)
			})
		}
		eachGroup(func(record Register, group vec) {
			VMOVSS(firstLanes(groupScale(group.inRegisters())[0]), at(record, 4*formula.ScaleWord))
		})
		eachGroup(func(record Register, group vec) {
			scale := YMM()
			VBROADCASTSS(at(record, 4*formula.ScaleWord), scale)
			group = mul(div(constant(1), vec{scale}), group)
			for _, v := range group {
				VCVTPS2DQ(v, v)
			}
			storeBytes(record, group)
			storeSums(record, group)
		})
	})
}

// byHalf combines the lanes of one vector that belong to the same half of a group, and leaves the result in each of them.
func byHalf(instruction func(...Op), v vec) vec {
	other := YMM()
	VPERM2F128(U8(1), v[0], v[0], other)
	v = apply(instruction, v, vec{other})
	return apply(instruction, v, swapped(v, swapLanes))
}

func groupScale(group vec) vec {
	squares, pair := zeros(1), zeros(1)
	for i := range group {
		v := group[i : i+1]
		squares.plusProduct(v, v)
		pair.update(VMAXPS, pair, apply(VMAXPS, abs(v), abs(add(v, swapped(v, swapLanes)))))
	}
	squares = byHalf(VADDPS, squares)
	// Compared as unsigned integers, a NaN is the largest of all.
	norm := sqrt(apply(VPMAXUD, squares, swapped(squares, swapPairs)))
	least := atLeast(mul(fold(VMAXPS, pair), constant(1.0/formula.LargestPair)), constant(formula.LeastScale))
	return apply(VPMAXUD, mul(norm, constant(1.0/formula.LargestNorm)), least)
}

func storeBytes(records Register, group vec) {
	order := vec{table("packOrder", lanes, func(i int) uint32 { return uint32(i/2 + i%2*4) })}.inRegisters()
	for i := 0; i < len(group); i += 4 {
		low, high := apply(VPACKSSDW, group[i:i+1], group[i+1:i+2]), apply(VPACKSSDW, group[i+2:i+3], group[i+3:i+4])
		bytes := apply(VPACKSSWB, low, high)
		VPERMD(bytes[0], order[0], bytes[0])
		VMOVUPS(bytes[0], at(records, lanes*i))
	}
}

func storeSums(records Register, group vec) {
	sums := zeros(1)
	for i := range group {
		sums.update(VPSUBD, sums, group[i:i+1])
	}
	halves := shiftLeft(byHalf(VPADDD, sums), 7)[0].(VecVirtual).AsX()
	first, second := GP32(), GP32()
	VMOVD(halves, first)
	VPEXTRD(U8(2), halves, second)
	MOVW(first.As16(), at(records, 4*formula.HalvesWord))
	MOVW(second.As16(), at(records, 4*formula.HalvesWord+2))
	ADDL(second, first)
	MOVL(first, at(records, 4*formula.WholeWord))
}

// quantiseFully is for VNNI, whose sums cannot overflow. It works on several groups side by side.
func quantiseFully() {
	functionIn(avx512, "quantiseFully", "func(records []uint32, x []float32, least float32)", func() {
		records, x, groups := base("records"), base("x"), length("x")
		SHRQ(U8(bits.TrailingZeros(formula.GroupSize)), groups)
		order := vec{table("widePackOrder", width.lanes(), func(i int) uint32 { return uint32(i/4 + i%4*4) })}.inRegisters()
		least := turned(scalar("least"), 1)
		for _, n := range []int{4, 2, 1} {
			countDown(groups, n, func() {
				store := func(move func(...Op), v vec, word int) {
					for i := range v {
						move(v[i], at(records, 4*(i*formula.RecordWords+word)))
					}
				}
				firstLane := func(ops ...Op) { VMOVSS(firstLanes(ops[0]), ops[1]) }
				var parts [4]vec
				for p := range parts {
					for i := range n {
						parts[p] = append(parts[p], at(x, 4*formula.GroupSize*i+p*width.bytes))
					}
				}
				// With the sign turned round to the lowest bit, unsigned integers compare by size, and a NaN is the largest of all.
				largest := apply(VPMAXUD, turned(parts[0], 1), least)
				for _, part := range parts[1:] {
					largest.update(VPMAXUD, largest, turned(part, 1))
				}
				scale := mul(turned(foldEach(VPMAXUD, largest), 31), constant(-1.0/128))
				store(firstLane, scale, formula.ScaleWord)
				inverse := div(constant(1), scale)
				whole := func(p int) vec {
					v := mul(inverse, parts[p])
					return v.update(func(ops ...Op) { VCVTPS2DQ(ops[1:]...) }, v, v)
				}
				bytes := apply(VPACKSSWB, apply(VPACKSSDW, whole(0), whole(1)), apply(VPACKSSDW, whole(2), whole(3)))
				store(VMOVUPS, apply(VPERMD, order, bytes), 0)
				sums := foldEach(VPADDD, zeros(n).update(VPDPBUSD, pattern(0x80808080), bytes))
				store(firstLane, apply(VPSUBD, pattern(0), sums), formula.WholeWord)
				ADDQ(U32(4*formula.GroupSize*n), x)
				ADDQ(U32(4*formula.RecordWords*n), records)
			})
		}
	})
}

// turned rotates the bits of each lane to the left.
func turned(v vec, by U8) vec {
	out := make(vec, len(v))
	for i := range v {
		out[i] = width.vector()
		VPROLD(by, v[i], out[i])
	}
	return out
}
