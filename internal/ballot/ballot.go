// Package ballot groups answers by value and counts votes. It is the one count behind the root package's picks,
// the fitting of voting rules and evaluation. The last two count many subsets of a pool, so grouping is done only once.
package ballot

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"
	"unicode"

	"github.com/assay/assay/answer"
)

// An Entry is a solution as it is put to the vote. One without an answer has no vote.
type Entry struct {
	Answer string
	Text   string
	Score  float64
}

// A Ballot is an entry whose answer and text have been replaced by numbers that do not depend on the entries' order.
type Ballot struct {
	Index  int     // of the entry
	Answer int     // shared by equal answers, or None
	Text   int     // shared by entries with equal answers whose texts differ only in white space
	Score  float64 // never NaN
}

// None is the Answer of a ballot that has no vote.
const None = -1

// Cast returns one ballot for each entry, in canonical order: by answer, then text, then score.
// Any subset that keeps this order can be counted.
func Cast(entries []Entry, judge answer.Judge) []Ballot {
	groups := groupAnswers(entries, judge)
	ballots := make([]Ballot, len(entries))
	for i, e := range entries {
		ballots[i] = Ballot{Index: i, Answer: groups[e.Answer], Score: e.Score}
		if math.IsNaN(e.Score) {
			ballots[i].Score = math.Inf(-1)
		}
	}
	slices.SortStableFunc(ballots, func(a, b Ballot) int {
		if a.Answer != b.Answer {
			return a.Answer - b.Answer
		}
		x, y := entries[a.Index], entries[b.Index]
		return cmp.Or(compareBare(x.Text, y.Text), cmp.Compare(a.Score, b.Score),
			strings.Compare(x.Text, y.Text), strings.Compare(x.Answer, y.Answer))
	})
	for i := 1; i < len(ballots); i++ {
		previous, b := ballots[i-1], &ballots[i]
		b.Text = previous.Text
		// A caller may leave the texts out, and that does not make them repeats.
		text := entries[b.Index].Text
		if b.Answer != previous.Answer || compareBare(text, entries[previous.Index].Text) != 0 || strings.TrimSpace(text) == "" {
			b.Text++
		}
	}
	return ballots
}

// compareBare compares two texts as if they had no white space.
func compareBare(a, b string) int {
	if a == b {
		return 0
	}
	for ; ; a, b = a[1:], b[1:] {
		a, b = strings.TrimLeftFunc(a, unicode.IsSpace), strings.TrimLeftFunc(b, unicode.IsSpace)
		if a == "" || b == "" || a[0] != b[0] {
			return strings.Compare(a, b)
		}
	}
}

// An answer is compared with so many of the latest groups. Sorting puts equal numbers and words side by side, but
// not equal formulas, nor an option's letter and its value.
const (
	numberNeighbours = 8
	otherNeighbours  = 64
)

// groupAnswers numbers the answers so that equal ones share a number. Equality within a tolerance is not transitive,
// so answers are taken in sorted order and compared with each group's first member.
func groupAnswers(entries []Entry, judge answer.Judge) map[string]int {
	groups := map[string]int{"": None}
	var spellings []spelling
	for _, e := range entries {
		if _, seen := groups[e.Answer]; !seen {
			groups[e.Answer] = None
			spellings = append(spellings, spell(e.Answer))
		}
	}
	slices.SortFunc(spellings, spelling.compare)

	var heads []string
	for _, s := range spellings {
		from := max(0, len(heads)-otherNeighbours)
		if judge.Same != nil {
			from = 0 // nothing is known of a caller's equality
		} else if s.number != nil {
			from = max(0, len(heads)-numberNeighbours)
		}
		at := slices.IndexFunc(heads[from:], func(head string) bool { return judge.Equal(head, s.text) })
		if at < 0 {
			at, heads = len(heads)-from, append(heads, s.text)
		}
		groups[s.text] = from + at
	}
	return groups
}

// A spelling is one way in which an answer was written.
type spelling struct {
	text   string
	number *big.Rat // nil for words
	words  string   // empty for a number
}

func spell(text string) spelling {
	if number, ok := answer.Number(text); ok {
		return spelling{text: text, number: number}
	}
	// What equality ignores must not keep two answers apart in the order: case, an article and spaces.
	words := strings.Fields(strings.ToLower(answer.Normalize(text)))
	if len(words) > 1 && slices.Contains([]string{"the", "a", "an"}, words[0]) {
		words = words[1:]
	}
	return spelling{text: text, words: strings.Join(words, "")}
}

// compare puts numbers first, by value, and then words.
func (s spelling) compare(t spelling) int {
	switch {
	case s.number != nil && t.number != nil:
		return cmp.Or(s.number.Cmp(t.number), strings.Compare(s.text, t.text))
	case s.number != nil:
		return -1
	case t.number != nil:
		return 1
	}
	return cmp.Or(strings.Compare(s.words, t.words), strings.Compare(s.text, t.text))
}
