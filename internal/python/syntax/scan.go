package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type kind uint8

const (
	end    kind = iota
	symbol      // an operator, a bracket or a keyword
	name
	number
	quoted // a string with its prefix and quotes
	newline
	indent
	dedent
)

type token struct {
	text        string
	kind        kind
	line, start int32
}

// CPython's own limits.
const (
	maxBrackets = 200
	maxIndents  = 100
)

// margin is an indentation, measured with tabs as eight columns and as one. The two must agree on what is deeper.
type margin struct{ wide, narrow int }

type scanner struct {
	source   string
	at, line int
	tokens   []token
	margins  []margin
	open     []token // brackets
}

// scan appends the tokens of source, whose first line has the given number and whose lines end in \n.
func scan(tokens []token, source string, line int) []token {
	s := scanner{source: source, line: line, tokens: tokens, margins: make([]margin, 1, 8)}
	for s.at < len(source) {
		if s.indentation() {
			s.logicalLine()
		}
	}
	for range s.margins[1:] {
		s.emit(dedent, s.at)
	}
	s.emit(end, s.at)
	return s.tokens
}

func (s *scanner) emit(k kind, start int) {
	s.tokens = append(s.tokens, token{s.source[start:s.at], k, int32(s.line), int32(start)})
}

func (s *scanner) peek(ahead int) byte {
	if s.at+ahead < len(s.source) {
		return s.source[s.at+ahead]
	}
	return 0
}

func (s *scanner) skipComment() {
	if n := strings.IndexByte(s.source[s.at:], '\n'); n >= 0 {
		s.at += n
	} else {
		s.at = len(s.source)
	}
}

// indentation reads the start of a line and reports whether code follows. If not, it passes the line.
func (s *scanner) indentation() bool {
	var m margin
	for ; ; s.at++ {
		switch s.peek(0) {
		case ' ':
			m = margin{m.wide + 1, m.narrow + 1}
		case '\t':
			m = margin{m.wide/8*8 + 8, m.narrow + 1}
		case '\f':
			m = margin{}
		case '#', '\n', 0:
			s.skipComment()
			if s.at < len(s.source) {
				s.at++
				s.line++
			}
			return false
		case '\\':
			if s.peek(1) == '\n' {
				unsupported(s.line, "a line that holds only a backslash")
			}
			return true
		default:
			s.moveTo(m)
			return true
		}
	}
}

func (s *scanner) moveTo(m margin) {
	top := func() margin { return s.margins[len(s.margins)-1] }
	if m.wide > top().wide && m.narrow > top().narrow {
		if len(s.margins) >= maxIndents {
			fail("IndentationError", s.line, "too many levels of indentation")
		}
		s.margins = append(s.margins, m)
		s.emit(indent, s.at)
	}
	dedented := false
	for ; m.wide < top().wide; dedented = true {
		s.margins = s.margins[:len(s.margins)-1]
		s.emit(dedent, s.at)
	}
	if dedented && m.wide != top().wide {
		fail("IndentationError", s.line, "unindent does not match any outer indentation level")
	}
	if m != top() {
		fail("TabError", s.line, "inconsistent use of tabs and spaces in indentation")
	}
}

func (s *scanner) logicalLine() {
	for s.at < len(s.source) {
		switch c := s.source[s.at]; {
		case c == ' ' || c == '\t' || c == '\f':
			s.at++
		case isLetter(c):
			s.word()
		case isDigit(c) || c == '.' && isDigit(s.peek(1)):
			s.number()
		case c == '"' || c == '\'':
			s.quoted(s.at)
		case c == '#':
			s.skipComment()
		case c == '\n' && len(s.open) == 0:
			s.emit(newline, s.at)
			s.at++
			s.line++
			return
		case c == '\n':
			s.at++
			s.line++
		case c == '\\':
			if s.peek(1) != '\n' || s.peek(2) == 0 {
				invalid(s.line, "unexpected character after line continuation character")
			}
			s.at += 2
			s.line++
		default:
			s.operator()
		}
	}
	if len(s.open) > 0 {
		last := s.open[len(s.open)-1]
		invalid(int(last.line), "'%s' was never closed", last.text)
	}
	s.emit(newline, s.at)
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= utf8.RuneSelf }

func (s *scanner) word() {
	start := s.at
	var bits byte
	for ; isLetter(s.peek(0)) || isDigit(s.peek(0)); s.at++ {
		bits |= s.source[s.at]
	}
	word := s.source[start:s.at]
	if c := s.peek(0); c == '"' || c == '\'' {
		switch strings.ToLower(word) {
		case "r", "u", "f", "b", "fr", "rf", "br", "rb":
			s.quoted(start)
			return
		}
	}
	if bits >= utf8.RuneSelf {
		s.checkName(word)
	}
	switch word {
	case "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del",
		"elif", "else", "except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal",
		"not", "or", "pass", "raise", "return", "try", "while", "with", "yield":
		s.emit(symbol, start)
	case "__debug__":
		unsupported(s.line, word)
	default:
		s.emit(name, start)
	}
}

func (s *scanner) checkName(word string) {
	for i, r := range word {
		if r != '_' && !unicode.In(r, unicode.L, unicode.Nl) && (i == 0 || !unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc)) {
			invalid(s.line, "invalid character %q (%U)", r, r)
		}
	}
	if !norm.NFKC.IsNormalString(word) {
		unsupported(s.line, "a name that Unicode normalisation would change")
	}
}

// number finds a numeral's end. The parser checks its form.
func (s *scanner) number() {
	start := s.at
	digits := func() {
		for isDigit(s.peek(0)) || s.peek(0) == '_' {
			s.at++
		}
	}
	digits()
	if s.peek(0) == '.' {
		s.at++
		digits()
	}
	if sign := s.peek(1); s.peek(0)|0x20 == 'e' && (sign == '+' || sign == '-') {
		s.at += 2
	}
	for _, keyword := range [...]string{"and", "else", "for", "if", "in", "is", "not", "or"} {
		if isLetter(s.peek(0)) && strings.HasPrefix(s.source[s.at:], keyword) && s.source[start:s.at]+keyword != "0or" {
			s.emit(number, start)
			return
		}
	}
	for isLetter(s.peek(0)) || isDigit(s.peek(0)) {
		s.at++
	}
	s.emit(number, start)
}

func (s *scanner) quoted(start int) {
	quote := s.source[s.at : s.at+1]
	if s.peek(1) == quote[0] && s.peek(2) == quote[0] {
		quote = s.source[s.at : s.at+3]
	}
	for s.at += len(quote); s.peek(0) != quote[0] || !strings.HasPrefix(s.source[s.at:], quote); s.at++ {
		switch c := s.peek(0); {
		case c == 0 || c == '\n' && len(quote) == 1:
			invalid(s.line, "unterminated string literal")
		case c == '\\':
			s.at++
		}
	}
	s.at += len(quote)
	s.emit(quoted, start)
	s.line += strings.Count(s.source[start:s.at], "\n")
}

func (s *scanner) operator() {
	start, c := s.at, s.source[s.at]
	switch {
	case c == '.' && s.peek(1) == '.' && s.peek(2) == '.':
		s.at += 3
	case c == '-' && s.peek(1) == '>':
		s.at += 2
	case strings.IndexByte("+-*/%@&|^<>=:", c) >= 0 || c == '!' && s.peek(1) == '=':
		if s.at++; s.peek(0) == c && strings.IndexByte("*/<>", c) >= 0 {
			s.at++
		}
		if s.peek(0) == '=' {
			s.at++
		}
	case strings.IndexByte("()[]{},.;~", c) >= 0:
		s.at++
	default:
		invalid(s.line, "invalid character %q", c)
	}
	s.emit(symbol, start)
	switch c {
	case '(', '[', '{':
		if s.open = append(s.open, s.tokens[len(s.tokens)-1]); len(s.open) > maxBrackets {
			invalid(s.line, "too many nested parentheses")
		}
	case ')', ']', '}':
		if len(s.open) == 0 {
			invalid(s.line, "unmatched '%c'", c)
		}
		s.open = s.open[:len(s.open)-1]
	}
}
