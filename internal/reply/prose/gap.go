package prose

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Gap is a place where a step may end: the white space at a sentence end or a line break, outside formulas, tables and code.
type Gap struct {
	Start, End int
	Breaks     int // line breaks in it; 0 at a sentence end within a line
	indent     int // columns after its last line break
}

// BeforeItem reports whether an item of a numbered list, and not of a list within it, follows the gap in text.
func (g Gap) BeforeItem(text string) bool {
	return g.indent < nestedIndent && startsItem(text[g.End:], g.Breaks > 0)
}

var bearsOnGaps = [256]bool{
	'\n': true, '\r': true, '.': true, '!': true, '?': true, fullStopLead: true, wideMarkLead: true,
	'$': true, '\\': true, '<': true, '`': true, '~': true,
}

// Gaps yields the gaps of text in order.
func Gaps(text string) iter.Seq[Gap] {
	return func(yield func(Gap) bool) {
		sentence := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace)) // where the current one starts
		inDollars := false
		for i := sentence + blockLength(text[sentence:]); i < len(text); {
			if !bearsOnGaps[text[i]] {
				i++
				continue
			}
			g, found := Gap{}, false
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
				i = max(i+1, g.End)
				continue
			}
			if !yield(g) {
				return
			}
			i, sentence, inDollars = g.End, g.End, false
			if g.Breaks > 0 {
				i += blockLength(text[i:])
			}
		}
	}
}

// gapAt measures the white space that starts at text[start]. There may be none.
func gapAt(text string, start int) Gap {
	g := Gap{Start: start, End: start}
	for g.End < len(text) {
		r, size := utf8.DecodeRuneInString(text[g.End:])
		switch {
		case !unicode.IsSpace(r):
			return g
		case r == '\n' || r == '\r' && !strings.HasPrefix(text[g.End:], "\r\n"):
			g.Breaks++
			g.indent = 0
		case g.Breaks > 0 && r == '\t':
			g.indent += nestedIndent
		case g.Breaks > 0:
			g.indent++
		}
		g.End += size
	}
	return g
}
