package dataset

import (
	"errors"
	"io"
	"slices"

	"github.com/assay/assay/internal/limit"
)

// The limits on one record. A file may hold any number of records.
const (
	maxRecordBytes  = limit.RecordBytes
	maxRecordValues = 4_000_000
	maxDepth        = limit.Depth
)

const (
	endOfInput = -1
	readSize   = 64 << 10
)

var errTooLong = limit.Errorf("the record is longer than %d MiB: is a quote or a bracket left open?", maxRecordBytes>>20)

// An input is a window on a stream. It holds everything since the last call of begin, so parsers can slice and rewind it.
type input struct {
	cursor
	r     io.Reader
	buf   []byte
	start int   // of the current record, in buf
	err   error // why there is no more: io.EOF, or a failure
}

type cursor struct{ pos, line int }

func newInput(r io.Reader) *input { return &input{r: r, cursor: cursor{line: 1}} }

// begin starts a record, and lets go of what came before it.
func (in *input) begin() {
	if in.pos > len(in.buf)/2 {
		in.buf = in.buf[:copy(in.buf, in.buf[in.pos:])]
		in.pos = 0
	}
	in.start = in.pos
}

// peek returns the next byte, or endOfInput.
func (in *input) peek() int {
	if in.pos < len(in.buf) || in.fill() {
		return int(in.buf[in.pos])
	}
	return endOfInput
}

func (in *input) fill() bool {
	const maxEmptyReads = 100
	for tries := 0; in.err == nil; tries++ {
		switch held := len(in.buf); {
		case held-in.start > maxRecordBytes:
			in.err = errTooLong
		case tries == maxEmptyReads:
			in.err = io.ErrNoProgress
		default:
			in.buf = slices.Grow(in.buf, readSize)
			var n int
			n, in.err = in.r.Read(in.buf[held : held+readSize])
			if in.buf = in.buf[:held+n]; n > 0 {
				return true
			}
		}
	}
	return false
}

// skip passes over s if it comes next.
func (in *input) skip(s string) bool {
	from := in.pos
	for i := range len(s) {
		if in.peek() != int(s[i]) {
			in.pos = from
			return false
		}
		in.pos++
	}
	return true
}

// skipLineEnd passes over LF, CRLF or CR.
func (in *input) skipLineEnd() bool {
	if in.skip("\n") || in.skip("\r\n") || in.skip("\r") {
		in.line++
		return true
	}
	return false
}

func (in *input) atLineEnd() bool {
	c := in.peek()
	return c == '\n' || c == '\r' || c == endOfInput
}

// restOfLine consumes the line and its end, and returns the line.
func (in *input) restOfLine() []byte {
	from := in.pos
	for !in.atLineEnd() {
		in.pos++
	}
	to := in.pos
	in.skipLineEnd()
	return in.buf[from:to]
}

// failure returns the error that stopped the input, if the parser has got that far and it is not just the end.
func (in *input) failure() error {
	if in.pos < len(in.buf) || errors.Is(in.err, io.EOF) {
		return nil
	}
	return in.err
}

// fault places a parser's error. A failed read comes first, since it is what left the text incomplete.
func (in *input) fault(line int, err error) error {
	if failure := in.failure(); failure != nil {
		err = failure
	}
	if err == nil {
		return nil
	}
	return &Error{Line: line, Err: err}
}
