package scope

import (
	"iter"
	"unicode"
)

// A word is a run of letters, or one character of a script that has no spaces. Letter case is ignored.
type word struct {
	bucket   uint16 // its hash
	variable bool   // a lone letter, other than "a" and "I"
}

const buckets = 1 << 16

func words(text string) iter.Seq[word] {
	const basis, prime = 2166136261, 16777619 // FNV-1a, over runes
	return func(yield func(word) bool) {
		hash, letters, last := uint32(basis), 0, ' '
		end := func() bool {
			w := word{uint16(hash>>16 ^ hash), letters == 1 && last <= unicode.MaxASCII && last != 'a' && last != 'i'}
			more := letters == 0 || yield(w)
			hash, letters = basis, 0
			return more
		}
		for _, r := range text {
			lower := r | 0x20
			letter := 'a' <= lower && lower <= 'z'
			if r > unicode.MaxASCII {
				letter, lower = unicode.IsLetter(r) || unicode.IsMark(r), unicode.ToLower(r)
			}
			if letter {
				hash, letters, last = (hash^uint32(lower))*prime, letters+1, lower
			}
			if letters > 0 && (!letter || unspaced(r)) && !end() {
				return
			}
		}
		end()
	}
}

func unspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// A vocabulary has a bit for each bucket that a known word falls in.
type vocabulary []byte

func (v vocabulary) has(w word) bool { return v[w.bucket/8]>>(w.bucket%8)&1 != 0 }

func (v vocabulary) add(bucket uint16) { v[bucket/8] |= 1 << (bucket % 8) }

func vocabularyOf(text string) vocabulary {
	v := make(vocabulary, buckets/8)
	for w := range words(text) {
		v.add(w.bucket)
	}
	return v
}

// A census counts, for each bucket, the questions whose records use it.
type census struct {
	counts [buckets]int
	latest [buckets]int // the last question to use it, from 1
	total  int
}

func (c *census) add(texts []string) {
	c.total++
	for _, text := range texts {
		for w := range words(text) {
			if c.latest[w.bucket] != c.total {
				c.latest[w.bucket] = c.total
				c.counts[w.bucket]++
			}
		}
	}
}

// least is the number of questions that make a word known. It grows with the data, so that most buckets stay empty.
func (c *census) least() int { return 1 + c.total/2000 }

// knownElsewhere judges a word of the counted texts as the vocabulary will judge one of a new question.
func (c *census) knownElsewhere(w word) bool { return c.counts[w.bucket] > c.least() }

func (c *census) vocabulary() vocabulary {
	v := vocabularyOf("")
	for bucket, count := range c.counts[:] {
		if count >= c.least() {
			v.add(uint16(bucket))
		}
	}
	return v
}
