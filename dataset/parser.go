package dataset

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/assay/assay/internal/limit"
)

// A parser reads JSON values. It is our own because encoding/json gives neither lines, nor the order of fields, nor the
// bytes of Windows-1252. It also takes Python's NaN and Infinity, and trailing commas.
type parser struct {
	*input
	python bool // also take 'text', True, False and None, as pandas writes a list into a cell
	values int  // in the current record
}

func (p *parser) value(depth int) (value, error) {
	if p.values++; p.values > maxRecordValues {
		return value{}, limit.Errorf("the record holds more than %d values", maxRecordValues)
	}
	if depth > maxDepth {
		return value{}, limit.Errorf("the record is nested more than %d deep", maxDepth)
	}
	switch c := p.skipSpace(); {
	case c == '{' || c == '[':
		return p.container(depth)
	case p.isQuote(c):
		s, err := p.string()
		return value{kind: text, text: s}, err
	default:
		return p.word()
	}
}

func (p *parser) container(depth int) (value, error) {
	v, closer := value{kind: list}, byte(']')
	if p.peek() == '{' {
		v, closer = value{kind: object, items: make([]value, 0, 3)}, '}'
	}
	p.pos++
	err := p.members(closer, func(name string) error {
		item, err := p.value(depth + 1)
		v.items = append(v.items, item.named(name))
		return err
	})
	return v, err
}

// members calls read at each value of the list or object that has just been opened, and then passes its closer.
func (p *parser) members(closer byte, read func(name string) error) error {
	for p.skipSpace() != int(closer) {
		var name string
		var err error
		if closer == '}' {
			if name, err = p.fieldName(); err != nil {
				return err
			}
		}
		if err = read(name); err != nil {
			return err
		}
		if c := p.skipSpace(); c == ',' {
			p.pos++
		} else if c != int(closer) {
			return p.expected(fmt.Sprintf("a comma or %q", closer))
		}
	}
	p.pos++
	return nil
}

func (p *parser) fieldName() (string, error) {
	if !p.isQuote(p.peek()) {
		return "", p.expected("a field name in double quotes")
	}
	name, err := p.string()
	if err != nil {
		return "", err
	}
	if p.skipSpace() != ':' {
		return "", p.expected("a colon")
	}
	p.pos++
	return name, nil
}

func (p *parser) isQuote(c int) bool { return c == '"' || c == '\'' && p.python }

// skipSpace returns the next byte that is not white space, without consuming it.
func (p *parser) skipSpace() int {
	for {
		switch c := p.peek(); c {
		case ' ', '\t':
			p.pos++
		case '\n', '\r':
			p.skipLineEnd()
		default:
			return c
		}
	}
}

var jsonNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?|NaN|-?Infinity)$`)
})

// word reads a number, true, false or null.
func (p *parser) word() (value, error) {
	from := p.pos
	for c := p.peek(); isLetter(c) || c >= '0' && c <= '9' || c == '-' || c == '+' || c == '.'; c = p.peek() {
		p.pos++
	}
	word := string(p.buf[from:p.pos])
	switch {
	case word == "":
		return value{}, p.expected("a value")
	case word == "null" || p.python && (word == "None" || word == "nan"):
		return value{}, nil
	case word == "true" || word == "false" || p.python && (word == "True" || word == "False"):
		return value{kind: boolean, text: strings.ToLower(word)}, nil
	case jsonNumber().MatchString(word):
		return value{kind: number, text: word}, nil
	}
	return value{}, fmt.Errorf("invalid JSON: expected a value, found %q", abridge(word))
}

func isLetter(c int) bool { return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' }

func (p *parser) string() (string, error) {
	quote := p.buf[p.pos]
	p.pos++
	from, escaped := p.pos, false
	for {
		buf, i := p.buf, p.pos
		for i < len(buf) && buf[i] != quote && buf[i] != '\\' && buf[i] != '\n' {
			i++
		}
		p.pos = i
		switch p.peek() {
		case '\n', endOfInput:
			return "", errors.New("invalid JSON: a string is not closed by the end of its line")
		case '\\':
			escaped = true
			if p.pos++; p.peek() != endOfInput {
				p.pos++
			}
		case int(quote):
			s, err := decodeText(p.buf[from:p.pos])
			if p.pos++; err != nil || !escaped {
				return s, err
			}
			return p.unescape(s)
		}
	}
}

func (p *parser) unescape(s string) (string, error) {
	var out strings.Builder
	out.Grow(len(s))
	for {
		i := strings.IndexByte(s, '\\')
		if i < 0 {
			out.WriteString(s)
			return out.String(), nil
		}
		out.WriteString(s[:i])
		r, rest, ok := p.escape(s[i:])
		if !ok {
			return "", fmt.Errorf("invalid JSON: bad escape %#q: a backslash is written twice", fmt.Sprintf("%.6s", s[i:]))
		}
		out.WriteRune(r)
		s = rest
	}
}

// escape decodes the escape that s starts with. Half a surrogate pair becomes U+FFFD.
func (p *parser) escape(s string) (r rune, rest string, ok bool) {
	if i := strings.IndexByte(`"\/bfnrt`, s[1]); i >= 0 {
		return rune("\"\\/\b\f\n\r\t"[i]), s[2:], true
	}
	if first, ok := codeUnit(s); ok {
		second, _ := codeUnit(s[6:])
		if pair := utf16.DecodeRune(first, second); pair != utf8.RuneError {
			return pair, s[12:], true
		}
		return first, s[6:], true
	}
	r, _, rest, err := strconv.UnquoteChar(s, '\'')
	return r, rest, err == nil && p.python
}

func codeUnit(s string) (rune, bool) {
	if len(s) < 6 || s[:2] != `\u` {
		return 0, false
	}
	unit, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(unit), err == nil
}

func (p *parser) expected(what string) error {
	if p.peek() == endOfInput {
		return fmt.Errorf("invalid JSON: expected %s, but the file ends", what)
	}
	r, _ := utf8.DecodeRune(p.buf[p.pos:])
	return fmt.Errorf("invalid JSON: expected %s, found %q", what, r)
}
