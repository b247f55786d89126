package tokenize

import (
	"slices"

	"github.com/sugarme/tokenizer/model"
)

// A Token is an id and the bytes text[Start:End] that it stands for. Offsets never fall inside a character:
// tokens that share a character each cover all of it.
type Token struct {
	ID         int32
	Start, End int
}

// A Tokenizer is a parsed tokenizer.json. It is safe for concurrent use.
type Tokenizer struct {
	raw, normalised addedTokens // those that are looked for before and after normalising
	normalise       normaliser
	split           splitter
	model           wordModel
	frame           frame
	decode          decoder
	vocabulary      *vocabulary
	cache           wordCache
}

// A wordModel cuts one word into tokens whose offsets count from the word's start.
// When literal is set, no spelling in the word may give a special token.
type wordModel interface {
	cut(word string, literal bool) []Token
}

// A vocabulary holds the model's entries and the added tokens.
type vocabulary struct {
	entries model.Vocab      // the model's own
	added   map[string]int32 // these may be entries too
	names   []string         // by id
	special []bool           // by id
}

// Encode returns the tokens of text, as Hugging Face's encode does with add_special_tokens=False. It never truncates
// or pads. A byte that is not valid UTF-8 is read as U+FFFD.
func (t *Tokenizer) Encode(text string) []Token { return t.encode(nil, text, nil) }

// EncodeLiteral is Encode for text that must not steer the model: a "[SEP]" in it is spelt out like any other text.
// The only special token that it can return is the unknown token, for what the vocabulary cannot spell.
func (t *Tokenizer) EncodeLiteral(text string) []Token { return t.AppendLiteral(nil, text) }

// AppendLiteral is EncodeLiteral for a caller who reuses a buffer.
func (t *Tokenizer) AppendLiteral(tokens []Token, text string) []Token {
	return t.encode(tokens, text, func(int) bool { return false })
}

// EncodeTrusting is EncodeLiteral for a text that is partly one's own, such as a rendered chat. A special token is
// read where trusted says so of the offset at which it begins.
func (t *Tokenizer) EncodeTrusting(text string, trusted func(offset int) bool) []Token {
	return t.encode(nil, text, trusted)
}

// encode trusts all of the text if trusted is nil.
func (t *Tokenizer) encode(tokens []Token, text string, trusted func(offset int) bool) []Token {
	tokens = slices.Grow(tokens, len(text)/3+1)
	emit := func(id int32, p passage) {
		tokens = append(tokens, Token{id, p.start(0), p.end(len(p.text))})
	}
	encodeWord := func(word passage) {
		for _, token := range t.cache.cut(t.model, word.text, trusted != nil) {
			if word.revision == nil {
				tokens = append(tokens, Token{token.ID, word.offset + token.Start, word.offset + token.End})
			} else {
				emit(token.ID, word.slice(token.Start, token.End))
			}
		}
	}
	t.raw.find(repair(passage{text: text}), trusted, emit, func(p passage) {
		t.normalised.find(t.normalise(p), trusted, emit, func(p passage) { t.split(p, encodeWord) })
	})
	return tokens
}

// Frame returns a copy of ids between the special tokens that the model expects round a single text,
// such as BERT's [CLS] and [SEP].
func (t *Tokenizer) Frame(ids []int32) []int32 {
	return slices.Concat(t.frame.before, ids, t.frame.after)
}

// FramePair joins two texts as a cross-encoder expects them, and returns each token's type id as well.
func (t *Tokenizer) FramePair(first, second []int32) (ids, types []int32) {
	pair := t.frame.pair
	if pair == nil {
		pair = []piece{{text: "A"}, {text: "B", kind: 1}}
	}
	for _, p := range pair {
		switch p.text {
		case "A":
			p.ids = first
		case "B":
			p.ids = second
		}
		ids, types = append(ids, p.ids...), append(types, slices.Repeat([]int32{p.kind}, len(p.ids))...)
	}
	return ids, types
}

// Decode returns the text of ids, special tokens included. Ids outside the vocabulary are skipped. Where byte-level
// tokens hold part of a character, its bytes are returned as they are, so that pieces decoded apart can be joined.
func (t *Tokenizer) Decode(ids []int32) string {
	names := make([]string, 0, len(ids))
	for _, id := range ids {
		if id >= 0 && int(id) < t.Size() && t.vocabulary.names[id] != "" {
			names = append(names, t.vocabulary.names[id])
		}
	}
	return t.decode(names)
}

// ID returns the id of a token, spelt as tokenizer.json spells it.
func (t *Tokenizer) ID(token string) (int32, bool) {
	if id, ok := t.vocabulary.added[token]; ok {
		return id, true
	}
	id, ok := t.vocabulary.entries[token]
	return int32(id), ok
}

// SpecialTokens returns the spellings that [Tokenizer.EncodeLiteral] does not read as tokens, in the order of their ids.
func (t *Tokenizer) SpecialTokens() []string {
	var names []string
	for name, id := range t.vocabulary.added {
		if t.vocabulary.special[id] {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return int(t.vocabulary.added[a] - t.vocabulary.added[b]) })
	return names
}

// Size returns one more than the highest id: the rows that an embedding table needs.
func (t *Tokenizer) Size() int { return len(t.vocabulary.names) }
