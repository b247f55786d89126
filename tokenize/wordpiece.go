package tokenize

import (
	"fmt"
	"strings"

	"github.com/sugarme/tokenizer"
	"github.com/sugarme/tokenizer/model/wordpiece"
)

// wordPiece takes the longest entry that fits, again and again. A word that it cannot finish is unknown as a whole.
type wordPiece struct {
	*vocabulary
	pieces  wordpiece.WordPiece
	prefix  string
	unknown int32
}

// maxWordLimit bounds max_input_chars_per_word, usually 100: a word takes time cubic in its length.
const maxWordLimit = 256

func newWordPiece(s modelSettings, added []tokenizer.TokenConfig) (wordModel, *vocabulary, error) {
	if s.LongestWord < 1 || s.LongestWord > maxWordLimit {
		return nil, nil, unsupported(fmt.Sprintf("max_input_chars_per_word outside 1 to %d", maxWordLimit))
	}
	v, err := parseVocabulary(s.Vocab, added)
	if err != nil {
		return nil, nil, err
	}
	unknown, ok := v.entries[s.UnknownToken]
	if !ok {
		return nil, nil, fmt.Errorf("unk_token %q is not in the vocabulary", s.UnknownToken)
	}
	pieces := wordpiece.NewWordPieceBuilder().Vocab(&v.entries).UnkToken(s.UnknownToken).
		ContinuingSubwordPrefix(s.Prefix).MaxInputCharsPerWord(s.LongestWord).Build()
	return &wordPiece{v, pieces, s.Prefix, int32(unknown)}, v, nil
}

func (m *wordPiece) cut(word string, literal bool) []Token {
	unknown := []Token{{m.unknown, 0, len(word)}}
	pieces, err := m.pieces.Tokenize(word)
	if err != nil || len(pieces) == 1 && pieces[0].Id == int(m.unknown) {
		return unknown
	}
	tokens := make([]Token, len(pieces))
	at := 0 // the pieces' own offsets count characters, not bytes
	for i, piece := range pieces {
		if literal && m.special[piece.Id] {
			return unknown
		}
		if i > 0 {
			piece.Value = strings.TrimPrefix(piece.Value, m.prefix)
		}
		tokens[i] = Token{int32(piece.Id), at, at + len(piece.Value)}
		at = tokens[i].End
	}
	return tokens
}
