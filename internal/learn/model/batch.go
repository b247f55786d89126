package model

import (
	"slices"

	"github.com/assay/assay/internal/learn/evidence"
	"github.com/assay/assay/internal/nn/op"
	"github.com/assay/assay/internal/nn/transformer"
)

// A Batch is the readings that one run of a graph computes.
type Batch struct {
	// Predictors are the kept rows from which a causal model predicts the tokens in Predicted.
	Predictors, Predicted []int32

	input    transformer.Input
	tags     []int32
	features []float32
	spans    []op.Span // for each reading, its kept rows
	rows     []int32   // and the first of them
	frozen   frozenBatch

	causal bool
	placed map[*segment]int // its number in the forest
	keptAt map[int]int32
}

// NewBatch returns an empty batch.
func (m *Model) NewBatch() *Batch {
	b := newBatch(m.Causal() || m.Frozen != nil && m.Network.IsDecoder())
	b.frozen.model = m
	return b
}

func newBatch(causal bool) *Batch {
	return &Batch{causal: causal, placed: map[*segment]int{}, keptAt: map[int]int32{}}
}

// Reset empties the batch and keeps its memory.
func (b *Batch) Reset() {
	b.input.Reset()
	b.frozen.reset()
	b.tags, b.features, b.spans, b.rows = b.tags[:0], b.features[:0], b.spans[:0], b.rows[:0]
	b.Predictors, b.Predicted = b.Predictors[:0], b.Predicted[:0]
	clear(b.placed)
	clear(b.keptAt)
}

// Tokens returns the number of tokens.
func (b *Batch) Tokens() int { return b.input.Forest.Len() }

// Readings returns the number of readings.
func (b *Batch) Readings() int { return len(b.rows) }

// Add adds a reading, with those of the segments above it that the batch lacks.
func (b *Batch) Add(r Reading) {
	if r.frozen != nil {
		b.frozen.add(b, r)
	}
	start, first := b.place(r.segment).Start, len(b.input.Kept)
	if r.rows.Len() == 1 {
		first = int(b.keep(start + r.rows.Start))
	} else {
		for row := r.rows.Start; row < r.rows.End; row++ {
			b.input.Kept = append(b.input.Kept, int32(start+row))
		}
	}
	b.spans, b.rows = append(b.spans, op.Span{Start: first, End: first + r.rows.Len()}), append(b.rows, int32(first))
	b.features = append(b.features, r.features...)
	b.frozen.ends = append(b.frozen.ends, int32(first+r.rows.Len()-1))
}

// Predict asks a causal model for each token of the reading's step, from the token before it.
func (b *Batch) Predict(r Reading) {
	rows := b.place(r.segment)
	before := b.place(r.segment.parent).End - 1
	for i, t := range r.segment.tokens {
		b.Predictors, b.Predicted = append(b.Predictors, b.keep(before)), append(b.Predicted, t.id)
		before = rows.Start + i
	}
}

func (b *Batch) keep(row int) int32 {
	at, ok := b.keptAt[row]
	if !ok {
		at = int32(len(b.input.Kept))
		b.keptAt[row], b.input.Kept = at, append(b.input.Kept, int32(row))
	}
	return at
}

func (b *Batch) place(s *segment) op.Span {
	if n, ok := b.placed[s]; ok {
		return b.input.Forest.Rows(n)
	}
	parent := op.NoParent
	if s.parent != nil {
		b.place(s.parent)
		parent = b.placed[s.parent]
	}
	b.placed[s] = b.input.Forest.Add(parent, len(s.tokens), b.causal)
	n := len(s.tokens)
	ids, types, tags := extend(&b.input.Tokens, n), extend(&b.input.Types, n), extend(&b.tags, n*evidence.Channels)
	for i := range s.tokens {
		t := &s.tokens[i]
		if ids[i], types[i] = t.id, 0; t.second {
			types[i] = 1
		}
		for channel := range evidence.Channels {
			tags[i*evidence.Channels+channel] = int32(channel*evidence.TagsPerChannel + int(t.tags[channel]))
		}
	}
	return b.input.Forest.Rows(b.placed[s])
}

// extend lengthens a slice by n items, and returns them to be filled in.
func extend(s *[]int32, n int) []int32 {
	*s = slices.Grow(*s, n)[:len(*s)+n]
	return tail(*s, n)
}
