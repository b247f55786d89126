package arith

// Fuel bounds the work on one text. An operation on small numbers burns one unit.
const (
	baseFuel    = 50_000
	fuelPerByte = 10
	maxDepth    = 64
)

// A reading is one way to understand an expression. The zero reading is the school one.
type reading struct {
	fractions   bool // 6 ÷ 1/2 divides by a half
	barePercent bool // 25% is 25
	markup      bool // 80 - 25% takes a quarter off
	other       bool // 1,200 is 1.2
	unscaled    bool // 3 million is 3
	dash        bool // a leading dash is a sign if it looked like a bullet, and the reverse
	wideShare   bool // half of 12 + 4 is 8
	repeating   bool // 0.33 is a third

	family *[unitCount]int64 // if set, its units are converted to target
	target unit
}

type failure uint8

const (
	none failure = iota
	unreadable
	byZero
)

// An evaluator computes an expression by recursive descent.
type evaluator struct {
	*reader
	reading
	rest    []term
	depth   int
	failure failure
}

func (r *reader) evaluate(terms []term, how reading) (Value, failure) {
	e := evaluator{reader: r, reading: how, rest: terms}
	v := e.sum()
	if len(e.rest) > 0 {
		e.failure = unreadable
	}
	return v, e.failure
}

func (e *evaluator) peek(i int) term {
	if i >= len(e.rest) {
		return term{token: -1}
	}
	return e.rest[i]
}

// take consumes the next term if it is one of the given operators, and returns that operator or 0.
func (e *evaluator) take(ops ...byte) byte {
	if t := e.peek(0); t.kind == operator {
		for _, op := range ops {
			if t.op == op {
				e.rest = e.rest[1:]
				return op
			}
		}
	}
	return 0
}

func (e *evaluator) giveUp() Value {
	e.failure, e.rest = unreadable, nil
	return Value{}
}

func (e *evaluator) sum() Value {
	v := e.product()
	for op := e.take('+', '-', opFrom); op != 0; op = e.take('+', '-', opFrom) {
		before, percent := len(e.rest), e.token(e.peek(0).token).form&Percent != 0
		w := e.product()
		if e.markup && percent && len(e.rest) == before-1 {
			w = e.apply('*', v, w)
		}
		v = e.apply(op, v, w)
	}
	return v
}

func (e *evaluator) product() Value {
	v := e.share()
	for {
		op := e.take('*', '/', opFloor, opModulo, opColon)
		if op == 0 && !e.peek(0).startsOperand() {
			return v
		}
		v = e.apply(op, v, e.share())
	}
}

// share reads "a of b", which binds tighter than a division before it.
func (e *evaluator) share() Value {
	v := e.signed()
	for op := e.take(opOf, opOff); op != 0; op = e.take(opOf, opOff) {
		if e.wideShare {
			return e.apply(op, v, e.nested())
		}
		v = e.apply(op, v, e.signed())
	}
	return v
}

// nested reads a sum that stands in no brackets.
func (e *evaluator) nested() Value {
	if e.depth++; e.depth > maxDepth {
		return e.giveUp()
	}
	v := e.sum()
	e.depth--
	return v
}

func (e *evaluator) signed() Value {
	if e.depth++; e.depth > maxDepth {
		return e.giveUp()
	}
	var v Value
	switch e.take('+', '-', opRoot) {
	case '+':
		v = e.signed()
	case '-':
		v = e.signed().neg()
	case opRoot:
		v = e.apply('^', e.signed(), ratio(1, 2))
	default:
		if v = e.operand(); e.take('^') != 0 {
			v = e.apply('^', v, e.signed())
		}
	}
	e.depth--
	return v
}

func (e *evaluator) operand() Value {
	switch t := e.peek(0); t.kind {
	case numeral:
		v := e.valueOf(t)
		e.rest = e.rest[1:]
		if e.peek(1).kind == numeral && e.token(e.peek(0).token).is(joining) && (e.fractions || e.peek(2).op == opOf) {
			bottom := e.valueOf(e.rest[1])
			e.rest = e.rest[2:]
			return e.apply('/', v, bottom)
		}
		return v
	case opening:
		e.rest = e.rest[1:]
		if v := e.sum(); e.peek(0).kind == closing {
			e.rest = e.rest[1:]
			return v
		}
	}
	return e.giveUp()
}

func (e *evaluator) valueOf(number term) Value {
	t := &e.tokens[number.token]
	v := t.value
	e.burn(v)
	if e.other && t.is(ambiguous) {
		v = t.other
	}
	if e.repeating {
		v = unround(t)
	}
	if number.minor > 0 {
		size, _ := partOf(e.tokens[number.minor].unit, t.unit)
		v = v.add(e.tokens[number.minor].value.mul(size))
	}
	if number.flip || e.dash && t.is(dashed) {
		v = v.neg()
	}
	if e.unscaled {
		v = v.mul(powerOfTen(-int(t.scale)))
	}
	if t.form&Percent != 0 && !e.barePercent {
		v = v.quo(whole(100))
	}
	if e.family != nil && e.family[t.unit] > 0 {
		v = v.mul(ratio(e.family[t.unit], e.family[e.target]))
	}
	return v
}

// unround returns the simple fraction that a decimal such as 0.33 or 16.67 was rounded from, or else the decimal.
func unround(t *token) Value {
	if t.places < 2 && (t.form&Percent == 0 || t.places < 1) || t.places > 18 || t.value.mul(whole(20)).IsInt() && t.places > 1 {
		return t.value
	}
	for _, den := range [...]int64{3, 6, 7, 9, 12} {
		exact := t.value.mul(whole(den)).add(ratio(1, 2)).floor().quo(whole(den))
		if !exact.mul(whole(4)).IsInt() && exact.sub(t.value).abs().less(powerOfTen(-int(t.places))) {
			return exact
		}
	}
	return t.value
}

// burn pays for an operation on v, whose cost grows with the square of its size.
func (e *evaluator) burn(v Value) {
	e.fuel--
	if v.large != nil {
		words := v.bits()/64 + 4
		e.fuel -= words * words
	}
}

func (e *evaluator) apply(op byte, v, w Value) Value {
	e.burn(v)
	e.burn(w)
	if e.fuel < 0 || v.bits()+w.bits() > maxBits {
		return e.giveUp()
	}
	switch op {
	case '+':
		return v.add(w)
	case '-':
		return v.sub(w)
	case opFrom:
		return w.sub(v)
	case opOff:
		return w.sub(v.mul(w))
	case '^':
		e.fuel -= 20
		if p, ok := v.pow(w); ok {
			e.burn(p)
			return p
		}
		return e.giveUp()
	case '/', opColon, opFloor, opModulo:
		return e.divide(op, v, w)
	}
	return v.mul(w)
}

func (e *evaluator) divide(op byte, v, w Value) Value {
	if w.Sign() == 0 {
		if e.failure == none {
			e.failure = byZero
		}
		return Value{}
	}
	switch q := v.quo(w); op {
	case opFloor:
		return q.floor()
	case opModulo:
		return v.sub(w.mul(q.floor()))
	default:
		return q
	}
}
