package answer

import (
	"iter"
	"strings"
)

// mostMarkers bounds how many markers are read, from the end, so that time stays linear.
const mostMarkers = 32

// A marker is something that announces an answer.
type marker struct {
	kind       markerKind
	start, end int // the answer follows end
}

type markerKind int

const (
	box    markerKind = iota // \boxed{18}
	tag                      // <answer>18</answer>
	field                    // "answer": 18
	hashes                   // #### 18, which may also be a Markdown heading
	phrase                   // the answer is 18, Final answer: 18, [ANS] 18
	label                    // A: 18, Answer: 18, which may also start a whole solution or answer a part of one
)

// marked returns the last answer that directly follows a marker, or else the last one found in the words after a marker.
// It also reports whether the marker is one that only the end of a solution has.
func marked(text string) (v value, closes bool) {
	count := 0
	for m := range markers(text) {
		found, direct := m.read(text)
		if direct {
			return found, m.kind != label
		}
		if v.empty() && !found.empty() {
			v, closes = found, m.kind != label
		}
		if count++; count == mostMarkers {
			break
		}
	}
	return v, closes
}

// markers yields the markers of text, last first.
func markers(text string) iter.Seq[marker] {
	return func(yield func(marker) bool) {
		for i := len(text) - 1; i >= 0; i-- {
			if m, found := markerAt(text, i); found && !yield(m) {
				return
			}
		}
	}
}

func markerAt(text string, i int) (marker, bool) {
	s := text[i:]
	switch s[0] {
	case '\\':
		if name := firstWord(s[1:]); name == "boxed" || name == "fbox" {
			return marker{box, i, i + 1 + len(name)}, true
		}
	case '#':
		return marker{hashes, i, i + 4}, strings.HasPrefix(s, "####") && at(s, 4) != '#'
	case '[':
		return marker{phrase, i, i + 5}, strings.HasPrefix(s, "[ANS]")
	case 'a', 'A':
		if strings.HasPrefix(s, "A:") && (i == 0 || text[i-1] == '\n') {
			_, next, _ := strings.Cut(s, "\n")
			return marker{label, i, i + 2}, !strings.HasPrefix(next, "B:") // not a list of options
		}
		if word := firstWord(s[:min(len(s), 7)]); !isLetter(at(text, i-1)) &&
			(strings.EqualFold(word, "answer") || strings.EqualFold(word, "ans")) {
			return wordMarker(text, i, i+len(word))
		}
	}
	return marker{}, false
}

// wordMarker decides whether the word "answer" at text[start:end] announces one.
func wordMarker(text string, start, end int) (marker, bool) {
	before := strings.ToLower(text[max(0, start-24):start])
	final := strings.HasSuffix(strings.TrimRight(before, " _-"), "final")
	rest := strings.TrimLeft(text[end:], " *_}")
	here := func(kind markerKind, skip int) marker { return marker{kind, start, len(text) - len(rest) + skip} }
	kind := label
	if final {
		kind = phrase
	}
	switch c := at(rest, 0); {
	case c == '>':
		return here(tag, 1), !strings.Contains(before[max(0, len(before)-8):], "</")
	case c == '"' || c == '\'':
		rest = strings.TrimLeft(rest[1:], " ")
		return here(field, 1), at(rest, 0) == ':'
	case c == ':' || c == '=':
		return here(kind, 1), true
	case strings.HasPrefix(rest, "："):
		return here(kind, len("：")), true
	case c == '\n' || c == '\r': // a heading
		lead := strings.TrimRight(strings.TrimSuffix(strings.TrimRight(before, " "), "final"), " #*")
		return here(kind, 0), lead == "" || strings.HasSuffix(lead, "\n")
	case final && (isDigit(c) || c == '$' || c == '-'):
		return here(kind, 0), true
	}
	n := verbLength(rest)
	return here(phrase, n), n > 0 && !supposes(before)
}

// verbLength measures the "is", "would be" or "to the question is" that starts s.
func verbLength(s string) int {
	word, rest := cutWord(s)
	aside := word == "to" || word == "for" || word == "in"
	for range 10 {
		switch word {
		case "is", "be", "equals", "remains", "becomes":
			return len(s) - len(rest)
		case "would", "should", "must", "will", "here", "then", "therefore", "now":
		default:
			if !aside || word == "" {
				return 0
			}
		}
		word, rest = cutWord(rest)
	}
	return 0
}

// supposes reports whether the words before "answer" make it a supposition or a comment: "if the answer", "this answer".
func supposes(before string) bool {
	words := strings.Fields(before)
	for _, word := range words[max(0, len(words)-2):] {
		if word == "if" || word == "whether" || word == "suppose" || word == "assume" || word == "this" {
			return true
		}
	}
	return false
}
