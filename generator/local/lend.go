package local

import (
	"context"
	"slices"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/learn/model"
	"github.com/assay/assay/internal/nn/kernel"
	"github.com/assay/assay/internal/nn/op"
)

// The alias keeps the embedded field unexported.
type lending = model.Lending

// A lender lets a scorer on a frozen base read the generator's prompt and states.
type lender struct{ *Generator }

func (l lender) Precision() kernel.Precision { return l.precision }

func (l lender) Prompt(question string) ([]int32, error) {
	return l.encodePrompt(assay.Request{Problem: assay.Problem{Question: question}})
}

func (l lender) Keep(depths []int) {
	d := l.decoder
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.asked = slices.Compact(slices.Sorted(slices.Values(slices.Concat(d.asked, depths))))
}

func (l lender) States(ctx context.Context, ids []int32, from int, depths []int) ([]kernel.Matrix, error) {
	d, done := l.decoder, make(chan struct{})
	states := make([]kernel.Matrix, len(depths))
	read := func(b *branch) {
		for i, depth := range depths {
			states[i] = d.statesAt(b.path, op.Span{Start: from, End: len(ids)}, depth)
		}
		close(done)
	}
	if err := d.run(ctx, &branch{tokens: ids, wanted: len(ids), read: read}, done); err != nil {
		return nil, err
	}
	return states, nil
}

// tapAsAsked makes the decoder keep states at any new depths. The pages so far lack them, so it starts afresh.
func (d *decoder) tapAsAsked() (err error) {
	d.mutex.Lock()
	depths := d.asked
	d.mutex.Unlock()
	if slices.Equal(depths, d.depths) {
		return nil
	}
	for _, b := range d.branches {
		d.suspend(b)
	}
	d.cache = d.cache.emptied()
	d.graph, err = op.Build(func(g *op.Graph) {
		d.tapped = d.network.States(g, &d.input, depths)
		for _, node := range d.tapped {
			g.Keep(node)
		}
		last := len(depths) - 1
		hidden := d.network.Finish(g, d.network.Above(g, &d.input, 0, d.tapped[last], depths[last]))
		d.logits = g.Keep(d.network.Logits(g, hidden))
	})
	if err == nil {
		d.depths = depths
	}
	return err
}

// keepStates copies what a step computed into the pages of its branches.
func (d *decoder) keepStates(batch []*branch) {
	for i, node := range d.tapped {
		hidden := d.graph.Matrix(node)
		for _, b := range batch {
			for position := b.computed.Start; position < b.computed.End; position++ {
				copy(d.stateOf(b.path, position, i), hidden.Row(b.row+position-b.computed.Start))
			}
		}
	}
}

func (d *decoder) statesAt(pages path, positions op.Span, depth int) kernel.Matrix {
	width, i := d.network.Width, slices.Index(d.depths, depth)
	states := make([]float32, 0, positions.Len()*width)
	for position := positions.Start; position < positions.End; position++ {
		states = append(states, d.stateOf(pages, position, i)...)
	}
	return kernel.Dense(states, positions.Len(), width)
}

// stateOf returns where a token's state at the i-th of the depths is kept.
func (d *decoder) stateOf(pages path, position, i int) []float32 {
	p, width := pages[position/op.PageTokens], d.network.Width
	if len(p.states) == 0 {
		p.states = make([]float32, op.PageTokens*len(d.depths)*width)
	}
	return p.states[(position%op.PageTokens*len(d.depths)+i)*width:][:width]
}
