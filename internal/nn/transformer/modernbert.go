package transformer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/assay/assay/internal/nn/op"
)

// modernBERT is an encoder with rotary positions, most of whose layers attend only to nearby tokens.
type modernBERT struct {
	norm, finalNorm layerNorm
	layers          []modernBERTLayer
}

type modernBERTLayer struct {
	attentionNorm, mlpNorm       layerNorm
	qkv, attentionOutput, wi, wo Linear
	rotations                    *op.Rotations
}

func (m *modernBERT) begin(p pass) *op.Node { return p.Dropout(m.norm.apply(p, p.embed()), p.dropout) }

func (m *modernBERT) layer(p pass, i int, x *op.Node) *op.Node { return m.layers[i].apply(p, i, x) }

func (m *modernBERT) end(p pass, x *op.Node) *op.Node { return m.finalNorm.apply(p, x) }

func (l modernBERTLayer) apply(p pass, i int, x *op.Node) *op.Node {
	heads := p.heads(i, 1/math.Sqrt(float64(p.config.HeadWidth)))
	heads.Sliding = p.config.sliding.at(i)
	normed := x // as the embeddings are already
	if i > 0 {
		normed = l.attentionNorm.apply(p, x)
	}
	attended := p.attend(i, p.Rotate(p.project(normed, l.qkv, heads), &p.in.Forest, heads, l.rotations), heads)
	x, attended = p.narrow(i, x, attended)
	x = p.add(x, p.linear(attended, l.attentionOutput))

	return p.add(x, p.feedForward(l.mlpNorm.apply(p, x), l.wi, l.wo))
}

func newModernBERT(c Config, s *Store) *Network {
	norm := func(name string) layerNorm { return s.layerNorm(name, c.Width, c.biased.norm) }
	words := s.Table("embeddings.tok_embeddings.weight", c.Vocabulary, c.Width)
	m := &modernBERT{norm: norm("embeddings.norm"), finalNorm: norm("final_norm")}
	far, near := c.rope.rotations(c), c.slidingRope.rotations(c)
	for i := range c.Layers {
		at, all := fmt.Sprintf("layers.%d.", i), c.Heads*c.HeadWidth
		layer := modernBERTLayer{
			qkv:             s.Layer(c.biased.qkv, c.Width, Part{at + "attn.Wqkv", 3 * all}),
			attentionOutput: s.Layer(c.biased.attentionOutput, all, Part{at + "attn.Wo", c.Width}),
			mlpNorm:         norm(at + "mlp_norm"),
			wi:              s.Layer(c.biased.feedForward, c.Width, Part{at + "mlp.Wi", 2 * c.Inner}),
			wo:              s.Layer(c.biased.feedForward, c.Inner, Part{at + "mlp.Wo", c.Width}),
			rotations:       far,
		}
		if i > 0 {
			layer.attentionNorm = norm(at + "attn_norm")
		}
		if c.sliding.at(i) > 0 {
			layer.rotations = near
		}
		m.layers = append(m.layers, layer)
	}
	return &Network{Config: c, Words: words, body: m}
}

func completeModernBERT(c *Config, data []byte) error {
	own := struct {
		Activation    string   `json:"hidden_activation"`
		Epsilon       float32  `json:"norm_eps"`
		AttentionBias bool     `json:"attention_bias"`
		MLPBias       bool     `json:"mlp_bias"`
		NormBias      bool     `json:"norm_bias"`
		Local         int      `json:"local_attention"` // half of it lies on each side of a token
		Reach         *int     `json:"sliding_window"`  // that half, which overrules it
		Period        int      `json:"global_attn_every_n_layers"`
		LayerTypes    []string `json:"layer_types"`
	}{Activation: "gelu", Epsilon: 1e-5, Local: 128, Period: 3}
	switch err := json.Unmarshal(data, &own); {
	case err != nil:
		return err
	case own.Period < 1:
		return errors.New("global_attn_every_n_layers must be at least 1")
	}
	c.Activation, c.Epsilon, c.KeyHeads = own.Activation, own.Epsilon, c.Heads
	c.biased = biases{qkv: own.AttentionBias, attentionOutput: own.AttentionBias, feedForward: own.MLPBias, norm: own.NormBias}
	slides := func(layer int) bool { return layer%own.Period != 0 }
	return cmp.Or(c.slide(*cmp.Or(own.Reach, new(own.Local/2))+1, own.LayerTypes, slides), completeTwoRopes(c, data))
}

// completeTwoRopes reads the rotations of the layers that see all, and of those that slide.
func completeTwoRopes(c *Config, data []byte) error {
	var own struct {
		Theta        float64         `json:"global_rope_theta"`
		SlidingTheta float64         `json:"local_rope_theta"`
		Scaling      json.RawMessage `json:"rope_scaling"` // overrules the parameters of both
		Parameters   struct {
			Full    rope `json:"full_attention"`
			Sliding rope `json:"sliding_attention"`
		} `json:"rope_parameters"`
	}
	if err := json.Unmarshal(data, &own); err != nil {
		return err
	}
	c.rope, c.slidingRope = own.Parameters.Full, own.Parameters.Sliding
	if own.Scaling != nil {
		if err := cmp.Or(json.Unmarshal(own.Scaling, &c.rope), json.Unmarshal(own.Scaling, &c.slidingRope)); err != nil {
			return fmt.Errorf("rope_scaling: %w", err)
		}
	}
	return cmp.Or(
		c.rope.complete(cmp.Or(own.Theta, 160000), c.Positions),
		c.slidingRope.complete(cmp.Or(own.SlidingTheta, 10000), c.Positions),
	)
}
