package answer

import (
	"iter"
	"strings"

	"github.com/assay/assay/internal/reply/prose"
)

// A marker is something that announces an answer.
type marker struct {
	kind       markerKind
	start, end int // the answer follows end
}

type markerKind int

const (
	box      markerKind = iota // \boxed{18}
	tag                        // <answer>18</answer>
	field                      // "answer": 18
	hashes                     // #### 18, which may also be a Markdown heading
	phrase                     // the answer is 18, Final answer: 18, [ANS] 18
	label                      // A: 18, Answer: 18, which may also start a whole solution or answer a part of one
	option                     // the correct option is C
	withheld                   // one of these that gives no answer, so that the text has none
)

// markers yields the markers of text, last first.
func markers(text string) iter.Seq[marker] {
	return func(yield func(marker) bool) {
		for i := len(text) - 2; i >= 0; i-- {
			if !markerStarts.Passes(text, i) {
				continue
			}
			if m, found := markerAt(text, i); found && !yield(m) {
				return
			}
		}
	}
}

// markerStarts must let through all that [markerAt] looks for.
var markerStarts = prose.NewSieve(append(
	[]string{"<", "option", "choice", `\boxed`, `\fbox`, `"result`, "####", "[ANS]", "A:", "ans"}, foreignWords...)...)

func markerAt(text string, i int) (marker, bool) {
	s := text[i:]
	switch s[0] {
	case '<':
		return tagMarker(s, i)
	case 'o', 'O', 'c', 'C':
		if hasPrefixFold(s, "option") || hasPrefixFold(s, "choice") {
			return optionMarker(text, i, i+len("option"))
		}
	case '\\':
		if name := firstWord(s[1:]); name == "boxed" || name == "fbox" {
			return marker{box, i, i + 1 + len(name)}, true
		}
	case '"':
		const name = `"result":`
		return marker{field, i, i + len(name)}, strings.HasPrefix(s, name) && isOnlyResult(text)
	case '#':
		return marker{hashes, i, i + 4}, strings.HasPrefix(s, "####") && at(s, 4) != '#'
	case '[':
		return marker{phrase, i, i + 5}, strings.HasPrefix(s, "[ANS]")
	case 'a', 'A':
		if strings.HasPrefix(s, "A:") && (i == 0 || text[i-1] == '\n') {
			_, next, _ := strings.Cut(s, "\n")
			return marker{label, i, i + 2}, !strings.HasPrefix(next, "B:") // not a list of options
		}
		if word := firstWord(s[:min(len(s), 7)]); startsWord(text, i) &&
			(strings.EqualFold(word, "answer") || strings.EqualFold(word, "ans")) {
			return wordMarker(text, i, i+len(word))
		}
	}
	return foreignMarker(text, i)
}

// isOnlyResult reports whether a text is a short object whose "result" is its answer, for want of a field of that name.
func isOnlyResult(text string) bool {
	return len(text) < 4*longestRemark && isObject(text) && !strings.Contains(strings.ToLower(text), `answer"`)
}

// isObject reports whether a text is a JSON object, perhaps in a fence.
func isObject(text string) bool {
	inside, found := strings.CutPrefix(strings.TrimLeft(strings.TrimPrefix(text, "```json"), "` \r\n"), "{")
	return found && at(strings.TrimSpace(inside), 0) == '"'
}

// startsWord reports whether a word starts at text[i], perhaps within a name such as "finalAnswer".
func startsWord(text string, i int) bool {
	return !isLetter(at(text, i-1)) || text[i] == 'A' && text[i-1] >= 'a'
}

// tagMarker reads the tags other than <answer> that set an answer apart. A solution in tags is no answer.
func tagMarker(s string, start int) (marker, bool) {
	const opensBox, opensSolution, longestAnswer = "<|begin_of_box|>", "<solution>", 40
	if strings.HasPrefix(s, opensBox) {
		return marker{tag, start, start + len(opensBox)}, true
	}
	short := hasPrefixFold(s, opensSolution) && strings.Contains(s[:min(len(s), len(opensSolution)+longestAnswer)], "</")
	return marker{tag, start, start + len(opensSolution)}, short
}

// optionMarker decides whether the word "option" or "choice" at text[start:end] announces the right one.
func optionMarker(text string, start, end int) (marker, bool) {
	before := strings.ToLower(strings.TrimRight(text[max(0, start-24):start], " _"))
	switch before[strings.LastIndexFunc(before, func(r rune) bool { return r < 'a' || r > 'z' })+1:] {
	case "correct", "right", "best", "closest", "final", "my", "selected", "appropriate":
		rest := strings.TrimLeft(text[end:], ` *_}"`)
		n := verbLength(rest)
		return marker{option, start, len(text) - len(rest) + n}, n > 0 || at(rest, 0) == ':'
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
		// Neither a closing tag nor a placeholder, such as "<your answer>" or "\boxed{<answer>}", opens one.
		opening := strings.LastIndexByte(before, '<')
		return here(tag, 1), opening >= 0 && !strings.ContainsAny(before[opening:], "/ ") && at(before, opening-1) != '{'
	case c == '"' || c == '\'':
		rest = strings.TrimLeft(rest[1:], " ")
		return here(field, 1), at(rest, 0) == ':'
	case c == ':' || c == '=':
		return here(kind, 1), !isSpokenOf(text[max(0, start-40):start], true)
	case strings.HasPrefix(rest, "："):
		return here(kind, len("：")), true
	case c == '\n' || c == '\r': // a heading
		lead := strings.TrimRight(strings.TrimSuffix(strings.TrimRight(before, " "), "final"), " #*")
		return here(kind, 0), lead == "" || strings.HasSuffix(lead, "\n")
	case final && (isDigit(c) || c == '$' || c == '-'), start == 0 && (c == '$' || c == '\\'):
		return here(kind, 0), true
	}
	if word := firstWord(strings.TrimLeft(rest, "-( ")); len(word) == 1 && text[start] == 'A' && startsSentence(before) { // "Answer C."
		return here(option, len(rest)-len(strings.TrimLeft(rest, "- "))), true
	}
	n := verbLength(rest)
	return here(phrase, n), n > 0 && !supposes(before) && !isSpokenOf(text[max(0, start-40):start], false)
}

func startsSentence(before string) bool {
	before = strings.TrimRight(before, " *#")
	return before == "" || strings.HasSuffix(before, ".") || strings.HasSuffix(before, "\n")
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

// isSpokenOf reports whether the words before "answer" make it the object of a remark: "my confidence in the answer".
// Before a colon a check does so too, as in "to verify the answer:", whereas "we verify that the answer is" still gives it.
func isSpokenOf(before string, colon bool) bool {
	before = before[strings.LastIndexAny(before, ".,:;\n")+1:]
	words := strings.Fields(strings.ToLower(before))
	for i, word := range words {
		switch strings.Trim(word, "*#_") {
		case "confidence", "certainty":
			return i+1 < len(words)
		case "check", "checking", "double-check", "double-checking", "verify", "verifying", "verification", "test", "testing",
			"validate", "validating", "explanation", "explaining", "justify":
			return colon
		}
	}
	return false
}
