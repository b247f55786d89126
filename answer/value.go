package answer

import (
	"math/big"
	"strings"
	"unicode"
)

// A value is an answer that has been read: a number, or else text. The zero value is no answer.
type value struct {
	number  *big.Rat
	decimal bool // it is written with a decimal point rather than as a fraction
	text    string
}

func (v value) empty() bool { return v.number == nil && v.text == "" }

// inexact reports whether the number may have been rounded.
func (v value) inexact() bool { return v.decimal && !v.number.IsInt() }

func (v value) String() string {
	if v.number == nil {
		return v.text
	}
	if v.inexact() {
		if digits, ends := v.number.FloatPrec(); ends {
			return v.number.FloatString(digits)
		}
	}
	return v.number.RatString()
}

// Normalize returns an answer in its plain form. A number becomes a plain decimal or a/b, without separators, currency or
// unit; an option becomes its capital letter; other text loses its markup. Use [Equal] to compare: 0.5 and 1/2 are both plain.
//
//nolint:misspell // the function's name
func Normalize(a string) string {
	if isPlainInteger(a) {
		return a
	}
	return parse(a).String()
}

// Number returns the exact value of an answer, and whether it is a number.
func Number(a string) (*big.Rat, bool) {
	v := parse(a)
	return v.number, v.number != nil
}

// parse reads a text that is an answer and nothing more.
func parse(s string) value { return parsePlain(trim(plain(s))) }

// parsePlain is parse for a text that is already plain and trimmed.
func parsePlain(s string) value {
	if letter, rest := cutOption(s); letter != "" && (rest == "" || s[0] == '(') {
		return value{text: letter}
	}
	if v, rest := cutQuantity(skipHedges(result(s))); !v.empty() && isUnit(rest) {
		return v
	}
	if word := strings.ToLower(s); isVerdict(word) {
		return value{text: word}
	}
	return value{text: s}
}

// trim removes the punctuation and quotation marks around an answer.
func trim(s string) string {
	for {
		t := strings.TrimLeft(strings.TrimRight(s, ` .,;:"'*_`), ` ,;:="'*_`)
		if n := len(t); n > 1 && t[n-1] == '!' && !isDigit(t[n-2]) && t[n-2] != ')' {
			t = t[:n-1]
		}
		if n := len(t); n > 2 && (t[0] == '[' && t[n-1] == ']' || t[0] == '<' && t[n-1] == '>') && isPlainInteger(t[1:n-1]) {
			t = t[1 : n-1]
		}
		if t == s {
			return s
		}
		s = t
	}
}

// result returns the right side of "2 + 3 = 5" or "x = 5". Any other equation is returned whole.
func result(s string) string {
	last := strings.LastIndexByte(s, '=')
	if last < 0 {
		return s
	}
	for side := range strings.SplitSeq(s[:last], "=") {
		if side = strings.TrimSpace(side); !isName(side) && (hasUnknown(side) || strings.ContainsAny(side, "<>!≤≥")) {
			return s
		}
	}
	return strings.TrimSpace(s[last+1:])
}

// isName reports whether s names one thing, as "x", "x_1" and "total cost" do.
func isName(s string) bool {
	return firstWord(s) != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_ '", r)
	})
}

// hasUnknown reports whether s holds algebra: a lone letter that is neither a times sign nor an English word, or a command.
func hasUnknown(s string) bool {
	for i := range len(s) {
		lone := isLetter(s[i]) && !isLetter(at(s, i-1)) && !isLetter(at(s, i+1)) && at(s, i-1) != '\''
		if s[i] == '\\' || lone && !isTimesSign(s, i) && !isWordAt(s, i) {
			return true
		}
	}
	return false
}

func isTimesSign(s string, i int) bool {
	before := strings.TrimRight(s[:i], " ")
	return s[i] == 'x' && isDigit(at(before, len(before)-1)) && isDigit(at(strings.TrimLeft(s[i+1:], " "), 0))
}

func isWordAt(s string, i int) bool {
	return strings.IndexByte("aAI", s[i]) >= 0 && at(s, i+1) == ' ' && isLetter(at(s, i+2))
}

// cutOption removes a leading choice among options: "B", "(b)", "B) red", "B. red" or "option B".
func cutOption(s string) (letter, rest string) {
	named := false
	if word := firstWord(s); strings.EqualFold(word, "option") || strings.EqualFold(word, "choice") {
		s, named = strings.TrimLeft(s[len(word):], " :"), true
	}
	switch {
	case (at(s, 0) == '(' && at(s, 2) == ')' || at(s, 0) == '[' && at(s, 2) == ']') && isLetter(s[1]):
		letter, rest = s[1:2], s[3:]
	case isLetter(at(s, 0)) && (at(s, 1) == ')' || named && !isLetter(at(s, 1))):
		letter, rest = s[:1], strings.TrimPrefix(s[1:], ")")
	case 'A' <= at(s, 0) && s[0] <= 'Z' && (len(s) == 1 || strings.IndexByte(".:", s[1]) >= 0 && at(s, 2) == ' '):
		letter, rest = s[:1], s[1:]
	}
	if next := strings.TrimLeft(rest, " ,"); rest != "" && strings.IndexByte(" .,:", rest[0]) < 0 ||
		strings.HasPrefix(next, "and (") || strings.HasPrefix(next, "or (") || at(next, 0) == '(' && at(next, 2) == ')' {
		return "", s // a formula, or several options
	}
	return strings.ToUpper(letter), rest
}

func isVerdict(word string) bool {
	return word == "yes" || word == "no" || word == "true" || word == "false"
}

// skipHedges removes leading words that only qualify a number.
func skipHedges(s string) string {
	for {
		s = strings.TrimLeft(s, " ,:=~")
		word := firstWord(s)
		switch strings.ToLower(word) {
		case "about", "approximately", "approx", "around", "roughly", "exactly", "nearly", "just", "simply", "indeed", "still",
			"therefore", "thus", "then", "actually", "clearly", "also", "equal", "equals", "to", "usd", "eur", "gbp", "rs", "us":
			s = strings.TrimPrefix(s[len(word):], ".")
		default:
			return s
		}
	}
}

// isUnit reports whether what follows a number leaves its value alone, as "%", "apples left" and "km/h" do.
func isUnit(s string) bool {
	if s = strings.TrimLeft(s, " %"); s == "" {
		return true
	}
	if continuesFormula(s) || strings.HasPrefix(s, "or ") || strings.HasPrefix(s, "and ") {
		return false
	}
	for i, r := range s {
		squared := (r == '2' || r == '3') && at(s, i-1) == '^'
		if !unicode.IsLetter(r) && !unicode.IsMark(r) && !squared && !strings.ContainsRune(" /.-'^()", r) {
			return false
		}
	}
	return true
}

// continuesFormula reports whether the number before s is only a part of something larger, as in "2x" or "3 + \pi".
func continuesFormula(s string) bool {
	s = strings.TrimLeft(s, " ")
	word := firstWord(s)
	switch {
	case s == "" || hasPrefixFold(s, "a.m") || hasPrefixFold(s, "p.m"):
		return false
	case len(word) == 1:
		after := at(strings.TrimLeft(s[1:], " "), 0)
		isSymbol := strings.ContainsAny(word, "gmlLshCFKNJVWp") && after != '+' && after != '-' && after != '='
		return !isSymbol && !isWordAt(s, 0)
	case word != "":
		return word == "pi" || word == "sqrt" || word == "squared" || word == "cubed" || word == "factorial"
	case s[0] == '/':
		return len(firstWord(strings.TrimLeft(s[1:], " "))) < 2 && s != "/h" // "/hour" is a unit
	case s[0] == '-':
		return len(firstWord(strings.TrimLeft(s[1:], " "))) < 2 // and so is "-year-old"
	case s[0] == '(':
		inside, _, _ := strings.Cut(s, ")")
		return !strings.Contains(inside, " ") && hasUnknown(inside)
	}
	return strings.IndexByte(`+*^\<>=`, s[0]) >= 0 || strings.HasPrefix(s, `.\`) // 0.\overline{3}
}

// isPlainInteger reports whether s is a whole number in its normal form.
func isPlainInteger(s string) bool {
	digits := strings.TrimPrefix(s, "-")
	return s == "0" || digits != "" && digits[0] != '0' && countDigits(digits) == len(digits)
}

// at returns s[i], or 0 if there is no such byte.
func at(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }

func countDigits(s string) int {
	n := 0
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}

// firstWord returns the ASCII letters that s starts with.
func firstWord(s string) string {
	n := 0
	for n < len(s) && isLetter(s[n]) {
		n++
	}
	return s[:n]
}
