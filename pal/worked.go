package pal

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/python"
)

// statements returns a program's steps: those that it came with, else its statements without docstrings, and if it does
// not parse, its lines of code.
func (p program) statements() []string {
	if len(p.Steps) > 0 {
		return p.Steps
	}
	statements, err := python.Statements(p.Text)
	if err != nil {
		statements = strings.Split(p.Text, "\n")
	}
	for i := range statements {
		statements[i] = strings.TrimSpace(statements[i])
	}
	return slices.DeleteFunc(statements, func(s string) bool {
		return s == "" || s[0] == '#' || strings.HasPrefix(s, `"""`) || strings.HasPrefix(s, "'''")
	})
}

// worked writes a program as a verifier of prose can read it, a step for each statement.
func (p program) worked(ctx context.Context) assay.Solution {
	solution := assay.Solution{Unfinished: p.Unfinished}
	t := trace{values: map[string]string{}}
	for _, statement := range p.statements() {
		solution.Steps = append(solution.Steps, t.follow(ctx, oneLine(statement)))
	}
	if p.result != "" && len(solution.Steps) > 0 {
		solution.Steps[len(solution.Steps)-1] += ". The answer is " + brief(p.result) + "."
	}
	return solution
}

// A trace works out a program's numbers statement by statement, for as long as each is sure to run once and in order.
type trace struct {
	values map[string]string // as Python writes them
	lost   bool
}

var (
	compound   = regexp.MustCompile(`^(if|for|while|try|with|def|class|match)\b.*:`)
	assignment = regexp.MustCompile(`^([\pL_][\pL\d_]*) ?(?:: ?\w+ ?)?(\*\*|//|[-+*/%]|)= ?([^=].*)$`)
	expression = regexp.MustCompile(`^(?:(?:return|print)\b ?)?([^=]+)$`)
	token      = regexp.MustCompile(`"[^"]*"|'[^']*'|\d[\w.]*|[\pL_][\pL\d_.]*`)
	arithmetic = regexp.MustCompile(`^([\d.() ]|[-+*/][\d.( ])+$`)
	digits     = regexp.MustCompile(`\d+`)
)

// follow returns a statement with its values, if they are known, or else as it is.
func (t *trace) follow(ctx context.Context, statement string) string {
	if t.lost = t.lost || compound.MatchString(statement) && !strings.HasPrefix(statement, "def solution("); t.lost {
		return statement
	}
	name, formula := "", ""
	if m := assignment.FindStringSubmatch(statement); m != nil {
		if name, formula = m[1], m[3]; m[2] != "" {
			formula = name + " " + m[2] + " " + bracket(formula)
		}
	} else if m := expression.FindStringSubmatch(statement); m != nil {
		formula = m[1]
	}
	value, known := t.evaluate(ctx, formula)
	shown := t.fill(formula, brief)
	t.lost = strings.HasPrefix(statement, "return")
	if !known {
		t.forget(statement)
		return statement
	}
	if name != "" {
		t.values[name] = value
	} else {
		name = "result"
	}
	// A digit in a name would be read as a quantity.
	words, value := oneLine(digits.ReplaceAllString(strings.ReplaceAll(name, "_", " "), "")), brief(value)
	switch {
	case number.MatchString(strings.Trim(shown, "()")):
		return words + " = " + value
	case arithmetic.MatchString(shown) && !strings.Contains(shown, "//") && !strings.Contains(shown, "**"):
		return words + " = " + shown + " = " + value
	default: // as an equation, 7 // 2 or max(2, 3) could be misread as wrong arithmetic
		return words + " is " + value + ", from " + shown
	}
}

// forget drops the values that a statement may have changed.
func (t *trace) forget(statement string) {
	if end := strings.LastIndexByte(statement, '='); end >= 0 {
		for _, name := range token.FindAllString(statement[:end], -1) {
			delete(t.values, name)
		}
	}
}

// evaluate returns a formula's value, if that is a number and takes little work.
func (t *trace) evaluate(ctx context.Context, formula string) (string, bool) {
	source := "import math\nanswer = (" + t.fill(formula, func(value string) string { return value }) + "\n)"
	result, err := python.Run(ctx, source, python.Options{Limits: python.Limits{Steps: 10_000, IntegerBits: 256}})
	return result.Text, err == nil && (result.Type == "int" || result.Type == "float")
}

// fill replaces the names in a formula with their values.
func (t *trace) fill(formula string, write func(string) string) string {
	return token.ReplaceAllStringFunc(formula, func(name string) string {
		value, known := t.values[name]
		if !known {
			return name
		}
		if value = write(value); value[0] == '-' {
			return "(" + value + ")"
		}
		return value
	})
}

func bracket(formula string) string {
	if token.FindString(formula) == formula {
		return formula
	}
	return "(" + formula + ")"
}

// brief writes a float to twelve significant digits, which hides its noise.
func brief(value string) string {
	x, err := strconv.ParseFloat(value, 64)
	if err != nil || !float.MatchString(value) {
		return value
	}
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 11, 64), 64)
	return decimal(x)
}
