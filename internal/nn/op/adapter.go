package op

import (
	"fmt"
	"hash"
	"hash/fnv"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// A Node is a value in a Gorgonia graph.
type Node = gorgonia.Node

// An adapter presents a pair of functions to Gorgonia as a differentiable op.
type adapter struct {
	name  string
	dtype tensor.Dtype
	shape tensor.Shape // empty for a scalar
	do    func(inputs []gorgonia.Value) (gorgonia.Value, error)

	// diff returns a gradient for each of the first wrt inputs. The other inputs are data.
	wrt  int
	diff func(inputs gorgonia.Nodes, grad *Node) (gorgonia.Nodes, error)

	id     int // Gorgonia merges nodes whose hashes are equal, so no two ops of a graph may look alike
	inputs []hm.Type
}

func (a *adapter) apply(inputs ...*Node) (*Node, error) {
	for _, input := range inputs {
		a.inputs = append(a.inputs, input.Type())
		if g := input.Graph(); g != nil {
			a.id = len(g.AllNodes())
		}
	}
	node, err := gorgonia.ApplyOp(a, inputs...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", a.name, err)
	}
	return node, nil
}

func (a *adapter) Arity() int           { return len(a.inputs) }
func (a *adapter) ReturnsPtr() bool     { return false }
func (a *adapter) CallsExtern() bool    { return false }
func (a *adapter) OverwritesInput() int { return -1 }
func (a *adapter) String() string       { return fmt.Sprintf("%s#%d", a.name, a.id) }

func (a *adapter) WriteHash(h hash.Hash) { fmt.Fprint(h, a.String()) }

func (a *adapter) Hashcode() uint32 {
	h := fnv.New32a()
	a.WriteHash(h)
	return h.Sum32()
}

func (a *adapter) Type() hm.Type {
	var output hm.Type = a.dtype
	if len(a.shape) > 0 {
		output = gorgonia.TensorType{Dims: len(a.shape), Of: a.dtype}
	}
	return hm.NewFnType(append(a.inputs[:len(a.inputs):len(a.inputs)], output)...)
}

func (a *adapter) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) { return a.shape.Clone(), nil }

// Do may run under a caller's RunAll, on a goroutine where a panic would end the process.
func (a *adapter) Do(inputs ...gorgonia.Value) (output gorgonia.Value, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s: %v", a.name, cause)
		}
	}()
	return a.do(inputs)
}

func (a *adapter) DiffWRT(inputs int) []bool {
	differentiable := make([]bool, inputs)
	for i := range a.wrt {
		differentiable[i] = true
	}
	return differentiable
}

func (a *adapter) SymDiff(inputs gorgonia.Nodes, _, grad *Node) (gorgonia.Nodes, error) {
	all := make(gorgonia.Nodes, len(inputs))
	if a.wrt == 0 {
		return all, nil
	}
	gradients, err := a.diff(inputs, grad)
	copy(all, gradients)
	return all, err
}

func dense[T float32 | float64](data []T, shape ...int) *tensor.Dense {
	return tensor.New(tensor.WithShape(shape...), tensor.WithBacking(data))
}
