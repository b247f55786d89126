package tokenize

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// A passage is a piece of text that knows where in the caller's string each of its bytes came from.
type passage struct {
	text     string
	offset   int       // of text in the revision's result, or else in the caller's string
	revision *revision // nil while nothing has moved
}

// A revision records how a passage was rewritten.
type revision struct {
	source passage
	edits  []edit // in order
}

// An edit says that the result's bytes [start, end) stand for the source's bytes [from, to).
type edit struct{ start, end, from, to int }

func (p passage) slice(i, j int) passage { return passage{p.text[i:j], p.offset + i, p.revision} }

// start returns the place in the caller's string of what begins at p.text[i].
func (p passage) start(i int) int {
	if p.revision == nil {
		return p.offset + i
	}
	from, _ := p.revision.origin(p.offset + i)
	return p.revision.source.start(from)
}

// end returns the place in the caller's string of what ends before p.text[j].
func (p passage) end(j int) int {
	if p.revision == nil {
		return p.offset + j
	}
	_, to := p.revision.origin(p.offset + j - 1)
	return p.revision.source.end(to)
}

// origin returns the bytes of the source that gave byte i of the result.
func (r *revision) origin(i int) (from, to int) {
	if n := sort.Search(len(r.edits), func(k int) bool { return r.edits[k].start > i }); n > 0 {
		last := r.edits[n-1]
		if i < last.end {
			return last.from, last.to
		}
		i += last.to - last.end
	}
	return i, i + 1
}

// An editor rewrites a passage from left to right. It allocates nothing until something changes.
type editor struct {
	source passage
	done   int // bytes of the source that are dealt with
	result strings.Builder
	edits  []edit
}

// replace puts text in place of the source's bytes [from, to). Only nothing may replace nothing.
func (e *editor) replace(from, to int, text string) {
	if text == e.source.text[from:to] {
		return
	}
	if e.done == 0 {
		e.result.Grow(len(e.source.text) + len(text))
	}
	e.result.WriteString(e.source.text[e.done:from])
	if start := e.result.Len(); len(text) != 1 || to-from != 1 { // one byte for another moves nothing
		e.edits = append(e.edits, edit{start, start + len(text), from, to})
	}
	e.result.WriteString(text)
	e.done = to
}

func (e *editor) finish() passage {
	if e.done == 0 {
		return e.source
	}
	e.result.WriteString(e.source.text[e.done:])
	if e.edits == nil {
		return passage{e.result.String(), e.source.offset, e.source.revision}
	}
	return passage{text: e.result.String(), revision: &revision{e.source, e.edits}}
}

// mapRunes replaces each character for which change says so.
func (p passage) mapRunes(change func(r rune) (text string, changed bool)) passage {
	e := editor{source: p}
	for i := 0; i < len(p.text); {
		r, size := utf8.DecodeRuneInString(p.text[i:])
		if text, changed := change(r); changed {
			e.replace(i, i+size, text)
		}
		i += size
	}
	return e.finish()
}

// prepend makes prefix a part of the first character, if there is one.
func (p passage) prepend(prefix string) passage {
	e := editor{source: p}
	if _, size := utf8.DecodeRuneInString(p.text); size > 0 {
		e.replace(0, size, prefix+p.text[:size])
	}
	return e.finish()
}

// repair replaces each byte that is not valid UTF-8 with U+FFFD. Every later stage relies on it.
func repair(p passage) passage {
	if utf8.ValidString(p.text) {
		return p
	}
	return p.mapRunes(func(r rune) (string, bool) { return string(utf8.RuneError), r == utf8.RuneError })
}
