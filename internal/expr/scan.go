package expr

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	mostTokens   = 10_000 // a longer text is not parsed
	longestName  = 64     // bounds the search for the brace that ends \text{ or \begin{
	superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿ"
	subscripts   = "₀₁₂₃₄₅₆₇₈₉"
)

// Scan appends the tokens of text to dst. It stops early, with an Unknown token, if there are too many to parse.
func Scan(dst []Token, text string) []Token {
	s := scanner{text: text, spacedCommas: strings.Contains(text, ", ")}
	for range mostTokens {
		t := s.next()
		if t.Kind == End {
			return dst
		}
		dst = append(dst, t)
	}
	return append(dst, Token{Kind: Unknown, Start: s.at, End: len(text)})
}

// Next returns the first token at or after an offset. It knows nothing of the brackets around it.
func Next(text string, at int) Token {
	s := scanner{text: text, at: at}
	return s.next()
}

type scanner struct {
	text         string
	at           int
	brackets     int  // how many are open, of those in which a comma parts items
	spacedCommas bool // the text puts a space after some comma, so one without may be inside a number
	lettersEnd   int  // the end of a run of letters that is being read as variables
	afterScript  bool // the last token was the Power or Subscript that small digits imply
}

func (s *scanner) next() Token {
	for s.at < len(s.text) {
		t := s.token(s.text[s.at:])
		t.Start, t.End = s.at, s.at+t.End
		s.at = t.End
		switch {
		case t.Kind == decoration:
			continue
		case t.Kind == Open && t.Name != "{":
			s.brackets++
		case t.Kind == Close && t.Name != "{":
			s.brackets--
		}
		return t
	}
	return Token{Start: len(s.text), End: len(s.text)}
}

// token reads the token that starts rest. Here and below, its End is its length.
func (s *scanner) token(rest string) Token {
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case unicode.IsSpace(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r):
		return Token{Kind: decoration, End: size}
	case isDigit(rest[0]) || r == '.' && isDigit(at(rest, 1)):
		return s.numeral(rest)
	case isLetter(rest[0]):
		return s.letters(rest)
	case r == '\\':
		return command(rest)
	case strings.HasPrefix(rest, "!=") && isDigit(at(s.text, s.at-1)): // 5!=120
		return Token{Kind: Factorial, Name: "!", End: 1}
	case r < utf8.RuneSelf:
		return sign(rest)
	case strings.ContainsRune(superscripts, r):
		return s.script(rest, Power, superscripts)
	case strings.ContainsRune(subscripts, r):
		return s.script(rest, Subscript, subscripts)
	}
	if t, known := spelt(rest[:size]); known {
		return t
	}
	if v, ok := VulgarFraction(r); ok {
		return Token{Kind: Number, Value: v, Name: rest[:size], End: size}
	}
	if unicode.Is(unicode.Greek, r) {
		return Token{Kind: Variable, Name: rest[:size], End: size}
	}
	return Token{Kind: Unknown, Name: rest[:size], End: size}
}

func spelt(text string) (Token, bool) {
	m, known := spellings[text]
	return Token{Kind: m.kind, Name: m.name, End: len(text)}, known
}

// signs holds the spellings by their first byte, longest first.
var signs = func() (all [256][]spelling) {
	for text, m := range spellings {
		all[text[0]] = append(all[text[0]], spelling{text, m})
	}
	for _, some := range all {
		slices.SortFunc(some, func(a, b spelling) int { return len(b.text) - len(a.text) })
	}
	return all
}()

type spelling struct {
	text string
	meaning
}

// sign reads the longest ASCII sign.
func sign(rest string) Token {
	for _, s := range signs[rest[0]] {
		if strings.HasPrefix(rest, s.text) {
			return Token{Kind: s.kind, Name: s.name, End: len(s.text)}
		}
	}
	return Token{Kind: Unknown, Name: rest[:1], End: 1}
}

// script reads small raised or lowered digits as two tokens: an operator of no length, and then its operand.
func (s *scanner) script(rest string, operator Kind, alphabet string) Token {
	if s.afterScript = !s.afterScript; s.afterScript {
		return Token{Kind: operator}
	}
	run := rest[:len(rest)-len(strings.TrimLeft(rest, alphabet))]
	if run == "ⁿ" {
		return Token{Kind: Variable, Name: "n", End: len(run)}
	}
	digits := strings.Map(func(r rune) rune {
		return '0' + rune(utf8.RuneCountInString(alphabet[:strings.IndexRune(alphabet, r)]))
	}, strings.TrimLeft(run, "⁻⁺"))
	v, ok := Decimal(digits)
	if !ok {
		return Token{Kind: Unknown, Name: run, End: len(run)}
	}
	if strings.HasPrefix(run, "⁻") {
		v = v.Neg()
	}
	return Token{Kind: Number, Value: v, Name: digits, End: len(run)}
}

// letters reads a name, a word or one variable.
func (s *scanner) letters(rest string) Token {
	if s.at >= s.lettersEnd && isLetter(at(rest, 1)) {
		run := rest[:countLetters(rest)]
		if t, known := spelt(run); known {
			return t
		}
		// The last letter of "sinx" or "pir" is a variable, but not that of "cost" or "pie".
		if t, known := spelt(run[:len(run)-1]); known && t.End > 1 && strings.IndexByte("xyzrABC", run[t.End]) >= 0 {
			return t
		}
		if IsWord(run) {
			return Token{Kind: Word, Name: run, End: len(run)}
		}
		s.lettersEnd = s.at + len(run)
	}
	if rest[0] == 'e' || rest[0] == 'i' {
		return Token{Kind: Constant, Name: rest[:1], End: 1}
	}
	return Token{Kind: Variable, Name: rest[:1], End: 1}
}

// IsWord reports whether a run of ASCII letters looks like a word, rather than a product such as ab, axy, mgh or nRT.
func IsWord(run string) bool {
	switch run {
	case "or", "of", "is", "to", "in", "if", "no", "on", "so":
		return true
	}
	if len(run) < 3 || len(run) < 6 && strings.ToLower(run[1:]) != run[1:] {
		return false
	}
	rising := true // products are written in the order of the alphabet
	for i := 1; i < len(run); i++ {
		rising = rising && (run[i] == run[i-1]+1 || len(run) == 3 && run[i] > run[i-1] && run[0] >= 'a')
	}
	return !rising && strings.ContainsAny(run, "aeiouyAEIOUY")
}

// command reads what starts with a backslash.
func command(rest string) Token {
	n := 1 + countLetters(rest[1:])
	switch name := rest[1:n]; name {
	case "":
		if n = min(2, len(rest)); at(rest, 1) == ' ' {
			return Token{Kind: decoration, End: n}
		}
	case "left", "right":
		if at(rest, n) == '.' {
			n++
		}
	case "begin", "end":
		return environment(rest, n)
	case "text", "textrm", "textbf", "textit", "textnormal", "mathrm", "mbox", "operatorname", "mathbb":
		return text(rest, n)
	}
	if t, known := spelt(rest[:n]); known {
		return t
	}
	return Token{Kind: Unknown, Name: rest[:n], End: n}
}

// braced returns the short text in the braces that start at an offset, and the offset after them.
func braced(s string, start int) (inside string, end int, ok bool) {
	if at(s, start) != '{' {
		return "", start, false
	}
	inside, _, ok = strings.Cut(s[start+1:min(len(s), start+longestName)], "}")
	if !ok {
		return "", start, false
	}
	return inside, start + len(inside) + 2, true
}

// text reads a command of length n whose argument is set upright.
func text(rest string, n int) Token {
	inside, end, ok := braced(rest, n)
	inside = strings.Trim(inside, " ~")
	if rest[:n] == `\mathbb` {
		if inside != "R" {
			return Token{Kind: Unknown, Name: rest[:end], End: end}
		}
		inside = "ℝ"
	}
	t, known := spelt(inside)
	switch {
	case !ok || isDigit(at(inside, 0)):
		return Token{Kind: decoration, End: n}
	case inside == "":
		t.Kind = decoration
	case !known:
		t.Kind, t.Name = Word, inside
	}
	t.End = end
	return t
}

// environment reads a \begin or \end of length n, with its arguments.
func environment(rest string, n int) Token {
	name, end, _ := braced(rest, n)
	switch name {
	case "matrix", "pmatrix", "bmatrix", "Bmatrix", "smallmatrix", "array":
	default:
		return Token{Kind: Unknown, Name: rest[:end], End: end}
	}
	if rest[:n] == `\end` {
		return Token{Kind: Close, Name: "matrix", End: end}
	}
	if name == "array" {
		_, end, _ = braced(rest, end) // how its columns are aligned
	}
	return Token{Kind: Open, Name: "matrix", End: end}
}
