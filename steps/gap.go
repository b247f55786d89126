package steps

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A gap is a place where a step may end: the white space at a sentence end or a line break, outside formulas and code.
type gap struct {
	start, end int
	breaks     int // line breaks in it; 0 at a sentence end within a line
	indent     int // columns after its last line break
}

// gaps yields the gaps of text in order.
func gaps(text string) iter.Seq[gap] {
	return func(yield func(gap) bool) {
		sentence := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace)) // where the current one starts
		inDollars := false
		for i := sentence; i < len(text); {
			g, found := gap{}, false
			switch text[i] {
			case '\n', '\r':
				g, found = gapAt(text, i), true
			case '.', '!', '?', fullStopLead, wideMarkLead:
				g, found = sentenceEnd(text, sentence, i, inDollars)
			case '$':
				inDollars = opensDollars(text, i)
				fallthrough
			case '\\', '<', '`', '~':
				i += protected(text, i)
				continue
			}
			if !found {
				i = max(i+1, g.end)
				continue
			}
			if !yield(g) {
				return
			}
			i, sentence, inDollars = g.end, g.end, false
		}
	}
}

// gapAt measures the white space that starts at text[start]. There may be none.
func gapAt(text string, start int) gap {
	g := gap{start: start, end: start}
	for g.end < len(text) {
		r, size := utf8.DecodeRuneInString(text[g.end:])
		switch {
		case !unicode.IsSpace(r):
			return g
		case r == '\n' || r == '\r' && !strings.HasPrefix(text[g.end:], "\r\n"):
			g.breaks++
			g.indent = 0
		case g.breaks > 0 && r == '\t':
			g.indent += nestedIndent
		case g.breaks > 0:
			g.indent++
		}
		g.end += size
	}
	return g
}
