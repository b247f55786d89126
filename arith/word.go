package arith

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// lexWord reads a word, which may turn out to be a number, part of the number before it, or an operator.
func (r *reader) lexWord() {
	end := r.wordEnd()
	var buffer [16]byte // longer than any word that has a meaning here
	w := buffer[:copy(buffer[:], r.text[r.at:end])]
	for i := range w {
		w[i] |= 0x20
	}
	size := end - r.at
	if r.extendNumeral(w, end) || r.lexNumberWord(w, size) || r.lexOperatorWord(w, size) {
		return
	}
	if isFunction(w) || size > 1 && r.byteAt(end) == '(' && isDigit(r.byteAt(end+1)) {
		r.emit(variable, 0, size)
		return
	}
	c := classOf(w)
	if last := r.last(); last.kind == numeral && last.unitText == "" && last.form&Label == 0 && (c == noun || c == heading) {
		r.attachUnit(last, w, end)
	}
	r.emit(word, 0, size).class = c
}

// wordEnd finds the end of a word, which may hold apostrophes and hyphens.
func (r *reader) wordEnd() int {
	for i := r.at; ; {
		i = r.skipLetters(i)
		c, size := utf8.DecodeRuneInString(r.text[i:])
		switch {
		case size > 1 && unicode.IsLetter(c):
		case (c == '\'' || c == '’' || c == '_') && isLetter(r.byteAt(i+size)):
		case c == '-' && isLetter(r.byteAt(i+1)) && isLetter(r.byteAt(i+2)) && !isNumberWord(r.text[r.at:i]):
		default:
			return i
		}
		i += size
	}
}

func isNumberWord(w string) bool {
	if len(w) > 9 {
		return false
	}
	lower := []byte(strings.ToLower(w))
	return cardinal(lower) >= 0 || string(lower) == "half"
}

func (r *reader) attachUnit(t *token, w []byte, end int) {
	rest := r.text[r.at:]
	if string(w) == "am" || string(w) == "pm" || string(w) == "noon" || len(rest) >= 3 &&
		(strings.EqualFold(rest[:3], "a.m") || strings.EqualFold(rest[:3], "p.m")) || strings.HasPrefix(rest, "o'clock") {
		t.form |= Clock
		return
	}
	u := unitOf(w)
	if len(w) == 1 && u == noUnit {
		return
	}
	if len(w) == 1 || len(w) == 2 && u == noUnit && t.end == r.at {
		t.flags |= lettered
	}
	t.unitText = r.text[r.at:end]
	if t.unit == noUnit {
		t.unit = u
	}
	if u == dollar || u == cent {
		t.form |= Money
	}
}

// extendNumeral takes a word into the numeral just before it: 5 percent, 3 million, twenty-five, two thirds.
func (r *reader) extendNumeral(w []byte, end int) bool {
	t := r.last()
	if t.kind != numeral || t.form&(Label|Ordinal|Clock|Percent) != 0 || r.at-t.end > 8 {
		return false
	}
	spelt := t.form == Word && t.class != multiplier
	switch n, power, parts := cardinal(w), magnitude(w), partsOf(w); {
	case string(w) == "percent":
		t.form |= Percent
	case power > 0 && spelt && t.scale > int8(power) && t.value.large == nil: // the hundred of "one thousand two hundred"
		rest := whole(t.value.num % powerOfTen(min(int(t.scale), 9)).num)
		t.value = t.value.sub(rest).add(rest.mul(powerOfTen(power)))
	case power > 0 && int(t.scale) < power && !r.token(len(r.tokens)-2).is(joining):
		t.value, t.scale = t.value.mul(powerOfTen(power)), int8(power)
		t.flags &^= ambiguous
	case spelt && n > 0 && t.value.num >= 20 && (t.value.num%100 == 0 || t.value.num%10 == 0 && n < 10):
		t.value = t.value.add(whole(n))
	case spelt && parts > 0 && t.value.num < parts && (string(w) != "quarters" || r.byteAt(r.at-1) == '-' || r.follows(end, "of")):
		t.value, t.form = t.value.quo(whole(parts)), Word|Fraction
	default:
		return false
	}
	t.end, r.at = end, end
	return true
}

// follows reports whether the next word after offset i is w.
func (r *reader) follows(i int, w string) bool {
	i = r.skipBlanks(i)
	return r.text[i:r.skipLetters(i)] == w
}

func (r *reader) lexNumberWord(w []byte, size int) bool {
	v, c, ok := quantity(w)
	form, power := Word, magnitude(w)
	switch n, parts := cardinal(w), partsOf(w); {
	case ok && r.last().kind == numeral && c == noun:
		r.last().unit = dozen
	case ok:
	case n >= 0:
		v = whole(n)
	case power > 0:
		v = powerOfTen(power)
	case parts > 0 && strings.EqualFold(r.source(r.last()), "a") && (r.follows(r.at+size, "of") || r.follows(r.at+size, "as")):
		v = ratio(1, parts)
	default:
		return false
	}
	if !v.IsInt() {
		form |= Fraction
	}
	if string(w) == "half" && r.addHalf(size) {
		return true
	}
	t := r.emit(numeral, 0, size)
	t.value, t.form, t.class, t.scale = v, form, c, int8(power)
	return true
}

// addHalf completes "two and a half".
func (r *reader) addHalf(size int) bool {
	n := len(r.tokens)
	t := r.token(n - 3)
	if t.kind != numeral || r.token(n-2).class != and || r.source(r.last()) != "a" {
		return false
	}
	r.at += size
	t.value, t.form, t.end, r.tokens = t.value.add(ratio(1, 2)), t.form|Fraction, r.at, r.tokens[:n-2]
	return true
}

// phrase returns the length of the word at hand together with the next, if that is w, and otherwise size.
func (r *reader) phrase(size int, w string) int {
	if r.follows(r.at+size, w) {
		return r.skipBlanks(r.at+size) + len(w) - r.at
	}
	return size
}

func (r *reader) lexOperatorWord(w []byte, size int) bool {
	switch string(w) {
	case "plus":
		r.emit(operator, '+', size)
	case "minus":
		r.emit(operator, '-', size)
	case "mod", "modulo":
		r.emit(operator, opModulo, size)
	case "sqrt":
		r.emit(operator, opRoot, size)
	case "multiplied":
		return r.emitPhrase('*', size, "by")
	case "divided":
		return r.emitPhrase('/', size, "by")
	case "added":
		return r.emitPhrase('+', size, "to")
	case "squared", "cubed":
		r.emit(operator, '^', 0)
		t := r.emit(numeral, 0, size)
		t.value, t.form = whole(2), Word
		if w[0] == 'c' {
			t.value = whole(3)
		}
	case "equals", "equal":
		r.lexEqualsWord(r.phrase(size, "to"))
	case "is", "gives", "makes":
		r.emitEquals(size, verbal)
	default:
		return false
	}
	return true
}

func (r *reader) emitPhrase(op byte, size int, second string) bool {
	both := r.phrase(size, second)
	if both > size {
		r.emit(operator, op, both)
	}
	return both > size
}

// lexEqualsWord makes one sign of "is equal to" and "is approximately equal to".
func (r *reader) lexEqualsWord(size int) {
	var f flags
	if r.last().class == hedge {
		f = approximate
		r.drop()
	}
	if r.last().is(verbal) {
		r.drop()
	}
	r.emit(equals, 0, size).flags = f
}
