package parquet

import (
	"slices"

	"github.com/assay/assay/internal/limit"
)

// nextRow puts the next row together from its columns, as JSON. Every entry must have just the levels that its place
// implies, so columns that have slipped against each other give an error and not a wrong row.
func (r *reader) nextRow(lastOfGroup bool) error {
	r.row = r.row[:0]
	if err := r.content(r.root, 0); err != nil || !lastOfGroup {
		return err
	}
	for _, c := range r.root.columns {
		if c.left > 0 {
			return c.fault(damaged("it has more values than rows"))
		}
	}
	return nil
}

// field writes a field, which may be absent or repeated. Its first entries have the given repetition level.
func (r *reader) field(n *node, repetition uint8) error {
	if !n.optional && !n.repeated {
		return r.content(n, repetition)
	}
	next, err := n.columns[0].peek()
	switch {
	case err != nil:
		return err
	case next.definition < n.definition:
		return r.absent(n, repetition)
	case n.optional:
		return r.content(n, repetition)
	}
	return r.items(n, repetition)
}

func (n *node) brackets() string {
	if n.shape == pair {
		return "{}"
	}
	return "[]"
}

func (r *reader) absent(n *node, repetition uint8) error {
	for _, c := range n.columns {
		if err := c.take(levels{repetition, n.definition - 1}); err != nil {
			return err
		}
	}
	if n.repeated {
		return r.write(n.brackets())
	}
	return r.write("null")
}

func (r *reader) items(n *node, repetition uint8) error {
	first := n.columns[0]
	for before := n.brackets()[0]; ; before, repetition = ',', n.repetition {
		r.row = append(r.row, before)
		if err := r.content(n, repetition); err != nil {
			return err
		}
		if first.left <= 0 {
			break
		}
		next, err := first.peek()
		if err != nil {
			return err
		}
		if next.repetition != n.repetition {
			break
		}
	}
	return r.write(n.brackets()[1:])
}

// content writes a field that is present, or one item of a repeated one.
func (r *reader) content(n *node, repetition uint8) (err error) {
	switch n.shape {
	case wrapper:
		return r.field(n.children[0], repetition)
	case pair:
		return r.pair(n, repetition)
	case scalar:
		if r.row, err = n.columns[0].appendNext(r.row, repetition); err != nil {
			return err
		}
		return r.write("")
	}
	before := byte('{')
	for _, child := range n.children {
		r.row = append(appendString(append(r.row, before), []byte(child.name)), ':')
		if err := r.field(child, repetition); err != nil {
			return err
		}
		before = ','
	}
	return r.write("}")
}

func (r *reader) pair(n *node, repetition uint8) error {
	start := len(r.row)
	if err := r.field(n.children[0], repetition); err != nil {
		return err
	}
	if r.row[start] != '"' { // JSON's keys are strings
		r.row = appendString(r.row[:start], slices.Clone(r.row[start:]))
	}
	r.row = append(r.row, ':')
	return r.field(n.children[1], repetition)
}

// write ends a value. A dictionary lets a few bytes stand for any number of long ones, so the row is measured as it grows.
func (r *reader) write(end string) error {
	if r.row = append(r.row, end...); len(r.row) > limit.RecordBytes {
		return errLongRow
	}
	return nil
}

var errLongRow = limit.Errorf("the record is longer than %d MiB", limit.RecordBytes>>20)
