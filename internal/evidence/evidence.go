// Package evidence turns what package arith finds into a network's input: tags on tokens, and features at the head.
package evidence

// The shape of the evidence. Trained models depend on the meaning of every tag and feature, so a change needs a new Version.
const (
	Version        = 1
	Channels       = 4
	TagsPerChannel = 16
	Features       = 64
)

// A Mark tags the bytes of a text from Start up to End. Tag 0 says nothing.
type Mark struct {
	Start, End int
	Tags       [Channels]uint8
}

// An Ending says how the last of some steps ends.
type Ending int

// The endings.
const (
	Finished  Ending = iota // the solution is complete
	AfterStep               // the last step is whole, and more are to come
	MidStep                 // the text stops anywhere
)

// A Question is what is known before any solution is read. It is safe for concurrent use.
type Question struct {
	// Marks are in order and do not overlap.
	Marks []Mark
}

// A Step is the evidence about one step. It uses nothing after that step.
type Step struct {
	Marks    []Mark
	Features [Features]float32
	Faults   []string
}

// Read examines a question.
func Read(question string) *Question { return &Question{} }

// Examine returns the evidence about each of the steps, of which there is at least one.
func (q *Question) Examine(steps []string, ending Ending) []Step { return make([]Step, len(steps)) }
