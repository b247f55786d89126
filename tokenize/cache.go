package tokenize

import (
	"strings"
	"sync"
)

const (
	cachedWords      = 8192
	cachedWordLength = 32 // bytes
)

// A wordCache remembers how short words were cut. When full it starts again; common words are back at once.
type wordCache struct {
	mu    sync.RWMutex
	words map[cacheKey][]Token
}

type cacheKey struct {
	word    string
	literal bool
}

// cut returns m's tokens for word. The caller must not change them.
func (c *wordCache) cut(m wordModel, word string, literal bool) []Token {
	if len(word) > cachedWordLength {
		return m.cut(word, literal)
	}
	c.mu.RLock()
	tokens, ok := c.words[cacheKey{word, literal}]
	c.mu.RUnlock()
	if ok {
		return tokens
	}
	tokens = m.cut(word, literal)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.words == nil || len(c.words) >= cachedWords {
		c.words = make(map[cacheKey][]Token)
	}
	c.words[cacheKey{strings.Clone(word), literal}] = tokens // a clone, or the key would keep the whole text alive
	return tokens
}
