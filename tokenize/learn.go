package tokenize

import (
	"encoding/json"
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/sugarme/tokenizer"
	"github.com/sugarme/tokenizer/model"
)

// The stages of a learnt tokenizer, which are SmolLM2's. Learn must cut words as they say.
const (
	learntBytes = `{"type":"ByteLevel","add_prefix_space":false,"trim_offsets":true,"use_regex":true}`
	learntSplit = `{"type":"Sequence","pretokenizers":[{"type":"Digits","individual_digits":true},` + learntBytes + `]}`
)

// longestLearntWord keeps a stray blob from taking the time and the vocabulary. Longer words still encode.
const longestLearntWord = 128

// Learn returns the tokenizer.json of a byte-level BPE vocabulary for texts, in which every digit is a token and any
// text can be spelt. The special tokens take ids 0, 1 and so on, the 256 bytes come next, and then the commonest
// pairs are merged until there are size entries or no pair occurs twice. The same texts, in any order, give the same
// file, and Hugging Face's library loads it too.
func Learn(texts iter.Seq[string], size int, special []string) (tokenizerJSON []byte, err error) {
	if size < len(special)+256 {
		return nil, fmt.Errorf("a vocabulary of %d entries cannot hold 256 bytes and %d special tokens", size, len(special))
	}
	l := &learner{entries: make(model.Vocab), pairs: make(map[pair]*tally)}
	added := make([]tokenizer.TokenConfig, len(special))
	for i, name := range special {
		if _, taken := l.entries[name]; taken || name == "" || !utf8.ValidString(name) || namesByte(name) {
			return nil, fmt.Errorf("special token %q is empty, repeated, not UTF-8 or the name of a byte", name)
		}
		added[i] = tokenizer.TokenConfig{Id: int64(l.add(name)), Content: name, Special: true}
	}
	for b := range 256 {
		l.add(string(byteRune(byte(b))))
	}
	for text, count := range countWords(texts) {
		l.addWord(text, *count, int32(len(special)))
	}
	merges := l.learn(size)
	f := file{Version: "1.0", AddedTokens: added, PreTokenizer: []byte(learntSplit), Decoder: []byte(learntBytes)}
	f.Model.Type = "BPE"
	if f.Model.Vocab, err = json.Marshal(l.entries); err != nil {
		return nil, err
	}
	if f.Model.Merges, err = json.Marshal(merges); err != nil {
		return nil, err
	}
	return json.Marshal(f)
}

func namesByte(name string) bool {
	for b := range 256 {
		if name == string(byteRune(byte(b))) {
			return true
		}
	}
	return false
}

func countWords(texts iter.Seq[string]) map[string]*int {
	counts := make(map[string]*int)
	split := digits(true).then(byLength(gpt2Word))
	count := func(word passage) {
		if len(word.text) < 2 || len(word.text) > longestLearntWord {
			return
		}
		if n := counts[word.text]; n != nil {
			*n++
		} else {
			counts[strings.Clone(word.text)] = new(1)
		}
	}
	for text := range texts {
		split(repair(passage{text: text}), count)
	}
	return counts
}

type pair [2]int32

// A word is a distinct word of the texts, cut as the merges so far would cut it.
type word struct {
	ids   []int32
	count int
}

// A tally says how often a pair occurs, and in which words it has ever done so.
type tally struct {
	count int
	words []*word
}

// A ranked pair had this count when it was queued. Ties go to the lower ids, so that no order of words matters.
type ranked struct {
	pair  pair
	count int
}

func (a ranked) Less(b ranked) bool {
	if a.count != b.count {
		return a.count > b.count
	}
	return a.pair[0] < b.pair[0] || a.pair[0] == b.pair[0] && a.pair[1] < b.pair[1]
}

// A learner keeps the counts of pairs up to date, so that a merge costs only the words that it changes.
type learner struct {
	entries model.Vocab
	names   []string
	pairs   map[pair]*tally
	fresh   []pair // seen for the first time, and not yet queued
}

func (l *learner) add(name string) int32 {
	l.entries[name] = len(l.names)
	l.names = append(l.names, name)
	return int32(len(l.names) - 1)
}

func (l *learner) addWord(text string, count int, firstByte int32) {
	w := &word{make([]int32, len(text)), count}
	for i := range w.ids {
		if w.ids[i] = firstByte + int32(text[i]); i > 0 {
			l.gain(pair{w.ids[i-1], w.ids[i]}, w)
		}
	}
}

func (l *learner) gain(p pair, w *word) {
	t := l.pairs[p]
	if t == nil {
		t = new(tally)
		l.pairs[p], l.fresh = t, append(l.fresh, p)
	}
	t.count += w.count
	if n := len(t.words); n == 0 || t.words[n-1] != w {
		t.words = append(t.words, w)
	}
}

// learn merges until there are size entries. A pair's count only falls once it is queued, so the head of the queue
// is the commonest pair if its count is still true.
func (l *learner) learn(size int) []string {
	merges := []string{}
	var queue heap[ranked]
	for len(l.names) < size {
		for _, p := range l.fresh {
			queue.push(ranked{p, l.pairs[p].count})
		}
		l.fresh = l.fresh[:0]
		if len(queue) == 0 || queue[0].count < 2 {
			break
		}
		best := queue.pop()
		t, left, right := l.pairs[best.pair], l.names[best.pair[0]], l.names[best.pair[1]]
		if t.count != best.count {
			queue.push(ranked{best.pair, t.count})
		} else if _, taken := l.entries[left+right]; !taken {
			merges = append(merges, left+" "+right)
			id := l.add(left + right)
			for _, w := range t.words {
				l.merge(w, best.pair, id)
			}
			t.words = nil
		}
	}
	return merges
}

// merge replaces p by id throughout w, and moves the counts of the pairs on either side.
func (l *learner) merge(w *word, p pair, id int32) {
	old, merged := w.ids, w.ids[:0]
	for i := 0; i < len(old); i++ {
		if i+1 == len(old) || (pair{old[i], old[i+1]}) != p {
			merged = append(merged, old[i])
			continue
		}
		if n := len(merged); n > 0 {
			l.pairs[pair{merged[n-1], p[0]}].count -= w.count
			l.gain(pair{merged[n-1], id}, w)
		}
		if i++; i+1 < len(old) {
			l.pairs[pair{p[1], old[i+1]}].count -= w.count
			l.gain(pair{id, old[i+1]}, w)
		}
		merged = append(merged, id)
	}
	w.ids = merged
}
