package model

import (
	"slices"

	"github.com/assay/assay/internal/learn/evidence"
	"github.com/assay/assay/tokenize"
)

// A token is an id with the evidence about it, and which text of a pair it belongs to.
type token struct {
	id     int32
	tags   [evidence.Channels]uint8
	second bool
}

func (m *Model) tokens(text string, marks []evidence.Mark, second bool) []token {
	return tagged(m.Tokenizer.EncodeLiteral(text), marks, second)
}

// tagged gives each token the tags of the mark that it overlaps. Marks are in order.
func tagged(encoded []tokenize.Token, marks []evidence.Mark, second bool) []token {
	tokens := make([]token, len(encoded), len(encoded)+1) // room for an end marker
	for i, t := range encoded {
		for len(marks) > 0 && marks[0].End <= t.Start {
			marks = marks[1:]
		}
		tokens[i] = token{id: t.ID, second: second}
		if len(marks) > 0 && marks[0].Start < t.End {
			tokens[i].tags = marks[0].Tags
		}
	}
	return tokens
}

// tail returns the last n items. Text is cut from the front: a question ends with what is asked, a solution with its answer.
func tail[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }

// A segment is a run of tokens under its parent. Within one Encoder, equal segments are the same pointer.
type segment struct {
	parent *segment
	tokens []token
	depth  int // tokens on the path, this segment's included
}

type segmentKey struct {
	parent *segment
	hash   uint64 // of the tokens' ids, or the next that is free
}

func (e *Encoder) segment(parent *segment, tokens []token) *segment {
	key := segmentKey{parent: parent}
	for _, t := range tokens {
		key.hash = (key.hash + uint64(t.id) + 1) * 0x9e3779b97f4a7c15
	}
	for s := e.segments[key]; s != nil; s = e.segments[key] {
		if slices.Equal(s.tokens, tokens) {
			return s
		}
		key.hash++
	}
	s := &segment{parent, tokens, len(tokens)}
	if parent != nil {
		s.depth += parent.depth
	}
	e.segments[key] = s
	return s
}
