package tokenize

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sugarme/tokenizer"
	"github.com/sugarme/tokenizer/model"

	"github.com/assay/assay/internal/limit"
)

// unigram finds, by Viterbi's algorithm, the way of cutting a word whose entries have the highest total score.
type unigram struct {
	*vocabulary
	scores       []float64 // by id
	longest      int       // entry, in bytes
	unknown      int32
	unknownScore float64
}

const unknownPenalty = 10 // SentencePiece's: how far an unknown character scores below the worst entry

func newUnigram(s modelSettings, added []tokenizer.TokenConfig) (wordModel, *vocabulary, error) {
	var rows [][2]any
	d := json.NewDecoder(bytes.NewReader(s.Vocab))
	d.UseNumber()
	if err := d.Decode(&rows); err != nil {
		return nil, nil, fmt.Errorf("vocab: %w", err)
	}
	if s.UnknownID == nil || *s.UnknownID < 0 || int(*s.UnknownID) >= len(rows) {
		return nil, nil, errors.New("unk_id must be the id of an entry")
	}
	m := &unigram{scores: make([]float64, len(rows)), unknown: *s.UnknownID}
	entries := make(model.Vocab, len(rows))
	for id, row := range rows {
		name, isName := row[0].(string)
		number, _ := row[1].(json.Number)
		score, err := parseScore(number)
		if !isName || err != nil {
			return nil, nil, fmt.Errorf("vocab: entry %d is not a string and a score", id)
		}
		if len(name) > maxUnigramEntry {
			return nil, nil, limit.Errorf("vocab: entry %d is longer than the limit of %d bytes", id, maxUnigramEntry)
		}
		entries[name], m.scores[id], m.longest = id, score, max(m.longest, len(name))
	}
	if entries[rows[m.unknown][0].(string)] != int(m.unknown) {
		return nil, nil, errors.New("vocab: the unknown token is listed twice")
	}
	m.unknownScore = slices.Min(m.scores) - unknownPenalty
	var err error
	m.vocabulary, err = newVocabulary(entries, added)
	return m, m.vocabulary, err
}

// parseScore rounds as Hugging Face's JSON reader does: first the digits, then their quotient by a power of ten.
// That can be off in the last bit, and the last bit decides between cuts that tie, such as 0|00 and 00|0.
func parseScore(number json.Number) (float64, error) {
	whole, fraction, _ := strings.Cut(number.String(), ".")
	digits, err := strconv.ParseInt(whole+fraction, 10, 64)
	if err != nil {
		return number.Float64()
	}
	return float64(digits) / math.Pow10(len(fraction)), nil
}

// A path is the best way found of cutting a word up to some byte: its score and its last token.
type path struct {
	score   float64
	start   int
	id      int32
	reached bool
}

func (m *unigram) cut(word string, literal bool) []Token {
	best := make([]path, len(word)+1)
	extend := func(start, end int, id int32, score float64) {
		if score += best[start].score; !best[end].reached || score > best[end].score {
			best[end] = path{score, start, id, true}
		}
	}
	for start, r := range word {
		next, known := start+utf8.RuneLen(r), false
		for end := next; end <= min(len(word), start+m.longest); end++ {
			if end < len(word) && !utf8.RuneStart(word[end]) {
				continue
			}
			if id, ok := m.entries[word[start:end]]; ok && (!literal || !m.special[id]) {
				extend(start, end, int32(id), m.scores[id])
				known = known || end == next
			}
		}
		if !known {
			extend(start, next, m.unknown, m.unknownScore)
		}
	}
	return m.trace(best)
}

// trace walks the best path backwards, joining neighbouring unknown characters into one token.
func (m *unigram) trace(best []path) []Token {
	var tokens []Token
	for end := len(best) - 1; end > 0; end = best[end].start {
		step := best[end]
		if n := len(tokens); n > 0 && step.id == m.unknown && tokens[n-1].ID == m.unknown {
			tokens[n-1].Start = step.start
		} else {
			tokens = append(tokens, Token{step.id, step.start, end})
		}
	}
	slices.Reverse(tokens)
	return tokens
}
