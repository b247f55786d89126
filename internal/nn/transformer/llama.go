package transformer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"

	"github.com/assay/assay/internal/nn/op"
)

// llama is Llama, and also Mistral and Qwen, which only switch parts of it on.
type llama struct {
	layers    []llamaLayer
	norm      *op.Weight
	rotations *op.Rotations
}

type llamaLayer struct {
	inputNorm, postAttentionNorm *op.Weight
	queryNorm, keyNorm           *op.Weight // may be nil
	qkv, o, gateUp, down         Linear
}

func (m *llama) begin(p pass) *op.Node { return p.embed() }

func (m *llama) layer(p pass, i int, x *op.Node) *op.Node {
	return m.layers[i].apply(p, i, m.rotations, x)
}

func (m *llama) end(p pass, x *op.Node) *op.Node { return p.RMSNorm(x, m.norm, p.config.RMSEpsilon) }

func (l llamaLayer) apply(p pass, i int, rotations *op.Rotations, x *op.Node) *op.Node {
	heads := p.heads(i, 1/math.Sqrt(float64(p.config.HeadWidth)))
	heads.Sliding = p.config.sliding.at(i)
	qkv := p.project(p.RMSNorm(x, l.inputNorm, p.config.RMSEpsilon), l.qkv, heads)
	if l.queryNorm != nil {
		qkv = p.NormHeads(qkv, heads, l.queryNorm, l.keyNorm, p.config.RMSEpsilon)
	}
	attended := p.attend(i, p.Rotate(qkv, &p.in.Forest, heads, rotations), heads)
	x, attended = p.narrow(i, x, attended)
	x = p.add(x, p.linear(attended, l.o))

	return p.add(x, p.feedForward(p.RMSNorm(x, l.postAttentionNorm, p.config.RMSEpsilon), l.gateUp, l.down))
}

func newLlama(c Config, s *Store) *Network {
	m := &llama{}
	words := s.words("model.embed_tokens.weight", c.Vocabulary, c.Width)
	for i := range c.Layers {
		at, queries, keys := fmt.Sprintf("model.layers.%d.", i), c.Heads*c.HeadWidth, c.KeyHeads*c.HeadWidth
		self := at + "self_attn."
		qkv := []Part{{self + "q_proj", queries}, {self + "k_proj", keys}, {self + "v_proj", keys}}
		layer := llamaLayer{
			inputNorm:         s.Vector(at+"input_layernorm.weight", c.Width, 1),
			qkv:               s.Layer(c.biased.qkv, c.Width, qkv...),
			o:                 s.Layer(c.biased.attentionOutput, queries, Part{self + "o_proj", c.Width}),
			postAttentionNorm: s.Vector(at+"post_attention_layernorm.weight", c.Width, 1),
			gateUp:            s.Layer(c.biased.feedForward, c.Width, Part{at + "mlp.gate_proj", c.Inner}, Part{at + "mlp.up_proj", c.Inner}),
			down:              s.Layer(c.biased.feedForward, c.Inner, Part{at + "mlp.down_proj", c.Width}),
		}
		if c.normedHeads {
			layer.queryNorm = s.Vector(self+"q_norm.weight", c.HeadWidth, 1)
			layer.keyNorm = s.Vector(self+"k_norm.weight", c.HeadWidth, 1)
		}
		m.layers = append(m.layers, layer)
	}
	m.norm = s.Vector("model.norm.weight", c.Width, 1)
	output := s.output(c, words)
	m.rotations = c.rope.rotations(c)
	return &Network{Config: c, Words: words, output: output, body: m}
}

// SmallLlama returns the config of a model to train from scratch, with heads 32 wide.
func SmallLlama(vocabulary, width, layers int) Config {
	return Config{
		Type: "llama", Vocabulary: vocabulary, Width: width, Layers: layers, Heads: width / 32, Inner: 2 * width,
		Positions: 512, Activation: "silu", RMSEpsilon: 1e-5, RopeTheta: 10000, Tied: true,
	}
}

func completeLlama(c *Config, data []byte) error {
	var own struct {
		AttentionBias bool `json:"attention_bias"`
		MLPBias       bool `json:"mlp_bias"`
	}
	if err := json.Unmarshal(data, &own); err != nil {
		return err
	}
	c.biased = biases{qkv: own.AttentionBias, attentionOutput: own.AttentionBias, feedForward: own.MLPBias}
	return completeDecoder(c, data)
}

// completeDecoder reads what all of Llama's relatives have.
func completeDecoder(c *Config, data []byte) error {
	var own struct {
		Turned     float64 `json:"partial_rotary_factor"`
		Original   int     `json:"original_max_position_embeddings"` // overrules the one in the scaling
		Scaling    rope    `json:"rope_scaling"`
		Parameters rope    `json:"rope_parameters"` // since transformers 5
	}
	if err := json.Unmarshal(data, &own); err != nil {
		return err
	}
	c.Activation, c.RMSEpsilon = cmp.Or(c.Activation, "silu"), cmp.Or(c.RMSEpsilon, 1e-6)
	c.rope = cmp.Or(own.Scaling, own.Parameters)
	c.rope.Turned, c.rope.Original = cmp.Or(c.rope.Turned, own.Turned), cmp.Or(own.Original, c.rope.Original)
	return c.rope.complete(cmp.Or(c.RopeTheta, 10000), c.Positions)
}
