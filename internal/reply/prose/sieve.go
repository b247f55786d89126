package prose

import (
	"math"
	"strings"
)

// A Sieve rules out most places in a text as the start of any of some words, by their first two bytes.
type Sieve [256]uint32 // for each first byte, a bit for each second byte modulo 32, which is blind to the case of ASCII

// NewSieve returns a sieve that lets the words through, in any letter case. One of a single byte may go on with anything.
func NewSieve(words ...string) *Sieve {
	var s Sieve
	for _, word := range words {
		for _, w := range [...]string{strings.ToLower(word), strings.ToUpper(word)} {
			if len(w) == 1 {
				s[w[0]] = math.MaxUint32
			} else {
				s[w[0]] |= 1 << (w[1] % 32)
			}
		}
	}
	return &s
}

// Passes reports whether one of the words may start at text[i], which must not be the last byte.
func (s *Sieve) Passes(text string, i int) bool { return s[text[i]]>>(text[i+1]%32)&1 != 0 }
