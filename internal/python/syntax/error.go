package syntax

import "fmt"

// The kinds of Error that are not Python's own.
const (
	Unsupported   = "Unsupported"
	LimitExceeded = "LimitExceeded"
)

// Error is why a program was not read, or was stopped.
type Error struct {
	Kind    string // the name of a Python exception, Unsupported or LimitExceeded
	Message string
	Line    int // from 1; 0 if there is none
}

func (e *Error) Error() string {
	text := e.Kind
	if e.Message != "" {
		text += ": " + e.Message
	}
	if e.Line == 0 {
		return text
	}
	return fmt.Sprintf("line %d: %s", e.Line, text)
}

// fail unwinds to catch.
func fail(kind string, line int, format string, args ...any) {
	panic(&Error{Kind: kind, Message: fmt.Sprintf(format, args...), Line: line})
}

func invalid(line int, format string, args ...any) { fail("SyntaxError", line, format, args...) }

func unsupported(line int, what string) { fail(Unsupported, line, "%s", what) }

func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case *Error:
		*err = r
	default:
		panic(r)
	}
}
