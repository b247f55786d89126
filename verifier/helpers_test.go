package verifier_test

import (
	"testing"

	"github.com/assay/assay"
	"github.com/assay/assay/eval"
	"github.com/assay/assay/internal/testkit/testbase"
	"github.com/assay/assay/tasks"
	"github.com/assay/assay/verifier"
)

func tiny(steps int) verifier.Settings {
	return verifier.Settings{Training: assay.Training{Width: 32, Layers: 1, Steps: steps}}
}

func train(t *testing.T, records []assay.Record, s verifier.Settings) *verifier.Model {
	t.Helper()
	m, err := verifier.Train(t.Context(), records, s)
	must(t, err)
	return m
}

func score(t *testing.T, m assay.Scorer, problem assay.Problem, solutions ...assay.Solution) []assay.Score {
	t.Helper()
	scores, err := m.Score(t.Context(), problem, solutions)
	must(t, err)
	return scores
}

func evaluate(t *testing.T, m assay.Scorer) *eval.Report {
	t.Helper()
	report, err := eval.Evaluate(t.Context(), m, testbase.Problems(t, tasks.Test, 60), eval.Settings{})
	must(t, err)
	return report
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
