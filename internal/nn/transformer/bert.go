package transformer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/assay/assay/internal/nn/op"
)

// bert is BERT, RoBERTa or DistilBERT, which differ only in their tables of positions and of types.
type bert struct {
	positions, types *op.Weight // types may be nil
	norm             layerNorm
	layers           []bertLayer
}

type bertLayer struct {
	qkv, attentionOutput Linear
	attentionNorm        layerNorm
	intermediate, output Linear
	outputNorm           layerNorm
}

type layerNorm struct{ gain, bias *op.Weight }

func (s *Store) layerNorm(name string, width int, biased bool) layerNorm {
	n := layerNorm{gain: s.Vector(name+".weight", width, 1)}
	if biased {
		n.bias = s.Vector(name+".bias", width, 0)
	}
	return n
}

func (m *bert) begin(p pass) *op.Node {
	lookups := []op.Lookup{{Table: m.positions, IDs: &p.in.Forest.Positions, Offset: p.config.firstPosition}}
	switch {
	case m.types == nil:
	case m.types.Rows == 1: // RoBERTa has one type
		lookups = append(lookups, op.Lookup{Table: m.types})
	default:
		lookups = append(lookups, op.Lookup{Table: m.types, IDs: &p.in.Types})
	}
	return p.Dropout(m.norm.apply(p, p.embed(lookups...)), p.dropout)
}

func (m *bert) layer(p pass, i int, x *op.Node) *op.Node { return m.layers[i].apply(p, i, x) }

func (m *bert) end(_ pass, x *op.Node) *op.Node { return x }

func (l bertLayer) apply(p pass, i int, x *op.Node) *op.Node {
	heads := p.heads(i, 1/math.Sqrt(float64(p.config.HeadWidth)))
	x, attended := p.narrow(i, x, p.attendPlainly(x, l.qkv, heads))
	x = l.attentionNorm.apply(p, p.add(x, p.linear(attended, l.attentionOutput)))

	return l.outputNorm.apply(p, p.add(x, p.feedForward(x, l.intermediate, l.output)))
}

func (n layerNorm) apply(p pass, x *op.Node) *op.Node {
	return p.LayerNorm(x, n.gain, n.bias, p.config.Epsilon)
}

func newBERT(c Config, s *Store) *Network {
	norm := func(name string) layerNorm { return s.layerNorm(name, c.Width, true) }
	words := s.Table("embeddings.word_embeddings.weight", c.Vocabulary, c.Width)
	m := &bert{
		positions: s.Table("embeddings.position_embeddings.weight", c.Positions, c.Width),
		types:     s.Table("embeddings.token_type_embeddings.weight", c.TokenTypes, c.Width),
		norm:      norm("embeddings.LayerNorm"),
	}
	for i := range c.Layers {
		at, all := fmt.Sprintf("encoder.layer.%d.", i), c.Heads*c.HeadWidth
		self := at + "attention.self."
		m.layers = append(m.layers, bertLayer{
			qkv:             s.Affine(c.Width, Part{self + "query", all}, Part{self + "key", all}, Part{self + "value", all}),
			attentionOutput: s.Affine(all, Part{at + "attention.output.dense", c.Width}),
			attentionNorm:   norm(at + "attention.output.LayerNorm"),
			intermediate:    s.Affine(c.Width, Part{at + "intermediate.dense", c.Inner}),
			output:          s.Affine(c.Inner, Part{at + "output.dense", c.Width}),
			outputNorm:      norm(at + "output.LayerNorm"),
		})
	}
	return &Network{Config: c, Words: words, body: m}
}

// completeRoBERTa starts the positions after the padding id.
func completeRoBERTa(c *Config, data []byte) error {
	own := struct {
		Padding int `json:"pad_token_id"`
	}{Padding: 1}
	if err := json.Unmarshal(data, &own); err != nil {
		return err
	}
	c.Padding, c.firstPosition = own.Padding, own.Padding+1
	return completeBERT(c, data)
}

func completeBERT(c *Config, data []byte) error {
	var more struct {
		IsDecoder    bool   `json:"is_decoder"`
		PositionKind string `json:"position_embedding_type"`
	}
	if err := json.Unmarshal(data, &more); err != nil {
		return err
	}
	c.Activation, c.Epsilon, c.TokenTypes = cmp.Or(c.Activation, "gelu"), cmp.Or(c.Epsilon, 1e-12), cmp.Or(c.TokenTypes, 2)
	switch {
	case more.IsDecoder:
		return errors.New("BERT with is_decoder is not supported")
	case cmp.Or(more.PositionKind, "absolute") != "absolute":
		return fmt.Errorf("position_embedding_type %q is not supported", more.PositionKind)
	case c.TokenTypes < 1 || c.firstPosition < 0:
		return errors.New("type_vocab_size and pad_token_id cannot be negative")
	}
	return nil
}
