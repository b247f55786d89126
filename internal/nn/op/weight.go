package op

import "github.com/assay/assay/internal/nn/kernel"

// A Weight is a matrix of parameters; a vector has one row.
type Weight struct {
	Name       string
	Rows, Cols int
	Data       []float32 // nil once frozen

	frozen func() operand         // nil unless frozen
	table  *kernel.PackedBFloat16 // stands for Data in lookups
}

// Matrix returns the weight's values.
func (w *Weight) Matrix() kernel.Matrix { return kernel.Dense(w.Data, w.Rows, w.Cols) }

// values returns those of a bias, which may be nil.
func (w *Weight) values() []float32 {
	if w == nil {
		return nil
	}
	return w.Data
}

// node returns the graph's input for w. Each graph has its own tensor header, since the machine writes to headers.
func (g *Graph) node(w *Weight) *Node {
	if _, ok := g.weights[w]; !ok {
		g.weights[w] = g.input(w.Name, dense(w.Data, len(w.Data)))
	}
	return g.weights[w]
}
