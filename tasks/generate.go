package tasks

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/assay/assay"
)

// Generate returns records with an answer, a reference and labelled samples. No question comes twice, and it is an error to
// ask for more than there are. The same settings give the same records, and asking for more only adds to the end.
//
// Every solution has both Text, one step a line, and Steps, the last of them "The answer is X.". The steps of a wrong sample
// are labelled right up to its mistake, wrong at it, and not at all after it.
func Generate(settings Settings) ([]assay.Record, error) {
	s, err := settings.complete()
	if err != nil {
		return nil, err
	}
	questions := catalogueOf(s)
	if uint64(s.Questions) > questions.count {
		return nil, fmt.Errorf("%d questions asked for, but %s at difficulty %d has only %d in its %s split",
			s.Questions, s.Task, s.Difficulty, questions.count, s.Split)
	}
	if s.Samples > mostSamples/s.Questions {
		return nil, fmt.Errorf("%d questions of %d samples: at most %d samples can be made at once",
			s.Questions, s.Samples, mostSamples)
	}
	records := make([]assay.Record, s.Questions)
	for i := range records {
		records[i] = newRecord(s, questions.number(uint64(i)))
	}
	return records, nil
}

func newRecord(s Settings, number uint64) assay.Record {
	p := newPuzzle(s, newChooser(number))
	random := newRandom(s.Seed, number)
	right := solve(p)
	record := assay.Record{
		Problem:   assay.Problem{ID: fmt.Sprintf("%s-%d-%d", s.Task, s.Difficulty, number), Question: p.question},
		Answer:    p.answer(right.end),
		Reference: write(p, right, random),
		Samples:   make([]assay.Sample, s.Samples),
	}
	kinds := mistakes(p, right, s.MissingAndExtra)
	wrong := int(s.WrongShare*float64(s.Samples) + random.Float64())
	for i, place := range random.Perm(s.Samples) {
		w := right
		if i < wrong {
			w = pick(random, pick(random, kinds))
		}
		record.Samples[place] = assay.Sample{
			Solution:   write(p, w, random),
			Label:      assay.LabelOf(w.firstError < 0),
			StepLabels: stepLabels(w),
		}
	}
	return record
}

// write puts a working into words, chosen afresh for each step.
func write(p puzzle, w working, random *rand.Rand) assay.Solution {
	lines := make([]string, 0, len(w.steps)+1)
	for _, s := range w.steps {
		lines = append(lines, p.say(s, random))
	}
	lines = append(lines, "The answer is "+p.answer(w.end)+".")
	return assay.Solution{Text: strings.Join(lines, "\n"), Steps: lines}
}

func stepLabels(w working) []assay.Label {
	labels := make([]assay.Label, len(w.steps)+1)
	for i := range labels {
		labels[i] = assay.LabelOf(i != w.firstError)
		if i == w.firstError {
			break
		}
	}
	return labels
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }
