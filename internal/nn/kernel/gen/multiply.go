package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A tile is up to six rows of two vectors. Twelve sums, a row of the panel and two broadcasts fill sixteen registers.
const (
	tileRows = 6
	unroll   = 4
	line     = 64 // bytes in a cache line
)

type tile [][2]VecVirtual

// A product is the state that lasts from one tile of a panel to the next, further down.
type product struct {
	isa
	columns           edge
	c, start, a, rows Register
	next              Register // what to prefetch
	pace              Op       // how far that moves in one unrolled round
	leisurely         bool     // that is at most a line
	multiplyAdd       func(...Op)
	addTerms          func(sums tile)
	compute           func(rows int) tile // by default, load and addTerms
}

const multiplySignature = "func(c, start, a, b []float32, cStride, startStride, aDown, aAcross, rows, cols, depth, ahead int)"

func multiply(name string, w isa, multiplyAdd func(...Op)) {
	function(name+w.name, multiplySignature, func() {
		p := newProduct(w)
		p.multiplyAdd = multiplyAdd
		p.planPrefetch()
		transposed, done := label("transposed"), label("finish")
		CMPQ(integer("aAcross"), U8(1))
		JNE(transposed)
		p.addTerms = func(sums tile) { p.accumulate(sums, false, 2*p.bytes, line, p.pair) }
		p.tiles(done)
		here(transposed)
		p.addTerms = func(sums tile) { p.accumulate(sums, true, 2*p.bytes, line, p.pair) }
		p.tiles(done)
		here(done)
	})
}

// multiplyBFloat16 is the same product for a panel in BF16.
func multiplyBFloat16(w isa) {
	const signature = "func(c, start, a []float32, b []uint32, cStride, startStride, aDown, rows, cols, depth, ahead, pace int)"
	function("multiplyBFloat16"+w.name, signature, func() {
		p := plannedProduct(w)
		p.addTerms = func(sums tile) { p.accumulate(sums, false, p.bytes, unroll*p.bytes, p.widened) }
		p.allTiles()
	})
}

func newProduct(w isa) *product {
	p := &product{isa: w, multiplyAdd: VFMADD231PS, columns: w.edge(integer("cols"))}
	p.c, p.start, p.a, p.rows = base("c"), base("start"), base("a"), integer("rows")
	p.compute = func(rows int) tile {
		sums := p.load(rows)
		p.addTerms(sums)
		return sums
	}
	return p
}

// plannedProduct starts a product whose caller plans the prefetching.
func plannedProduct(w isa) *product {
	p := newProduct(w)
	p.next = address(indexed(base("b"), integer("ahead"), 1))
	pace, _ := Param("pace").Resolve()
	p.pace = pace.Addr
	return p
}

// allTiles starts with a loop of its own for many rows, which share the fetching and so need only a line of it in a round.
func (p *product) allTiles() {
	many, few, done := label("many"), label("few"), label("finish")
	CMPQ(p.pace, U8(line))
	JG(few)
	here(many)
	CMPQ(p.rows, U8(tileRows+4))
	JL(few)
	p.leisurely = true
	p.tile(tileRows)
	p.leisurely = false
	JMP(many)
	here(few)
	p.tiles(done)
	here(done)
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
func (p *product) tiles(done LabelRef) {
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
		p.tile(rows)
		JMP(choose)
	}
}

func (p *product) tile(rows int) {
	p.store(p.compute(rows))
	down := integer("aDown")
	IMUL3Q(U8(4*rows), down, down)
	ADDQ(down, p.a)
	SUBQ(U8(rows), p.rows)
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

// accumulate adds every term to a tile's sums. read loads a row of the panel, and each round prefetches so many bytes.
func (p *product) accumulate(sums tile, transposed bool, rowBytes, fetched int, read func(Mem) [2]VecVirtual) {
	a, b, depth := p.walk(len(sums), transposed), base("b"), integer("depth")
	for _, terms := range []int{unroll, 1} {
		countDown(depth, terms, func() {
			if terms == unroll {
				p.prefetch(fetched)
			}
			for k := range terms {
				p.term(sums, a.column(k), read(at(b, k*rowBytes)))
			}
			a.advance(terms)
			ADDQ(U32(terms*rowBytes), b)
		})
	}
}

func (p *product) prefetch(bytes int) {
	if p.leisurely {
		bytes = line
	}
	for offset := 0; offset < bytes; offset += line {
		PREFETCHT1(at(p.next, offset))
	}
	ADDQ(p.pace, p.next)
}

// term adds the outer product of one column of a and one row of the panel.
func (p *product) term(sums tile, column []Mem, right [2]VecVirtual) {
	for i, sum := range sums {
		left := p.vector()
		VBROADCASTSS(column[i], left)
		p.multiplyAdd(right[0], left, sum[0])
		p.multiplyAdd(right[1], left, sum[1])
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
