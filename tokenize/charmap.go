package tokenize

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"github.com/sugarme/tokenizer/spm"
)

// A characterMap is SentencePiece's normaliser: a trie from characters to their replacements.
type characterMap struct {
	rules *spm.Precompiled
	plain [utf8.RuneSelf]bool // ASCII characters that no rule changes on their own
}

var errCharacterMap = errors.New("precompiled_charsmap is damaged")

func parseCharacterMap(data json.RawMessage) (normaliser, error) {
	var s struct {
		component
		Map []byte `json:"precompiled_charsmap"`
	}
	if err := decodeStrictly(data, &s); err != nil || len(s.Map) == 0 {
		return inTurn(nil), err
	}
	if len(s.Map) < 4 || int64(binary.LittleEndian.Uint32(s.Map)) > int64(len(s.Map)-4) {
		return nil, errCharacterMap
	}
	rules, err := spm.NewPrecompiledFrom(s.Map)
	if err != nil || !closed(rules.Trie.Array) || !utf8.ValidString(rules.Normalized) {
		return nil, errCharacterMap
	}
	rules.PrecompiledCharsmap = nil // parsed, and a quarter of a megabyte
	m := &characterMap{rules: rules}
	for c := range m.plain {
		_, changed := m.lookUp(string(rune(c)))
		m.plain[c] = !changed
	}
	return m.normalise, nil
}

// closed reports whether every walk stays inside the trie, which spm takes on trust.
// A node's children lie in one block of 256.
func closed(trie spm.Array) bool {
	for i, unit := range trie {
		if isNode := i == 0 || unit.Label() < 256; isNode && (uint(i)^unit.Offset())|255 >= uint(len(trie)) {
			return false
		}
	}
	return len(trie) > 0
}

// lookUp stands in for spm's Transform, which cannot tell a deletion from no rule and copies its table for each byte.
func (m *characterMap) lookUp(text string) (replacement string, ok bool) {
	found, table := m.rules.Trie.CommonPrefixSearch([]byte(text)), m.rules.Normalized
	if len(found) == 0 || found[0] >= len(table) || !utf8.RuneStart(table[found[0]]) {
		return "", false
	}
	replacement, _, _ = strings.Cut(table[found[0]:], "\x00")
	return replacement, true
}

func (m *characterMap) normalise(p passage) passage {
	e := editor{source: p}
	for at := 0; at < len(p.text); {
		rest := p.text[at:]
		if len(rest) > 1 && rest[0]|rest[1] < utf8.RuneSelf && rest[0] != '\r' && m.plain[rest[0]] {
			at++
			continue
		}
		grapheme, _, _, _ := uniseg.FirstGraphemeClusterInString(rest, -1)
		m.rewrite(&e, at, grapheme)
		at += len(grapheme)
	}
	return e.finish()
}

// rewrite follows Hugging Face: a grapheme of under six bytes is tried whole, and then each of its characters.
func (m *characterMap) rewrite(e *editor, at int, grapheme string) {
	if len(grapheme) < 6 {
		if replacement, ok := m.lookUp(grapheme); ok {
			_, first := utf8.DecodeRuneInString(grapheme)
			e.replace(at, at+first, replacement)
			e.replace(at+first, at+len(grapheme), "")
			return
		}
	}
	for i, r := range grapheme {
		if replacement, ok := m.lookUp(string(r)); ok {
			e.replace(at+i, at+i+utf8.RuneLen(r), replacement)
		}
	}
}
