package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/nn/kernel"
)

// A Generator is a language model in memory. It is an [assay.Generator] and an [assay.LogProber].
// It is safe for concurrent use, and does most for its time with some fifty completions under way.
type Generator struct {
	lending

	files      fs.FS
	vocabulary *vocabulary
	layout     layout
	prompt     assay.Prompt
	calculator bool
	noThinking bool
	precision  kernel.Precision
	decoder    *decoder
}

// FS returns the files that the model was opened from.
func (g *Generator) FS() fs.FS { return g.files }

// Window returns the most tokens that a prompt and its solution may have together.
func (g *Generator) Window() int { return g.decoder.window }

// Generate draws completions of at most 256 tokens, unless the request says otherwise.
// A prompt that leaves no room in the window is an error; a solution that fills it ends as [assay.AtLimit].
func (g *Generator) Generate(ctx context.Context, r assay.Request) ([]assay.Completion, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	if r.Thoughts != nil && *r.Thoughts != "" {
		return nil, fmt.Errorf("%w: a local model cannot be handed thoughts", errors.ErrUnsupported)
	}
	ids, err := g.encodePrompt(r)
	if err != nil {
		return nil, err
	}
	w, err := newWriting(g, r)
	if err != nil {
		return nil, err
	}
	if b := w.begin(append(ids, g.vocabulary.encode(r.Prefix)...)); b != nil {
		err = g.decoder.run(ctx, b, w.done)
	}
	return w.finished(), err
}

func (g *Generator) encodePrompt(r assay.Request) ([]int32, error) {
	encode := g.layout.encode
	if g.layout.direct != nil && (g.noThinking || r.Thoughts != nil || r.Prefix != "") {
		encode = g.layout.direct
	}
	ids, err := encode(*cmp.Or(r.Prompt, &g.prompt), r.Problem.Question)
	if err != nil {
		return nil, err
	}
	if len(ids) >= g.Window() {
		return nil, g.tooLong("the prompt has", len(ids))
	}
	return ids, nil
}

func (g *Generator) tooLong(subject string, tokens int) error {
	holder := "the model's window"
	if g.Window() < g.decoder.modelWindow {
		holder = "a cache of this size"
	}
	return fmt.Errorf("%s %d tokens, and %s holds %d, with the solution", subject, tokens, holder, g.Window())
}

// LogProbs returns the tokens of text, as a solution to the problem, with their log-probabilities.
// The end of the text is not among them. With the calculator on, the tokens that it would write are marked as forced.
func (g *Generator) LogProbs(ctx context.Context, problem assay.Problem, text string) ([]assay.Token, error) {
	ids, err := g.encodePrompt(assay.Request{Problem: problem})
	if err != nil {
		return nil, err
	}
	first := len(ids)
	if ids = append(ids, g.vocabulary.encode(text)...); len(ids) > g.Window() {
		return nil, g.tooLong("the prompt and the text have", len(ids))
	}
	tokens, done := make([]assay.Token, len(ids)-first), make(chan struct{})
	if len(tokens) == 0 {
		return tokens, nil
	}
	read := func(b *branch, logits []float32, _ *distribution) []*branch {
		b.wanted++
		id := ids[b.wanted]
		logit := logits[id]
		logProb := float64(logit - kernel.Softmax(logits[:len(g.vocabulary.texts)], 1))
		tokens[b.wanted-first] = assay.Token{Text: g.vocabulary.texts[id], LogProb: min(logProb, 0)}
		switch {
		case math.IsNaN(logProb):
			b.job.fail(errNotANumber)
		case b.wanted == len(ids)-1:
			close(done)
		default:
			return []*branch{b}
		}
		return nil
	}
	if err := g.decoder.run(ctx, &branch{tokens: ids[:len(ids)-1], wanted: first - 1, advance: read}, done); err != nil {
		return nil, err
	}
	if g.calculator {
		markForced(tokens)
	}
	return tokens, nil
}
