package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// An isa is a vector width. The widths differ in nothing else but how they mask a row's end.
type isa struct {
	name   string
	bytes  int // in a vector
	vector func() VecVirtual
	edge   func(cols Register) edge
	and    func(...Op)
}

var (
	avx2   = isa{"AVX2", 32, YMM, vectorEdge, func(ops ...Op) { VPAND(ops[0], ops[1], ops[2]) }}
	avx512 = isa{"AVX512", 64, ZMM, opmaskEdge, VPANDD}
)

// all is these bits in every lane of a vector of this width.
func (w isa) all(bits uint32) Mem {
	return table(fmt.Sprintf("wide%08x", bits), 2*lanes, func(int) uint32 { return bits })
}

// A tile is up to six rows of two vectors. Twelve sums, a row of the panel and two broadcasts fill sixteen registers.
const (
	tileRows = 6
	unroll   = 4
	line     = 64 // bytes in a cache line
)

type tile [][2]VecVirtual

// An edge moves the first few columns of a tile, and touches no memory beyond them. Calling it readies the masks.
type edge func() (load, store func(half int, m Mem, v VecVirtual))

func vectorEdge(cols Register) edge {
	table := maskFor(cols)
	return func() (load, store func(int, Mem, VecVirtual)) {
		masks := [2]VecVirtual{YMM(), YMM()}
		VMOVUPS(at(table, 0), masks[0])
		VMOVUPS(at(table, 32), masks[1])
		return func(half int, m Mem, v VecVirtual) { VMASKMOVPS(m, masks[half], v) },
			func(half int, m Mem, v VecVirtual) { VMASKMOVPS(v, masks[half], m) }
	}
}

func opmaskEdge(cols Register) edge {
	masks, bits := [2]Register{K1, K2}, GP64()
	XORQ(bits, bits)
	BTSQ(cols, bits)
	DECQ(bits)
	KMOVW(bits.As32(), masks[0])
	SHRQ(U8(16), bits)
	KMOVW(bits.As32(), masks[1])
	return func() (load, store func(int, Mem, VecVirtual)) {
		return func(half int, m Mem, v VecVirtual) { VMOVUPS_Z(m, masks[half], v) },
			func(half int, m Mem, v VecVirtual) { VMOVUPS(v, masks[half], m) }
	}
}

// A product is the state that lasts from one tile of a panel to the next, further down.
type product struct {
	isa
	columns           edge
	c, start, a, rows Register
	next, pace        Register // what to prefetch, and how far that moves in one unrolled round
	halved            bool     // the panel is in BF16
}

func multiply(width isa) {
	const signature = "func(c, start, a, b []float32, cStride, startStride, aDown, aAcross, rows, cols, depth, ahead int)"
	function("multiply"+width.name, signature, func() {
		p := product{isa: width, columns: width.edge(integer("cols"))}
		p.c, p.start, p.a, p.rows = base("c"), base("start"), base("a"), integer("rows")
		p.planPrefetch()
		transposed, done := label("transposed"), label("finish")
		CMPQ(integer("aAcross"), U8(1))
		JNE(transposed)
		p.tiles(false, done)
		here(transposed)
		p.tiles(true, done)
		here(done)
	})
}

// multiplyHalved is the same product for a panel in BF16. The caller plans the prefetching.
func multiplyHalved(width isa) {
	const signature = "func(c, start, a []float32, b []uint32, cStride, startStride, aDown, rows, cols, depth, ahead, pace int)"
	function("multiplyHalved"+width.name, signature, func() {
		p := product{isa: width, columns: width.edge(integer("cols")), halved: true}
		p.c, p.start, p.a, p.rows = base("c"), base("start"), base("a"), integer("rows")
		p.next, p.pace = address(indexed(base("b"), integer("ahead"), 1)), integer("pace")
		done := label("finish")
		p.tiles(false, done)
		here(done)
	})
}

// planPrefetch spreads the fetching of the next panel over sixteen tiles, or hurries if there are fewer.
func (p *product) planPrefetch() {
	const tiles = 16
	p.next, p.pace = address(indexed(base("b"), integer("ahead"), 4)), GP64()
	hurry := GP64()
	MOVQ(U32(unroll*2*p.bytes/tiles), p.pace)
	MOVQ(U32(line), hurry)
	CMPQ(p.rows, U8(tiles*tileRows))
	CMOVQLT(hurry, p.pace)
}

// tiles covers all the rows. Under four rows a tile has too few sums to hide the latency of a multiply-add, so seven to
// nine rows go as four and the rest.
func (p *product) tiles(transposed bool, done LabelRef) {
	choose := label("choose")
	var height [tileRows + 1]LabelRef
	for rows := 1; rows <= tileRows; rows++ {
		height[rows] = label(fmt.Sprintf("rows%d_", rows))
	}
	here(choose)
	CMPQ(p.rows, U8(tileRows+4))
	JGE(height[tileRows])
	CMPQ(p.rows, U8(tileRows))
	JG(height[4])
	JE(height[tileRows])
	TESTQ(p.rows, p.rows)
	JE(done)
	for rows := tileRows - 1; rows > 1; rows-- {
		CMPQ(p.rows, U8(rows))
		JE(height[rows])
	}
	for rows := 1; rows <= tileRows; rows++ {
		here(height[rows])
		sums := p.load(rows)
		p.accumulate(sums, transposed)
		p.store(sums)
		down := integer("aDown")
		IMUL3Q(U8(4*rows), down, down)
		ADDQ(down, p.a)
		SUBQ(U8(rows), p.rows)
		JMP(choose)
	}
}

// load starts a tile's sums, and moves start past them.
func (p *product) load(rows int) tile {
	load, _ := p.columns()
	sums, stride := make(tile, rows), byteStride("startStride")
	for i := range sums {
		for half := range 2 {
			sums[i][half] = p.vector()
			load(half, at(p.start, half*p.bytes), sums[i][half])
		}
		ADDQ(stride, p.start)
	}
	return sums
}

// accumulate adds every term to a tile's sums.
func (p *product) accumulate(sums tile, transposed bool) {
	a, b, depth := p.walk(len(sums), transposed), base("b"), integer("depth")
	rowBytes, fetched := 2*p.bytes, line
	if p.halved {
		rowBytes, fetched = p.bytes, unroll*p.bytes
	}
	for _, terms := range []int{unroll, 1} {
		countDown(depth, terms, func() {
			if terms == unroll {
				for offset := 0; offset < fetched; offset += line {
					PREFETCHT1(at(p.next, offset))
				}
				ADDQ(p.pace, p.next)
			}
			for k := range terms {
				p.term(sums, a.column(k), at(b, k*rowBytes))
			}
			a.advance(terms)
			ADDQ(U32(terms*rowBytes), b)
		})
	}
}

// term adds the outer product of one column of a and one row of the panel.
func (p *product) term(sums tile, column []Mem, row Mem) {
	right := [2]VecVirtual{p.vector(), p.vector()}
	VMOVUPS(row, right[0])
	if p.halved {
		p.and(p.all(0xffff0000), right[0], right[1])
		VPSLLD(U8(16), right[0], right[0])
	} else {
		VMOVUPS(row.Offset(p.bytes), right[1])
	}
	for i, sum := range sums {
		left := p.vector()
		VBROADCASTSS(column[i], left)
		VFMADD231PS(right[0], left, sum[0])
		VFMADD231PS(right[1], left, sum[1])
	}
}

// A walker goes along the columns of a tile's rows of a: column for each k of a round in order, then advance.
type walker struct {
	column  func(k int) []Mem
	advance func(terms int)
}

func (p *product) walk(rows int, transposed bool) walker {
	if transposed {
		return walkTransposed(clone(p.a), rows)
	}
	return walkPlain(clone(p.a), rows)
}

// walkPlain reaches three rows from each pointer.
func walkPlain(a Register, rows int) walker {
	stride, pointers := byteStride("aDown"), []Register{a}
	if rows > 3 {
		pointers = append(pointers, address(indexed(a, stride, 2)))
		ADDQ(stride, pointers[1])
	}
	return walker{
		column: func(k int) (column []Mem) {
			for _, p := range pointers {
				column = append(column, at(p, 4*k), indexed(p, stride, 1).Offset(4*k), indexed(p, stride, 2).Offset(4*k))
			}
			return column
		},
		advance: func(terms int) {
			for _, p := range pointers {
				ADDQ(U8(4*terms), p)
			}
		},
	}
}

func walkTransposed(a Register, rows int) walker {
	stride := byteStride("aAcross")
	return walker{
		column: func(k int) (column []Mem) {
			if k > 0 {
				ADDQ(stride, a)
			}
			for i := range rows {
				column = append(column, at(a, 4*i))
			}
			return column
		},
		advance: func(int) { ADDQ(stride, a) },
	}
}

// store writes a tile, and moves c past it. Masked stores are slow on Zen, so a row has one at most.
// After a full panel there is probably another, whose part of these rows is fetched now.
func (p *product) store(sums tile) {
	partial, narrow, stored := label("partial"), label("narrow"), label("stored")
	stride, cols, lanes := byteStride("cStride"), integer("cols"), p.bytes/4
	eachRow := func(write func(left, right VecVirtual)) {
		for _, sum := range sums {
			write(sum[0], sum[1])
			ADDQ(stride, p.c)
		}
	}
	CMPQ(cols, U8(2*lanes))
	JL(partial)
	eachRow(func(left, right VecVirtual) {
		VMOVUPS(left, at(p.c, 0))
		VMOVUPS(right, at(p.c, p.bytes))
		for end := 2*p.bytes + line; end <= 4*p.bytes; end += line {
			PREFETCHT1(at(p.c, end-4))
		}
	})
	JMP(stored)

	here(partial)
	_, masked := p.columns()
	CMPQ(cols, U8(lanes))
	JLE(narrow)
	eachRow(func(left, right VecVirtual) {
		VMOVUPS(left, at(p.c, 0))
		masked(1, at(p.c, p.bytes), right)
	})
	JMP(stored)

	here(narrow)
	eachRow(func(left, _ VecVirtual) { masked(0, at(p.c, 0), left) })
	here(stored)
}
