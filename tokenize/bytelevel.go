package tokenize

import (
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// A byte-level vocabulary spells each byte as a printable character: most as themselves, the others from U+0100 on.
const lastByteRune = 0x143

func byteRune(b byte) rune {
	switch r := rune(b); {
	case r <= ' ':
		return 0x100 + r
	case 0x7f <= r && r <= 0xa0:
		return 0x121 + r - 0x7f
	case r == 0xad:
		return lastByteRune
	default:
		return r
	}
}

// spell writes text as a byte-level vocabulary does.
func spell(text string) string {
	var out strings.Builder
	for i := range len(text) {
		out.WriteRune(byteRune(text[i]))
	}
	return out.String()
}

func parseByteLevel(data json.RawMessage) (splitter, error) {
	s := struct {
		component
		Prefix      bool `json:"add_prefix_space"`
		UseRegex    bool `json:"use_regex"`
		TrimOffsets bool `json:"trim_offsets"`
	}{UseRegex: true}
	err := decodeStrictly(data, &s)
	split := splitter(unsplit)
	if s.UseRegex {
		split = byLength(gpt2Word)
	}
	if !s.Prefix {
		return split, err
	}
	return func(p passage, word func(passage)) {
		if !strings.HasPrefix(p.text, " ") {
			p = p.prepend(" ")
		}
		split(p, word)
	}, err
}

// gpt2Word measures the first match of GPT-2's pattern, many times faster than a regular expression would:
//
//	's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
func gpt2Word(text string) (int, bool) {
	if text[0] == '\'' {
		for _, ending := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
			if strings.HasPrefix(text, ending) {
				return len(ending), true
			}
		}
	}
	body := strings.TrimPrefix(text, " ")
	first, _ := utf8.DecodeRuneInString(body)
	if c := classOf(first); c != space && body != "" {
		return len(text) - len(body) + c.run(body), true
	}
	return gapLength(text, space.run(text)), true
}

// byteDecoder undoes spell. Added tokens are not spelt that way, so they are copied.
func byteDecoder(v *vocabulary) decoder {
	byteOf := make(map[rune]byte, 256)
	for b := range 256 {
		byteOf[byteRune(byte(b))] = byte(b)
	}
	return func(names []string) string {
		var out []byte
		for _, name := range names {
			_, added := v.added[name]
			for _, r := range name {
				if b, ok := byteOf[r]; ok && !added {
					out = append(out, b)
				} else {
					out = utf8.AppendRune(out, r)
				}
			}
		}
		return string(out)
	}
}
