package remote_test

import (
	"strings"
	"testing"

	"github.com/assay/assay"
	"github.com/assay/assay/generator/remote"
	"github.com/assay/assay/internal/testkit/testserver"
)

func TestMain(m *testing.M) {
	testserver.HideSettings()
	m.Run()
}

const solution = "2 + 3 = 5\nThe answer is 5."

var (
	problem = assay.Problem{Question: "What is 2 + 3?"}
	warm    = assay.Sampling{Temperature: 0.7}
)

// A pairing is a kind of server with an API that it has.
type pairing struct {
	kind   testserver.Kind
	api    remote.API
	layout remote.Layout
}

var pairings = []pairing{
	{testserver.OpenAI, remote.Chat, ""}, {testserver.OpenAI, remote.Completions, ""},
	{testserver.VLLM, remote.VLLM, ""}, {testserver.VLLM, remote.VLLM, remote.PlainLayout},
	{testserver.VLLM, remote.Chat, ""}, {testserver.VLLM, remote.Completions, ""},
	{testserver.LlamaCpp, remote.LlamaCpp, ""}, {testserver.LlamaCpp, remote.LlamaCpp, remote.PlainLayout},
	{testserver.LlamaCpp, remote.Chat, ""}, {testserver.LlamaCpp, remote.Completions, ""},
	{testserver.Ollama, remote.Ollama, ""}, {testserver.Ollama, remote.Ollama, remote.PlainLayout},
	{testserver.Ollama, remote.Chat, ""},
}

func (p pairing) String() string {
	return strings.TrimSuffix(string(p.kind)+"-"+string(p.api)+"-"+string(p.layout), "-")
}

func (p pairing) plain() bool { return p.layout == remote.PlainLayout || p.api == remote.Completions }

func (p pairing) continues() bool { return p.api != remote.Chat }

func (p pairing) namesStops() bool {
	return string(p.kind) == string(p.api) || p.kind == testserver.VLLM
}

func (p pairing) open(t *testing.T, c testserver.Config, s remote.Settings) (*remote.Generator, *testserver.Server) {
	t.Helper()
	c.Kind, s.API, s.Layout = p.kind, p.api, p.layout
	server := testserver.Start(t, c)
	return open(t, server.URL, s), server
}

// eachPairing runs a test on those pairings that it applies to, or on all if applies is nil.
func eachPairing(t *testing.T, applies func(pairing) bool, test func(*testing.T, pairing)) {
	for _, p := range pairings {
		if applies == nil || applies(p) {
			t.Run(p.String(), func(t *testing.T) { test(t, p) })
		}
	}
}

func open(t *testing.T, address string, s remote.Settings) *remote.Generator {
	t.Helper()
	g, err := remote.Open(t.Context(), address, s)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func generate(t *testing.T, g *remote.Generator, r assay.Request) []assay.Completion {
	t.Helper()
	if r.Problem.Question == "" {
		r.Problem = problem
	}
	completions, err := g.Generate(t.Context(), r)
	if err != nil || len(completions) != max(1, r.N) {
		t.Fatalf("got %d completions for %d, and the error %v", len(completions), r.N, err)
	}
	return completions
}

func expect(t *testing.T, c assay.Completion, text string, finish assay.Finish, stop string) {
	t.Helper()
	if c.Text != text || c.Finish != finish || c.Stop != stop {
		t.Errorf("got %q (%v %q), want %q (%v %q)", c.Text, c.Finish, c.Stop, text, finish, stop)
	}
}

func expectError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error is %v; it should mention %q", err, part)
		}
	}
}

func joined(tokens []assay.Token) string {
	var text strings.Builder
	for _, token := range tokens {
		text.WriteString(token.Text)
	}
	return text.String()
}
