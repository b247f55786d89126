package transformer

import (
	"errors"

	"github.com/assay/assay/internal/nn/kernel"
	"github.com/assay/assay/internal/nn/op"
)

// A Network is a transformer's weights. Any number of graphs may use it at once.
type Network struct {
	Config

	// Words is the table of token embeddings.
	Words *op.Weight

	// Unlearnt, if set, is the token whose embedding training leaves alone, as transformers does the padding's.
	Unlearnt *int32

	body   body
	output *op.Weight // a decoder's last layer, which may be Words or nil
}

// A body is what an architecture does before its layers, in each of them, and after them.
type body interface {
	begin(p pass) *op.Node
	layer(p pass, i int, x *op.Node) *op.Node
	end(p pass, x *op.Node) *op.Node
}

// Input is the batch that a graph reads at each run.
type Input struct {
	Forest op.Forest
	Tokens []int32
	Types  []int32 // 0 for the first text of a pair, 1 for the second

	// Kept lists the rows whose hidden states are wanted. The last layer does no further work on the others.
	Kept []int32

	// These are read once, when the graph is built.
	FewKept bool // about one row of each text is kept, which the last layer may have a cheaper way for
	Cached  bool // a decoder's forest is one of cached segments
}

// Reset empties the batch and keeps its memory.
func (in *Input) Reset() {
	in.Forest.Reset()
	in.Tokens, in.Types, in.Kept = in.Tokens[:0], in.Types[:0], in.Kept[:0]
}

// New makes the network of a parsed config, with weights from the store.
func New(c Config, s *Store) (*Network, error) {
	c.rough = s.Frozen && s.Precision == kernel.Int8
	n := c.architecture().build(c, s)
	return n, s.Err()
}

// Apply adds the network to a graph and returns the last hidden states of the kept rows, (R,C).
// The extra lookups are added to the token embeddings.
func (n *Network) Apply(g *op.Graph, in *Input, dropout float32, extra ...op.Lookup) *op.Node {
	p := n.pass(g, in, dropout, extra)
	return n.body.end(p, n.through(p, n.body.begin(p), 0, n.Layers))
}

// Predicts reports whether the network has a language model's output layer. A decoder that was saved as a classifier may not.
func (n *Network) Predicts() bool { return n.output != nil }

// Logits returns a decoder's scores for the next token: (R,C) → (R,V).
func (n *Network) Logits(g *op.Graph, hidden *op.Node) *op.Node {
	if !n.Predicts() {
		return g.Check(nil, errors.New("the model has no lm_head to predict tokens with"))
	}
	return g.Linear(hidden, n.output, nil)
}

// A pass is what the layers need while they add themselves to a graph.
type pass struct {
	*op.Graph
	in      *Input
	config  Config
	dropout float32
	lookups []op.Lookup
	allRows bool // the last layer is not narrowed
}

func (n *Network) pass(g *op.Graph, in *Input, dropout float32, extra []op.Lookup) pass {
	lookups := append([]op.Lookup{{Table: n.Words, IDs: &in.Tokens, Padding: n.Unlearnt}}, extra...)
	return pass{Graph: g, in: in, config: n.Config, dropout: dropout, lookups: lookups}
}

func (p pass) embed(more ...op.Lookup) *op.Node {
	return p.Embed(&p.in.Forest, append(more, p.lookups...)...)
}

func (p pass) heads(layer int, scale float64) op.Heads {
	c := &p.config
	heads := op.Heads{Queries: c.Heads, Keys: c.KeyHeads, Width: c.HeadWidth, Scale: float32(scale), Rough: c.rough}
	if p.narrows(layer) && !p.in.Cached {
		heads.Wanted = &p.in.Kept
	}
	return heads
}

func (p pass) project(x *op.Node, qkv Linear, heads op.Heads) *op.Node {
	return p.Project(x, qkv.Weight, qkv.Bias, heads)
}

// attendPlainly is for an encoder that does nothing to its queries and keys before they meet.
func (p pass) attendPlainly(x *op.Node, qkv Linear, heads op.Heads) *op.Node {
	if p.in.FewKept {
		return p.FoldedAttention(x, qkv.Weight, qkv.Bias, &p.in.Forest, heads)
	}
	return p.Attention(p.project(x, qkv, heads), &p.in.Forest, heads)
}

func (p pass) attend(layer int, qkv *op.Node, heads op.Heads) *op.Node {
	if p.in.Cached {
		return p.CachedAttention(qkv, &p.in.Forest, heads, layer)
	}
	return p.Attention(qkv, &p.in.Forest, heads)
}

func (p pass) narrows(layer int) bool { return layer == p.config.Layers-1 && !p.allRows }

// narrow drops the rows that are not kept, after the last layer's attention, since nothing later reads them.
func (p pass) narrow(layer int, x, attended *op.Node) (*op.Node, *op.Node) {
	if !p.narrows(layer) {
		return x, attended
	}
	return p.Gather(x, &p.in.Kept), p.Gather(attended, &p.in.Kept)
}

func (p pass) add(x, branch *op.Node) *op.Node { return p.Residual(x, branch, p.dropout) }

func (p pass) linear(x *op.Node, l Linear) *op.Node { return l.Apply(p.Graph, x) }

func (p pass) feedForward(x *op.Node, up, down Linear) *op.Node {
	return p.FeedForward(x, Activations[p.config.Activation], up.Weight, up.Bias, down.Weight, down.Bias)
}
