package local

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/learn/model"
	"github.com/assay/assay/internal/testkit/testbase"
	"github.com/assay/assay/tasks"
	"github.com/assay/assay/verifier"
)

// frozenOn trains a head on the generator's own base, with its prompt.
func frozenOn(t *testing.T, g *Generator, precision string, topLayers int) *verifier.Model {
	t.Helper()
	freeze := &assay.Freeze{Cache: t.TempDir(), TopLayers: topLayers, Precision: precision}
	if g.prompt.Instruction != "" { // the bare prompt is the default
		freeze.Generator = g
	}
	s := verifier.Settings{Training: assay.Training{From: g.FS(), Steps: 3, NoEvidence: true, Freeze: freeze}}
	return must(must(verifier.Train(t.Context(), testbase.Problems(t, tasks.Train, 4), s)).WithPrecision(precision))
}

func TestLentStatesGiveTheSameScores(t *testing.T) {
	folder, records := testbase.Folder(t, testbase.Llama), testbase.Problems(t, tasks.Test, 6)
	for topLayers, precision := range []string{"int8", "float32"} {
		const pageBytes = 32 * 3 * 32 * 2 * 4
		s := Settings{Prompt: &assay.Prompt{Instruction: "Add."}, Precision: precision, CacheBytes: 10 * pageBytes}
		g := must(Open(t.Context(), folder, s))
		request := assay.Request{Problem: records[0].Problem, N: 3, MaxTokens: 9, Sampling: assay.Sampling{Temperature: 1}}
		written := must(g.Generate(t.Context(), request))

		own := frozenOn(t, g, precision, topLayers)
		shared := must(own.WithGenerator(g))
		var all sync.WaitGroup
		for _, r := range records {
			all.Go(func() {
				want := must(own.Score(t.Context(), r.Problem, r.Solutions()))
				if !reflect.DeepEqual(must(shared.Score(t.Context(), r.Problem, r.Solutions())), want) {
					t.Errorf("in %s the scores of %q differ", precision, r.Question)
				}
			})
		}
		if !reflect.DeepEqual(must(g.Generate(t.Context(), request)), written) {
			t.Errorf("in %s lending changed what the generator writes", precision)
		}
		if all.Wait(); len(settled(g).depths) == 0 {
			t.Errorf("in %s nothing was lent", precision)
		}
	}
}

func TestWhatWasWrittenIsNotComputedAgain(t *testing.T) {
	folder := testbase.Folder(t, testbase.Llama)
	for _, instruction := range []string{"", "Add."} {
		scoreWhatWasWritten(t, must(Open(t.Context(), folder, Settings{Prompt: &assay.Prompt{Instruction: instruction}})))
	}
}

func scoreWhatWasWritten(t *testing.T, g *Generator) {
	t.Helper()
	scorer := must(frozenOn(t, g, "", 0).WithGenerator(g))
	problem := assay.Problem{Question: "Yan has 15 coins and finds 2. How many now?"}
	text := "So there are 15 + 2 = 17 coins.\nThe answer is 17.\n"
	must(g.Generate(t.Context(), assay.Request{Problem: problem, Prefix: text, MaxTokens: 1}))
	must(scorer.Score(t.Context(), problem, []assay.Solution{{Text: text}}))
	if computed := len(settled(g).input.Tokens); computed != 0 {
		t.Errorf("scoring computed %d tokens", computed)
	}
	must(scorer.Score(t.Context(), problem, []assay.Solution{{Text: text + "So."}}))
	if computed, want := settled(g).input.Tokens, g.vocabulary.encode("So.\n"); !slices.Equal(computed, want) {
		t.Errorf("one more step computed %v, want %v", computed, want)
	}
}

func TestOnlyTheSameNetworkIsBorrowed(t *testing.T) {
	folder := testbase.Folder(t, testbase.Llama)
	scorer := frozenOn(t, must(Open(t.Context(), folder, Settings{Prompt: &assay.Prompt{}})), "", 0)
	for _, g := range []*Generator{must(Open(t.Context(), folder, Settings{Precision: "int8"})), openRandom(t, Settings{})} {
		if must(scorer.WithGenerator(g)); g.decoder.asked != nil {
			t.Error("another network was asked for its states")
		}
	}
}

func TestLendingIsHiddenButSurvivesEmbedding(t *testing.T) {
	g := openRandom(t, Settings{})
	if model.LenderOf(struct{ *Generator }{g}) == nil {
		t.Error("a program's type that embeds the generator does not lend")
	}
	for method := range reflect.TypeOf(g).Methods() {
		for result := range method.Type.Outs() {
			if strings.Contains(result.PkgPath(), "/internal/") {
				t.Errorf("%s returns the internal type %s", method.Name, result)
			}
		}
	}
}
