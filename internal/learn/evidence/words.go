package evidence

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay/arith"
)

// A stem is a hash of a word without its case and inflection.
type stem uint64

func stemOf(word string) stem {
	if len(word) > 3 && !strings.EqualFold(word, "times") && !strings.EqualFold(word, "seconds") { // not "time" and "second"
		word = uninflected(word)
	}
	return hash(word)
}

// hash is FNV-1a, blind to the case of ASCII letters.
func hash(text string) stem {
	h := stem(14695981039346656037)
	for i := range len(text) {
		h = (h ^ stem(text[i]|0x20)) * 1099511628211
	}
	return h
}

func uninflected(word string) string {
	if strings.HasSuffix(word, "ss") {
		return word
	}
	for _, suffix := range [...]string{"ies", "ied", "ing", "es", "ed", "s", "e", "y"} {
		if len(word) >= len(suffix)+3 && word[len(word)-1] == suffix[len(suffix)-1] && strings.HasSuffix(word, suffix) {
			return word[:len(word)-len(suffix)]
		}
	}
	return word
}

// A topic is a set of the question's content words. Past 64 of them, words share places.
type topic uint64

func (t topic) size() int { return bits.OnesCount64(uint64(t)) }

// A token is a word or a number.
type token struct {
	meaning
	start, end       int
	stem             stem
	topic            topic // this word, if the question has it
	number           int   // a place among the text's numbers, or -1 for a word
	sentence, clause int
	attached         bool // only spaces, hyphens or markup part it from the token before
}

// A passage is the tokens of a question or a step.
type passage []token

// scan appends the tokens of a text whose numbers are known. LaTeX commands are not words.
func scan(p passage, text string, numbers []arith.Use) passage {
	meanings, next := lexicon(), token{}
	for at, n := 0, 0; at < len(text); {
		stop := len(text)
		if n < len(numbers) {
			stop = max(at, numbers[n].Start)
		}
		end, number := at+letters(text[at:stop]), -1
		switch {
		case at == stop:
			end, number = max(at, numbers[n].End), n
			n++
		case end == at:
			next.pass(text, at)
			at++
			continue
		case at > 0 && text[at-1] == '\\':
			at = end
			continue
		}
		t := next
		t.start, t.end, t.number, t.stem = at, end, number, stemOf(text[at:end])
		t.meaning = meanings[t.stem]
		if t.sense.has(conjunction) {
			t.clause++
		}
		p, at = append(p, t), t.end
		next = token{sentence: t.sentence, clause: t.clause, attached: true}
	}
	return p
}

// letters returns the length of the word that starts text.
func letters(text string) (n int) {
	for n < len(text) {
		if c := text[n] | 0x20; 'a' <= c && c <= 'z' {
			n++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[n:])
		if r < utf8.RuneSelf || !unicode.IsLetter(r) {
			break
		}
		n += size
	}
	return n
}

// pass notes a byte that comes before the token.
func (t *token) pass(text string, at int) {
	switch text[at] {
	case ' ', '\\', '{', '}':
	case '.', '?', '!', '\n':
		t.sentence++
		fallthrough
	case ',', ';':
		t.clause++
		t.attached = false
	case '-', '*':
		t.attached = t.attached && (at == 0 || text[at-1] != ' ' || strings.HasPrefix(text[at:], "**"))
	default:
		t.attached = false
	}
}

func (p passage) topic() (t topic) {
	for i := range p {
		t |= p[i].topic
	}
	return t
}

func (p passage) sense() (s sense) {
	for i := range p {
		s |= p[i].sense
	}
	return s
}

const reach = 24 // how many tokens either side of a number can bear on it

// around returns the tokens before and after token i in its clause.
func (p passage) around(i int) (before, after passage) {
	from, to := i, i+1
	for from > max(0, i-reach) && p[from-1].clause == p[i].clause {
		from--
	}
	for to < min(len(p), i+reach) && p[to].clause == p[i].clause {
		to++
	}
	return p[from:i], p[i+1 : to]
}

// sentenceAround returns the sentence of token i.
func (p passage) sentenceAround(i int) passage {
	from, to := i, i+1
	for from > max(0, i-2*reach) && p[from-1].sentence == p[i].sentence {
		from--
	}
	for to < min(len(p), i+2*reach) && p[to].sentence == p[i].sentence {
		to++
	}
	return p[from:to]
}

// counted returns the words that say what token i counts, as in "3 more red balls", and their unit.
func (p passage) counted(i int, form arith.Form) (noun topic, u unit) {
	for _, t := range p[i+1 : min(len(p), i+4)] {
		if !t.attached || t.number >= 0 || t.sense.has(filler) && !t.sense.has(more|less) {
			break
		}
		if t.sense.has(more | less | total | remainder) {
			continue
		}
		if noun |= t.topic; u <= things && (t.unit != 0 || t.topic != 0) {
			u = max(t.unit, things)
		}
	}
	switch {
	case form.Has(arith.Percent):
		return 0, percentage
	case form.Has(arith.Money) && u != cents:
		return 0, dollars
	}
	return noun, u
}
