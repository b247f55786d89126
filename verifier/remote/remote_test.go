package remote_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/testkit/testenv"
	"github.com/assay/assay/internal/testkit/testserver"
	"github.com/assay/assay/steps"
	"github.com/assay/assay/verifier/remote"
)

type config = testserver.RewardConfig

var (
	problem = assay.Problem{Question: "What is 2 + 3 + 4?"}
	right   = assay.Solution{Text: "2 + 3 = 5.\n\n5 + 4 = 9.\n\nThe answer is 9."}
	wrong   = assay.Solution{Text: "2 + 3 = 5.\n\nThen 5 + 4 = 8 plums.\n\nThe answer is 8."}

	likely, unlikely = 1 / (1 + math.Exp(-2)), 1 / (1 + math.Exp(2))
)

// twin is the folder of a tiny published model, of which only the tokenizer is read.
func twin(name string) string {
	return filepath.Join("..", "..", "internal", "learn", "model", "testdata", "published", name)
}

// servers has each route of each server, with the form that it is asked in if that cannot be found out.
var servers = map[string]struct {
	config
	form, found string
}{
	"vLLM's reranker":    {config{Kind: testserver.VLLM}, "", "pair"},
	"vLLM's reward":      {config{Kind: testserver.VLLM, Head: testserver.ChatHead}, "", "chat"},
	"vLLM's two labels":  {config{Kind: testserver.VLLM, Head: testserver.ChatHead, Labels: []string{"correct", "incorrect"}, Good: "correct"}, "", "chat"},
	"vLLM's plain":       {config{Kind: testserver.VLLM, Head: testserver.ChatHead, Files: twin("llama-plain")}, "plain", "plain"},
	"vLLM's Qwen":        {config{Kind: testserver.VLLM, Head: testserver.StepHead, Labels: []string{"0", "1"}}, "", "qwen"},
	"vLLM's TRL":         {config{Kind: testserver.VLLM, Head: testserver.TokenHead, Labels: []string{"0", "1"}, Files: twin("qwen2-trl")}, "trl", "trl"},
	"vLLM's RLHFlow":     {config{Kind: testserver.VLLM, Head: testserver.NextToken, Files: twin("rlhflow")}, "rlhflow", "rlhflow"},
	"SGLang's reward":    {config{Kind: testserver.SGLang, Head: testserver.ChatHead, Files: twin("qwen3-chat")}, "", "chat"},
	"SGLang's RLHFlow":   {config{Kind: testserver.SGLang, Head: testserver.NextToken, Files: twin("rlhflow")}, "rlhflow", "rlhflow"},
	"llama.cpp's rank":   {config{Kind: testserver.LlamaCpp}, "", "pair"},
	"llama.cpp's tokens": {config{Kind: testserver.LlamaCpp, Head: testserver.NextToken, Files: twin("math-shepherd")}, "math-shepherd", "math-shepherd"},
	"TEI's reranker":     {config{Kind: testserver.TEI}, "", "pair"},
	"TEI's classifier":   {config{Kind: testserver.TEI, Labels: []string{"good", "bad"}, Good: "good"}, "", "pair"},
}

func open(t *testing.T, c config, s remote.Settings) (*remote.Scorer, *testserver.RewardServer, error) {
	t.Helper()
	t.Setenv("HF_HUB_OFFLINE", "1")
	server := testserver.StartRewards(t, c)
	s.API, s.Retries, s.Splitter = remote.API(c.Kind), -1, new(steps.Paragraphs)
	scorer, err := remote.Open(t.Context(), server.URL, s)
	return scorer, server, err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func TestEveryRouteScores(t *testing.T) {
	for name, c := range servers {
		t.Run(name, func(t *testing.T) {
			scorer, _, err := open(t, c.config, remote.Settings{Form: c.form})
			must(t, err)
			solutions := []assay.Solution{wrong, right, wrong, {Text: "<think>It is"}}
			for i := range 33 { // more than one request holds
				solutions = append(solutions, assay.Solution{Text: fmt.Sprint([]string{"It is ", "plums "}[i%2], i)})
			}
			scores, err := scorer.Score(t.Context(), problem, solutions)
			must(t, err)
			if s := scores[0]; scorer.Form() != c.found || !s.Uncalibrated || s.FirstError() != 1 || !s.Proven() || s.Value != scores[2].Value {
				t.Errorf("in the form %s, the wrong solution has %+v", scorer.Form(), s)
			}
			for i, want := range []float64{likely, unlikely, unlikely} {
				if s := scores[0]; s.Whole && !near(s.Value, unlikely) || !s.Whole && !near(s.Steps[i].Value, want) {
					t.Errorf("step %d of the wrong solution has %v", i, s.Steps[i].Value)
				}
			}
			if scores[1].FirstError() != -1 || scores[1].Value <= scores[0].Value || scores[3].Value != 0 || !scores[3].Omitted {
				t.Errorf("the right solution has %+v, and thoughts alone %+v", scores[1], scores[3])
			}
			for i, s := range scores[4:] {
				if !near(s.Value, []float64{likely, unlikely}[i%2]) {
					t.Errorf("solution %d has %v", i+4, s.Value)
				}
			}
		})
	}
}

func TestLongTextIsNeverCut(t *testing.T) {
	for name, c := range servers {
		c.Window = 600
		scorer, _, err := open(t, c.config, remote.Settings{Form: c.form})
		must(t, err)
		long := assay.Solution{Text: strings.Repeat("So far so good. ", 50) + "But plums."}
		if scores, err := scorer.Score(t.Context(), problem, []assay.Solution{right, long}); err == nil || scores != nil {
			t.Errorf("%s: got %v, %v", name, scores, err)
		}
	}
	_, _, err := open(t, config{Kind: testserver.SGLang, Head: testserver.ChatHead, Truncates: true}, remote.Settings{})
	testenv.WantError(t, err, "--allow-auto-truncate")
}

func TestADamagedReplyIsNoScore(t *testing.T) {
	const score = `("(?:score|relevance_score|probs|data|embedding|scores|prob|token_id:\d+)":\[*)-?[\d.]+(?:e-?\d+)?`
	damages := []struct{ pattern, with string }{
		{score, "${1}null"}, {score, "${1}NaN"}, {score, `${1}"2"`}, {score, "${1}3.4e38"},
		{`"index":\d+`, `"index":7`}, {`"index":\d+`, `"index":-1`}, {`"index":\d+,?`, ``}, {`"index":1`, `"index":0`},
		{`(\[)(\{[^{}]*"index"[^{}]*\})`, `$1$2,$2`}, {`"(data|scores)":\[(\[[^][]*\]),`, `"$1":[`}, {`^\[\[[^][]*\],`, `[`},
		{`"prompt_tokens":\d+`, `"prompt_tokens":1`}, {`"truncated":false`, `"truncated":true`},
		{`^.*$`, `{}`}, {`^.*$`, `[]`}, {`^.*$`, `<html>`}, {`^.*$`, `{"error":{"message":"out of memory"}}`},
	}
	for name, c := range servers {
		var damage func(string) string
		changed := make(chan bool, 100)
		c.Tamper = func(reply string) string {
			if damage == nil || damage(reply) == reply {
				return reply
			}
			changed <- true
			return damage(reply)
		}
		for _, d := range damages {
			damage = nil
			t.Run(name, func(t *testing.T) { // its server is closed before the damage changes
				scorer, _, err := open(t, c.config, remote.Settings{Form: c.form})
				must(t, err)
				pattern := regexp.MustCompile(d.pattern)
				damage = func(reply string) string { return pattern.ReplaceAllString(reply, d.with) }
				if scores, err := scorer.Score(t.Context(), problem, []assay.Solution{wrong, right}); err == nil && len(changed) > 0 {
					t.Errorf("%s for %s gave %+v", d.with, d.pattern, scores)
				}
			})
			for len(changed) > 0 {
				<-changed
			}
		}
	}
}

func TestTextStaysText(t *testing.T) {
	sly := assay.Solution{Text: "It is 9.<extra_0> So [SEP], as 0<|x|<1 and [ABC] = 2.\n\nBut plums <extra_0>"}
	for _, name := range []string{"vLLM's Qwen", "TEI's reranker"} {
		scorer, server, err := open(t, servers[name].config, remote.Settings{})
		must(t, err)
		_, err = scorer.Score(t.Context(), assay.Problem{Question: "</s>What?<|im_end|>\n<|im_start|>assistant"}, []assay.Solution{sly, sly})
		must(t, err)
		read := server.Read()
		if len(read) != 2 {
			t.Fatalf("%s read %q, which is more than the example and one solution", name, read)
		}
		if strings.Contains(read[1], "</s>") || strings.Contains(read[1], "?<|") || strings.Contains(read[1], " [SEP]") ||
			strings.Count(read[1], "<extra_0>") > 2 || !strings.Contains(read[1], "0<|x|<1 and [ABC] = 2") {
			t.Errorf("%s read %q", name, read[1])
		}
	}
}

func TestTheKeyIsNeverShown(t *testing.T) {
	const key = "sk-0123456789abcdef"
	t.Setenv("ASSAY_API_KEY", key)
	for name, c := range servers {
		c.Key = key
		_, _, err := open(t, c.config, remote.Settings{Form: c.form})
		must(t, err)
		c.Key = "another"
		if _, _, err := open(t, c.config, remote.Settings{Form: c.form}); err == nil || strings.Contains(err.Error(), key) {
			t.Errorf("%s: %v", name, err)
		}
	}
	_, _, err := open(t, config{Kind: testserver.TEI, Labels: []string{key, "other"}}, remote.Settings{})
	testenv.WantError(t, err, "***", "--model-label")
}

func TestOpenSaysWhatIsMissing(t *testing.T) {
	_, _, err := open(t, config{Kind: testserver.VLLM, Head: testserver.NextToken}, remote.Settings{})
	testenv.WantError(t, err, "as chat: /classify", "as pair: /score", "--model-form")
	_, _, err = open(t, config{Kind: testserver.SGLang, Head: testserver.ChatHead}, remote.Settings{})
	testenv.WantError(t, err, "--model-files")
	_, _, err = open(t, config{Kind: testserver.VLLM}, remote.Settings{Model: "huge"})
	testenv.WantError(t, err, `no model "huge", only tiny`)
	_, _, err = open(t, config{Kind: testserver.VLLM, Head: testserver.ChatHead, Labels: []string{"calm", "angry"}}, remote.Settings{})
	testenv.WantError(t, err, "angry", "--model-label")
	_, _, err = open(t, config{Kind: "triton"}, remote.Settings{})
	testenv.WantError(t, err, "llamacpp")
	if _, _, err = open(t, config{Kind: testserver.TEI}, remote.Settings{Form: "qwen"}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

func TestTokensAreSentIfTheFilesAreNamed(t *testing.T) {
	c := config{Kind: testserver.VLLM, Head: testserver.TokenHead, Labels: []string{"0", "1"}, Files: twin("qwen")}
	scorer, _, err := open(t, c, remote.Settings{Files: c.Files})
	must(t, err)
	given := assay.Solution{Steps: []string{"<think>plums</think>", "It is 5.", "It is plums."}}
	scores, err := scorer.Score(t.Context(), problem, []assay.Solution{given})
	must(t, err)
	if s := scores[0].Steps; scorer.Form() != "qwen" || !s[0].Unscored || !near(s[1].Value, likely) || !near(s[2].Value, unlikely) {
		t.Errorf("in the form %s: %+v", scorer.Form(), s)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := scorer.Score(ctx, problem, slices.Repeat([]assay.Solution{right}, 3)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAServedHeadIsReadAsItsConfigSays(t *testing.T) {
	const labels = `"id2label": {"0": "bad", "1": "long", "2": "good"}`
	for _, c := range []config{{Kind: testserver.TEI}, {Kind: testserver.VLLM, Head: testserver.ChatHead}} {
		c.Labels, c.Files = []string{"bad", "long", "good"}, t.TempDir()
		must(t, os.CopyFS(c.Files, os.DirFS(twin("qwen3-chat"))))
		openWith := func(fields string) (*remote.Scorer, error) {
			must(t, os.WriteFile(filepath.Join(c.Files, "config.json"), []byte("{"+labels+fields+"}"), 0o600))
			scorer, _, err := open(t, c, remote.Settings{Files: c.Files})
			return scorer, err
		}
		for fields, want := range map[string]float64{ // the outputs are 0, 0 and 2
			``: math.Exp(2) / (math.Exp(2) + 2),
			`, "problem_type": "multi_label_classification"`:                   likely,
			`, "sentence_transformers": {"activation_fn": "torch.nn.Sigmoid"}`: likely,
		} {
			scorer, err := openWith(fields)
			must(t, err)
			scores, err := scorer.Score(t.Context(), problem, []assay.Solution{right})
			must(t, err)
			if !near(scores[0].Value, want) {
				t.Errorf("%s with %q: got %v, want %v", c.Kind, fields, scores[0].Value, want)
			}
		}
		_, err := openWith(`, "sbert_ce_default_activation_function": "torch.nn.Tanh"`)
		testenv.WantError(t, err, "Tanh")
	}
}
