package tokenize

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sugarme/tokenizer/normalizer"
)

// A splitter, or pre-tokenizer, cuts text into words, none of them empty. No token spans two words.
type splitter func(p passage, word func(passage))

// splitting is what the model must know of the pre-tokenizer.
type splitting struct {
	byteLevel bool // words are to be read byte by byte
}

func (s *splitting) parse(data json.RawMessage, depth int) (splitter, error) {
	kind, err := typeOf(data)
	if err != nil {
		return nil, err
	}
	if s.byteLevel {
		return nil, unsupported(kind + " after ByteLevel")
	}
	var split splitter
	switch kind {
	case "":
		return unsplit, nil
	case "Sequence":
		return s.parseSequence(data, depth)
	case "BertPreTokenizer":
		split, err = byLength(bertWord), decodeStrictly(data, &component{})
	case "WhitespaceSplit":
		split, err = byLength(spacedWord), decodeStrictly(data, &component{})
	case "ByteLevel":
		s.byteLevel = true
		split, err = parseByteLevel(data)
	case "Digits":
		split, err = parseDigits(data)
	case "Metaspace":
		var m metaspace
		m, err = parseMetaspace(data)
		split = m.split
	case "Split":
		split, err = parseSplit(data)
	default:
		return nil, unsupported(kind)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", kind, err)
	}
	return split, nil
}

func (s *splitting) parseSequence(data json.RawMessage, depth int) (splitter, error) {
	var settings struct {
		component
		Stages []json.RawMessage `json:"pretokenizers"`
	}
	if depth == maxNesting {
		return nil, errNesting
	}
	if err := decodeStrictly(data, &settings); err != nil {
		return nil, err
	}
	all := splitter(unsplit)
	for _, stage := range settings.Stages {
		next, err := s.parse(stage, depth+1)
		if err != nil {
			return nil, err
		}
		all = all.then(next)
	}
	return all, nil
}

func (first splitter) then(second splitter) splitter {
	return func(p passage, word func(passage)) {
		first(p, func(part passage) { second(part, word) })
	}
}

func unsplit(p passage, word func(passage)) {
	if p.text != "" {
		word(p)
	}
}

// byLength makes a splitter of a function that measures the first piece of a text and says whether it is a word.
func byLength(first func(text string) (length int, keep bool)) splitter {
	return func(p passage, word func(passage)) {
		for at := 0; at < len(p.text); {
			length, keep := first(p.text[at:])
			if keep {
				word(p.slice(at, at+length))
			}
			at += length
		}
	}
}

func spacedWord(text string) (int, bool) {
	if n := space.run(text); n > 0 {
		return n, false
	}
	return (^space).run(text), true
}

func bertWord(text string) (int, bool) {
	for i, r := range text {
		switch {
		case inBertWord(r):
		case i > 0:
			return i, true
		default:
			return utf8.RuneLen(r), !unicode.IsSpace(r)
		}
	}
	return len(text), true
}

func inBertWord(r rune) bool {
	return 'a' <= r && r <= 'z' || !unicode.IsSpace(r) && (!normalizer.IsBertPunctuation(r) || !unicode.Is(unicode8, r))
}

func parseDigits(data json.RawMessage) (splitter, error) {
	var s struct {
		component
		Individual bool `json:"individual_digits"`
	}
	err := decodeStrictly(data, &s)
	return digits(s.Individual), err
}

func digits(individual bool) splitter {
	return byLength(func(text string) (int, bool) {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case classOf(r) != number:
			return (^number).run(text), true
		case individual:
			return size, true
		}
		return number.run(text), true
	})
}

func parseSplit(data json.RawMessage) (splitter, error) {
	var s struct {
		component
		Pattern   patternSettings `json:"pattern"`
		Behaviour string          `json:"behavior"`
		Invert    bool            `json:"invert"` // changes nothing when both sides are kept
	}
	if err := decodeStrictly(data, &s); err != nil {
		return nil, err
	}
	if s.Behaviour != "Isolated" {
		return nil, unsupported(fmt.Sprintf("behavior %q", s.Behaviour))
	}
	pattern, err := s.Pattern.compile()
	return func(p passage, word func(passage)) {
		done := 0
		for start, end := range pattern.matches(p.text) {
			unsplit(p.slice(done, start), word)
			word(p.slice(start, end))
			done = end
		}
		unsplit(p.slice(done, len(p.text)), word)
	}, err
}

// metaspace is SentencePiece's way with spaces: each becomes a mark that begins a word.
type metaspace struct {
	component
	Mark      string `json:"replacement"`
	OldMark   string `json:"str_rep"`
	Prepend   string `json:"prepend_scheme"`
	OldPrefix bool   `json:"add_prefix_space"`
	Split     bool   `json:"split"`
}

func parseMetaspace(data json.RawMessage) (metaspace, error) {
	m := metaspace{OldPrefix: true, Split: true}
	if err := decodeStrictly(data, &m); err != nil {
		return m, err
	}
	if m.Prepend = cmp.Or(m.Prepend, "always"); !m.OldPrefix {
		m.Prepend = "never"
	}
	switch {
	case utf8.RuneCountInString(m.Mark) != 1:
		return m, errors.New("replacement must be one character")
	case m.Prepend != "always" && m.Prepend != "first" && m.Prepend != "never":
		return m, unsupported(fmt.Sprintf("prepend_scheme %q", m.Prepend))
	}
	return m, nil
}

func (m metaspace) split(p passage, word func(passage)) {
	p = p.mapRunes(func(r rune) (string, bool) { return m.Mark, r == ' ' })
	if !strings.HasPrefix(p.text, m.Mark) && (m.Prepend == "always" || m.Prepend == "first" && p.start(0) == 0) {
		p = p.prepend(m.Mark)
	}
	for m.Split && p.text != "" {
		next := 1 + strings.Index(p.text[1:], m.Mark)
		if next == 0 {
			break
		}
		word(p.slice(0, next))
		p = p.slice(next, len(p.text))
	}
	unsplit(p, word)
}
