package arith

import (
	"errors"
	"math/big"
	"slices"
	"strconv"

	"github.com/assay/assay/internal/expr"
)

// Fuel, as package expr counts it, bounds the work on one text.
const (
	baseFuel    = 200_000
	fuelPerByte = 20
	maxBits     = 8192 // a larger result is not judged
)

// A reading is one way to understand an expression. The zero reading is the school one.
type reading struct {
	fractions   bool // 6 ÷ 1/2 divides by a half, and 6 / 2 × 10^3 by two thousand
	barePercent bool // 25% is 25
	markup      bool // 80 - 25% takes a quarter off
	other       bool // 1,200 is 1.2
	unscaled    bool // 3 million is 3
	dash        bool // a leading dash is a sign if it looked like a bullet, and the reverse
	wideShare   bool // half of 12 + 4 is 8
	tight       bool // 23(1/2) is 23.5, and 8/2(2) is 2
	floors      bool // 200/125 is 1, as in counting multiples
	repeating   bool // 0.33 is a third

	base int64 // if set, that of the numerals

	family *[unitCount]int64 // if set, its units are converted to target
	target unit
}

// evaluate returns the value of some terms under a reading.
func (r *reader) evaluate(terms []term, how reading) (expr.Rat, error) {
	r.calculator.Fuel -= len(terms)
	if len(terms) == 1 && terms[0].kind == numeral {
		return r.valueOf(terms[0], &how), nil
	}
	if r.calculator.Fuel < 0 || len(terms) > maxTerms {
		return expr.Rat{}, expr.ErrTooLarge
	}
	v, err := r.compute(r.translate(terms, &how))
	if err != nil {
		return expr.Rat{}, err
	}
	return r.real(v)
}

// A computation is the outcome of some tokens, and the fuel that it took.
type computation struct {
	tokens  []expr.Token
	reading expr.Reading
	value   expr.Value
	err     error
	fuel    int
}

// compute recalls the last few computations, since most readings leave a side as it is. They cost the same fuel again.
func (r *reader) compute(tokens []expr.Token) (expr.Value, error) {
	same := func(a, b expr.Token) bool { return a.Kind == b.Kind && a.Value == b.Value && a.Name == b.Name }
	calculator := &r.calculator
	for i := range r.recent {
		c := &r.recent[i]
		if c.fuel > 0 && c.fuel <= calculator.Fuel && c.reading == calculator.Reading && slices.EqualFunc(c.tokens, tokens, same) {
			calculator.Fuel -= c.fuel
			return c.value, c.err
		}
	}
	before := calculator.Fuel
	v, err := calculator.Compute(tokens)
	if calculator.Fuel >= 0 {
		c := &r.recent[r.computed%len(r.recent)]
		*c = computation{append(c.tokens[:0], tokens...), calculator.Reading, v, err, before - calculator.Fuel}
		r.computed++
	}
	return v, err
}

// real returns a real value as a rational. One that is irrational is good to 14 digits.
func (r *reader) real(v expr.Value) (expr.Rat, error) {
	if exact, ok := v.Exact(); ok {
		if r.burn(exact); exact.Bits() > maxBits {
			return expr.Rat{}, expr.ErrTooLarge
		}
		return exact, nil
	}
	if near, ok := v.Float64(); ok && near != 0 {
		if short, ok := new(big.Rat).SetString(strconv.FormatFloat(near, 'e', 13, 64)); ok {
			return expr.FromBig(short), nil
		}
	}
	return expr.Rat{}, expr.ErrUndefined
}

// isUnreadable reports whether an error says nothing against the text, as a division by zero does.
func isUnreadable(err error) bool { return err != nil && !errors.Is(err, expr.ErrDivisionByZero) }

// burn pays for comparing v, whose cost grows with the square of its size.
func (r *reader) burn(v expr.Rat) {
	if !isSmall(v) {
		words := v.Bits()/64 + 4
		r.calculator.Fuel -= words * words
	}
}

func (r *reader) valueOf(number term, how *reading) expr.Rat {
	t := &r.tokens[number.token]
	v := t.value
	r.burn(v)
	if how.other && t.is(ambiguous) {
		v = t.other
	}
	if how.repeating {
		v = unround(t)
	}
	if how.base > 0 {
		v = inBase(v, how.base)
	}
	if number.minor > 0 {
		size, _ := partOf(r.tokens[number.minor].unit, t.unit)
		v = v.Add(r.tokens[number.minor].value.Mul(size))
	}
	if number.flip || how.dash && t.is(dashed) {
		v = v.Neg()
	}
	if how.unscaled {
		v = v.Mul(expr.PowerOfTen(-int(t.scale)))
	}
	if t.form&Percent != 0 && !how.barePercent {
		v = v.Quo(expr.Int(100))
	}
	if how.family != nil && how.family[t.unit] > 0 {
		v = v.Mul(expr.Ratio(how.family[t.unit], how.family[how.target]))
	}
	return v
}

// inBase reads the digits of v in another base, if they are all digits of it.
func inBase(v expr.Rat, base int64) expr.Rat {
	if n, err := strconv.ParseInt(v.String(), int(base), 64); err == nil {
		return expr.Int(n)
	}
	return v
}
