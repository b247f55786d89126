package tokenize

import "sync/atomic"

const (
	cachedWords      = 8192
	cachedWordLength = 32 // bytes
)

// A wordCache remembers how short words were cut. Each word has one place, which it takes from any other that is there,
// so the cache neither grows nor needs a lock.
type wordCache [cachedWords]atomic.Pointer[cutWord]

// A cutWord holds its text, and most often its tokens, so that looking it up touches little memory.
type cutWord struct {
	text    [cachedWordLength]byte
	length  uint8
	literal bool
	tokens  []Token
	room    [1]Token
}

// cut returns m's tokens for word. The caller must not change them.
func (c *wordCache) cut(m wordModel, word string, literal bool) []Token {
	if len(word) > cachedWordLength {
		return m.cut(word, literal)
	}
	hash := uint32(2166136261) // FNV-1a, the quickest for a few bytes
	for i := range len(word) {
		hash = (hash ^ uint32(word[i])) * 16777619
	}
	place := &c[(hash^hash>>16)%cachedWords]
	known := place.Load()
	if known == nil || string(known.text[:known.length]) != word || known.literal != literal {
		known = &cutWord{literal: literal}
		known.length, known.tokens = uint8(copy(known.text[:], word)), append(known.room[:0], m.cut(word, literal)...)
		place.Store(known)
	}
	return known.tokens
}
