package value

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Spec is a parsed format specification.
type Spec struct {
	Verb      byte // 0 if none
	Precision int  // -1 if none

	fill                      string
	align, sign, grouping     byte
	noNegativeZero, alternate bool
	oddZero                   bool // the flag 0 stands beside an alignment, or before no width
	width                     int
}

// cursor reads a format from left to right.
type cursor struct{ rest string }

// take removes the next byte and returns it, if it is one of a set. Otherwise it returns 0.
func (c *cursor) take(set string) byte {
	if c.rest == "" || strings.IndexByte(set, c.rest[0]) < 0 {
		return 0
	}
	b := c.rest[0]
	c.rest = c.rest[1:]
	return b
}

// number reads digits, or returns -1 if there are none.
func (c *cursor) number() int {
	n := -1
	for d := c.take("0123456789"); d != 0; d = c.take("0123456789") {
		n = min(max(n, 0), math.MaxInt32/20)*10 + int(d-'0') // the cap is beyond any budget
	}
	return n
}

// ParseSpec reads a format specification.
func (t *Thread) ParseSpec(text string, numeric bool) Spec {
	t.Spend(10 + len(text))
	c, s := cursor{text}, Spec{Precision: -1}
	if _, size := utf8.DecodeRuneInString(text); size < len(text) && strings.IndexByte("<>=^", text[size]) >= 0 {
		s.fill, c.rest = text[:size], text[size:]
	}
	s.align, s.sign = c.take("<>=^"), c.take("+- ")
	s.noNegativeZero, s.alternate = c.take("z") != 0, c.take("#") != 0
	s.oddZero = strings.HasPrefix(c.rest, "0") && (s.align != 0 || len(c.rest) == 1 || c.rest[1] < '1' || c.rest[1] > '9')
	if s.fill == "" && c.take("0") != 0 {
		if s.fill = "0"; numeric {
			s.align = cmp.Or(s.align, '=')
		}
	}
	s.width, s.grouping = c.number(), c.take(",_")
	dotted := c.take(".") != 0
	if dotted {
		s.Precision = c.number()
	}
	if s.Verb = c.take("bcdeEfFgGnosxX%"); c.rest != "" || dotted && s.Precision < 0 {
		t.Raise(ValueError, "invalid format specifier '%.40s'", text)
	}
	if s.Verb == 'n' {
		t.Unsupported("the format type 'n'")
	}
	return s
}

// Plain reports whether the specification has none of the flags z, # and _, and uses 0 only in the simplest way.
func (s Spec) Plain() bool {
	return !s.oddZero && !s.noNegativeZero && !s.alternate && s.grouping != '_' && (s.grouping == 0 || s.fill != "0")
}

// Format is format(v, spec).
func (t *Thread) Format(v Value, spec string) string {
	if spec == "" {
		return t.Str(v)
	}
	switch v := plain(v).(type) {
	case string:
		s := t.ParseSpec(spec, false)
		t.checkSpec(v, (s.Verb == 0 || s.Verb == 's') && s.sign == 0 && s.align != '=' && s.grouping == 0 &&
			!s.noNegativeZero && !s.alternate)
		return t.formatText(v, s)
	case float64:
		return t.formatFloat(v, t.ParseSpec(spec, true))
	case int, *big.Int:
		s := t.ParseSpec(spec, true)
		if strings.IndexByte("eEfFgG%", s.Verb) >= 0 {
			return t.formatFloat(t.Float(v), s)
		}
		if s.Verb == 'c' {
			t.Unsupported("the format type 'c'")
		}
		t.checkSpec(v, s.Precision < 0 && !s.noNegativeZero && s.Verb != 's' && (s.grouping != ',' || s.Verb == 0 || s.Verb == 'd'))
		return t.formatInt(t.Big(v), s)
	case Formatter:
		return v.Format(t, spec)
	}
	t.Raise(TypeError, "unsupported format string passed to %s.__format__", TypeOf(v).Name)
	return ""
}

func (t *Thread) checkSpec(v Value, valid bool) {
	if !valid {
		t.Raise(ValueError, "invalid format specifier for object of type '%s'", TypeOf(v).Name)
	}
}

func (t *Thread) formatText(text string, s Spec) string {
	if s.Precision >= 0 {
		text = t.indexText(text, &Slice{Stop: s.Precision}).(string)
	}
	s.align = cmp.Or(s.align, '<')
	return t.pad("", text, s)
}

func (t *Thread) pad(prefix, body string, s Spec) string {
	gap, fill := max(0, s.width-len(prefix)-t.RuneCount(body)), cmp.Or(s.fill, " ")
	t.Allocate(1, len(body)+gap*len(fill))
	switch s.align {
	case '<':
		return prefix + body + t.Repeat(fill, gap)
	case '^':
		return t.Repeat(fill, gap/2) + prefix + body + t.Repeat(fill, gap-gap/2)
	case '=':
		return prefix + t.Repeat(fill, gap) + body
	}
	return t.Repeat(fill, gap) + prefix + body
}

// LayOut signs, groups and pads a decimal numeral that has no sign.
func (t *Thread) LayOut(negative bool, numeral string, s Spec) string {
	rest := strings.TrimLeft(numeral, "0123456789")
	return t.layOut(negative, "", numeral[:len(numeral)-len(rest)], rest, 3, s)
}

func (t *Thread) layOut(negative bool, prefix, digits, rest string, group int, s Spec) string {
	if negative {
		prefix = "-" + prefix
	} else if s.sign == '+' || s.sign == ' ' {
		prefix = string(s.sign) + prefix
	}
	if s.grouping != 0 && digits != "" {
		if room := s.width - len(prefix) - len(rest); s.fill == "0" && s.align == '=' { // the zeros are grouped too
			digits = t.Repeat("0", room-(room-1)/(group+1)-len(digits)) + digits
		}
		t.Allocate(len(digits), 8)
		grouped := make([]byte, 0, 2*len(digits))
		for i := range len(digits) {
			if i > 0 && (len(digits)-i)%group == 0 {
				grouped = append(grouped, s.grouping)
			}
			grouped = append(grouped, digits[i])
		}
		digits = string(grouped)
	}
	return t.pad(prefix, digits+rest, s)
}

// formatInt reads a precision as the least number of digits, as % does.
func (t *Thread) formatInt(n *big.Int, s Spec) string {
	base, group, prefix := 10, 3, ""
	if i := strings.IndexByte("boxX", s.Verb); i >= 0 {
		base, group = [...]int{2, 8, 16, 16}[i], 4
		if s.alternate {
			prefix = "0" + string(s.Verb)
		}
	}
	digits := strings.TrimPrefix(t.Digits(n, base), "-")
	if s.Verb == 'X' {
		digits = strings.ToUpper(digits)
	}
	return t.layOut(n.Sign() < 0, prefix, t.Repeat("0", s.Precision-len(digits))+digits, "", group, s)
}

func (t *Thread) formatFloat(x float64, s Spec) string {
	t.checkSpec(x, s.Verb == 0 || strings.IndexByte("eEfFgG%", s.Verb) >= 0)
	verb, suffix := s.Verb, ""
	upper := 'A' <= verb && verb <= 'Z'
	if upper {
		verb += 'a' - 'A'
	} else if verb == '%' {
		x, verb, suffix = x*100, 'f', "%"
	}
	precision := s.Precision
	if precision < 0 {
		precision = 6
	}
	var text string
	switch size := math.Abs(x); {
	case !Finite(x) || verb == 0 && s.Precision < 0:
		text = floatRepr(size)
	case verb == 'e' || verb == 'f':
		text = t.floatText(size, verb, precision)
	default:
		text = t.general(size, max(precision, 1), verb == 0, s.alternate)
	}
	mantissa, _, _ := strings.Cut(text, "e")
	if s.alternate && Finite(x) && !strings.Contains(text, ".") {
		text = mantissa + "." + text[len(mantissa):]
	}
	if upper {
		text = strings.ToUpper(text)
	}
	negative := math.Signbit(x) && !math.IsNaN(x) && (!s.noNegativeZero || strings.Trim(mantissa, "0.") != "")
	return t.LayOut(negative, text+suffix, s)
}

// general is the format g. If pointed, a whole number ends in .0, as when no type is given.
func (t *Thread) general(x float64, precision int, pointed, keepZeros bool) string {
	mantissa, power, _ := strings.Cut(t.floatText(x, 'e', precision-1), "e")
	exponent, _ := strconv.Atoi(power)
	fixed := -4 <= exponent && exponent < precision && (!pointed || exponent < precision-1)
	if fixed {
		mantissa = t.floatText(x, 'f', precision-1-exponent)
	}
	if !keepZeros && strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	switch {
	case !fixed:
		return mantissa + "e" + power
	case pointed && !strings.Contains(mantissa, "."):
		return mantissa + ".0"
	}
	return mantissa
}
