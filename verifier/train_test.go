package verifier_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gorgonia.org/gorgonia"

	"github.com/assay/assay"
	"github.com/assay/assay/eval"
	"github.com/assay/assay/internal/testkit/testbase"
	"github.com/assay/assay/internal/testkit/testenv"
	"github.com/assay/assay/tasks"
	"github.com/assay/assay/verifier"
)

func TestEachLossLearns(t *testing.T) {
	records := testbase.Problems(t, tasks.Train, 300)
	for name, change := range map[string]func(*verifier.Settings){
		"default":       func(*verifier.Settings) {},
		"squared":       func(s *verifier.Settings) { s.Loss = verifier.SquaredError },
		"cross-entropy": func(s *verifier.Settings) { s.Loss, s.Kind = verifier.CrossEntropy, verifier.Path },
		"pairwise":      func(s *verifier.Settings) { s.Loss, s.NoLanguageLoss = verifier.Pairwise, true },
		"bfloat16":      func(s *verifier.Settings) { s.Precision = "bfloat16" },
		"two-way": func(s *verifier.Settings) {
			s.Training = assay.Training{Base: testbase.Folder(t, testbase.BERT), Steps: s.Steps}
		},
		"custom": func(s *verifier.Settings) {
			s.CustomLoss = func(b verifier.Batch) (*gorgonia.Node, error) {
				miss := gorgonia.Must(gorgonia.Sub(gorgonia.Must(gorgonia.Sigmoid(b.Outputs)), b.Labels))
				sum := gorgonia.Must(gorgonia.Sum(gorgonia.Must(gorgonia.HadamardProd(gorgonia.Must(gorgonia.Square(miss)), b.Mask))))
				return gorgonia.Div(sum, gorgonia.Must(gorgonia.Sum(b.Mask)))
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := tiny(80)
			change(&s)
			if ranking := *evaluate(t, train(t, records, s)).Ranking; ranking < 0.8 {
				t.Errorf("ranking accuracy is %.3f", ranking)
			}
		})
	}
}

func TestLearnsFromTextAlone(t *testing.T) {
	marked := func(split tasks.Split) []assay.Record {
		records := testbase.Problems(t, split, 100)
		for _, r := range records {
			for i, s := range r.Samples {
				word := map[assay.Label]string{assay.Right: "Surely. ", assay.Wrong: "Perhaps. "}[s.Label]
				r.Samples[i] = assay.Sample{Solution: assay.Solution{Text: word + s.Text}, Label: s.Label}
			}
		}
		return records
	}
	s := tiny(80)
	s.NoEvidence, s.Rate = true, 5e-3
	m := train(t, marked(tasks.Train), s)
	for _, r := range marked(tasks.Test)[:10] {
		for i, got := range score(t, m, r.Problem, r.Solutions()...) {
			if assay.LabelOf(got.Value > 0.5) != r.Samples[i].Label || got.Steps[1].Faults != nil {
				t.Fatalf("a %v solution got %+v", r.Samples[i].Label, got)
			}
		}
	}
}

func TestLearnsFromOneUnlabelledSolutionAQuestion(t *testing.T) {
	records := testbase.Problems(t, tasks.Train, 600)
	for i, r := range records {
		records[i].Samples = []assay.Sample{{Solution: assay.Solution{Text: r.Samples[0].Text}}}
	}
	if ranking := *evaluate(t, train(t, records, tiny(80))).Ranking; ranking < 0.8 {
		t.Errorf("ranking accuracy is %.3f", ranking)
	}
	if records[0].Samples[0].Label != assay.Unlabelled {
		t.Error("training changed the caller's records")
	}
	s := tiny(1)
	s.Loss = verifier.Pairwise
	_, err := verifier.Train(t.Context(), records, s)
	testenv.WantError(t, err, "pairwise", "600")
}

func TestStepLabelsAreLearnt(t *testing.T) {
	s := tiny(150)
	if f1 := *evaluate(t, train(t, testbase.Problems(t, tasks.Train, 400), s)).FirstError.F1; f1 < 75 {
		t.Errorf("F1 on first errors is %.1f", f1)
	}
}

func weights(t *testing.T, m *verifier.Model) []byte {
	t.Helper()
	data, err := fs.ReadFile(m.FS(), "model.safetensors")
	must(t, err)
	return data
}

func TestTrainingRepeatsOnAnyNumberOfCoresAndAcrossInterruptions(t *testing.T) {
	records := testbase.Problems(t, tasks.Train, 60)
	s := tiny(12)
	s.BatchSize = 80 // more than one run of the graph
	unbroken := train(t, records, s)

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	s.Out, s.Resume = t.TempDir(), true
	for _, stop := range []int{1, 8, 12} {
		ctx, cancel := context.WithCancel(t.Context())
		s.Progress = func(p assay.Progress) {
			if p.Step == stop {
				cancel()
			}
		}
		m, err := verifier.Train(ctx, records, s)
		if cancel(); !errors.Is(err, context.Canceled) || m.Report().Steps != stop || m.Report().Stopped != "interrupted" {
			t.Fatalf("stopping at %d: %v", stop, err)
		}
		_, err = verifier.Load(s.Out)
		must(t, err)
	}

	other := s
	other.Seed++
	_, err := verifier.Train(t.Context(), records, other)
	testenv.WantError(t, err, "seed")
	_, err = verifier.Train(t.Context(), records[1:], s)
	testenv.WantError(t, err, "data")

	s.Progress = nil
	if resumed := train(t, records, s); !bytes.Equal(weights(t, resumed), weights(t, unbroken)) {
		t.Error("the resumed run ended with other weights")
	}
	s.Progress = func(p assay.Progress) {
		if p.Step > 0 {
			t.Error("resuming a finished run trained again")
		}
	}
	train(t, records, s)
}

func TestHeldOutQuestionsAreNotTrainedOn(t *testing.T) {
	records := testbase.Problems(t, tasks.Train, 50)
	s := tiny(1)
	m := train(t, slices.Concat(records, records), s)
	seen := slices.DeleteFunc(slices.Clone(records), func(r assay.Record) bool { return !m.TrainedOn(strings.ToUpper(r.Question)) })
	if report := m.Report(); len(seen) != 45 || report.Questions != 45 || report.HeldOut != 5 {
		t.Errorf("trained on %d questions, and reports %+v", len(seen), report)
	}
	s.Validation = records[:3]
	if m = train(t, records, s); m.TrainedOn(records[0].Question) || m.Report().Questions != 47 {
		t.Errorf("with a validation set: %+v", m.Report())
	}
}

func TestAdaptingKeepsWhatWasLearnt(t *testing.T) {
	records := testbase.Problems(t, tasks.Train, 300)
	s := tiny(80)
	s.Kind = verifier.Path
	first := train(t, records[:250], s)
	adapted := train(t, records[250:], verifier.Settings{Training: assay.Training{From: first.FS(), Steps: 2}})
	if ranking := *evaluate(t, adapted).Ranking; ranking < 0.8 || adapted.Kind() != verifier.Path {
		t.Errorf("a %s verifier with ranking accuracy %.3f", adapted.Kind(), ranking)
	}
	if !slices.ContainsFunc(records[:5], func(r assay.Record) bool { return adapted.TrainedOn(r.Question) }) {
		t.Error("the first model's questions were forgotten")
	}
	other := verifier.Settings{Training: assay.Training{From: first.FS(), Steps: 2, NoEvidence: true}, Kind: verifier.Step}
	if m := train(t, records[250:], other); m.Kind() != verifier.Step {
		t.Errorf("asked for a step verifier, got %s", m.Kind())
	}
}

func TestLongSolutionsAreTrainedOnAndCounted(t *testing.T) {
	records := testbase.Problems(t, tasks.Train, 4)
	records[0].Samples[0] = assay.Sample{Solution: assay.Solution{Text: strings.Repeat("Then 1 + 1 = 2.\n", 600)}, Label: assay.Wrong}
	var notes string
	s := tiny(4)
	s.Progress = func(p assay.Progress) { notes += p.Note }
	if m := train(t, records, s); m.Report().Truncated == 0 || !strings.Contains(notes, "window") {
		t.Errorf("report %+v, notes %q", m.Report(), notes)
	}
}

func TestTrainingRefuses(t *testing.T) {
	records := testbase.Problems(t, tasks.Train, 20)
	for want, change := range map[string]func(*verifier.Settings){
		"unknown kind":        func(s *verifier.Settings) { s.Kind = "tree" },
		"unknown loss":        func(s *verifier.Settings) { s.Loss = "hinge" },
		"negative":            func(s *verifier.Settings) { s.Steps = -1 },
		"multiple of 32":      func(s *verifier.Settings) { s.Width = 50 },
		"float32 or bfloat16": func(s *verifier.Settings) { s.Precision = "int8" },
		"needs the folder":    func(s *verifier.Settings) { s.Resume = true },
		"config.json":         func(s *verifier.Settings) { s.Training = assay.Training{Base: t.TempDir()} },
		"no longer finite":    func(s *verifier.Settings) { s.Rate, s.Steps = 1e30, 50 },
		"must be a scalar": func(s *verifier.Settings) {
			s.CustomLoss = func(b verifier.Batch) (*gorgonia.Node, error) { return b.Outputs, nil }
		},
		"differentiating": func(s *verifier.Settings) {
			s.CustomLoss = func(b verifier.Batch) (*gorgonia.Node, error) { return gorgonia.Sum(b.Labels) }
		},
		"my mistake": func(s *verifier.Settings) {
			s.CustomLoss = func(verifier.Batch) (*gorgonia.Node, error) { panic("my mistake") }
		},
	} {
		s := tiny(1)
		change(&s)
		_, err := verifier.Train(t.Context(), records, s)
		testenv.WantError(t, err, want)
	}

	for i, r := range records {
		records[i].Samples = slices.DeleteFunc(r.Samples, func(s assay.Sample) bool { return s.Label == assay.Wrong })
	}
	records[0].Samples = append(records[0].Samples, assay.Sample{Solution: assay.Solution{Text: "It is 0"}, CutOff: true})
	_, err := verifier.Train(t.Context(), records, tiny(1))
	testenv.WantError(t, err, "40 right", "0 wrong")
}

func TestRealBasesTrainAndScore(t *testing.T) {
	testenv.Models(t)
	records := testbase.Problems(t, tasks.Train, 4)
	for _, base := range []string{"sentence-transformers/all-MiniLM-L6-v2", "google/flan-t5-small", "FacebookAI/roberta-base"} {
		m := train(t, records, verifier.Settings{Training: assay.Training{Base: base, Steps: 6, BatchSize: 8}})
		report, err := eval.Evaluate(t.Context(), m, records, eval.Settings{})
		if must(t, err); *report.Ranking < 0.7 {
			t.Errorf("%s ranks its own training data at %.2f", base, *report.Ranking)
		}
	}
}
