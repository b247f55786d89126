// Package python runs the Python that language models write to solve word problems.
package python

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Limits bound one run. The zero value stops any program within a second and 256 MB.
type Limits struct {
	Steps       int64         // units of work
	Memory      int64         // bytes
	Time        time.Duration // a backstop: Steps normally runs out first
	Depth       int           // nested calls
	IntegerBits int           // the size of one integer
	Output      int           // bytes printed
}

// Options are the settings of a run.
type Options struct {
	Limits
	Dates bool // predefine datetime, relativedelta and timedelta, as PAL's date task does
}

// Result is what a program gave.
type Result struct {
	Text    string // str(value)
	Type    string // the name of the value's type: "int", "float", ...
	Printed string // all that the program printed
}

// Error is why a program gave no result.
type Error struct {
	Kind    string // a Python exception's name, "Unsupported" or "LimitExceeded"
	Message string
	Line    int // from 1; 0 if unknown
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s: %s", e.Line, e.Kind, e.Message) }

// ErrNoResult is returned for a program that ran to its end without giving or printing anything.
var ErrNoResult = errors.New("the program gave no result")

// Run runs a program afresh and returns its result.
func Run(_ context.Context, _ string, _ Options) (Result, error) {
	return Result{}, &Error{Kind: "Unsupported", Message: "the evaluator is not built yet"}
}

// Statements returns the source of each simple statement or compound header, in order, function bodies included.
func Statements(_ string) ([]string, error) {
	return nil, &Error{Kind: "Unsupported", Message: "the parser is not built yet"}
}
