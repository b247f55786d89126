package local

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/testkit/testbase"
	"github.com/assay/assay/internal/testkit/testenv"
)

// recite runs a request against a model that always wants to write the next token of script.
func recite(g *Generator, r assay.Request, script []int32) assay.Completion {
	w := must(newWriting(g, r))
	for b := w.begin([]int32{0}); b != nil; script = script[1:] {
		logits := make([]float32, g.vocabulary.Size())
		logits[script[0]] = 50
		if len(b.advance(b, logits, &distribution{})) == 0 {
			break
		}
	}
	return w.finished()[0]
}

func TestHowACompletionEnds(t *testing.T) {
	g := openRandom(t, Settings{Calculator: true})
	end := int32(1)
	g.vocabulary.ends[end], g.vocabulary.texts[end] = true, ""
	for _, c := range []struct {
		assay.Request
		script, text string
		finish       assay.Finish
		stop         string
	}{
		{assay.Request{}, "So 12.\nDone", "So 12.\nDone", assay.AtEnd, ""},
		{assay.Request{Stops: []string{"Done", "\n"}}, "So 12.\nDone", "So 12.", assay.AtStop, "\n"},
		{assay.Request{Stops: []string{"ere ar"}}, "So there are", "So th", assay.AtStop, "ere ar"},
		{assay.Request{Prefix: "a\n", Stops: []string{"\n\n"}}, "\nb", "\nb", assay.AtEnd, ""},
		{assay.Request{}, "It is 4.\n\nQuestion: more", "It is 4.", assay.AtEnd, ""},
		{assay.Request{Prefix: "It is 4.\n"}, "Question: more", "", assay.AtEnd, ""},
		{assay.Request{MaxTokens: 2}, "123", "12", assay.AtLimit, ""},
		{assay.Request{MaxTokens: 3}, "1日", "1", assay.AtLimit, ""},
		{assay.Request{}, "<<48/2= coins", "<<48/2=24>> coins", assay.AtEnd, ""},
		{assay.Request{Prefix: "<<1/8=", MaxTokens: 1}, "12", "0.125>>1", assay.AtLimit, ""},
		{assay.Request{}, "<<1/0= 3", "<<1/0= 3", assay.AtEnd, ""},
	} {
		got := recite(g, c.Request, append(g.vocabulary.encode(c.script), end))
		if got.Text != c.text || got.Finish != c.finish || got.Stop != c.stop || got.Length != len(got.Tokens) {
			t.Errorf("%q gave %q, %v, %q; want %q, %v, %q", c.script, got.Text, got.Finish, got.Stop, c.text, c.finish, c.stop)
		}
	}
}

func TestTheCalculatorsTokensAreForced(t *testing.T) {
	g := openRandom(t, Settings{Calculator: true})
	forced := func(tokens []assay.Token) (text string) {
		for _, token := range tokens {
			if token.Forced {
				text += token.Text
			}
		}
		return text
	}
	written := must(g.Generate(t.Context(), assay.Request{Problem: question, Prefix: "So <<48/2=", MaxTokens: 3}))[0]
	read := must(g.LogProbs(t.Context(), question, "So <<48/2=24>>24 coins"))
	if forced(written.Tokens) != "24>>" || forced(read) != "24>>" {
		t.Errorf("forced %q in writing and %q in reading, want 24>>", forced(written.Tokens), forced(read))
	}
}

func TestSeedsAndBias(t *testing.T) {
	g := openRandom(t, Settings{})
	r := assay.Request{Problem: question, N: 8, MaxTokens: 6, Sampling: assay.Sampling{Temperature: 1}}
	eight := must(g.Generate(t.Context(), r))
	r.N = 3
	if three := must(g.Generate(t.Context(), r)); !reflect.DeepEqual(three, eight[:3]) || eight[0].Text == eight[1].Text {
		t.Error("a sample should depend on the seed and its own number alone")
	}
	if r.Seed = 1; must(g.Generate(t.Context(), r))[0].Text == eight[0].Text {
		t.Error("another seed gave the same text")
	}
	r.FirstBias = map[string]float64{"7": 100, "no such token": 100}
	for _, c := range must(g.Generate(t.Context(), r)) {
		if c.Tokens[0].Text != "7" || c.Text == "777777" {
			t.Errorf("the bias is for the first token alone, and gave %q", c.Text)
		}
	}
}

func TestLogProbsAreThoseOfDrawing(t *testing.T) {
	g := openRandom(t, Settings{})
	for _, c := range must(g.Generate(t.Context(),
		assay.Request{Problem: question, Prefix: "So 1", N: 20, MaxTokens: 1, Sampling: assay.Sampling{Temperature: 1}})) {
		read := must(g.LogProbs(t.Context(), question, "So 1"+c.Text))
		if last := read[len(read)-1]; last.Text == c.Tokens[0].Text && math.Abs(last.LogProb-c.Tokens[0].LogProb) > 1e-4 {
			t.Errorf("%q was drawn at %v and read at %v", last.Text, c.Tokens[0].LogProb, last.LogProb)
		}
	}
	if read := must(g.LogProbs(t.Context(), question, "123")); len(read) != 3 || read[2].Text != "3" || read[2].LogProb > -5 {
		t.Errorf("a random model read %+v", read)
	}
}

func TestTheWindow(t *testing.T) {
	g, long := openRandom(t, Settings{}), strings.Repeat("1", 200)
	_, err := g.Generate(t.Context(), assay.Request{Problem: assay.Problem{Question: long}})
	testenv.WantError(t, err, "window holds 192")
	_, err = g.LogProbs(t.Context(), question, long)
	testenv.WantError(t, err, "window holds 192")
	_, err = openRandom(t, Settings{CacheBytes: 3 * randomPageBytes}).Generate(t.Context(), assay.Request{Problem: assay.Problem{Question: long[:99]}})
	testenv.WantError(t, err, "a cache of this size holds 64")

	prompt := len(must(g.layout.encode(g.prompt, question.Question)))
	for prefix, want := range map[string]int{"": 192 - prompt, long: 0} {
		if c := must(g.Generate(t.Context(), assay.Request{Problem: question, Prefix: prefix}))[0]; c.Finish != assay.AtLimit || c.Length != want {
			t.Errorf("after %d bytes: %d tokens and %v, want %d and the limit", len(prefix), c.Length, c.Finish, want)
		}
	}
}

func TestOpenRefuses(t *testing.T) {
	for want, c := range map[string]struct {
		file, contents string
		Settings
	}{
		`model_type "gpt2"`:       {"config.json", `{"model_type":"gpt2"}`, Settings{}},
		`eos_token_id is "x"`:     {"config.json", strings.Replace(randomLlama, "{", `{"eos_token_id":"x",`, 1), Settings{}},
		"No users":                {"tokenizer_config.json", `{"chat_template":"{{ raise_exception('No users') }}"}`, Settings{}},
		"leaves the question out": {"chat_template.jinja", "{{ odd }}", Settings{}},
		"tokenizer_config.json:":  {"tokenizer_config.json", "{", Settings{}},
		"model.safetensors":       {"model.safetensors", "short", Settings{}},
		"no chat format":          {"other", "", Settings{Layout: Chat}},
		`layout "poem"`:           {"other", "", Settings{Layout: "poem"}},
		`precision "int4"`:        {"other", "", Settings{Precision: "int4"}},
		"too small":               {"other", "", Settings{CacheBytes: 100}},
	} {
		folder := testbase.Folder(t, randomLlama)
		if err := os.WriteFile(filepath.Join(folder, c.file), []byte(c.contents), 0o666); err != nil {
			t.Fatal(err)
		}
		_, err := Open(t.Context(), folder, c.Settings)
		testenv.WantError(t, err, want)
	}
}
