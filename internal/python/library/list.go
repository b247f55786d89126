package library

import (
	"slices"

	"github.com/assay/assay/internal/python/value"
)

// on adapts a method whose receiver is a T. A result of nil is None.
func on[T any](body func(t *thread, self T, a []val) val) value.Func {
	return func(t *thread, a []val) val { return body(t, a[0].(T), a[1:]) }
}

// do adapts a method that returns nothing.
func do[T any](body func(t *thread, self T, a []val)) value.Func {
	return func(t *thread, a []val) val {
		body(t, a[0].(T), a[1:])
		return nil
	}
}

var nothing = value.Tuple{}

func init() {
	constructor(value.TupleType, "(iterable=, /)", func(t *thread, a []val) val {
		return value.Tuple(t.Collect(value.Or(a[0], nothing)))
	})
	constructor(value.ListType, "(iterable=, /)", func(t *thread, a []val) val {
		return t.NewList(t.Collect(value.Or(a[0], nothing)))
	})
	for _, class := range []*value.Type{value.TupleType, value.ListType, dequeType} {
		methods(class, table{"count(x, /)": countItem, "index(x, start=, stop=, /)": indexOf})
	}
	methods(value.RangeType, table{"count(x, /)": countItem, "index(x, /)": func(t *thread, a []val) val {
		return indexOf(t, []val{a[0], a[1], nil, nil})
	}})
	type list = *value.List
	methods(value.ListType, table{
		"append(x, /)":        do(func(t *thread, l list, a []val) { l.Items = t.Append(l.Items, a[0]) }),
		"extend(iterable, /)": do(func(t *thread, l list, a []val) { l.Extend(t, a[0]) }),
		"clear()":             do(func(_ *thread, l list, _ []val) { l.Items = nil }),
		"copy()":              on(func(t *thread, l list, _ []val) val { return t.NewList(t.Collect(l)) }),
		"insert(index, x, /)": do(func(t *thread, l list, a []val) {
			i := t.Span(&value.Slice{Start: t.Small(a[0])}, l.Len()).Start
			l.Replace(t, i, i, a[1])
		}),
		"pop(index=, /)": on(popItem),
		"remove(x, /)": do(func(t *thread, l list, a []val) {
			i := slices.IndexFunc(l.Items, func(v val) bool { return t.Same(v, a[0]) })
			if i < 0 {
				t.Throw(value.ValueError, "list.remove(x): x not in list")
			}
			l.Replace(t, i, i+1)
		}),
		"reverse()": do(func(t *thread, l list, _ []val) {
			t.Spend(l.Len() / 4)
			slices.Reverse(l.Items)
		}),
		"sort(*, key=, reverse=)": do(sortList),
	})
	complete(value.TupleType, "")
	complete(value.ListType, "")
}

func countItem(t *thread, a []val) val {
	n := 0
	for v := range t.Each(a[0]) {
		if t.Same(v, a[1]) {
			n++
		}
	}
	return n
}

func indexOf(t *thread, a []val) val {
	span := t.Span(&value.Slice{Start: t.Small(value.Or(a[2], 0)), Stop: t.Small(value.Or(a[3], t.Len(a[0])))}, t.Len(a[0]))
	for i := span.Start; i < span.Stop; i++ {
		if t.Spend(1); t.Same(t.Index(a[0], i), a[1]) {
			return i
		}
	}
	t.Raise(value.ValueError, "the value is not in the %s", value.TypeOf(a[0]).Name)
	return nil
}

func popItem(t *thread, l *value.List, a []val) val {
	key := t.Small(value.Or(a[0], -1))
	if l.Len() == 0 {
		t.Throw(value.IndexError, "pop from empty list")
	}
	i := t.Position(key, l.Len(), "pop index out of range")
	v := l.Items[i]
	l.Replace(t, i, i+1)
	return v
}

// sortList leaves the list empty while it works, as CPython does.
func sortList(t *thread, l *value.List, a []val) {
	items := l.Items
	l.Items = nil
	if e := t.Catch(func() { items = sorted(t, value.Tuple(items), a[0], a[1]) }); e != nil {
		// A program that went on would see the list half sorted.
		t.Line = e.Line
		t.Halt(e.Class.Name, "%s", e.Message(t))
	}
	if l.Items != nil {
		t.Halt(value.ValueError.Name, "list modified during sort")
	}
	l.Items = items
}
