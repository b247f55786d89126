package op

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/assay/assay/internal/nn/kernel"
)

// A Graph is a Gorgonia graph with its machine and its memory. It runs one batch at a time, so each worker needs its own;
// graphs may share weights.
//
// While a graph is built, its methods keep the first error and return nil from then on, and [Build] reports it.
type Graph struct {
	// Workers says how many goroutines an op may use. It is asked again by each op. The default is GOMAXPROCS.
	Workers func() int

	// Rough lets linear layers that are not frozen multiply in BF16, forward and backward, where the processor does that faster.
	Rough bool

	// Seed chooses the dropout masks of the next run.
	Seed uint64

	expr    *gorgonia.ExprGraph
	runTape func() error
	salt    int
	err     error

	batch     *Node // stands for the caller's batch, as the input of ops that read nothing else
	weights   map[*Weight]*Node
	gradients map[*Weight]*Node
	kept      map[*Node]bool
	dropouts  uint64

	ctx         context.Context
	memory      memory
	packed      kernel.Packed
	words       matrix // the pairs that are about to be packed
	partialSums matrix
	attention   []attentionScratch // one for each worker
	everyRow    []int32            // 0, 1, 2 and so on
}

// building guards the pools and constants that Gorgonia shares between all graphs.
var building sync.Mutex

// Build compiles the graph that describe lays out. It may call describe more than once.
func Build(describe func(*Graph)) (*Graph, error) {
	if err := kernel.Check(); err != nil {
		return nil, err
	}
	building.Lock()
	defer building.Unlock()
	// Gorgonia merges nodes whose 32-bit hashes collide. Other names give other hashes.
	for salt := range 4 {
		g := newGraph(salt)
		if err := g.describe(describe); err != nil {
			return nil, err
		}
		if g.hashesDiffer() {
			return g, g.compile()
		}
	}
	return nil, errors.New("building the graph: Gorgonia cannot tell two of its nodes apart")
}

func newGraph(salt int) *Graph {
	g := &Graph{
		Workers: func() int { return runtime.GOMAXPROCS(0) },
		expr:    gorgonia.NewGraph(),
		salt:    salt,
		weights: map[*Weight]*Node{},
		kept:    map[*Node]bool{},
	}
	g.batch = g.Vector("batch", make([]float32, 2))
	return g
}

// describe and compile turn Gorgonia's panics, which a caller's loss can cause, into errors.
func (g *Graph) describe(describe func(*Graph)) (err error) {
	defer recoverBuild(&err)
	describe(g)
	return g.err
}

func (g *Graph) compile() (err error) {
	defer recoverBuild(&err)
	g.runTape = newMachine(g)
	return nil
}

func recoverBuild(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("building the graph: %v", cause)
	}
}

func (g *Graph) hashesDiffer() bool {
	seen := map[uint32]bool{}
	for _, node := range g.expr.AllNodes() {
		if _, ours := node.Op().(*adapter); seen[node.Hashcode()] && (ours || node.Op() == nil) {
			return false
		}
		seen[node.Hashcode()] = true
	}
	return true
}

// Check returns node, and keeps err for [Build] to report. It lets a description call plain Gorgonia functions.
func (g *Graph) Check(node *Node, err error) *Node {
	if g.err == nil {
		g.err = err
	}
	return node
}

// Failed reports whether the description has met an error.
func (g *Graph) Failed() bool { return g.err != nil }

// Vector makes an input of fixed length. The caller changes data between runs.
func (g *Graph) Vector(name string, data []float32) *Node {
	return g.input(name, dense(data, len(data)))
}

func (g *Graph) input(name string, value *tensor.Dense) *Node {
	name = fmt.Sprintf("%s#%d.%d", name, len(g.expr.AllNodes()), g.salt)
	return gorgonia.NewTensor(g.expr, value.Dtype(), value.Dims(),
		gorgonia.WithName(name), gorgonia.WithShape(value.Shape()...), gorgonia.WithValue(value))
}

// Keep lets node be read with [Graph.Matrix] after a run. The memory of other layers is reused during the run.
func (g *Graph) Keep(node *Node) *Node {
	g.kept[node] = true
	return node
}

// Differentiate adds the gradient of loss with respect to each of the weights that the graph uses.
func (g *Graph) Differentiate(loss *Node, weights []*Weight) {
	if g.Failed() {
		return
	}
	var used []*Weight
	var nodes gorgonia.Nodes
	for _, w := range weights {
		if node, ok := g.weights[w]; ok {
			used, nodes = append(used, w), append(nodes, node)
		}
	}
	gradients, err := gorgonia.Grad(loss, nodes...)
	if err != nil {
		g.err = fmt.Errorf("differentiating the loss: %w", err)
		return
	}
	g.gradients = map[*Weight]*Node{}
	for i, w := range used {
		g.gradients[w] = gradients[i]
	}
}

// Run computes every node. It stops between two ops if ctx ends.
func (g *Graph) Run(ctx context.Context) error {
	g.ctx = ctx
	g.memory.releaseAll()
	err := g.runTape()
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// Matrix returns the value of a kept layer. It is valid until the next run.
func (g *Graph) Matrix(node *Node) kernel.Matrix { return matrixOf(node.Value()) }

// Gradient returns the gradient of w, or nil if the graph does not use w. It is valid until the next run.
func (g *Graph) Gradient(w *Weight) []float32 {
	node, ok := g.gradients[w]
	if !ok {
		return nil
	}
	return node.Value().(*tensor.Dense).Float32s()
}

// Scalar returns the value of a scalar node, such as a loss.
func Scalar(node *Node) float64 { return float64s(node.Value())[0] }

func matrixOf(value gorgonia.Value) kernel.Matrix {
	t := value.(*tensor.Dense)
	rows := t.Shape()[0]
	return kernel.Dense(t.Float32s(), rows, t.Size()/rows)
}
