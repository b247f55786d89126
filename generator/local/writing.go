package local

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/assay/assay"
	"github.com/assay/assay/arith"
	"github.com/assay/assay/internal/splitmix"
)

const (
	defaultMaxTokens = 256
	mostCompletions  = 1 << 16
)

// A writing is one request at work.
type writing struct {
	assay.Request
	*Generator
	bias map[int32]float64

	mutex       sync.Mutex
	completions []*assay.Completion
	left        int
	done        chan struct{}
}

// A draft is the text that some of a request's samples have in common so far.
type draft struct {
	*writing
	samples []int
	text    string // with the prefix
	tokens  []assay.Token
	drawn   int
}

func newWriting(g *Generator, r assay.Request) (*writing, error) {
	r.N, r.MaxTokens, r.Stops = cmp.Or(r.N, 1), cmp.Or(r.MaxTokens, defaultMaxTokens), slices.Clone(r.Stops)
	if r.N > mostCompletions {
		return nil, fmt.Errorf("%d completions were asked for, and the most is %d", r.N, mostCompletions)
	}
	w := &writing{
		Request: r, Generator: g, bias: map[int32]float64{},
		completions: make([]*assay.Completion, r.N), left: r.N, done: make(chan struct{}),
	}
	for text, bias := range r.FirstBias {
		for _, id := range g.vocabulary.ids()[text] {
			w.bias[id] = bias
		}
	}
	return w, nil
}

// begin returns the branch from which all samples start, or nil if the prefix has left nothing to draw.
func (w *writing) begin(ids []int32) *branch {
	d := &draft{writing: w, text: w.Prefix, tokens: []assay.Token{}}
	for sample := range w.N {
		d.samples = append(d.samples, sample)
	}
	b := &branch{tokens: ids, advance: d.advance}
	if !d.goesOn(b, len(d.text)) {
		return nil
	}
	return b
}

// advance draws a token for each sample, and forks where they differ.
func (d *draft) advance(b *branch, logits []float32, next *distribution) (branches []*branch) {
	var bias map[int32]float64
	if d.drawn == 0 {
		bias = d.bias
	}
	if err := next.set(logits[:len(d.vocabulary.texts)], d.Sampling, bias); err != nil {
		b.job.fail(err)
		return nil
	}
	var ids []int32
	var groups [][]int
	for _, sample := range d.samples {
		id := next.draw(float64(splitmix.Derive(d.Seed, sample, d.drawn)>>11) / (1 << 53))
		i := slices.Index(ids, id)
		if i < 0 {
			i, ids, groups = len(ids), append(ids, id), append(groups, nil)
		}
		groups[i] = append(groups[i], sample)
	}
	for i, id := range ids {
		fork, forkBranch := d, b
		if i < len(ids)-1 { // the last takes over the original
			fork = &draft{writing: d.writing, text: d.text, tokens: slices.Clone(d.tokens), drawn: d.drawn}
			forkBranch = &branch{tokens: slices.Clone(b.tokens), advance: fork.advance}
		}
		fork.samples = groups[i]
		if fork.take(forkBranch, id, next.logProb(id)) {
			branches = append(branches, forkBranch)
		}
	}
	return branches
}

// take appends a drawn token, and reports whether the draft goes on.
func (d *draft) take(b *branch, id int32, logProb float64) bool {
	before := len(d.text)
	d.write(b, id, assay.Token{LogProb: logProb})
	d.drawn++
	if d.vocabulary.ends[id] {
		d.finish(d.text, assay.AtEnd, "")
		return false
	}
	return d.goesOn(b, before)
}

func (d *draft) write(b *branch, id int32, token assay.Token) {
	token.Text = d.vocabulary.texts[id]
	b.tokens, d.tokens, d.text = append(b.tokens, id), append(d.tokens, token), d.text+token.Text
}

// goesOn lets the calculator write, and finishes the draft if it has come to an end in the text from that byte on.
func (d *draft) goesOn(b *branch, from int) bool {
	if d.stopped(from) {
		return false
	}
	if d.calculator {
		if result, ok := arith.Complete(d.text); ok {
			from = len(d.text)
			for _, id := range d.vocabulary.encode(result) {
				d.write(b, id, assay.Token{Forced: true})
			}
			if d.stopped(from) {
				return false
			}
		}
	}
	if d.drawn >= d.MaxTokens || len(b.tokens) >= d.Window() {
		d.finish(wholeCharacters(d.text), assay.AtLimit, "")
		return false
	}
	b.wanted = len(b.tokens) - 1
	return true
}

// stopped finishes the draft at the first stop that reaches past that byte, if there is one.
func (d *draft) stopped(from int) bool {
	at, stop := len(d.text), ""
	for _, s := range d.Stops {
		if i := indexReaching(d.text, s, len(d.Prefix), from); i < at {
			at, stop = i, s
		}
	}
	// The layout's end may begin in the prefix, with the line break that a stepwise search has added.
	if i := indexReaching(d.text, d.layout.end, 0, from); i < at {
		d.finish(strings.TrimRight(d.text[:i], "\n"), assay.AtEnd, "")
		return true
	}
	if stop != "" {
		d.finish(d.text[:at], assay.AtStop, stop)
	}
	return stop != ""
}

// indexReaching returns where s first stands in text, starting at or after least and ending past from, or else len(text).
func indexReaching(text, s string, least, from int) int {
	start := max(least, from-len(s)+1)
	if s != "" {
		if i := strings.Index(text[start:], s); i >= 0 {
			return start + i
		}
	}
	return len(text)
}

// wholeCharacters leaves out a last character of which only some bytes were drawn, since nobody could continue it.
func wholeCharacters(text string) string {
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax); i-- {
		if utf8.RuneStart(text[i]) && !utf8.FullRuneInString(text[i:]) {
			return text[:i]
		}
	}
	return text
}

func (d *draft) finish(text string, finish assay.Finish, stop string) {
	text = text[min(len(text), len(d.Prefix)):]
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for _, sample := range d.samples {
		d.completions[sample] = &assay.Completion{
			Text: text, Tokens: slices.Clone(d.tokens), Length: len(d.tokens), Finish: finish, Stop: stop,
		}
	}
	if d.left -= len(d.samples); d.left == 0 {
		close(d.done)
	}
}

func (w *writing) finished() (completions []assay.Completion) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, c := range w.completions {
		if c != nil {
			completions = append(completions, *c)
		}
	}
	return completions
}

// markForced marks the tokens of a given text that spell what the calculator would have written.
func markForced(tokens []assay.Token) {
	text, due := "", ""
	for i, token := range tokens {
		text += token.Text
		if rest, forced := strings.CutPrefix(due, token.Text); forced && due != "" {
			tokens[i], due = assay.Token{Text: token.Text, Forced: true}, rest
		} else {
			due, _ = arith.Complete(text)
		}
	}
}
