package model

import (
	"fmt"
	"io/fs"

	"github.com/assay/assay/internal/learn/evidence"
	"github.com/assay/assay/internal/nn/kernel"
	"github.com/assay/assay/internal/nn/op"
	"github.com/assay/assay/internal/nn/transformer"
)

// A Model is a network with a head that gives one logit for each reading.
// It is safe for concurrent use while nothing trains it.
type Model struct {
	Manifest
	*Base

	tags      *op.Weight // nil without evidence
	head      head
	published *published // takes the head's place if it is set

	frozen *frozenParts // nil unless the base is frozen

	openID, endID int32
	questions     questionSet
	files         fs.FS // nil while the model is being trained
	precision     kernel.Precision
	graphs        *op.Pool[scoring] // shared by the models that share the weights

	pretrained int // how many of the store's weights belong to the network
}

func newModel(manifest Manifest, base *Base) *Model {
	return &Model{Manifest: manifest, Base: base, graphs: new(op.Pool[scoring])}
}

// A head is linear for a verifier that reads text alone, as CoRe's is. Otherwise it has a hidden layer, as GRACE's has,
// and the evidence's features join there after a layer of their own.
type head struct {
	pooled bool

	hidden, features, featuresToHidden, output transformer.Linear
}

const (
	featureWidth = 96

	// The shortest window that leaves room for a question, a step and their markers.
	leastWindow = 16
)

// Apply adds the model to a graph. It returns the kept rows' hidden states, (R,C), and the readings' logits, (readings,1),
// which are nil for a generator.
func (m *Model) Apply(g *op.Graph, b *Batch, dropout float32) (hidden, logits *op.Node) {
	if m.Frozen != nil {
		return nil, m.applyFrozen(g, b, dropout)
	}
	var extra []op.Lookup
	if m.tags != nil {
		extra = append(extra, op.Lookup{Table: m.tags, IDs: &b.tags, PerToken: evidence.Channels})
	}
	b.input.FewKept = m.Kind == Path && (m.published == nil || !m.published.mean)
	hidden = m.Network.Apply(g, &b.input, dropout, extra...)
	if !m.Kind.Scores() {
		return hidden, nil
	}
	if m.published != nil {
		return hidden, m.published.apply(g, m.Network, hidden, b, dropout)
	}

	var x *op.Node
	if m.head.pooled {
		x = g.MaxPool(hidden, &b.spans)
	} else {
		x = g.Gather(hidden, &b.rows)
	}
	if m.head.hidden.Weight != nil {
		x = m.head.hidden.Apply(g, g.Dropout(x, dropout))
		if m.tags != nil {
			features := g.Activate(m.head.features.Apply(g, g.Data(&b.features, evidence.Width(m.Evidence))), kernel.GELU)
			x = g.Residual(x, m.head.featuresToHidden.Apply(g, features), 0)
		}
		x = g.Activate(x, kernel.ReLU)
	}
	return hidden, m.head.output.Apply(g, x)
}

// addTags and addHead take their weights from the store as it is set: from the files, or at random.
func (m *Model) addTags() {
	m.pretrained = len(m.store.Weights())
	if m.Evidence != 0 {
		m.tags = m.store.Table("assay.tags.weight", evidence.Channels*evidence.TagsPerChannel, m.Network.Width)
	}
}

func (m *Model) addHead() error {
	affine := func(name string, inputs, outputs int) transformer.Linear {
		return m.store.Affine(inputs, transformer.Part{Name: "assay.head." + name, Outputs: outputs})
	}
	width, style := m.Network.Width, heads[m.Kind]
	m.head.pooled = style.pooled
	if m.Evidence != 0 || style.hidden {
		m.head.hidden = affine("hidden", width, width)
	}
	if m.Evidence != 0 {
		m.head.features = affine("features", evidence.Width(m.Evidence), featureWidth)
		if m.store.Random != nil {
			clear(m.head.features.Weight.Data) // so that a feature that training never shows has no effect
		}
		m.head.featuresToHidden = affine("features_to_hidden", featureWidth, width)
	}
	m.head.output = affine("output", width, 1)
	if err := m.store.Err(); err != nil {
		return fmt.Errorf("%s has no trained head: %w", transformer.WeightsFile, err)
	}
	err := m.checkWindow()
	if err == nil {
		m.openID, m.endID, err = m.markers()
	}
	return err
}

func (m *Model) checkWindow() error {
	if m.Network.Window() < leastWindow {
		return fmt.Errorf("%s: a window of %d tokens is too short", transformer.ConfigFile, m.Network.Window())
	}
	return nil
}
