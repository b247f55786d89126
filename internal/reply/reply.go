// Package reply parts what a model says from what comes with it: its thoughts, the special tokens of its chat format, and
// whatever it runs on to write after it has finished. Answers, steps, evidence and scores all read a solution through it,
// so that they agree on what the solution is. Time is linear, and everything is safe for concurrent use.
package reply

import (
	"slices"
	"strings"
	"unicode"
)

// A Reader says what to keep besides the reply itself. Special tokens and later turns are never kept.
type Reader struct {
	Thoughts bool

	// RunOns keeps what looks like another problem, since in a program it is a comment.
	RunOns bool
}

// Of returns the reply in a text. It is blank if the model did nothing but think.
func Of(text string) string { return Reader{}.Text(text) }

// Text returns what r keeps of a text. If that is all of it, it is unchanged.
func (r Reader) Text(text string) string { return join(text, r.keep(text)) }

// Steps is [Reader.Text] for a text that is already in steps. Each step keeps its index, and is empty if nothing of it is kept.
func (r Reader) Steps(steps []string) []string {
	text := strings.Join(steps, "\n")
	spans := r.keep(text)
	if len(spans) == 1 && spans[0].end-spans[0].start == len(text) {
		return steps
	}
	kept := make([]string, len(steps))
	start := 0
	for i, step := range steps {
		end := start + len(step)
		for len(spans) > 0 && spans[0].end <= start {
			spans = spans[1:]
		}
		if kept[i] = join(text, within(spans, start, end)); kept[i] != step {
			kept[i] = strings.TrimSpace(kept[i])
		}
		start = end + 1
	}
	return kept
}

// Omits reports whether r leaves out any thoughts or run-ons of a text.
func (r Reader) Omits(text string) bool {
	return len(strings.Fields(r.Text(text))) < len(strings.Fields(Reader{Thoughts: true, RunOns: true}.Text(text)))
}

// AfterThoughts returns the end of text that follows its last thought, untouched, and whether it has any thoughts.
func AfterThoughts(text string) (rest string, thought bool) {
	t := readTurn(text)
	return text[t.afterThoughts:], t.afterThoughts > 0
}

// A span is a stretch of a text with no special token in it.
type span struct {
	start, end int
	thought    bool
}

// keep returns the spans that r keeps, in order.
func (r Reader) keep(text string) []span {
	all := readTurn(text).spans
	end := len(text)
	if !r.RunOns {
		end = endOfSolution(text, all)
	}
	if end < len(text) {
		all = within(all, 0, end)
	}
	return slices.DeleteFunc(all, func(s span) bool { return s.thought && !r.Thoughts })
}

// endOfSolution returns where what is said runs on to another problem, or else the end of the text.
// Thoughts ask themselves questions all the time, so they are not looked at.
func endOfSolution(text string, spans []span) int {
	for _, s := range spans {
		if s.thought {
			continue
		}
		if n := solutionLength(text[s.start:s.end]); s.start+n < s.end {
			return s.start + n
		}
	}
	return len(text)
}

// within clips spans to the bytes from start up to end.
func within(spans []span, start, end int) []span {
	var clipped []span
	for _, s := range spans {
		if s.start >= end {
			break
		}
		if s.start, s.end = max(s.start, start), min(s.end, end); s.start < s.end {
			clipped = append(clipped, s)
		}
	}
	return clipped
}

// join puts spans together, with a line break where a token was all that parted two words.
func join(text string, spans []span) string {
	if len(spans) == 1 {
		return text[spans[0].start:spans[0].end]
	}
	var joined strings.Builder
	for i, s := range spans {
		if i > 0 && !unicode.IsSpace(rune(text[spans[i-1].end-1])) && !unicode.IsSpace(rune(text[s.start])) {
			joined.WriteByte('\n')
		}
		joined.WriteString(text[s.start:s.end])
	}
	return joined.String()
}
