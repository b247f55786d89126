package library

import (
	"github.com/assay/assay/internal/python/syntax"
	"github.com/assay/assay/internal/python/value"
)

type set = *value.Set

func init() {
	for _, class := range []*value.Type{value.SetType, value.FrozenSetType} {
		constructor(class, "(iterable=, /)", func(t *thread, a []val) val { return newSet(t, a[0], class) })
		methods(class, table{
			"copy()":                         func(t *thread, a []val) val { return newSet(t, a[0], class) },
			"union(*others)":                 combineAll(syntax.BitOr),
			"intersection(*others)":          combineAll(syntax.BitAnd),
			"difference(*others)":            combineAll(syntax.Sub),
			"symmetric_difference(other, /)": on(func(t *thread, s set, a []val) val { return s.Combine(t, syntax.BitXor, a[0]) }),
			"issubset(other, /)":             relation(syntax.LessEqual),
			"issuperset(other, /)":           relation(syntax.GreaterEqual),
			"isdisjoint(other, /)": on(func(t *thread, s set, a []val) val {
				return s.Combine(t, syntax.BitAnd, a[0]).Len() == 0
			}),
		})
		complete(class, "")
	}
	apply := func(op syntax.Op) value.Func {
		return do(func(t *thread, s set, a []val) { applyAll(t, s, op, a[0].(value.Tuple)) })
	}
	methods(value.SetType, table{
		"add(x, /)":     do(func(t *thread, s set, a []val) { s.Add(t, a[0]) }),
		"discard(x, /)": do(func(t *thread, s set, a []val) { s.Discard(t, a[0]) }),
		"remove(x, /)": do(func(t *thread, s set, a []val) {
			if !s.Discard(t, a[0]) {
				t.Throw(value.KeyError, a[0])
			}
		}),
		"pop()":                                 on(func(t *thread, s set, _ []val) val { return s.Pop(t) }),
		"clear()":                               do(func(t *thread, s set, _ []val) { s.Clear(t) }),
		"update(*others)":                       apply(syntax.BitOr),
		"intersection_update(*others)":          apply(syntax.BitAnd),
		"difference_update(*others)":            apply(syntax.Sub),
		"symmetric_difference_update(other, /)": do(func(t *thread, s set, a []val) { s.Apply(t, syntax.BitXor, a[0]) }),
	})
}

func newSet(t *thread, iterable val, class *value.Type) set {
	if s, ok := iterable.(set); ok && s.Frozen && class == value.FrozenSetType {
		return s
	}
	s := t.NewSet(iterable)
	s.Frozen = class == value.FrozenSetType
	return s
}

func applyAll(t *thread, s set, op syntax.Op, others []val) set {
	for _, other := range others {
		s.Apply(t, op, other)
	}
	return s
}

// combineAll folds an operator over a set and the iterables that follow it.
func combineAll(op syntax.Op) value.Func {
	return on(func(t *thread, s set, a []val) val {
		others := a[0].(value.Tuple)
		if len(others) == 0 {
			return s.Combine(t, syntax.BitOr, s)
		}
		return applyAll(t, s.Combine(t, op, others[0]), op, others[1:])
	})
}

func relation(op syntax.Op) value.Func {
	return func(t *thread, a []val) val { return t.Compare(op, a[0], t.NewSet(a[1])) }
}
