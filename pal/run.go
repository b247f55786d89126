package pal

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/answer"
	"github.com/assay/assay/internal/python"
)

// A Runner runs a program afresh and returns its result, as Python's str writes it. An error says why there is none.
// A Runner must be safe for concurrent use. Wherever this package takes one, nil means the zero [Sandbox].
type Runner interface {
	Run(ctx context.Context, program string) (string, error)
}

// RunnerFunc lets an ordinary function serve as a [Runner].
type RunnerFunc func(ctx context.Context, program string) (string, error)

// Run calls f.
func (f RunnerFunc) Run(ctx context.Context, program string) (string, error) { return f(ctx, program) }

// A Sandbox is the built-in interpreter, which has no files, network, environment or clock.
// The zero Sandbox stops a program within three seconds and 256 MB. It is safe for concurrent use.
type Sandbox struct {
	// Steps bounds the work, Memory the bytes, of which a program may allocate half, and Time the duration of one run.
	Steps, Memory int64
	Time          time.Duration

	// Dates predefines datetime (the class), relativedelta, and timedelta as a second name for it, as PAL's date task does.
	Dates bool
}

// Run returns solution() if the program defines that, else the variable answer, else ans, else the value of a last
// statement that is an expression. Where that gives None or nothing, it returns the last line printed.
func (s Sandbox) Run(ctx context.Context, program string) (string, error) {
	limits := python.Limits{Steps: s.Steps, Memory: s.Memory, Time: s.Time}
	result, err := python.Run(ctx, program, python.Options{Limits: limits, Dates: s.Dates})
	return result.Text, err
}

// Judge returns a judge that reads a program's final answer by running it. Once ctx has ended it finds no answers.
func Judge(ctx context.Context, runner Runner) answer.Judge {
	return answer.Judge{Read: func(program string) (string, bool) {
		result, err := resultOf(ctx, runner, program)
		return result, err == nil
	}}
}

var float = regexp.MustCompile(`^-?\d+(\.\d+|(\.\d+)?e[-+]\d+)$`)

// resultOf runs a program and returns its result as an answer: trimmed, and a float as a plain decimal, so 4.0 is 4.
func resultOf(ctx context.Context, runner Runner, program string) (string, error) {
	if runner == nil {
		runner = Sandbox{}
	}
	result, err := runner.Run(ctx, program)
	if err != nil {
		return "", err
	}
	if result = strings.TrimSpace(result); result == "" || result == "None" {
		return "", python.ErrNoResult
	}
	if x, err := strconv.ParseFloat(result, 64); err == nil && float.MatchString(result) {
		return decimal(x), nil
	}
	return result, nil
}

func decimal(x float64) string {
	if x == 0 {
		return "0" // not -0
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}
