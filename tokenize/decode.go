package tokenize

import (
	"encoding/json"
	"strings"
)

// A decoder joins the vocabulary's names for some tokens into text.
type decoder func(names []string) string

func parseDecoder(data json.RawMessage, v *vocabulary) (decoder, error) {
	kind, err := typeOf(data)
	if err != nil {
		return nil, err
	}
	switch kind {
	case "":
		return func(names []string) string { return strings.Join(names, " ") }, nil
	case "ByteLevel":
		return byteDecoder(v), nil
	case "Metaspace":
		m, err := parseMetaspace(data)
		return m.decode, err
	case "WordPiece":
		var d wordPieceDecoder
		err := json.Unmarshal(data, &d)
		return d.decode, err
	}
	return nil, unsupported(kind)
}

func (m metaspace) decode(names []string) string {
	var out strings.Builder
	for i, name := range names {
		space := " "
		if i == 0 && m.Prepend != "never" {
			space = ""
		}
		out.WriteString(strings.ReplaceAll(name, m.Mark, space))
	}
	return out.String()
}

type wordPieceDecoder struct {
	Prefix  string `json:"prefix"`
	Cleanup bool   `json:"cleanup"`
}

// closeUp takes the space from before punctuation and English contractions.
var closeUp = strings.NewReplacer(" .", ".", " ?", "?", " !", "!", " ,", ",", " ' ", "'", " n't", "n't", " 'm", "'m",
	" do not", " don't", " 's", "'s", " 've", "'ve", " 're", "'re")

func (d wordPieceDecoder) decode(names []string) string {
	var out strings.Builder
	for i, name := range names {
		if rest, continues := strings.CutPrefix(name, d.Prefix); i > 0 && continues {
			name = rest
		} else if i > 0 {
			name = " " + name
		}
		if d.Cleanup {
			name = closeUp.Replace(name)
		}
		out.WriteString(name)
	}
	return out.String()
}
