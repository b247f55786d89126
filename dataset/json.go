package dataset

import (
	"errors"
	"fmt"
)

// wrapperLookahead is how much of an object is read before a list of questions in it is taken for the file's records.
// Up to there the object may still turn out to be a record itself, say one with few-shot examples before its question.
const wrapperLookahead = 1 << 20

// looksLikeJSON tells JSON from a table, whose title might also start with a bracket. It consumes nothing.
func looksLikeJSON(in *input) bool {
	defer func(start cursor) { in.cursor = start }(in.cursor)
	p := parser{input: in}
	for p.skipSpace(); p.skipFiller(); {
		p.skipSpace()
	}
	if p.skip("[") {
		c := p.skipSpace()
		return c == '{' || c == ']' || c == '[' || c == '"' || c == endOfInput
	}
	return p.peek() == '{'
}

// skipFiller passes over something that may stand between records: a byte-order mark, a comment or a Markdown fence.
func (p *parser) skipFiller() bool {
	if p.skip("#") || p.skip("//") || p.skip("```") {
		p.restOfLine()
		return true
	}
	return p.skip(byteOrderMark) || p.skip("\x1E") || p.skip("\x1A")
}

// A jsonReader finds the rows in a run of JSON values: objects, arrays of them, or objects that wrap such arrays.
type jsonReader struct {
	parser
	mapping *mapping
	emit    func(row) error
}

func readJSON(in *input, mapping *mapping, emit func(row) error) error {
	r := jsonReader{parser{input: in}, mapping, emit}
	for {
		r.beginRecord()
		if r.skipLineEnd() || r.skip(" ") || r.skip("\t") || r.skip(",") || r.skipFiller() {
			continue
		}
		var err error
		switch line := r.line; {
		case r.peek() == endOfInput:
			return r.fault(line, nil)
		case r.skip("["):
			err = r.placed(r.elements(func(row row) error { return r.release(row) }), 0)
		case r.skip("{"):
			err = r.placed(r.object(line), line)
		default:
			err = r.placed(r.expected("a record in braces"), line)
		}
		if err != nil {
			return err
		}
	}
}

func (r *jsonReader) beginRecord() {
	r.begin()
	r.values = 0
}

// placed gives a syntax error its line. A record that lacks its end is noticed on a later line, so both are named.
func (r *jsonReader) placed(err error, start int) error {
	if _, done := errors.AsType[*Error](err); err == nil || done || errors.Is(err, errStopped) {
		return err
	}
	if start == 0 || start == r.line {
		return r.fault(r.line, err)
	}
	return r.fault(start, fmt.Errorf("%w (on line %d, in the record that starts here)", err, r.line))
}

// elements reads the array that has just been opened.
func (r *jsonReader) elements(take func(row) error) error {
	index := 0
	return r.members(']', func(string) error {
		index++
		line := r.line
		v, err := r.value(1)
		if err != nil {
			return r.placed(err, line)
		}
		return take(row{v, line, index, "record"})
	})
}

// release hands on a row of an array and frees its bytes.
func (r *jsonReader) release(rows ...row) error {
	r.beginRecord()
	for _, row := range rows {
		if err := r.emit(row); err != nil {
			return err
		}
	}
	return nil
}

// A wrapper is a top-level object that has shown no question so far, with the rows in its lists.
type wrapper struct {
	fields    fields
	rows      []row
	streaming bool
}

// object reads the top-level object that has just been opened: a row, or a wrapper round rows.
func (r *jsonReader) object(line int) error {
	var w wrapper
	asks := false
	err := r.members('}', func(name string) error {
		if !asks && r.skipSpace() == '[' {
			asks = r.mapping.asks(fields{{name: name}})
			return r.wrappedList(&w, name, asks)
		}
		v, err := r.value(1)
		w.fields = append(w.fields, v.named(name))
		asks = asks || r.mapping.asks(w.fields[len(w.fields)-1:])
		return err
	})
	switch {
	case err != nil:
		return err
	case w.streaming && asks:
		return errors.New("a question follows a long list of questions in the same object: put it first")
	case len(w.rows) > 0 && !asks || w.streaming:
		return r.release(w.rows...)
	}
	return r.emit(row{value: value{kind: object, items: w.fields}, line: line})
}

// wrappedList reads a list that is a field of w. Its name or its first item says whether it may hold the file's rows.
func (r *jsonReader) wrappedList(w *wrapper, name string, asks bool) error {
	r.pos++
	whole := value{name: name, kind: list}
	wrapped := !asks && named(name, wrapperNames)
	mayBeSamples := named(name, samplesNames)
	err := r.elements(func(item row) error {
		if item.index == 1 {
			wrapped = !asks && item.kind == object && (wrapped || r.mapping.asks(item.items))
		}
		if !wrapped || !w.streaming {
			whole.items = append(whole.items, item.value)
		}
		if !wrapped {
			return nil
		}
		w.rows = append(w.rows, item)
		w.streaming = w.streaming || !mayBeSamples && r.pos-r.start > wrapperLookahead
		if !w.streaming {
			return nil
		}
		rows := w.rows
		w.rows = nil
		return r.release(rows...)
	})
	w.fields = append(w.fields, whole)
	return err
}
