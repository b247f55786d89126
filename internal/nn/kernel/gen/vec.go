package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A vec is one value in a formula, for several vectors at once. Each operation is written for all of them before
// the next, so that their long chains overlap. A vec of one operand stands for the same value in each.
type vec []Op

func (v vec) at(i int) Op { return v[min(i, len(v)-1)] }

// inRegisters loads the parts of v that are in memory.
func (v vec) inRegisters() vec {
	if IsMem(v[0]) {
		return v.copies(len(v))
	}
	return v
}

// copies returns v in n registers that may be overwritten.
func (v vec) copies(n int) vec {
	out := make(vec, n)
	for i := range out {
		out[i] = width.vector()
		VMOVUPS(v.at(i), out[i])
	}
	return out
}

// apply writes an instruction of two sources. Go's assembler lists them in reverse.
func apply(instruction func(...Op), a, b vec) vec {
	a = a.inRegisters()
	out := make(vec, max(len(a), len(b)))
	for i := range out {
		out[i] = width.vector()
		instruction(b.at(i), a.at(i), out[i])
	}
	return out
}

func add(a, b vec) vec { return apply(VADDPS, a, b) }
func sub(a, b vec) vec { return apply(VSUBPS, a, b) }
func mul(a, b vec) vec { return apply(VMULPS, a, b) }
func div(a, b vec) vec { return apply(VDIVPS, a, b) }
func and(a, b vec) vec { return apply(VANDPS, a, b) }
func xor(a, b vec) vec { return apply(VXORPS, a, b) }
func abs(a vec) vec    { return and(a, pattern(1<<31-1)) }

// atLeast and atMost pass on a NaN in x: these instructions return their second source if either is NaN.
func atLeast(x, limit vec) vec { return apply(VMAXPS, limit, x) }
func atMost(x, limit vec) vec  { return apply(VMINPS, limit, x) }

func shiftLeft(x vec, bits U8) vec  { return apply(VPSLLD, x, vec{bits}) }
func shiftRight(x vec, bits U8) vec { return apply(VPSRLD, x, vec{bits}) }

func sqrt(x vec) vec {
	return apply(func(ops ...Op) { VSQRTPS(ops[1:]...) }, x, x)
}

// The comparisons that are true of NaN, so that masking by them passes it on.
const (
	notLess        U8 = 5
	notLessOrEqual U8 = 6
)

// compare sets all the bits of each lane where the comparison holds.
func compare(a vec, predicate U8, b vec) vec {
	return apply(func(ops ...Op) {
		if !width.isWide() {
			VCMPPS(predicate, ops[0], ops[1], ops[2])
			return
		}
		holds := K()
		VCMPPS(predicate, ops[0], ops[1], holds)
		VPMOVM2D(holds, ops[2])
	}, a, b)
}

// bySign is negative where sign has its top bit set, and otherwise positive.
func bySign(sign, negative, positive vec) vec {
	positive = positive.inRegisters()
	out := make(vec, len(sign))
	for i := range out {
		if out[i] = width.vector(); width.isWide() {
			set := K()
			VPMOVD2M(sign[i], set)
			VBLENDMPS(negative.at(i), positive.at(i), set, out[i])
		} else {
			VBLENDVPS(sign[i], negative.at(i), positive.at(i), out[i])
		}
	}
	return out
}

// update writes an instruction that overwrites v, and returns v.
func (v vec) update(instruction func(...Op), a, b vec) vec {
	a = a.inRegisters()
	for i := range v {
		instruction(b.at(i), a.at(i), v[i])
	}
	return v
}

func (v vec) plus(a vec) vec            { return v.update(VADDPS, v, a) }
func (v vec) plusProduct(a, b vec) vec  { return v.update(VFMADD231PS, a, b) }
func (v vec) minusProduct(a, b vec) vec { return v.update(VFNMADD231PS, a, b) }
func (v vec) timesPlus(a, b vec) vec    { return v.update(VFMADD213PS, a, b) }

// polynomial is c[0] + c[1] x + c[2] x² and so on.
func polynomial(x vec, c ...float64) vec {
	p := constant(c[len(c)-1]).copies(len(x))
	for i := len(c) - 2; i >= 0; i-- {
		p.timesPlus(x, constant(c[i]))
	}
	return p
}

func zeros(n int) vec {
	out := make(vec, n)
	for i := range out {
		out[i] = width.vector()
		VXORPS(out[i], out[i], out[i])
	}
	return out
}

// fold combines all the lanes of v, in a fixed order, and leaves the result in every lane.
func fold(instruction func(...Op), v vec) vec {
	for len(v) > 1 {
		v = apply(instruction, v[:len(v)/2], v[len(v)/2:])
	}
	return foldEach(instruction, v)
}

// foldEach is fold for each vector of v by itself.
func foldEach(instruction func(...Op), v vec) vec {
	if width.isWide() {
		v = apply(instruction, v, quarters(v, swapPairs))
		v = apply(instruction, v, quarters(v, swapLanes))
	} else {
		v = apply(instruction, v, apply(func(ops ...Op) { VPERM2F128(U8(1), ops[0], ops[1], ops[2]) }, v, v))
	}
	v = apply(instruction, v, swapped(v, swapPairs))
	return apply(instruction, v, swapped(v, swapLanes))
}

// The orders that swap neighbours, and neighbouring pairs.
const swapLanes, swapPairs U8 = 0xb1, 0x4e

// swapped reorders each four lanes, and quarters the four quarters of a wide vector.
func swapped(v vec, order U8) vec { return apply(VPERMILPS, v, vec{order}) }
func quarters(v vec, order U8) vec {
	return apply(func(ops ...Op) { VSHUFF32X4(order, ops[0], ops[1], ops[2]) }, v, v)
}

// scalar loads a 32-bit argument into every lane.
func scalar(name string) vec {
	argument, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	v := width.vector()
	if argument.Type.Name() == "float32" {
		VBROADCASTSS(argument.Addr, v)
	} else {
		bits := Load(Param(name), GP32())
		VMOVD(bits, v.AsX())
		VPBROADCASTD(v.AsX(), v)
	}
	return vec{v}
}

// result returns the first lane of v.
func result(index int, v vec) {
	to, err := ReturnIndex(index).Resolve()
	if err != nil {
		panic(err)
	}
	VMOVSS(firstLanes(v[0]), to.Addr)
}

func firstLanes(v Op) Op { return v.(VecVirtual).AsX() }

var tables = map[string]Mem{}

// table returns read-only data, which it writes out when first asked for.
func table(name string, size int, word func(i int) uint32) Mem {
	if _, ok := tables[name]; !ok {
		tables[name] = GLOBL(name, RODATA|NOPTR)
		for i := 0; i < size; i += 2 {
			DATA(4*i, U64(uint64(word(i))|uint64(word(i+1))<<32))
		}
	}
	return tables[name]
}

// pattern is these bits in every lane. A wide function has registers to spare, and keeps it in one.
func pattern(bits uint32) vec {
	if width.isWide() {
		if held[bits] == nil {
			held[bits] = ZMM()
		}
		return vec{held[bits]}
	}
	return patternInMemory(bits)
}

func patternInMemory(bits uint32) vec {
	return vec{table(fmt.Sprintf("all%08x", bits), lanes, func(int) uint32 { return bits })}
}

func constant(x float64) vec { return pattern(math.Float32bits(float32(x))) }
