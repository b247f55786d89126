package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// softmax keeps the row's last few elements in a register through all three passes, padded with -Inf, because a load
// that follows a masked store must wait for it.
func softmax() {
	function("softmaxAVX2", "func(x []float32, scale float32) (peak, total float32)", func() {
		x, n := base("x"), length("x")
		end := tail(n)
		last := bySign(end.mask, end.load(x), constant(math.Inf(-1)))

		peaks := last.copies(4)
		sweepWhole(n, len(peaks), func(w window) { peaks[:w.vectors].update(VMAXPS, peaks[:w.vectors], w.load(x)) })
		peak := fold(VMAXPS, peaks)
		result(0, peak)

		scale, sums := mul(scalar("scale"), constant(math.Log2E)), zeros(1)
		exp := func(v vec) vec { return avx2.ops().Exp2(mul(sub(v, peak), scale)) }
		last = exp(last)
		sweepWhole(n, 3, func(w window) {
			e := exp(w.load(x))
			w.store(x, e)
			for i := range e { // one sum, so that -Inf at the end of a row changes no bit of the rest
				sums.plus(e[i : i+1])
			}
		})
		total := fold(VADDPS, sums.plus(last))
		result(1, total)

		inverse := div(constant(1), total)
		sweep(n, 4, func(w window) {
			if w.mask == nil {
				w.store(x, mul(w.load(x), inverse))
			} else {
				w.store(x, mul(last, inverse))
			}
		})
	})
}

// A stack is several rows of a softmax side by side, which hides the latency of their folds.
type stack struct {
	rows           []Register
	index, longest GPVirtual
}

// newStack hides what lies beyond each row's end, up to a multiple of so many numbers, and returns each row's peak.
func newStack(multiple int) (s stack, peaks vec) {
	s = stack{[]Register{base("x")}, GP64(), GP64()}
	ends, stride, common := base("ends"), byteStride("stride"), GP64()
	MOVLQSX(at(ends, 0), common)
	MOVQ(common, s.longest)
	for len(s.rows) < width.lanes()/4 {
		end := GP64()
		MOVLQSX(at(ends, 4*len(s.rows)), end)
		CMPQ(end, common)
		CMOVQLT(end, common)
		CMPQ(end, s.longest)
		CMOVQGT(end, s.longest)
		s.rows = append(s.rows, address(indexed(s.rows[len(s.rows)-1], stride, 1)))
	}
	ANDQ(I8(-width.lanes()), common)
	ADDQ(U8(multiple-1), s.longest)
	ANDQ(I8(-multiple), s.longest)

	peaks = constant(math.Inf(-1)).copies(len(s.rows))
	XORQ(s.index, s.index)
	s.upTo(common, 1, func() { peaks.update(VMAXPS, peaks, s.cells(4, 0)) })
	s.upTo(s.longest, 1, func() {
		v := bySign(beyond(s.index, ends, len(s.rows)), s.cells(4, 0), constant(math.Inf(-1)))
		v.storeTo(s.cells(4, 0))
		peaks.update(VMAXPS, peaks, v)
	})
	return s, foldEach(VMAXPS, peaks)
}

// upTo goes on from the index, by so many vectors at a time.
func (s stack) upTo(end Register, vectors int, body func()) {
	loop, done := label("loop"), label("done")
	CMPQ(s.index, end)
	JGE(done)
	here(loop)
	body()
	ADDQ(U8(vectors*width.lanes()), s.index)
	CMPQ(s.index, end)
	JL(loop)
	here(done)
}

func (s stack) pass(vectors int, body func()) {
	XORQ(s.index, s.index)
	s.upTo(s.longest, vectors, body)
}

// cells is the place in each row of a vector after the index, where numbers have that many bytes.
func (s stack) cells(bytes uint8, vector int) (cells vec) {
	for _, row := range s.rows {
		cells = append(cells, indexed(row, s.index, bytes).Offset(vector*width.bytes))
	}
	return cells
}

func (v vec) storeTo(places vec) {
	for i := range v {
		VMOVUPS(v[i], places[i])
	}
}

const exponentSignature = "func(x, inverses []float32, ends []int32, stride int, scale float32)"

func exponentRows(w isa) {
	functionIn(w, "exponentRows", exponentSignature, func() {
		s, peaks := newStack(w.lanes())
		scale, sums, cells := mul(scalar("scale"), constant(math.Log2E)), zeros(len(peaks)), s.cells(4, 0)
		s.pass(1, func() {
			e := w.ops().Exp2(mul(sub(cells, peaks), scale))
			e.storeTo(cells)
			sums.plus(e)
		})
		storeInverses(sums)
	})
}

func storeInverses(sums vec) {
	inverses := base("inverses")
	for i, v := range div(constant(1), foldEach(VADDPS, sums)) {
		VMOVSS(firstLanes(v), at(inverses, 4*i))
	}
}

// beyond returns how far each lane at index lies beyond the end of each of so many rows.
func beyond(index GPVirtual, ends Register, rows int) vec {
	first, limits := width.vector(), make(vec, rows)
	VMOVD(index.As32(), first.AsX())
	VPBROADCASTD(first.AsX(), first)
	for i := range limits {
		limits[i] = width.vector()
		VPBROADCASTD(at(ends, 4*i), limits[i])
	}
	places := apply(VPADDD, vec{first}, vec{table("laneNumbers", avx512.lanes(), func(i int) uint32 { return uint32(i) })})
	return apply(VPSUBD, places, limits)
}

func softmaxBackward() {
	function("softmaxBackwardAVX2", "func(dp, p []float32, scale, mean float32)", func() {
		dp, p, scale, mean := base("dp"), base("p"), scalar("scale"), scalar("mean")
		sweep(length("dp"), 4, func(w window) { w.store(dp, mul(mul(w.load(p), scale), sub(w.load(dp), mean))) })
	})
}
