package arith

import (
	"slices"

	"github.com/assay/assay/internal/expr"
)

// A shape is what an identity needs to know of one side.
type shape struct {
	tree      *expr.Node
	variables []string
	degree    int
	bracketed bool // it multiplies or raises a sum with a variable in it
	isSum     bool
}

// shapeOf describes a polynomial, and reports false for anything else.
func shapeOf(tokens []expr.Token, arena *expr.Arena) (shape, bool) {
	tree, err := arena.Parse(tokens)
	if err != nil || degreeOf(tree) < 0 {
		return shape{}, false
	}
	s := shape{tree: tree, variables: tree.Variables(), degree: degreeOf(tree), isSum: isSum(tree)}
	s.bracketed = tree.Any(func(n *expr.Node) bool {
		return (n.Op == expr.OpMul || n.Op == expr.OpPow) &&
			slices.ContainsFunc(n.Args, func(factor *expr.Node) bool { return isSum(factor) && degreeOf(factor) > 0 })
	})
	return s, true
}

func isSum(n *expr.Node) bool { return n.Op == expr.OpAdd || n.Op == expr.OpSub }

const maxDegree = 64

// degreeOf returns the degree of a polynomial as it is written, or -1 if the tree is no polynomial.
func degreeOf(n *expr.Node) int {
	var degrees [2]int
	for i, arg := range n.Args {
		if i >= len(degrees) {
			return -1
		}
		if degrees[i] = degreeOf(arg); degrees[i] < 0 {
			return -1
		}
	}
	switch n.Op {
	case expr.OpNumber:
		return 0
	case expr.OpVariable:
		return 1
	case expr.OpNeg, expr.OpAdd, expr.OpSub:
		return max(degrees[0], degrees[1])
	case expr.OpMul:
		return degrees[0] + degrees[1]
	case expr.OpDiv:
		if degrees[1] == 0 {
			return degrees[0]
		}
	case expr.OpPow:
		if power, whole := n.Args[1].Value.Int64(); degrees == [2]int{} || whole && power > 0 && int64(degrees[0])*power <= maxDegree {
			return degrees[0] * int(power)
		}
	}
	return -1
}

// growAlike reports whether two polynomials have the same terms of the highest degree. Those of an equation seldom do,
// nor those before and after a known value is put in.
func (r *reader) growAlike(left, right shape) bool {
	far := map[string]expr.Rat{}
	for i, name := range left.variables {
		far[name] = expr.Int(int64(1009+i*i*97+i*211) << 40)
	}
	x, err := r.valueAt(left.tree, far)
	y, errToo := r.valueAt(right.tree, far)
	return err == nil && errToo == nil && x.Sub(y).Abs().Mul(expr.Int(1e6)).Less(x.Abs())
}

func (r *reader) valueAt(tree *expr.Node, values map[string]expr.Rat) (expr.Rat, error) {
	v, err := r.calculator.Evaluate(substitute(tree, values))
	if err != nil {
		return expr.Rat{}, err
	}
	return r.real(v)
}

func substitute(n *expr.Node, values map[string]expr.Rat) *expr.Node {
	if n.Op == expr.OpVariable {
		return &expr.Node{Op: expr.OpNumber, Value: values[n.Name]}
	}
	copied := &expr.Node{Op: n.Op, Name: n.Name, Value: n.Value}
	for _, arg := range n.Args {
		copied.Args = append(copied.Args, substitute(arg, values))
	}
	return copied
}
