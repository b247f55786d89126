package model

import (
	"runtime"
	"slices"
	"strings"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/learn/evidence"
	"github.com/assay/assay/internal/learn/steptext"
	"github.com/assay/assay/internal/nn/op"
	"github.com/assay/assay/tokenize"
)

// An Encoder encodes the solutions of one problem, so that they share what they have in common.
// It is not safe for concurrent use.
type Encoder struct {
	*Model
	problem  assay.Problem
	question []token
	evidence *evidence.Question // nil if the model reads none
	guide    *Encoder           // of a frozen model's guide, if it has one

	segments map[segmentKey]*segment
	buffer   []tokenize.Token
	windows  int // begun so far
}

// An Encoded solution has a reading for each step, or just one for a path verifier or if there are no steps.
type Encoded struct {
	Readings  []Reading
	Steps     []string
	Faults    [][]string
	Truncated bool

	// Places and Omitted are as in [steptext.Read].
	Places  []int
	Omitted bool

	// OnlyThoughts reports that nothing was left to read.
	OnlyThoughts bool

	// Err is why a published model's form cannot hold the text, which then has no readings.
	Err error
}

// A Reading is a place where the head gives a logit.
type Reading struct {
	// Window is the same for the readings of a solution that lie on one path, and differs for all others of the Encoder.
	// Readings that share it must share a batch, or the text before them is computed again.
	Window int

	segment  *segment
	rows     op.Span // within the segment; a discriminator pools over them, and a verifier has one
	features []float32
	frozen   *frozenReading // nil unless the base is frozen
	only     bool           // no other token of its step gives a verdict
}

// EarlierTokens returns a reading at each token of the step before its end marker, for a causal model.
func (r Reading) EarlierTokens() []Reading {
	if r.only {
		return nil
	}
	readings := make([]Reading, r.rows.Start)
	for t := range readings {
		readings[t] = r
		readings[t].rows = op.Span{Start: t, End: t + 1}
	}
	return readings
}

// Encoder returns an encoder for the solutions of a problem.
func (m *Model) Encoder(problem assay.Problem) *Encoder {
	e := &Encoder{Model: m, problem: problem, segments: map[segmentKey]*segment{}}
	if m.published != nil {
		return e
	}
	var marks []evidence.Mark
	question := strings.TrimSpace(problem.Question)
	if m.Evidence != 0 {
		e.evidence = evidence.ReadFor(m.Evidence, question)
		marks = e.evidence.Marks
	}
	if m.Frozen != nil {
		e.question, e.guide = m.frozenQuestion(problem), m.guideEncoder(problem)
	} else {
		e.question = m.tokens(question, marks, false)
	}
	return e
}

func (m *Model) reader() steptext.Reader {
	return steptext.Reader{Splitter: m.Splitter, Thoughts: m.Thoughts}
}

// Encode encodes the reply in a solution. A step's reading depends on nothing after that step.
func (e *Encoder) Encode(solution assay.Solution) Encoded {
	return e.encode(solution, e.examine(solution))
}

// examined is what is known of a solution before it meets the others of its problem.
type examined struct {
	read  steptext.Read
	texts []string // its steps, or one empty text if it has none
	found []evidence.Step
}

// examine is safe for concurrent use.
func (e *Encoder) examine(solution assay.Solution) examined {
	x := examined{read: e.reader().Read(solution)}
	if x.texts = x.read.Steps; len(x.texts) == 0 {
		x.texts = []string{""}
	}
	switch {
	case e.evidence == nil:
		x.found = make([]evidence.Step, len(x.texts))
	case e.Thoughts: // the steps no longer show which of them are thoughts
		x.found = e.evidence.ExamineWithin(solution.String(), x.texts, ending(solution))
	default:
		x.found = e.evidence.Examine(x.texts, ending(solution))
	}
	return x
}

// examineSome examines the first few solutions, at least one, on all cores.
func (e *Encoder) examineSome(solutions []assay.Solution) []examined {
	const bytesAtOnce = 64 << 10
	n := 1
	for bytes := length(solutions[0]); n < len(solutions) && bytes+length(solutions[n]) <= bytesAtOnce; n++ {
		bytes += length(solutions[n])
	}
	some := make([]examined, n)
	op.Parallel(runtime.GOMAXPROCS(0), n, func(_, i int) { some[i] = e.examine(solutions[i]) })
	return some
}

func (e *Encoder) encode(solution assay.Solution, x examined) Encoded {
	read, texts, found := x.read, x.texts, x.found
	out := Encoded{Steps: read.Steps, Places: read.Places, Omitted: read.Omitted, OnlyThoughts: read.Omitted && len(read.Steps) == 0}
	if e.published != nil {
		return e.encodePublished(solution, read, out)
	}
	if e.Frozen != nil {
		out.Readings, out.Truncated = e.frozenReadings(solution, texts)
	} else {
		steps := make([][]token, len(texts))
		for i, text := range texts {
			e.buffer = e.Tokenizer.AppendLiteral(e.buffer[:0], text)
			steps[i] = tagged(e.buffer, found[i].Marks, true)
		}
		out.Readings, out.Truncated = e.input.arrange(e, steps)
	}
	if e.input.once {
		out.Steps, found = nil, found[len(found)-1:]
	}
	if e.evidence != nil {
		for i := range out.Readings {
			out.Readings[i].features = found[i].Features[:evidence.Width(e.Evidence)]
		}
		out.Faults = slices.Grow(out.Faults, len(out.Steps))
		for i := range out.Steps {
			out.Faults = append(out.Faults, found[i].Faults)
		}
	}
	return out
}

func ending(s assay.Solution) evidence.Ending {
	switch {
	case !s.Unfinished:
		return evidence.Finished
	case steptext.StopsMidStep(s):
		return evidence.MidStep
	default:
		return evidence.AfterStep
	}
}
