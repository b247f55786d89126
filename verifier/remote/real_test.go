package remote_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay"
	generator "github.com/assay/assay/generator/remote"
	"github.com/assay/assay/internal/hub"
	"github.com/assay/assay/internal/testkit/testenv"
	"github.com/assay/assay/internal/testkit/testserver"
	"github.com/assay/assay/verifier"
	"github.com/assay/assay/verifier/remote"
)

// agree holds a server's logits to those of the same model in this process.
func agree(t *testing.T, served, local assay.Scorer, within float64, solutions ...assay.Solution) {
	t.Helper()
	got, err := served.Score(t.Context(), problem, solutions)
	must(t, err)
	want, err := local.Score(t.Context(), problem, solutions)
	must(t, err)
	logit, worst := func(p float64) float64 { return math.Log(p / (1 - p)) }, 0.0
	for i := range want {
		if len(got[i].Steps) != len(want[i].Steps) || got[i].Proven() != want[i].Proven() {
			t.Fatalf("solution %d: got %+v, want %+v", i, got[i], want[i])
		}
		for n, step := range want[i].Steps {
			worst = max(worst, math.Abs(logit(got[i].Steps[n].Raw)-logit(step.Raw)))
		}
	}
	if t.Logf("the logits differ by at most %.2g", worst); !(worst <= within) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestRealReranker(t *testing.T) {
	address := testserver.Real(t, testserver.Reranker)
	testenv.Models(t)
	served, err := remote.Open(t.Context(), address, remote.Settings{API: remote.LlamaCpp, Retries: -1})
	must(t, err)

	// llama.cpp does not tell a BERT which text of a pair a token is in, so the model that it is held to must not be told.
	files := []string{"config.json", "model.safetensors", "tokenizer.json"}
	cached, err := hub.Fetch(t.Context(), "cross-encoder/ms-marco-MiniLM-L6-v2", files, nil, nil)
	must(t, err)
	untyped := t.TempDir()
	for _, name := range files {
		must(t, os.Symlink(filepath.Join(cached, name), filepath.Join(untyped, name)))
	}
	must(t, os.WriteFile(filepath.Join(untyped, "tokenizer_config.json"), []byte(`{"model_input_names": ["input_ids"]}`), 0o600))
	local, err := verifier.Open(t.Context(), untyped, verifier.Options{})
	must(t, err)
	agree(t, served, local, 0.01, assay.Solution{Text: "Nobody knows."}, right, wrong, assay.Solution{Text: "It is [SEP] 9, café."})

	_, err = served.Score(t.Context(), problem, []assay.Solution{right, {Text: strings.Repeat("It is 9. ", 200)}})
	testenv.WantError(t, err, "too large")
}

// SmolLM2 was never taught to judge steps, but its chances of + and - must be the same wherever it runs.
func TestRealStepVerdicts(t *testing.T) {
	const name = "HuggingFaceTB/SmolLM2-135M-Instruct"
	address := testserver.Real(t, testserver.LlamaCpp)
	testenv.Models(t)
	served, err := remote.Open(t.Context(), address, remote.Settings{API: remote.LlamaCpp, Form: "rlhflow", Files: name})
	must(t, err)
	local, err := verifier.Open(t.Context(), name, verifier.Options{Form: verifier.RLHFlowForm})
	must(t, err)
	agree(t, served, local, 0.15, wrong) // llama.cpp keeps weights, keys and values in 16 bits; the steps' logits lie 1 to 5 apart
}

// So small a judge seldom keeps to the form of a verdict. Then it must fail, and not score.
func TestRealJudge(t *testing.T) {
	g, err := generator.Open(t.Context(), testserver.Real(t, testserver.Ollama), generator.Settings{})
	must(t, err)
	judge, err := remote.NewJudge(g, remote.JudgeSettings{MaxTokens: 48})
	must(t, err)
	scores, err := judge.Score(t.Context(), problem, []assay.Solution{wrong})
	if errors.Is(err, remote.ErrNoVerdict) && scores == nil {
		t.Log(err)
		return
	}
	if must(t, err); len(scores[0].Steps) != 3 || scores[0].Value != 0 && scores[0].Value != 1 || scores[0].Steps[1].Faults == nil {
		t.Errorf("got %+v", scores[0])
	}
}
