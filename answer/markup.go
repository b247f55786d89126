package answer

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// deepest bounds the nesting of braces, brackets and powers.
const deepest = 32

// plain rewrites LaTeX, Markdown and typographic signs as plain text with single spaces: "**\$1{,}250**" is "1,250".
func plain(s string) string {
	var w plainWriter
	w.text(s, 0)
	return strings.TrimRight(string(w.out), " ")
}

type plainWriter struct{ out []byte }

func (w *plainWriter) last() byte {
	if len(w.out) == 0 {
		return ' '
	}
	return w.out[len(w.out)-1]
}

func (w *plainWriter) write(s string) { w.out = append(w.out, s...) }

func (w *plainWriter) space() {
	if w.last() != ' ' {
		w.write(" ")
	}
}

func (w *plainWriter) text(s string, depth int) {
	if depth > deepest {
		w.write(s)
		return
	}
	for s != "" {
		switch c := s[0]; {
		case c == '\\':
			s = w.command(s[1:], depth)
		case c == '{':
			s = w.group(s, depth)
		case c == '^' && (strings.HasPrefix(s, `^\circ`) || strings.HasPrefix(s, `^{\circ}`)):
			s = s[1:]
		case c == '*' && at(s, 1) == '*':
			if w.isPower(s[2:]) {
				w.write("^")
			}
			s = s[2:]
		case c == '<' && at(s, 1) == '<': // a calculator note, whose value is written again after it
			_, s, _ = strings.Cut(s, ">>")
		case c == '$' || c == '`':
			s = s[1:]
		case ' ' < c && c < utf8.RuneSelf:
			w.out, s = append(w.out, c), s[1:]
		default:
			s = w.sign(s)
		}
	}
}

// isPower tells Python's "2**3" and "2 ** 3" from bold type, given what follows the stars.
func (w *plainWriter) isPower(after string) bool {
	if n := len(w.out); n > 1 && w.out[n-1] == ' ' {
		return isDigit(w.out[n-2]) && at(after, 0) == ' '
	}
	return isDigit(w.last()) && isDigit(at(after, 0))
}

// cutArgument removes a command's argument: a group in braces, which if unclosed runs to the end, or else one byte.
func cutArgument(s string) (argument, rest string, closed bool) {
	s = strings.TrimLeft(s, " ")
	if s == "" || s[0] != '{' {
		_, size := utf8.DecodeRuneInString(s)
		return s[:size], s[size:], false
	}
	depth := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return s[1:i], s[i+1:], true
			}
		}
	}
	return s[1:], "", false
}

// group writes the argument that starts s, in brackets if it needs them to stay one operand.
func (w *plainWriter) group(s string, depth int) (rest string) {
	argument, rest, _ := cutArgument(s)
	var inner plainWriter
	inner.text(argument, depth+1)
	operand := strings.TrimSpace(string(inner.out))
	dividesByProduct := w.last() == '/' && len(operand) > 1 && hasUnknown(operand)
	if dividesByProduct || strings.ContainsAny(strings.TrimPrefix(operand, "-"), "+-*/^ ") {
		operand = "(" + operand + ")"
	}
	w.write(operand)
	return rest
}

// command writes the LaTeX command that starts s, its backslash already gone.
func (w *plainWriter) command(s string, depth int) (rest string) {
	name := firstWord(s)
	if name == "" {
		return w.escape(s)
	}
	rest = s[len(name):]
	switch name {
	case "text", "textbf", "textit", "textrm", "mathrm", "mathbf", "mathit", "mbox", "bm", "boldsymbol",
		"boxed", "fbox", "underline":
		if at(rest, 0) == '{' {
			var argument string
			argument, rest, _ = cutArgument(rest)
			w.text(argument, depth+1)
		}
	case "frac", "dfrac", "tfrac", "cfrac":
		if isDigit(w.last()) {
			w.space() // a mixed number
		}
		rest = w.group(rest, depth)
		w.write("/")
		rest = w.group(rest, depth)
	case "sqrt":
		w.write(`\sqrt`)
		if at(rest, 0) == '{' || isDigit(at(rest, 0)) {
			rest = w.group(rest, depth)
		}
	case "times", "cdot":
		w.write("*")
	case "div":
		w.write("/")
	case "approx":
		w.write("=")
	case "quad", "qquad":
		w.space()
	case "left", "right", "displaystyle", "circ", "degree", "euro", "pounds", "textdollar", "large", "Large":
	default:
		w.write(`\` + name)
	}
	return rest
}

// escape writes the sign that follows a backslash.
func (w *plainWriter) escape(s string) (rest string) {
	switch at(s, 0) {
	case ',', ';', ':', ' ', '\\':
		w.space()
	case '(', ')', '[', ']', '!', '$':
	case '{', '}':
		w.write(`\` + s[:1])
	default:
		return s
	}
	return s[1:]
}

// sign writes the white space or non-ASCII character that starts s.
func (w *plainWriter) sign(s string) (rest string) {
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case unicode.IsSpace(r) || unicode.IsControl(r):
		w.space()
	case unicode.In(r, unicode.Sc, unicode.Cf, unicode.So, unicode.Variation_Selector): // currency, degrees, ticks
	case '！' <= r && r <= '～':
		w.out = append(w.out, byte(r-'！'+'!'))
	case unicode.IsDigit(r):
		w.out = append(w.out, digitValue(r))
	case vulgarFraction(r) != "":
		if isDigit(w.last()) {
			w.space()
		}
		w.write(vulgarFraction(r))
	case asciiFor(r) != "":
		w.write(asciiFor(r))
	default:
		w.write(s[:size])
	}
	return s[size:]
}

// digitValue returns the ASCII form of a digit of any script. Unicode lays each script's digits out from 0 to 9.
func digitValue(r rune) byte {
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + byte((r-zero)%10)
}

func vulgarFraction(r rune) string {
	const signs = "½ ¼ ¾ ⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞" // three bytes each, as are the fractions below
	const fractions = "1/21/43/41/32/31/52/53/54/51/65/61/83/85/87/8"
	if i := strings.IndexRune(signs, r); i >= 0 {
		return fractions[i : i+3]
	}
	return ""
}

func asciiFor(r rune) string {
	switch r {
	case '−', '–', '‐', '‑':
		return "-"
	case '—':
		return "; "
	case '×', '·', '⋅':
		return "*"
	case '÷', '⁄':
		return "/"
	case '≈':
		return "="
	case '²':
		return "^2"
	case '³':
		return "^3"
	case 'π':
		return `\pi`
	case '√':
		return `\sqrt`
	case '‘', '’':
		return "'"
	case '“', '”':
		return `"`
	case '。':
		return "."
	}
	return ""
}
