package tokenize

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sugarme/tokenizer"
)

// addedTokens are the tokens that are cut out of a text whole, by their first byte and longest first.
type addedTokens [256][]tokenizer.TokenConfig

func (t *Tokenizer) indexAdded(tokens []tokenizer.TokenConfig) {
	for _, token := range tokens {
		index := &t.raw
		token.Id = int64(t.vocabulary.added[token.Content])
		if token.Normalized {
			index, token.Content = &t.normalised, t.normalise(passage{text: token.Content}).text
			t.vocabulary.names[token.Id] = token.Content
		}
		if token.Content != "" {
			index[token.Content[0]] = append(index[token.Content[0]], token)
		}
	}
	for _, list := range slices.Concat(t.raw[:], t.normalised[:]) {
		slices.SortStableFunc(list, func(a, b tokenizer.TokenConfig) int { return len(b.Content) - len(a.Content) })
	}
}

// find goes through p in order, giving added tokens to found and the text between them to plain.
func (a *addedTokens) find(p passage, trusted func(int) bool, found func(int32, passage), plain func(passage)) {
	done := 0
	for at := 0; at < len(p.text); {
		if len(a[p.text[at]]) == 0 {
			at++
			continue
		}
		token := a.longest(p.text[at:], false)
		if token != nil && token.Special && trusted != nil && !trusted(p.start(at)) {
			token = a.longest(p.text[at:], true)
		}
		if token == nil {
			at++
			continue
		}
		start, end := at, at+len(token.Content)
		if at = end; token.SingleWord && touchesWord(p.text[:start], p.text[end:]) {
			continue
		}
		if token.Lstrip {
			start = done + len(strings.TrimRightFunc(p.text[done:start], unicode.IsSpace))
		}
		if token.Rstrip {
			end += space.run(p.text[end:])
		}
		if done < start {
			plain(p.slice(done, start))
		}
		found(int32(token.Id), p.slice(start, end))
		done, at = end, end
	}
	if done < len(p.text) {
		plain(p.slice(done, len(p.text)))
	}
}

func (a *addedTokens) longest(text string, literal bool) *tokenizer.TokenConfig {
	for i := range a[text[0]] {
		if token := &a[text[0]][i]; (!literal || !token.Special) && strings.HasPrefix(text, token.Content) {
			return token
		}
	}
	return nil
}

func touchesWord(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return isWordCharacter(last) || isWordCharacter(next)
}

// isWordCharacter is \w as Unicode defines it.
func isWordCharacter(r rune) bool {
	return unicode.In(r, unicode.L, unicode.Nd, unicode.M, unicode.Pc, unicode.Nl,
		unicode.Other_Alphabetic, unicode.Join_Control)
}
