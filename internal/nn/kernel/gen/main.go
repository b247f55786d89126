// Command gen writes the assembly of package kernel. Run it with go generate in that package's folder.
//
// It is a module of its own so that users of the library do not depend on avo. Each function written here has a plain
// Go twin in package kernel, which says what it computes, and callers there that check every length.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")
	for _, w := range []isa{avx2, avx512} {
		multiply("multiply", w, VFMADD231PS)
		multiplyBFloat16(w)
		spin(w)
		exponentRows(w)
		activations(w)
		slopes(w)
		arithmetic(w)
		addRows(w)
		rotate(w)
		norm(w)
	}
	multiplyInt8("AVX2", avx2, inHalves)
	multiplyInt8("AVXVNNI", avx2, vnni)
	multiplyInt8("AVX512VNNI", avx512, vnni)
	multiplyInt8("EvenAVX512VNNI", avx512, evenVNNI)
	quantise()
	quantiseFully()
	pairs()
	copyRows()
	transpose()
	dot()
	dropout()
	softmax()
	softmaxBackward()
	moments()
	normGradients()
	adamW()
	Generate()
	if err := encode(flag.Lookup("out").Value.String()); err != nil {
		log.Fatal(err)
	}
}

// function writes one function. VZEROUPPER spares Go's own SSE code a penalty afterwards.
func function(name, signature string, body func()) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
	clear(labels)
	body()
	VZEROUPPER()
	RET()
}

// width is that of the vectors in formulas, and held the constants that the current wide function keeps in registers.
var (
	width = avx2
	held  = map[uint32]VecVirtual{}
)

// functionIn writes a function whose formulas have the given width. Its constants are known only once the body is written,
// so they are loaded below it, by a detour.
func functionIn(w isa, name, signature string, body func()) {
	if !w.isWide() {
		function(name+w.name, signature, body)
		return
	}
	function(name+w.name, signature, func() {
		constants, start, done := label("constants"), label("start"), label("end")
		width = w
		JMP(constants)
		here(start)
		body()
		JMP(done)
		here(constants)
		for _, bits := range slices.Sorted(maps.Keys(held)) {
			VPBROADCASTD(patternInMemory(bits)[0], held[bits])
		}
		JMP(start)
		here(done)
		width = avx2
		clear(held)
	})
}

// labels counts the uses of each name in the current function.
var labels = map[string]int{}

// label returns a fresh label.
func label(name string) LabelRef {
	labels[name]++
	return LabelRef(fmt.Sprintf("%s%d", name, labels[name]))
}

// here puts a label at the next instruction.
func here(l LabelRef) { Label(string(l)) }

// countDown repeats body, and takes step from n, for as long as n is at least step.
func countDown(n Register, step int, body func()) {
	loop, done := label("loop"), label("done")
	SUBQ(U8(step), n)
	JL(done)
	here(loop)
	body()
	SUBQ(U8(step), n)
	JGE(loop)
	here(done)
	ADDQ(U8(step), n)
}

// base, length and integer load an argument.
func base(slice string) Register   { return Load(Param(slice).Base(), GP64()) }
func length(slice string) Register { return Load(Param(slice).Len(), GP64()) }
func integer(name string) Register { return Load(Param(name), GP64()) }

// byteStride loads an argument that counts float32s, as bytes.
func byteStride(name string) Register {
	r := integer(name)
	SHLQ(U8(2), r)
	return r
}

func clone(r Register) Register {
	c := GP64()
	MOVQ(r, c)
	return c
}

func address(m Mem) Register {
	r := GP64()
	LEAQ(m, r)
	return r
}

func at(pointer Register, bytes int) Mem { return Mem{Base: pointer, Disp: bytes} }

func indexed(pointer, index Register, scale uint8) Mem {
	return Mem{Base: pointer, Index: index, Scale: scale}
}
