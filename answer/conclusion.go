package answer

import (
	"slices"
	"strings"

	"github.com/assay/assay/steps"
)

// conclusion reads a solution that marks no answer: it returns the result in the last sentence that has one.
func conclusion(text string) value {
	sentences := steps.Sentences.Split(text)
	if len(sentences) == 0 {
		return value{}
	}
	if v := choice(sentences[len(sentences)-1]); !v.empty() {
		return v
	}
	var aside value
	for _, sentence := range slices.Backward(sentences) {
		switch v := resultIn(sentence); {
		case v.empty():
		case !isAside(sentence):
			return v
		case aside.empty():
			aside = v
		}
	}
	if aside.empty() {
		return numberInWords(sentences[len(sentences)-1])
	}
	return aside
}

// choice reads a last sentence that is, or ends in, an option or a verdict: "So it is (B).", "No, it is tails up."
func choice(sentence string) value {
	s := trim(plain(sentence))
	if letter, rest := cutOption(s); letter != "" && (rest == "" || !strings.Contains(rest, "=")) {
		return value{text: letter}
	}
	last := s[strings.LastIndexByte(s, ' ')+1:]
	if letter, _ := cutOption(last); last == "("+letter+")" && !hasDigit(s) {
		return value{text: letter}
	}
	if word, rest := cutWord(s); isVerdict(word) && (rest == "" || rest[0] == ',' && !hasDigit(rest)) {
		return value{text: word}
	}
	return value{}
}

var asideOpeners = []string{
	"check:", "note:", "note that", "verification", "to verify", "let me know", "i hope", "hope ", "feel free",
}

// isAside reports whether a sentence is a check, a note, a courtesy or a question, rather than a result.
func isAside(sentence string) bool {
	sentence = strings.TrimLeft(sentence, "*_( ")
	for _, opener := range asideOpeners {
		if hasPrefixFold(sentence, opener) {
			return true
		}
	}
	return strings.HasSuffix(sentence, "?")
}

// resultIn returns the number that a sentence is about: the last in bold, or else the last that follows an equals sign,
// or else the last that is not a circumstance such as "after 3 days".
func resultIn(sentence string) value {
	if v := boldResult(sentence); !v.empty() {
		return v
	}
	s := plain(sentence)
	var best value
	bestRank := 0
	for i := listNumberLength(s); i < len(s); i++ {
		if !startsQuantity(s, i) {
			continue
		}
		v, rest := cutQuantity(s[i:])
		if v.empty() { // too large to work out
			word, _, _ := strings.Cut(s[i:], " ")
			v, rest = value{text: trim(word)}, s[i+len(word):]
		}
		if r := rank(s[:i]); r >= bestRank {
			best, bestRank = v, r
		}
		i = len(s) - len(rest) - 1
	}
	return best
}

func boldResult(sentence string) value {
	pieces := strings.Split(sentence, "**")
	for i := len(pieces) - 2; i > 0 && len(pieces)%2 == 1; i -= 2 {
		if v := leadingQuantity(trim(plain(pieces[i]))); !v.empty() && !strings.Contains(pieces[i+1], "=") {
			return v
		}
	}
	return value{}
}

// listNumberLength measures the "2. " or "Step 2" that starts a sentence.
func listNumberLength(s string) int {
	rest := strings.TrimLeft(s, "#- ")
	named := hasPrefixFold(rest, "step ")
	if named {
		rest = rest[len("step "):]
	}
	if n := countDigits(rest); n > 0 && (named || strings.HasPrefix(rest[n:], ". ") || strings.HasPrefix(rest[n:], ") ")) {
		return len(s) - len(rest) + n
	}
	return 0
}

// startsQuantity reports whether a number starts at s[i], and is not part of a name or a unit, as in "H2O" and "cm^2".
func startsQuantity(s string, i int) bool {
	before := at(s, i-1)
	if isLetter(before) || isDigit(before) || before == '^' || before == '_' {
		return false
	}
	if s[i] == '-' && before != ')' && (before != ' ' || !isDigit(at(s, i-2))) {
		i++
	}
	return isDigit(at(s, i)) || at(s, i) == '.' && before != '.' && isDigit(at(s, i+1))
}

// rank says how likely a number is to be a sentence's result, from the text before it.
func rank(before string) int {
	const circumstance, ordinary, equated = 1, 2, 3
	before = strings.TrimRight(before, " ")
	if strings.HasSuffix(before, "=") {
		return equated
	}
	if strings.HasSuffix(before, "(") {
		return circumstance
	}
	for range 3 {
		start := len(before)
		for isLetter(at(before, start-1)) {
			start--
		}
		switch strings.ToLower(before[start:]) {
		case "after", "in", "for", "over", "per", "on", "within", "during", "across", "every",
			"from", "among", "than", "not", "with":
			return circumstance
		case "the", "all", "those", "these", "his", "her", "their", "first", "next", "last":
			before = strings.TrimRight(before[:start], " ")
		default:
			return ordinary
		}
	}
	return ordinary
}

// numberInWords returns the last number that a sentence spells out. A lone "one" is more often a pronoun.
func numberInWords(sentence string) value {
	s := trim(plain(sentence))
	var last value
	for i := 0; i < len(s); i++ {
		if at(s, i-1) != ' ' && i > 0 {
			continue
		}
		if v, rest := cutNumberWords(s[i:]); !v.empty() && (v.String() != "1" || i == 0 && rest == "") {
			last, i = v, len(s)-len(rest)
		}
	}
	return last
}
