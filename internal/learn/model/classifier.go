package model

import (
	"cmp"
	"fmt"

	"github.com/assay/assay/internal/learn/form"
	"github.com/assay/assay/internal/nn/op"
	"github.com/assay/assay/internal/nn/transformer"
)

// classifierConfig is what config.json says about a published head.
type classifierConfig struct {
	form.Head

	Type    string   `json:"model_type"`
	Classes []string `json:"architectures"`
	Padding *int32   `json:"pad_token_id"`
	Version string   `json:"transformers_version"`

	TokenBias *bool `json:"token_classification_bias"`

	// ModernBERT's.
	Pooling    string `json:"classifier_pooling"`
	Activation string `json:"classifier_activation"`
	HiddenBias bool   `json:"classifier_bias"`
	NormBias   bool   `json:"norm_bias"`
}

func (c classifierConfig) class() string {
	if len(c.Classes) == 0 {
		return ""
	}
	return c.Classes[0]
}

// A classifier is a published head.
type classifier struct {
	class
	verdict form.Verdict

	mean, hiddenBias, normBias bool

	hiddenLayer, outputLayer transformer.Linear
	gain, bias               *op.Weight
}

// newClassifier completes a class from the config. It has no weights yet, nor a verdict if it predicts.
func newClassifier(row class, c classifierConfig, good string) (h classifier, err error) {
	h = classifier{class: row, hiddenBias: true}
	if row.suffix == tokenwise && row.types == nil && c.TokenBias != nil {
		h.unbiased = !*c.TokenBias
	}
	if row.norm != "" {
		h.activation, h.hiddenBias, h.normBias = cmp.Or(c.Activation, "gelu"), c.HiddenBias, c.NormBias
		h.mean = row.suffix == sequences && c.Pooling == "mean"
		if _, ok := transformer.Activations[h.activation]; !ok && h.activation != "tanh" && h.activation != "linear" {
			return h, fmt.Errorf("classifier_activation %q is not supported", c.Activation)
		}
		if pooling := cmp.Or(c.Pooling, "cls"); pooling != "cls" && pooling != "mean" {
			return h, fmt.Errorf("classifier_pooling %q is not supported", pooling)
		}
	}
	switch {
	case !row.predicts():
		h.outputs = cmp.Or(row.outputs, c.Outputs())
		h.verdict, err = c.Verdict(h.outputs, good)
	case good != "":
		err = fmt.Errorf("it has no label %q, as its verdicts are the tokens + and -", good)
	}
	return h, err
}

// load takes the head's weights from the store, under transformers' names.
func (h *classifier) load(s *transformer.Store, width int) error {
	if h.hidden != "" {
		h.hiddenLayer = s.Layer(h.hiddenBias, width, transformer.Part{Name: h.hidden, Outputs: width})
	}
	if h.norm != "" {
		h.gain = s.Vector(h.norm+".weight", width, 1)
	}
	if h.normBias {
		h.bias = s.Vector(h.norm+".bias", width, 0)
	}
	if !h.predicts() {
		h.outputLayer = s.Layer(!h.unbiased, width, transformer.Part{Name: h.output, Outputs: h.outputs})
	}
	return s.Err()
}

// apply returns each reading's log-odds of being right: (R,C) → (readings,1).
func (h *classifier) apply(g *op.Graph, n *transformer.Network, hidden *op.Node, b *Batch, dropout float32) *op.Node {
	var x *op.Node
	if h.mean {
		x = g.MeanPool(hidden, &b.spans)
	} else {
		x = g.Gather(hidden, &b.rows)
	}
	if h.hidden != "" {
		if x = h.hiddenLayer.Apply(g, x); h.activation == "tanh" {
			x = g.Tanh(x)
		} else if h.activation != "linear" {
			x = g.Activate(x, transformer.Activations[h.activation])
		}
	}
	if h.norm != "" {
		x = g.LayerNorm(x, h.gain, h.bias, n.Epsilon)
	}
	if h.predicts() {
		x = n.Logits(g, x)
	} else {
		x = h.outputLayer.Apply(g, g.Dropout(x, dropout))
	}
	return g.LogOdds(x, h.verdict.For, h.verdict.Against)
}
