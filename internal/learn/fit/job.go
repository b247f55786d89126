package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/learn/model"
	"github.com/assay/assay/internal/nn/op"
)

// A Job is one training run.
type Job struct {
	assay.Training
	Design  model.Design
	Records []assay.Record

	// Check, if set, refuses data that cannot teach. It sees all the records, labelled, before any are held out.
	Check func(records []assay.Record) error

	// Units returns what can be drawn from records. It is called for the training records, then for the held-out ones,
	// to which it may add labels for calibration. Slow work on each record belongs in [Prepare].
	Units func(ctx context.Context, records []assay.Record, heldOut bool) ([]Unit, error)

	// Encode turns what a unit drew into a lesson, with a text to predict if language is set.
	Encode func(m *model.Model, drawn assay.Record, language bool) Lesson

	// Words, if set, returns the texts of a record that a new vocabulary is learnt from.
	Words func(assay.Record) []string

	Loss     func(Rows) (*op.Node, error)
	LossName string

	// Language asks for the language-model loss, if the model is causal.
	Language bool

	HeldOutShare float64
	Decay        float64 // AdamW's weight decay

	// Options holds the kind's own settings that a resumed run must share.
	Options string

	partner *run // nil unless another model is trained in the same graph
}

// A Unit is what training visits once in each pass over the data: usually a question.
type Unit interface {
	// Size is the number of solutions that Draw chooses from.
	Size() int

	// Draw chooses some of them. It must be cheap, since resuming replays every draw.
	Draw(rng *rand.Rand) assay.Record
}

// A Bounded unit cannot be truncated. If it does not fit the model's window, it is left out with a warning.
type Bounded interface {
	Fits(m *model.Model) bool
}

// Rows is what a loss is given. The vectors have one length, with a row for each example and then zeros.
type Rows struct {
	Graph  *op.Graph
	Logits *op.Node // (examples,1); nil for a generator
	Length int

	Labels, Weights, Groups, Mask, Last *op.Node

	// NextLogits, NextTokens and NextMask are nil unless the language-model loss is wanted.
	NextLogits, NextTokens, NextMask *op.Node

	// Partner has the rows of a second model, on the same solutions, if two are trained together.
	Partner *Rows

	terms map[string]*op.Node // nil for a partner, whose terms are not kept apart
}

// settle checks the settings and fills in the defaults that do not depend on the model or the data.
func (j *Job) settle() error {
	switch {
	case j.Steps < 0 || j.Time < 0 || j.BatchSize < 0 || j.CheckpointEvery < 0 || j.Layers < 0:
		return errors.New("steps, time, batch size, layers and the checkpoint interval cannot be negative")
	case !(j.Rate >= 0) || math.IsInf(j.Rate, 0):
		return fmt.Errorf("the learning rate is %v, but must be a positive number", j.Rate)
	case !(j.Dropout < 1):
		return fmt.Errorf("dropout is %v, but must be below 1", j.Dropout)
	case j.Precision != "" && j.Precision != "float32" && !j.rough():
		return fmt.Errorf("the precision of training is %q, but must be float32 or bfloat16", j.Precision)
	case j.Width < 0 || j.Width%32 != 0:
		return fmt.Errorf("the width is %d, but must be a multiple of 32", j.Width)
	case j.Base != "" && j.From != nil:
		return errors.New("both Base and From are set; choose one")
	case (j.Base != "" || j.From != nil) && j.Width+j.Layers > 0:
		return errors.New("width and layers size a model from scratch, and cannot change a base")
	case j.Freeze != nil && j.fromScratch():
		return errors.New("freezing needs a base")
	case j.Resume && j.Out == "":
		return errors.New("resuming needs the folder that the run was saved in")
	}
	j.BatchSize, j.Dropout = cmp.Or(j.BatchSize, 16), max(0, cmp.Or(j.Dropout, 0.1))
	j.Design.Splitter, j.Design.NoEvidence, j.Design.Thoughts = j.Splitter, j.NoEvidence, j.Thoughts
	if j.Progress == nil {
		j.Progress = func(assay.Progress) {}
	}
	return nil
}

func (j *Job) rough() bool { return j.Precision == "bfloat16" }

// scores reports whether a scorer is trained, as it is by default.
func (j *Job) scores() bool { return cmp.Or(j.Design.Kind, model.Step).Scores() }

// Each use of the seed has a stream of its own.
const (
	weightsStream = iota
	splitStream
	trainingStream
	validationStream
	dropoutStream
	windowStream
	preparationStream
)

func (j *Job) random(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(j.Seed, stream)) }

// randomAt is a stream of one batch, so that a resumed run need not replay those before it.
func (j *Job) randomAt(batch int, stream uint64) *rand.Rand {
	return j.random(uint64(batch)<<8 | stream)
}

func (j *Job) note(format string, args ...any) {
	j.Progress(assay.Progress{Note: fmt.Sprintf(format, args...)})
}
