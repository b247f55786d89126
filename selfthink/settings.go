package selfthink

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/assay/assay"
	"github.com/assay/assay/answer"
	"github.com/assay/assay/generator/local"
	"github.com/assay/assay/mcts"
)

// Settings describe a run. The zero value is the published method, for up to three rounds, in memory.
type Settings struct {
	// Out is the folder in which each round is saved. A run that finds its own earlier work there goes on from it.
	// By default nothing is written.
	Out string

	// Rounds is the most rounds. The default is 3.
	Rounds int

	// AllRounds goes on although held-out accuracy has stopped rising.
	AllRounds bool

	// Search is how each question is searched. Its Seed and Judge are not used.
	Search mcts.Settings

	// Threshold is the uncalibrated path score that a kept solution must reach. The default is 0.5.
	Threshold *float64

	// Validation is the held-out records on which accuracy is measured. Their questions are never trained on.
	// The default is a tenth of the questions, at least one and at most 200.
	Validation []assay.Record

	// GeneratorTraining and VerifierTraining are the budgets and rates of each round's training. The run itself sets
	// From, Out, Resume, Seed, Judge and Progress. Base is only for a scorer that cannot be adapted.
	GeneratorTraining, VerifierTraining assay.Training

	// Local is how a retrained generator is opened. Its Prompt and Layout are not used, as it was trained without either.
	Local local.Settings

	// Jobs is the number of questions that are searched at a time. The default is 8.
	Jobs int

	// Seed chooses the held-out questions, the searches' draws and the trainings' batches.
	Seed uint64

	// Judge reads and compares answers.
	Judge answer.Judge

	// Progress, if set, is called often, from one goroutine at a time.
	Progress func(assay.Progress)
}

func (s *Settings) complete() error {
	s.Rounds, s.Jobs, s.Threshold = cmp.Or(s.Rounds, 3), cmp.Or(s.Jobs, 8), cmp.Or(s.Threshold, new(0.5))
	s.Search.Judge, s.Local.Prompt, s.Local.Layout = s.Judge, nil, ""
	if s.Progress == nil {
		s.Progress = func(assay.Progress) {}
	}
	switch {
	case s.Rounds < 0 || s.Jobs < 0:
		return fmt.Errorf("there are %d rounds and %d jobs; neither may be negative", s.Rounds, s.Jobs)
	case !(*s.Threshold >= -1 && *s.Threshold <= 1):
		return fmt.Errorf("the threshold is %v, and no score lies outside -1 to 1", *s.Threshold)
	}
	return s.Search.Check()
}

// split returns the records to search and those to hold out.
func (s *Settings) split(records []assay.Record) (training, heldOut []assay.Record, err error) {
	for _, r := range slices.Concat(records, s.Validation) {
		if r.Answer == "" {
			return nil, nil, fmt.Errorf("question %.60q has no answer, so its solutions cannot be labelled", r.Question)
		}
	}
	if heldOut = s.Validation; len(heldOut) == 0 {
		order := rand.New(rand.NewPCG(s.Seed, 0)).Perm(len(records))
		for _, i := range order[:min(len(order), max(1, len(order)/10), 200)] {
			heldOut = append(heldOut, records[i])
		}
	}
	held := map[string]bool{}
	for _, r := range heldOut {
		held[r.Question] = true
	}
	training = slices.DeleteFunc(slices.Clone(records), func(r assay.Record) bool { return held[r.Question] })
	if len(training) == 0 {
		return nil, nil, errors.New("no question is left to learn from, once some are held out")
	}
	return training, heldOut, nil
}
