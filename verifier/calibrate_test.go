package verifier_test

import (
	"context"
	"errors"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/testkit/testbase"
	"github.com/assay/assay/internal/testkit/testenv"
	"github.com/assay/assay/tasks"
	"github.com/assay/assay/verifier"
)

func TestCalibrateChangesNoWeight(t *testing.T) {
	base, records := verifier.Default(), testbase.Problems(t, tasks.Test, 30)
	problem, solutions := records[0].Problem, records[0].Solutions()
	before := score(t, base, problem, solutions...)
	m, err := base.Calibrate(t.Context(), records, verifier.Calibration{})
	must(t, err)
	after := score(t, m, problem, solutions...)
	for i := range after {
		if after[i].Steps[0].Raw != before[i].Steps[0].Raw || after[i].OutOfScope || after[i].Doubt == 0 || after[i].Doubt > 0.5 {
			t.Errorf("%+v became %+v", before[i], after[i])
		}
	}

	folder := filepath.Join(t.TempDir(), "m")
	must(t, m.Save(folder))
	saved, err := verifier.Load(folder)
	must(t, err)
	if !reflect.DeepEqual(score(t, saved, problem, solutions...), after) || !reflect.DeepEqual(score(t, base, problem, solutions...), before) {
		t.Error("the saved model, or the one that was calibrated, scores differently")
	}

	other := assay.Record{Problem: assay.Problem{Question: `Find $\int_0^1 x^2\,dx$.`}, Reference: assay.Solution{Text: `$\frac{1}{3}$`}}
	wider, err := base.Calibrate(t.Context(), records[:2], verifier.Calibration{Familiar: []assay.Record{other}})
	must(t, err)
	if !score(t, m, other.Problem, other.Reference)[0].OutOfScope || score(t, wider, other.Problem, other.Reference)[0].OutOfScope {
		t.Error("an integral must be in scope if, and only if, it is familiar")
	}
}

func TestCalibrateRefusesWhatCannotBeFitted(t *testing.T) {
	m, records := verifier.Default(), testbase.Problems(t, tasks.Test, 2)
	_, err := m.Calibrate(t.Context(), []assay.Record{{Samples: []assay.Sample{{Solution: assay.Solution{Text: "#### 1"}}}}}, verifier.Calibration{})
	testenv.WantError(t, err, "nothing to calibrate on")
	_, err = m.Calibrate(t.Context(), records, verifier.Calibration{Voting: &assay.Voting{Power: -1}})
	testenv.WantError(t, err, "power")
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err = m.Calibrate(ended, records, verifier.Calibration{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after the context ended", err)
	}
}
