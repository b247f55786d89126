package op

import "github.com/assay/assay/internal/kernel"

// A Weight is a matrix of parameters; a vector has one row.
type Weight struct {
	Name       string
	Rows, Cols int
	Data       []float32 // nil once frozen

	packed *kernel.Packed
}

// Matrix returns the weight's values.
func (w *Weight) Matrix() kernel.Matrix { return kernel.Dense(w.Data, w.Rows, w.Cols) }

// Freeze keeps the weight of a linear layer only in the form that the matrix product reads. It can no longer be trained.
func (w *Weight) Freeze() {
	w.packed = new(kernel.Packed)
	w.packed.Pack(w.Matrix().T())
	w.Data = nil
}

// node returns the graph's input for w. Each graph has its own tensor header, since the machine writes to headers.
func (g *Graph) node(w *Weight) *Node {
	if _, ok := g.weights[w]; !ok {
		g.weights[w] = g.input(w.Name, dense(w.Data, len(w.Data)))
	}
	return g.weights[w]
}
