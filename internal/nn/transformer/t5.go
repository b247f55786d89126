package transformer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/assay/assay/internal/nn/op"
)

// t5 is the encoder of T5 or FLAN-T5.
type t5 struct {
	bias      *op.RelativeBias // stored with the first block, used by all
	blocks    []t5Block
	finalNorm *op.Weight
}

type t5Block struct {
	attentionNorm, feedForwardNorm *op.Weight
	qkv, o, wi, wo                 Linear
}

func (m *t5) begin(p pass) *op.Node { return p.Dropout(p.embed(), p.dropout) }

func (m *t5) layer(p pass, i int, x *op.Node) *op.Node {
	heads := p.heads(i, 1) // T5 folds the usual scale into its weights
	heads.Bias = m.bias
	return m.blocks[i].apply(p, i, heads, x)
}

func (m *t5) end(p pass, x *op.Node) *op.Node { return p.RMSNorm(x, m.finalNorm, p.config.RMSEpsilon) }

func (b t5Block) apply(p pass, i int, heads op.Heads, x *op.Node) *op.Node {
	attended := p.attend(i, p.project(p.RMSNorm(x, b.attentionNorm, p.config.RMSEpsilon), b.qkv, heads), heads)
	x, attended = p.narrow(i, x, attended)
	x = p.add(x, p.linear(attended, b.o))

	return p.add(x, p.feedForward(p.RMSNorm(x, b.feedForwardNorm, p.config.RMSEpsilon), b.wi, b.wo))
}

func newT5(c Config, s *Store) *Network {
	words := s.Table("shared.weight", c.Vocabulary, c.Width)
	table := s.Table("encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight", c.Buckets, c.Heads)
	m := &t5{bias: op.NewRelativeBias(table, c.Window(), c.MaxDistance)}
	for i := range c.Layers {
		at, all := fmt.Sprintf("encoder.block.%d.layer.", i), c.Heads*c.HeadWidth
		self, dense := at+"0.SelfAttention.", at+"1.DenseReluDense."
		wi := []Part{{dense + "wi", c.Inner}}
		if c.gated {
			wi = []Part{{dense + "wi_0", c.Inner}, {dense + "wi_1", c.Inner}}
		}
		m.blocks = append(m.blocks, t5Block{
			attentionNorm:   s.Vector(at+"0.layer_norm.weight", c.Width, 1),
			qkv:             s.Linear(c.Width, Part{self + "q", all}, Part{self + "k", all}, Part{self + "v", all}),
			o:               s.Linear(all, Part{self + "o", c.Width}),
			feedForwardNorm: s.Vector(at+"1.layer_norm.weight", c.Width, 1),
			wi:              s.Linear(c.Width, wi...),
			wo:              s.Linear(c.Inner, Part{dense + "wo", c.Width}),
		})
	}
	m.finalNorm = s.Vector("encoder.final_layer_norm.weight", c.Width, 1)
	return &Network{Config: c, Words: words, body: m}
}

// completeT5 reads the sizes, for which T5 has names of its own.
func completeT5(c *Config, data []byte) error {
	var own struct {
		Width     int     `json:"d_model"`
		HeadWidth int     `json:"d_kv"`
		Inner     int     `json:"d_ff"`
		Layers    int     `json:"num_layers"`
		Heads     int     `json:"num_heads"`
		Positions int     `json:"n_positions"`
		Epsilon   float32 `json:"layer_norm_epsilon"`
		Kind      string  `json:"feed_forward_proj"`

		// These two follow from Kind, but overrule it where they are given.
		Activation string `json:"dense_act_fn"`
		Gated      *bool  `json:"is_gated_act"`
	}
	if err := json.Unmarshal(data, &own); err != nil {
		return err
	}
	c.Width, c.HeadWidth, c.Inner, c.Layers, c.Heads = own.Width, own.HeadWidth, own.Inner, own.Layers, own.Heads
	c.Positions, c.RMSEpsilon = cmp.Or(own.Positions, 512), cmp.Or(own.Epsilon, 1e-6)
	activation, gated := strings.CutPrefix(own.Kind, "gated-")
	if own.Kind == "gated-gelu" {
		activation = "gelu_new"
	}
	c.Activation, c.gated = cmp.Or(own.Activation, activation, "relu"), *cmp.Or(own.Gated, &gated)
	c.Buckets, c.MaxDistance = cmp.Or(c.Buckets, 32), cmp.Or(c.MaxDistance, 128)
	if c.Buckets < 4 || c.MaxDistance <= c.Buckets/4 {
		return fmt.Errorf("%d relative attention buckets cannot cover a distance of %d", c.Buckets, c.MaxDistance)
	}
	return nil
}
