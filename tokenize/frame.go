package tokenize

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// A frame is what a post-processor puts round a single text.
type frame struct{ before, after []int32 }

func (f frame) tooLong() bool { return len(f.before)+len(f.after) > maxFrame }

// frameSettings has the fields of all post-processors that bear on a single text's ids.
type frameSettings struct {
	Processors []json.RawMessage `json:"processors"`
	Cls        [2]any            `json:"cls"` // name and id
	Sep        [2]any            `json:"sep"`
	Single     []struct {
		SpecialToken, Sequence *struct{ ID string }
	} `json:"single"`
	SpecialTokens map[string]struct{ IDs []int32 } `json:"special_tokens"`
}

func parseFrame(data json.RawMessage, size, depth int) (f frame, err error) {
	kind, err := typeOf(data)
	if err != nil || kind == "" {
		return f, err
	}
	var s frameSettings
	if err := json.Unmarshal(data, &s); err != nil {
		return f, fmt.Errorf("%s: %w", kind, err)
	}
	switch kind {
	case "ByteLevel": // it only trims offsets
	case "BertProcessing", "RobertaProcessing":
		f = frame{[]int32{idOf(s.Cls)}, []int32{idOf(s.Sep)}}
	case "TemplateProcessing":
		f, err = s.template()
	case "Sequence":
		f, err = s.sequence(size, depth)
	default:
		return f, unsupported(kind)
	}
	if slices.ContainsFunc(slices.Concat(f.before, f.after), func(id int32) bool { return id < 0 || int(id) >= size }) {
		return f, fmt.Errorf("%s: a special token's id is not in the vocabulary", kind)
	}
	return f, err
}

func idOf(token [2]any) int32 {
	if id, ok := token[1].(float64); ok && id == float64(int32(id)) {
		return int32(id)
	}
	return none
}

func (s frameSettings) template() (frame, error) {
	var f frame
	side, texts := &f.before, 0
	for _, piece := range s.Single {
		if piece.SpecialToken == nil {
			side = &f.after
			texts++
			continue
		}
		token, ok := s.SpecialTokens[piece.SpecialToken.ID]
		if !ok {
			return f, fmt.Errorf("special_tokens lacks %q", piece.SpecialToken.ID)
		}
		if *side = append(*side, token.IDs...); f.tooLong() {
			return f, fmt.Errorf("TemplateProcessing: %w", errFrame)
		}
	}
	if texts != 1 {
		return f, errors.New("the single template must hold the text once")
	}
	return f, nil
}

func (s frameSettings) sequence(size, depth int) (frame, error) {
	var f frame
	if depth == maxNesting {
		return f, errNesting
	}
	for _, processor := range s.Processors {
		outer, err := parseFrame(processor, size, depth+1)
		if err != nil {
			return f, err
		}
		if f = (frame{slices.Concat(outer.before, f.before), slices.Concat(f.after, outer.after)}); f.tooLong() {
			return f, errFrame
		}
	}
	return f, nil
}
