package arith

import (
	"strings"
	"unicode"
)

// A Verdict says whether a calculation is right.
type Verdict uint8

// The verdicts.
const (
	Unjudged Verdict = iota // algebra, times of day, text that is cut off or cannot be read with confidence
	Holds                   // exactly
	Rounded                 // holds once the result is rounded, to its last digit or up or down to whole things
	Lenient                 // holds on another usual reading, such as converting units or taking a percentage off
	Wrong                   // holds on no usual reading
)

// OK reports whether the calculation holds on some reading.
func (v Verdict) OK() bool { return v == Holds || v == Rounded || v == Lenient }

// String returns the verdict's name in lower case.
func (v Verdict) String() string {
	if v > Wrong {
		v = Unjudged
	}
	return [...]string{"unjudged", "holds", "rounded", "lenient", "wrong"}[v]
}

// A Calculation is one equals sign with its two sides, so a chain such as a + b = c + d = e is two calculations.
// It is a plain value, safe to share.
type Calculation struct {
	// Start and End are the byte offsets of the whole equation.
	Start, End int

	// Operands are the numbers that are computed with. The two parts of 3/4 are two operands.
	Operands []Number

	// Operators holds one of + - * / ^ % for each operator among the operands. It is empty for "2 hours = 120 minutes".
	Operators string

	// Result is the stated result. If Restated is set, the right side is another expression, which Result covers.
	Result   Number
	Restated bool

	// Annotation reports that the equation stands within << and >>. Text that repeats it is not listed again.
	Annotation bool

	Verdict Verdict

	// Fault is set if the verdict is Wrong: "16 - 3 - 4 is 9, not 8".
	Fault string
}

// Check returns the calculations of a step, in the order of their results.
// If cutOff is set the text may stop anywhere, so an equation that runs to its end is unjudged.
func Check(step string, cutOff bool) []Calculation {
	r := read(step, cutOff)
	defer r.release()
	r.find()
	return r.calculations()
}

// Faults returns the faults of the calculations that are wrong.
func Faults(calculations []Calculation) []string {
	var faults []string
	for i := range calculations {
		if calculations[i].Verdict == Wrong {
			faults = append(faults, calculations[i].Fault)
		}
	}
	return faults
}

func (r *reader) calculations() []Calculation {
	if len(r.found) == 0 {
		return nil
	}
	calculations := make([]Calculation, 0, len(r.found))
	for i := range r.found {
		if !r.found[i].echo {
			calculations = append(calculations, r.calculation(&r.found[i]))
		}
	}
	return calculations
}

func (r *reader) calculation(f *finding) Calculation {
	left, right := r.offsets(f.left), r.offsets(f.right)
	c := Calculation{
		Start: min(left.from, right.from), End: max(left.to, right.to, r.tokens[f.remainder].end),
		Operands: make([]Number, 0, f.left.numbers), Result: r.result(f),
		Restated: f.restates, Annotation: f.annotation, Verdict: f.verdict,
	}
	operators := make([]byte, 0, 16)
	for i := f.left.from; i < f.left.to; i++ {
		t := r.terms[i]
		if i > f.left.from && r.terms[i-1].endsOperand() && t.startsOperand() {
			operators = append(operators, '*')
		}
		switch t.kind {
		case numeral:
			n := r.number(t.token)
			if t.flip {
				n.Value = n.Value.neg()
			}
			c.Operands = append(c.Operands, n)
		case operator:
			operators = append(operators, symbol(t.op))
		}
	}
	c.Operators = string(operators)
	if f.verdict == Wrong {
		c.Fault = r.fault(f)
	}
	return c
}

func (r *reader) result(f *finding) Number {
	first := r.firstNumber(f.right).token
	switch {
	case f.right.numbers == 1 && !f.restates:
		return r.number(first)
	case !f.restates && r.startsFraction(first):
		return r.fraction(first)
	}
	at := r.offsets(f.right)
	v, _ := r.evaluate(r.termsOf(f.right), reading{})
	return Number{Start: at.from, End: at.to, Value: v}
}

func symbol(op byte) byte {
	switch op {
	case opOf, opOff:
		return '*'
	case opFloor, opColon:
		return '/'
	case opRoot:
		return '^'
	}
	return op
}

// fault says what is wrong, without the units and mark-up of the text.
func (r *reader) fault(f *finding) string {
	left, stated := r.spell(f.left), r.spell(f.right)
	v, failed := r.evaluate(r.termsOf(f.left), reading{fractions: r.spacesDivisions(f.left)})
	switch {
	case failed == byZero:
		return left + " divides by zero"
	case failed == unreadable:
		return left + " is not " + stated
	case f.remainder > 0:
		rest := v.sub(v.floor()).mul(r.tokens[r.terms[f.left.to-1].token].value)
		return left + " is " + describeValue(v.floor()) + " remainder " + describeValue(rest) +
			", not " + stated + " remainder " + describeValue(r.tokens[f.remainder].value)
	case r.isFraction(f.right) && v.large == nil && !v.IsInt():
		return left + " is " + v.rat().String() + ", not " + stated
	case f.right.forms&Percent != 0 && !f.restates:
		if f.left.forms&Percent != 0 || !r.hasHundred(r.termsOf(f.left)) {
			v = v.mul(whole(100))
		}
		return left + " is " + describeValue(v) + "%, not " + stated
	}
	return left + " is " + describeValue(v) + ", not " + stated
}

// spacesDivisions reports whether a side sets its divisions apart from its fractions, as 6 ÷ 1/2 does.
func (r *reader) spacesDivisions(s side) bool {
	for _, t := range r.termsOf(s) {
		if t.kind == operator && t.op == '/' && !r.tokens[t.token].is(joining) {
			return true
		}
	}
	return false
}

func describeValue(v Value) string {
	if text := v.rounded(10); v.IsInt() || v.mul(whole(1e6)).IsInt() && text == v.String() {
		return shorten(text)
	}
	return "about " + shorten(v.rounded(6))
}

// shorten puts an ellipsis for the middle of a text too long to read.
func shorten(text string) string {
	if len(text) <= 120 {
		return text
	}
	return strings.ToValidUTF8(text[:70]+"…"+text[len(text)-40:], "")
}

// spell writes a side out as plain arithmetic.
func (r *reader) spell(s side) string {
	var b strings.Builder
	for i := s.from; i < s.to; i++ {
		t := r.terms[i]
		switch {
		case t.kind == numeral:
			b.WriteString(r.spellNumeral(t))
		case t.kind == operator:
			b.WriteString(r.spellOperator(t, i > s.from && r.terms[i-1].endsOperand()))
		case s.len() == 5 && r.isFraction(s), r.enclosesOneNumber(i):
		case t.kind == opening:
			b.WriteByte('(')
		default:
			b.WriteByte(')')
		}
	}
	return shorten(b.String())
}

// enclosesOneNumber reports whether term i is a brace round a single number, as in 2^{10}.
func (r *reader) enclosesOneNumber(i int) bool {
	brace := r.source(&r.tokens[r.terms[i].token])
	return brace == "{" && r.term(i+2).kind == closing || brace == "}" && r.term(i-2).kind == opening
}

func (r *reader) spellNumeral(number term) string {
	t := &r.tokens[number.token]
	text := r.source(t)
	plain := !strings.ContainsFunc(text, func(c rune) bool {
		return !strings.ContainsRune("0123456789.,/% -", c) && !unicode.Is(unicode.Sc, c)
	})
	if v := t.value; !plain || number.flip {
		if number.flip {
			v = v.neg()
		}
		if text = v.String(); t.form&Percent != 0 {
			text += "%"
		}
	}
	if minor := r.token(number.minor); number.minor > 0 {
		text += " " + t.unitText + " " + minor.value.String() + " " + minor.unitText
	}
	return text
}

func (r *reader) spellOperator(t term, binary bool) string {
	switch {
	case t.op == opRoot:
		return "√"
	case t.op == opOf:
		return " of "
	case t.op == opOff:
		return " off "
	case t.op == opFloor:
		return " // "
	case t.op == opModulo:
		return " mod "
	case !binary || t.op == '^' || r.tokens[t.token].is(joining):
		return string(t.op)
	}
	return " " + string(symbol(t.op)) + " "
}
