package assay

import "strings"

// A Problem is a question to be solved. It holds no gold answer, so a scorer cannot read one.
type Problem struct {
	ID       string
	Question string
}

// A Solution is one attempt at a problem.
type Solution struct {
	// Text is the solution as it was written. A scorer splits it into steps itself.
	Text string

	// Steps, if there are any, is the solution already split into whole steps, and Text is not read.
	Steps []string

	// Unfinished marks a prefix that is still being written: it has no final answer yet, and its Text may stop anywhere.
	Unfinished bool
}

// String returns the whole solution: its steps, one a line, or else its text.
func (s Solution) String() string {
	if len(s.Steps) > 0 {
		return strings.Join(s.Steps, "\n")
	}
	return s.Text
}
