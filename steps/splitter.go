package steps

import (
	"fmt"
	"slices"
	"strings"
)

// A Splitter says where one step ends and the next begins. It is safe for concurrent use.
type Splitter int

// The splitters.
const (
	// Sentences cuts at every sentence end and line break. A heading, or a line that ends in a colon, stays with what
	// follows it, and a line that starts with an equals sign stays with what it continues.
	Sentences Splitter = iota

	// Lines cuts at every line break.
	Lines

	// Paragraphs cuts at blank lines.
	Paragraphs

	// Numbered cuts before each item of a numbered list: "2.", "2)", "(2)" or "Step 2".
	Numbered
)

var names = []string{Sentences: "sentences", Lines: "lines", Paragraphs: "paragraphs", Numbered: "numbered"}

func (s Splitter) known() bool { return s >= 0 && int(s) < len(names) }

// String returns "sentences", "lines", "paragraphs" or "numbered".
func (s Splitter) String() string {
	if !s.known() {
		return fmt.Sprintf("Splitter(%d)", int(s))
	}
	return names[s]
}

// MarshalText returns the splitter's name.
func (s Splitter) MarshalText() ([]byte, error) {
	if !s.known() {
		return nil, fmt.Errorf("unknown step splitter %d", int(s))
	}
	return []byte(names[s]), nil
}

// UnmarshalText reads a splitter's name, in any letter case.
func (s *Splitter) UnmarshalText(text []byte) error {
	i := slices.Index(names, strings.ToLower(string(text)))
	if i < 0 {
		return fmt.Errorf("unknown step splitter %q: want one of %s", text, strings.Join(names, ", "))
	}
	*s = Splitter(i)
	return nil
}

// Split returns the steps of text in order, as trimmed, non-empty substrings. Nothing but white space is lost.
func (s Splitter) Split(text string) []string {
	var steps []string
	start := 0
	for g := range gaps(text) {
		if s.cuts(text[start:g.start], g, text[g.end:]) {
			steps = appendTrimmed(steps, text[start:g.start])
			start = g.end
		}
	}
	return appendTrimmed(steps, text[start:])
}

// cuts reports whether the step so far ends at a gap, which rest follows.
func (s Splitter) cuts(step string, g gap, rest string) bool {
	switch s {
	case Lines:
		return g.breaks > 0
	case Paragraphs:
		return g.breaks > 1
	case Numbered:
		return g.indent < nestedIndent && startsItem(rest, g.breaks > 0)
	default:
		return g.breaks == 0 || !leadsIn(step) && !strings.HasPrefix(rest, "=")
	}
}

func appendTrimmed(steps []string, step string) []string {
	if step = strings.TrimSpace(step); step != "" {
		return append(steps, step)
	}
	return steps
}
