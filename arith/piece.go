package arith

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay/internal/expr"
)

// A role says what a piece of text does to the formula around it.
type role uint8

const (
	space    role = iota
	plain         // a part that the reader of prose understands too
	advanced      // a part that it does not
	unclear       // a part that may be read in two ways
	joiner        // an operator, which may carry a formula over a line break
	opener
	closer
	remark // opens brackets that hold words
	fence  // ends a formula, though a sign may still follow
	newLine
	comma
	words // or a relation other than equality
	fullStop

	// The signs.
	equalTo
	nearlyEqualTo
	congruentTo
	rewrittenAs // "factors as"
)

// piece returns the role and the length of what the text holds next.
func (s *survey) piece() (role, int) {
	switch c := s.text[s.at]; {
	case isDigit(c):
		return plain, 1
	case isBlank(c):
		return space, 1
	case isLetter(c):
		return s.letters()
	case c == '\\':
		return s.command()
	case c >= utf8.RuneSelf:
		return s.symbol()
	case c == '$':
		return s.dollar()
	case c == '{', c == '}', c == ')', c == '+', c == '/': // these mean the same everywhere
		return roleOfMark(c), 1
	}
	return s.punctuation()
}

func (s *survey) punctuation() (role, int) {
	rest, before, after := s.text[s.at:], byteAt(s.text, s.at-1), byteAt(s.text, s.at+1)
	switch c := rest[0]; {
	case hasAnyPrefix(rest, "=>", "->", "<=", ">=", "=?", "?=", ":=", "<<", ">>"), strings.HasPrefix(rest, "!=") && isBlank(before):
		return words, 2
	case (c == '-' || c == '*') && !s.inMath() && isBullet(s.text, s.at):
		return words, 1
	case strings.HasPrefix(rest, "=="):
		return equalTo, 2
	case strings.HasPrefix(rest, "**") && (!isDigit(before) && before != ')' || !isDigit(after)):
		return space, 2
	case strings.HasPrefix(rest, "...") && (s.level().dangles || s.inMath() || before == ')' || byteAt(rest, 3) == '('):
		return advanced, 3
	case c == '^' && s.inMath() && isDigit(after) && isDigit(byteAt(rest, 2)): // TeX raises only one digit, but few who write it do
		return unclear, 1
	case c == '.' && isDigit(before) && hasAnyPrefix(rest[1:], `\overline`, `\bar`, `\dot{`),
		c == '.' && isDigit(after), c == ',' && isDigit(before) && startsThousands(rest[1:]):
		return plain, 1
	case c == '!' && (s.inMath() || isDigit(before) || before == ')'),
		c == '_' && (s.inMath() || isAlphanumeric(before) && (isAlphanumeric(after) || after == '{')),
		c == '|' && (s.inMath() || before > ' ' || after > ' '),
		c == ':' && (s.inMath() || isDigit(before) && isDigit(after)),
		c == '\'' && isDigit(before) && strings.Contains(s.text[max(0, s.at-12):s.at], "°"),
		(c == '\'' || c == '#' || c == '@') && s.inMath():
		return advanced, 1
	case c == '(' && !s.inMath() && isLetter(after) && isLetter(byteAt(rest, 2)) && isLetter(byteAt(rest, 3)) &&
		!isNotation(rest[1:skipLetters(rest, 1)]):
		return remark, 1
	case c == ',' && strings.HasPrefix(rest, ", we "):
		if relation, size := s.signInWords(); size > 0 {
			return relation, size
		}
	case c == '\n' && !s.inMath() && len(s.levels) > 1:
		return fullStop, 1
	}
	return roleOfMark(rest[0]), 1
}

func roleOfMark(c byte) role {
	switch c {
	case '=':
		return equalTo
	case '+', '-', '*', '/', '^':
		return joiner
	case '%':
		return plain
	case '(', '[', '{':
		return opener
	case ')', ']', '}':
		return closer
	case '\n':
		return newLine
	case '&', '`':
		return fence
	case ',', ';':
		return comma
	case '~':
		return space
	}
	return words
}

// isBullet reports whether the mark at an offset starts a line, with a blank after it.
func isBullet(text string, at int) bool {
	before := strings.TrimRight(text[max(0, at-40):at], " \t")
	return isBlank(byteAt(text, at+1)) && (before == "" || strings.HasSuffix(before, "\n"))
}

func startsThousands(s string) bool {
	s = strings.TrimPrefix(s, `\!`)
	return skipDigits(s, 0) == 3
}

// letters tells unknowns and functions from words.
func (s *survey) letters() (role, int) {
	end := skipLetters(s.text, s.at)
	name := s.text[s.at:end]
	if s.inMath() || isNotation(name) && byteAt(s.text, end) != '-' {
		return advanced, len(name)
	}
	if relation, size := s.signInWords(); size > 0 {
		return relation, size
	}
	before, after := byteAt(s.text, s.at-1), byteAt(s.text, skipBlanks(s.text, end))
	l := s.level()
	if l.dangles && !l.parted && len(name) == 2 && hasAnyPrefix(s.text[end:], "^", "²") || isDigit(before) && name == "a" {
		return advanced, len(name) // prose would take it for a word
	}
	amongOperators := l.dangles && !l.parted || isDigit(before) || before == '(' || before == ')' || after == '^' || after == '+'
	if len(name) == 1 && name != "a" && name != "A" && name != "I" && before != '\'' ||
		len(name) <= 3 && amongOperators || len(name) == 1 && !isLetter(after) {
		return plain, len(name)
	}
	return words, len(name)
}

// signInWords reads a phrase that stands for an equals sign.
func (s *survey) signInWords() (role, int) {
	left, rest := s.level().current, s.text[s.at:]
	if left.len() == 0 {
		return words, 0
	}
	if size := prefixAmong(rest, "equals ", "is equal to ", "evaluates to ", "simplifies to ", "reduces to "); size > 0 {
		return equalTo, size
	}
	size := prefixAmong(rest, "factors as ", "factors into ", "factors to ", "can be factored as ", "can be factored into ",
		"expands to ", "expands into ", "can be expanded as ", "can be expanded to ")
	if size == 0 && isRewritingVerb(s.text[max(0, left.from-16):left.from]) {
		size = prefixAmong(rest, "as ", "into ", "gives us ", "gives ", "yields ", "to get ", ", we get ", ", we obtain ")
	}
	return rewrittenAs, size
}

// isRewritingVerb reports whether a text ends in the like of "Expanding".
func isRewritingVerb(text string) bool {
	text = strings.TrimSuffix(strings.TrimRight(text, ` $\(`), "ing")
	return strings.HasSuffix(text, "xpand") || strings.HasSuffix(text, "actor")
}

// isNotation reports whether a run of letters in plain text names a function or a constant.
func isNotation(name string) bool {
	switch name {
	case "sqrt", "cbrt", "sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan", "log", "ln", "exp",
		"gcd", "lcm", "GCD", "LCM", "floor", "ceil", "abs", "pi":
		return true
	}
	return false
}

func (s *survey) symbol() (role, int) {
	c, size := utf8.DecodeRuneInString(s.text[s.at:])
	switch {
	case strings.ContainsRune("×·⋅∙∗÷−–", c):
		return joiner, size
	case c == '≡':
		return congruentTo, size
	case c == '≈':
		return nearlyEqualTo, size
	case strings.ContainsRune("≠≤≥→⇒⟹⇔∴∈", c):
		return words, size
	case superscript(c) >= 0, c == '°':
		return plain, size
	case unicode.IsSpace(c), unicode.Is(unicode.Sc, c):
		return space, size
	case strings.ContainsRune("…⋯⌊⌋⌈⌉", c), unicode.In(c, unicode.Sm, unicode.Greek, unicode.Mn, unicode.Lm):
		return advanced, size
	case unicode.IsNumber(c):
		if _, ok := expr.VulgarFraction(c); ok {
			return plain, size
		}
		return advanced, size
	}
	return words, size
}

func isAlphanumeric(c byte) bool { return isDigit(c) || isLetter(c) }

// prefixAmong returns the length of the first of some prefixes that s has, or 0.
func prefixAmong(s string, prefixes ...string) int {
	for _, prefix := range prefixes {
		if s != "" && s[0] == prefix[0] && strings.HasPrefix(s, prefix) {
			return len(prefix)
		}
	}
	return 0
}

func hasAnyPrefix(s string, prefixes ...string) bool { return prefixAmong(s, prefixes...) > 0 }
