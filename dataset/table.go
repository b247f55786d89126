package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/internal/limit"
)

const (
	separators    = ",\t;|"
	noSeparator   = -2  // of a table with one column
	maxTitleLines = 100 // above the header, not counting blank ones
	maxColumns    = 100_000
)

// A table is a CSV or TSV file whose header has been found.
type table struct {
	*input
	separator int
	header    fields
	padded    bool // the header has a space after each separator, so the rows do too
}

func readTable(in *input, mapping *mapping, emit func(row) error) error {
	t, err := findHeader(in, mapping)
	if err != nil || t == nil {
		return err
	}
	for t.begin(); t.peek() != endOfInput; t.begin() {
		line := t.line
		t.skip(byteOrderMark)
		cells, err := t.cells()
		if err := t.fault(line, err); err != nil {
			return err
		}
		if t.ignores(cells) {
			continue
		}
		filled, err := t.name(cells, mapping)
		if err != nil {
			return t.fault(line, err)
		}
		if err := emit(row{value: value{kind: object, items: filled}, line: line}); err != nil {
			return err
		}
	}
	return t.fault(t.line, nil)
}

// findHeader takes the first line that names a question and another field that we know, under any separator.
// Failing that, it takes the widest line that names a question. It returns no table for a file of white space.
func findHeader(in *input, mapping *mapping) (*table, error) {
	var best, widest *table
	var afterBest cursor
	widestLine, candidates := 0, separators
	for seen := 0; seen < maxTitleLines && in.peek() != endOfInput; {
		number := in.line
		line := bytes.TrimPrefix(in.restOfLine(), []byte(byteOrderMark))
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if seen++; seen == 1 && bytes.IndexByte(line, 0) >= 0 {
			return nil, errors.New("this is a binary file, not JSON, JSON Lines, CSV or TSV")
		}
		if declared := bytes.Trim(line, `" `); len(declared) >= 5 && bytes.EqualFold(declared[:4], []byte("sep=")) {
			candidates = string(declared[4:5])
			continue
		}
		for _, separator := range []byte(candidates) {
			t := headerOf(in, line, int(separator))
			if widest == nil || len(t.header) > len(widest.header) {
				widest, widestLine = t, number
			}
			if !mapping.asks(t.header) {
				continue
			}
			if mapping.known(t.header) > 1 {
				return t, in.fault(number, t.checkHeader(mapping))
			}
			if best == nil || len(t.header) > len(best.header) {
				best, afterBest = t, in.cursor
			}
		}
	}
	switch {
	case best != nil:
		in.cursor = afterBest
		return best, nil
	case widest == nil:
		return nil, in.fault(in.line, nil)
	}
	return nil, in.fault(widestLine, fmt.Errorf("this is not JSON, and as a table %w", mapping.noQuestion(widest.header)))
}

// headerOf reads a line as a header. A line that cannot be one gives no columns.
func headerOf(in *input, line []byte, separator int) *table {
	probe := table{input: &input{buf: line, err: io.EOF}, separator: separator}
	names, _ := probe.cells()
	t := &table{input: in, separator: separator, padded: len(names) > 1}
	for i, name := range names {
		t.header = append(t.header, value{name: strings.TrimSpace(name)})
		t.padded = t.padded && (i == 0 || name == "" || name[0] == ' ')
	}
	if len(names) == 1 {
		t.separator = noSeparator
	}
	return t
}

func (t *table) checkHeader(mapping *mapping) error {
	for i, column := range t.header {
		if mapping.known(t.header[i:i+1]) > 0 && t.header[:i].has(column.name) {
			return fmt.Errorf("two columns are called %q: rename one", column.name)
		}
	}
	return nil
}

// ignores reports an empty row, the end of a Markdown fence, or the header again, as in files that were joined.
func (t *table) ignores(cells []string) bool {
	if allBlank(cells) || len(cells) == 1 && cells[0] == "```" {
		return true
	}
	return slices.EqualFunc(cells, t.header, func(cell string, column value) bool {
		return strings.TrimSpace(cell) == column.name
	})
}

func allBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.Trim(cell, " \t\u00A0\x1A") != "" })
}

// name pairs the cells with the header. A column without a name is kept only where it holds something.
func (t *table) name(cells []string, mapping *mapping) (fields, error) {
	if len(cells) > len(t.header) && !allBlank(cells[len(t.header):]) {
		return nil, fmt.Errorf("the row has %d cells but the header has %d: put a cell that holds %q in double quotes",
			len(cells), len(t.header), rune(t.separator))
	}
	filled := make(fields, 0, len(t.header))
	for i, column := range t.header {
		switch {
		case i >= len(cells) && column.name != "":
			return nil, fmt.Errorf("the row ends after %d of %d cells, before %q", len(cells), len(t.header), column.name)
		case column.name != "":
			filled = append(filled, value{name: column.name, kind: text, text: cells[i], cell: true})
		case i < len(cells) && cells[i] != "":
			filled = append(filled, textValue(fmt.Sprintf("column_%d", i+1), cells[i]))
		}
	}
	if i := filled.index(mapping.namesOf(answerNames)...); i >= 0 && t.separator == ';' {
		filled[i].text = withDecimalPoint(filled[i].text)
	}
	return filled, nil
}

// withDecimalPoint rewrites 12,5 as 12.5. It leaves 1,250 alone, where the comma may group thousands.
func withDecimalPoint(s string) string {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(s), "-"), ",")
	if whole == "" || fraction == "" || strings.Trim(whole+fraction, "0123456789") != "" {
		return s
	}
	if len(fraction) == 3 && len(whole) <= 3 && whole != "0" {
		return s
	}
	return strings.Replace(s, ",", ".", 1)
}

// cells reads one row, which line breaks inside quotes do not end.
func (t *table) cells() ([]string, error) {
	cells := make([]string, 0, len(t.header))
	for len(cells) < maxColumns {
		raw, err := t.cell()
		if err != nil {
			return nil, err
		}
		cell, err := decodeText(raw)
		if err != nil {
			return nil, err
		}
		cells = append(cells, cell)
		if t.peek() != t.separator {
			t.skipLineEnd()
			return cells, nil
		}
		t.pos++
	}
	return nil, limit.Errorf("the row has more than %d cells", maxColumns)
}

func (t *table) cell() ([]byte, error) {
	start := t.cursor
	t.skipSpaces()
	if t.skip(`"`) {
		// Much TSV is written without quoting, so there a cell may simply start with a quotation.
		if cell, err := t.quotedCell(); err == nil || t.separator != '\t' || t.failure() != nil {
			return cell, err
		}
	}
	t.cursor = start
	if t.padded {
		t.skipSpaces()
	}
	from := t.pos
	for !t.atCellEnd() {
		t.pos++
	}
	return t.buf[from:t.pos], nil
}

func (t *table) quotedCell() ([]byte, error) {
	var cell []byte
	for {
		switch c := t.peek(); {
		case c == endOfInput:
			return nil, errors.New("a cell's opening quote is never closed")
		case c == '\n' || c == '\r':
			t.skipLineEnd()
			cell = append(cell, '\n')
		case c != '"':
			cell = append(cell, byte(c))
			t.pos++
		case t.skip(`""`):
			cell = append(cell, '"')
		default:
			t.pos++
			if t.skipSpaces(); t.atCellEnd() {
				return cell, nil
			}
			r, _ := utf8.DecodeRune(t.buf[t.pos:])
			return nil, fmt.Errorf(`%q follows a closing quote on line %d: inside quotes, write a quote as ""`, r, t.line)
		}
	}
}

func (t *table) atCellEnd() bool { return t.peek() == t.separator || t.atLineEnd() }

func (t *table) skipSpaces() {
	for t.separator != ' ' && t.peek() == ' ' {
		t.pos++
	}
}
