package tokenize

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sugarme/tokenizer/normalizer"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// Hugging Face's tables of characters are old: to them, a later mark or stop is a character like any other.
var unicode8, unicode9 = rangetable.Assigned("8.0.0"), rangetable.Assigned("9.0.0")

// A normaliser rewrites text before it is cut into words.
type normaliser func(passage) passage

func parseNormaliser(data json.RawMessage, depth int) (normaliser, error) {
	kind, err := typeOf(data)
	if err != nil {
		return nil, err
	}
	var n normaliser
	switch kind {
	case "":
		return inTurn(nil), nil
	case "Sequence":
		return parseNormalisers(data, depth)
	case "BertNormalizer":
		n, err = parseBertNormaliser(data)
	case "Precompiled":
		n, err = parseCharacterMap(data)
	case "Prepend":
		n, err = parsePrepend(data)
	case "Replace":
		n, err = parseReplace(data)
	case "Strip":
		n, err = parseStrip(data)
	default:
		if n = plainNormalisers[kind]; n == nil {
			return nil, unsupported(kind)
		}
		err = decodeStrictly(data, &component{})
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", kind, err)
	}
	return n, nil
}

// plainNormalisers have no options.
var plainNormalisers = map[string]normaliser{
	"NFC":          unicodeForm(norm.NFC),
	"NFD":          unicodeForm(norm.NFD),
	"NFKC":         unicodeForm(norm.NFKC),
	"NFKD":         unicodeForm(norm.NFKD),
	"Lowercase":    lowercase,
	"StripAccents": without(unicode.M, unicode9),
}

func parseNormalisers(data json.RawMessage, depth int) (normaliser, error) {
	var s struct {
		component
		Normalizers []json.RawMessage `json:"normalizers"`
	}
	if depth == maxNesting {
		return nil, errNesting
	}
	err := decodeStrictly(data, &s)
	stages := make([]normaliser, len(s.Normalizers))
	for i := 0; i < len(stages) && err == nil; i++ {
		stages[i], err = parseNormaliser(s.Normalizers[i], depth+1)
	}
	return inTurn(stages), err
}

func inTurn(stages []normaliser) normaliser {
	return func(p passage) passage {
		for _, stage := range stages {
			p = stage(p)
		}
		return p
	}
}

func parseBertNormaliser(data json.RawMessage) (normaliser, error) {
	var s struct {
		component
		Clean        bool  `json:"clean_text"`
		Chinese      bool  `json:"handle_chinese_chars"`
		StripAccents *bool `json:"strip_accents"` // null follows lowercase
		Lowercase    bool  `json:"lowercase"`
	}
	err := decodeStrictly(data, &s)
	var stages []normaliser
	if s.Clean {
		stages = append(stages, clean)
	}
	if s.Chinese {
		stages = append(stages, spaceChinese)
	}
	if s.StripAccents == nil && s.Lowercase || s.StripAccents != nil && *s.StripAccents {
		stages = append(stages, unicodeForm(norm.NFD), without(unicode.Mn, unicode8))
	}
	if s.Lowercase {
		stages = append(stages, lowercase)
	}
	return inTurn(stages), err
}

// clean drops control characters and makes all white space a plain space.
func clean(p passage) passage {
	return p.mapRunes(func(r rune) (string, bool) {
		switch {
		case ' ' <= r && r <= '~':
			return "", false
		case normalizer.IsBertWhitespace(r):
			return " ", true
		case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) && unicode.Is(unicode8, r):
			return "", true
		}
		return " ", unicode.IsSpace(r)
	})
}

// chinese is Hugging Face's table, gap at U+2B820 included. sugarme's differs, and is out of order.
var chinese = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4dbf, Stride: 1}, {Lo: 0x4e00, Hi: 0x9fff, Stride: 1}, {Lo: 0xf900, Hi: 0xfaff, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2a6df, Stride: 1}, {Lo: 0x2a700, Hi: 0x2b81f, Stride: 1},
		{Lo: 0x2b920, Hi: 0x2ceaf, Stride: 1}, {Lo: 0x2f800, Hi: 0x2fa1f, Stride: 1},
	},
}

func spaceChinese(p passage) passage {
	return p.mapRunes(func(r rune) (string, bool) {
		if r < utf8.RuneSelf || !unicode.Is(chinese, r) {
			return "", false
		}
		return " " + string(r) + " ", true
	})
}

func lowercase(p passage) passage {
	return p.mapRunes(func(r rune) (string, bool) {
		if r == 'İ' { // the one letter whose lower case is two characters
			return "i\u0307", true
		}
		if lower := unicode.ToLower(r); lower != r {
			return string(lower), true
		}
		return "", false
	})
}

func without(marks, known *unicode.RangeTable) normaliser {
	return func(p passage) passage {
		return p.mapRunes(func(r rune) (string, bool) {
			return "", r >= utf8.RuneSelf && unicode.Is(marks, r) && unicode.Is(known, r)
		})
	}
}

// unicodeForm normalises a character and its marks at a time, which keeps offsets exact.
func unicodeForm(form norm.Form) normaliser {
	return func(p passage) passage {
		e := editor{source: p}
		for at := form.QuickSpanString(p.text); at < len(p.text); {
			_, size := utf8.DecodeRuneInString(p.text[at:])
			end := at + max(size, form.NextBoundaryInString(p.text[at:], true))
			e.replace(at, end, form.String(p.text[at:end]))
			at = end
		}
		return e.finish()
	}
}

func parseReplace(data json.RawMessage) (normaliser, error) {
	var s struct {
		component
		Pattern patternSettings `json:"pattern"`
		Content string          `json:"content"`
	}
	if err := decodeStrictly(data, &s); err != nil {
		return nil, err
	}
	pattern, err := s.Pattern.compile()
	return func(p passage) passage {
		e := editor{source: p}
		for start, end := range pattern.matches(p.text) {
			_, last := utf8.DecodeLastRuneInString(p.text[start:end]) // as in Hugging Face, offsets point here
			e.replace(start, end-last, "")
			e.replace(end-last, end, s.Content)
		}
		return e.finish()
	}, err
}

func parsePrepend(data json.RawMessage) (normaliser, error) {
	var s struct {
		component
		Prefix string `json:"prepend"`
	}
	err := decodeStrictly(data, &s)
	return func(p passage) passage { return p.prepend(s.Prefix) }, err
}

func parseStrip(data json.RawMessage) (normaliser, error) {
	var s struct {
		component
		Left  bool `json:"strip_left"`
		Right bool `json:"strip_right"`
	}
	err := decodeStrictly(data, &s)
	return func(p passage) passage {
		if s.Left {
			p = p.slice(space.run(p.text), len(p.text))
		}
		if s.Right {
			p = p.slice(0, len(strings.TrimRightFunc(p.text, unicode.IsSpace)))
		}
		return p
	}, err
}
