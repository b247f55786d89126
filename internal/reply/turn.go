package reply

import (
	"slices"
	"strings"
	"unicode"
)

// A turn is the first thing that a model says in a text, with its thoughts.
type turn struct {
	spans         []span
	afterThoughts int // where the last thought ends, or 0 if there is none

	text     string
	from     int // where the open span starts
	settled  int // how many spans are known to be thoughts
	thinking bool
	begun    bool // more than white space has been read
	struck   bool // an <s> in the reply has opened HTML's struck-out type
}

// readTurn finds the spans of the model's turn.
func readTurn(text string) turn {
	t := turn{text: text}
	end := len(text)
	for i := t.readHeader(); i+1 < len(text); {
		if !tokenStarts.Passes(text, i) {
			i++
			continue
		}
		mark := t.tokenAt(i)
		if mark.role == none {
			i++
			continue
		}
		t.closeSpan(i)
		if t.begun && mark.role.stops() {
			end = i
			break
		}
		i = t.obey(mark, i+len(mark.text))
		t.from = i
	}
	t.closeSpan(end)
	if t.thinking && !slices.ContainsFunc(t.spans, t.isSaid) {
		t.afterThoughts = len(text)
	}
	return t
}

func (t *turn) isSaid(s span) bool {
	return !s.thought && strings.TrimSpace(t.text[s.start:s.end]) != ""
}

// readHeader reads thoughts that only words set apart, and returns where to go on.
func (t *turn) readHeader() int {
	text := strings.TrimLeftFunc(t.text, unicode.IsSpace)
	start := len(t.text) - len(text)
	// A channel's name runs into its first word where a server has left out the tokens around it.
	if rest, found := strings.CutPrefix(text, "analysis"); found && rest != "" && unicode.IsUpper(rune(rest[0])) {
		t.from, t.thinking = start+len("analysis"), true
	}
	for _, h := range headers {
		if !strings.HasPrefix(text, h.open) {
			continue
		}
		if thoughts, _, ended := strings.Cut(text, h.end); ended || !h.ordinary {
			t.from, t.thinking = start+len(h.open), true
			t.closeSpan(start + len(thoughts))
			if ended {
				t.from = t.obey(token{h.end, endsThought}, t.from+len(h.end))
			}
		}
	}
	return t.from
}

// tokenAt returns the token at text[i], unless the text only speaks of one.
func (t *turn) tokenAt(i int) token {
	s, before := t.text[i:], t.text[:i]
	switch {
	case strings.HasPrefix(s, "<s>") && t.struck:
		return token{}
	case strings.HasPrefix(s, "<s>"):
		if t.struck = t.begun || strings.TrimSpace(t.text[t.from:i]) != ""; !t.struck {
			return token{"<s>", filler}
		}
	case strings.HasPrefix(s, "</s>"):
		if !t.struck {
			return token{"</s>", endsTurn}
		}
		t.struck = false
	}
	mark := tokenAt(s)
	if mark.role == none || isQuoted(before, s[len(mark.text):]) {
		return token{}
	}
	if mark.role == opensThought && endsInWord(before) && strings.HasPrefix(s[len(mark.text):], " ") { // "in <think> tags"
		return token{}
	}
	return mark
}

func isQuoted(before, after string) bool {
	return before != "" && after != "" && before[len(before)-1] == after[0] && strings.IndexByte("`\"'", after[0]) >= 0
}

func endsInWord(s string) bool {
	return len(s) > 1 && s[len(s)-1] == ' ' && unicode.IsLower(rune(s[len(s)-2]))
}

// obey acts on a token that ends at text[after], and returns where to go on.
func (t *turn) obey(mark token, after int) int {
	switch mark.role {
	case opensThought:
		t.thinking = true
	case endsThought:
		if !t.thinking { // the opening tag was in the prompt
			for ; t.settled < len(t.spans); t.settled++ {
				t.spans[t.settled].thought = true
			}
		}
		t.thinking, t.afterThoughts = false, after
	case opensPrompt: // the text repeats the prompt
		for i := after; i < len(t.text); i++ {
			if next := t.tokenAt(i); next.role == opensReply {
				return i + len(next.text)
			}
		}
		return len(t.text)
	}
	return after
}

// closeSpan ends the open span at text[end].
func (t *turn) closeSpan(end int) {
	if t.from < end {
		t.spans = append(t.spans, span{t.from, end, t.thinking})
		t.begun = t.begun || strings.TrimSpace(t.text[t.from:end]) != ""
		t.from = end
	}
}
