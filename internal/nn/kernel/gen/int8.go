package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/assay/assay/internal/nn/kernel/gen/formula"
)

// A byteDot is a way to sum products of unsigned and signed bytes. The int8 products differ in nothing else.
type byteDot struct {
	startWord int // of the record, where the sums start
	add       func(unsigned, signed, sums VecVirtual)
	finish    func(sums VecVirtual) // leaves 32-bit sums
	even      bool                  // all the groups of a column have one scale
}

var (
	inHalves = byteDot{
		startWord: formula.HalvesWord,
		add: func(unsigned, signed, sums VecVirtual) {
			pairs := YMM()
			VPMADDUBSW(signed, unsigned, pairs)
			VPADDW(pairs, sums, sums)
		},
		finish: func(sums VecVirtual) { VPMADDWD(pattern(0x00010001)[0], sums, sums) },
	}
	vnni = byteDot{
		startWord: formula.WholeWord,
		add:       func(unsigned, signed, sums VecVirtual) { VPDPBUSD(signed, unsigned, sums) },
		finish:    func(VecVirtual) {},
	}
	evenVNNI = byteDot{vnni.startWord, vnni.add, vnni.finish, true}
)

func multiplyInt8(name string, w isa, dot byteDot) {
	const signature = "func(c, start []float32, a, b []uint32, cStride, startStride, aDown, rows, cols, depth, ahead, pace int)"
	function("multiplyInt8"+name, signature, func() {
		var stack Mem
		if !w.isWide() {
			Attributes(0) // the frame is too large for NOSPLIT
			stack = AllocLocal((2*tileRows + 1) * w.bytes)
		}
		p := plannedProduct(w)
		p.addTerms = func(totals tile) { p.accumulateGroups(totals, dot, stack) }
		if dot.even {
			p.compute = func(rows int) tile { return p.scaledOnce(rows, dot) }
		}
		p.allTiles()
	})
}

// scaledOnce sums a tile without its columns' scales, and then takes those of the first group.
func (p *product) scaledOnce(rows int, dot byteDot) tile {
	totals := make(tile, rows)
	totals.each(func(row, half int, _ VecVirtual) {
		totals[row][half] = p.vector()
		VXORPS(totals[row][half], totals[row][half], totals[row][half])
	})
	p.accumulateGroups(totals, dot, Mem{})
	results, scales := p.load(rows), p.pair(at(base("b"), formula.ScaleWord*2*p.bytes))
	results.each(func(row, half int, v VecVirtual) { VFMADD231PS(scales[half], totals[row][half], v) })
	return results
}

// accumulateGroups adds each group's integer sums to the tile's float32 totals. With only sixteen registers, the sums
// borrow those of the totals, which wait on the stack and are back after each group.
func (p *product) accumulateGroups(totals tile, dot byteDot, stack Mem) {
	sums, waiting := totals, func(_, _ int) Mem { return Mem{} }
	if p.isWide() {
		sums = make(tile, len(totals))
		sums.each(func(row, half int, _ VecVirtual) { sums[row][half] = p.vector() })
	} else {
		room := address(stack.Offset(p.bytes - 1))
		ANDQ(I8(-p.bytes), room)
		waiting = func(row, half int) Mem { return at(room, (2*row+half)*p.bytes) }
		totals.each(func(row, half int, v VecVirtual) { VMOVUPS(v, waiting(row, half)) })
	}

	a, b := p.walk(len(sums), false), base("b")
	countDown(integer("depth"), 1, func() {
		for row, sum := range sums {
			VPBROADCASTD(a.column(dot.startWord)[row], sum[0])
			VMOVAPS(sum[0], sum[1])
		}
		p.rounds(formula.GroupWords/unroll, func() {
			p.prefetch(unroll * 2 * p.bytes)
			for k := range unroll {
				right := p.pair(at(b, k*2*p.bytes))
				for row, sum := range sums {
					left := p.vector()
					VPBROADCASTD(a.column(k)[row], left)
					dot.add(right[0], left, sum[0])
					dot.add(right[1], left, sum[1])
				}
			}
			a.advance(unroll)
			ADDQ(U32(unroll*2*p.bytes), b)
		})

		var columnScales [2]VecVirtual
		if !dot.even {
			columnScales = p.pair(at(b, 0))
		}
		for row, sum := range sums {
			rowScale := p.vector()
			VBROADCASTSS(a.column(0)[row], rowScale)
			for half, v := range sum {
				dot.finish(v)
				VCVTDQ2PS(v, v)
				if !dot.even {
					VMULPS(columnScales[half], v, v)
				}
				if p.isWide() {
					VFMADD231PS(rowScale, v, totals[row][half])
				} else {
					VFMADD213PS(waiting(row, half), rowScale, v)
					VMOVUPS(v, waiting(row, half))
				}
			}
		}
		a.advance(formula.RecordWords - formula.GroupWords)
		ADDQ(U32(2*p.bytes), b)
	})
}

// rounds repeats body in a loop.
func (p *product) rounds(n int, body func()) {
	left, round := GP64(), label("round")
	MOVQ(U32(n), left)
	here(round)
	body()
	DECQ(left)
	JNE(round)
}

func (t tile) each(do func(row, half int, v VecVirtual)) {
	for row := range t {
		for half, v := range t[row] {
			do(row, half, v)
		}
	}
}
