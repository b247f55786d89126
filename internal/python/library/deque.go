package library

import (
	"slices"

	"github.com/assay/assay/internal/python/syntax"
	"github.com/assay/assay/internal/python/value"
)

var dequeType = &value.Type{Name: "deque", Module: "collections", Generic: true}

// deque keeps its items in order, and moves them to add one on the left.
type deque struct {
	items   []val
	limit   int // maxlen, or -1
	changes int
}

func init() {
	constructor(dequeType, "(iterable=, maxlen=)", func(t *thread, a []val) val {
		t.Allocate(1, value.ObjectBytes)
		d := &deque{limit: -1}
		if value.Given(a[1]) {
			d.limit = count(t, a[1])
		}
		d.extend(t, value.Or(a[0], nothing), (*deque).push)
		return d
	})
	methods(dequeType, table{
		"append(x, /)":            do(func(t *thread, d *deque, a []val) { d.push(t, a[0]) }),
		"appendleft(x, /)":        do(func(t *thread, d *deque, a []val) { d.pushLeft(t, a[0]) }),
		"extend(iterable, /)":     do(func(t *thread, d *deque, a []val) { d.extend(t, a[0], (*deque).push) }),
		"extendleft(iterable, /)": do(func(t *thread, d *deque, a []val) { d.extend(t, a[0], (*deque).pushLeft) }),
		"pop()":                   on(func(t *thread, d *deque, _ []val) val { return d.pop(t, len(d.items)-1) }),
		"popleft()":               on(func(t *thread, d *deque, _ []val) val { return d.pop(t, 0) }),
		"remove(x, /)": do(func(t *thread, d *deque, a []val) {
			d.pop(t, indexOf(t, []val{d, a[0], nil, nil}).(int))
		}),
		"clear()": do(func(_ *thread, d *deque, _ []val) { d.set(nil) }),
		"reverse()": do(func(t *thread, d *deque, _ []val) {
			t.Spend(len(d.items) / 4)
			slices.Reverse(d.items)
			d.changes++
		}),
		"rotate(n=, /)": do(func(t *thread, d *deque, a []val) {
			_, right := value.FloorDivMod(t.Small(value.Or(a[0], 1)), max(1, len(d.items)))
			if len(d.items) > 1 {
				t.Spend(len(d.items) / 4)
				slices.Reverse(d.items)
				slices.Reverse(d.items[:right])
				slices.Reverse(d.items[right:])
				d.changes++
			}
		}),
	})
}

func (d *deque) set(items []val) {
	d.items = items
	d.changes++
}

func (d *deque) over() bool { return d.limit >= 0 && len(d.items) > d.limit }

func (d *deque) push(t *thread, v val) {
	if d.set(t.Append(d.items, v)); d.over() {
		d.pop(t, 0)
	}
}

func (d *deque) pushLeft(t *thread, v val) {
	t.Spend(len(d.items) / 16)
	t.Allocate(2, value.SlotBytes)
	if d.set(slices.Insert(d.items, 0, v)); d.over() {
		d.pop(t, len(d.items)-1)
	}
}

func (d *deque) extend(t *thread, iterable val, push func(*deque, *thread, val)) {
	if iterable == val(d) {
		iterable = t.NewTuple(d.items...)
	}
	for v := range t.Each(iterable) {
		push(d, t, v)
	}
}

func (d *deque) pop(t *thread, i int) val {
	if len(d.items) == 0 {
		t.Throw(value.IndexError, "pop from an empty deque")
	}
	v, list := d.items[i], value.List{Items: d.items}
	list.Replace(t, i, i+1)
	d.set(list.Items)
	return v
}

func (d *deque) walk(t *thread, i, step int) func() val {
	changes := d.changes
	return func() val {
		if d.changes != changes {
			t.Unsupported("changing a deque while iterating over it")
		}
		if i < 0 || i >= len(d.items) {
			return nil
		}
		i += step
		return d.items[i-step]
	}
}

func (*deque) Type() *value.Type              { return dequeType }
func (d *deque) Len() int                     { return len(d.items) }
func (d *deque) Iterate(t *thread) func() val { return d.walk(t, 0, 1) }

func (d *deque) Index(t *thread, key val) val {
	return d.items[t.Position(key, len(d.items), "deque index out of range")]
}

func (d *deque) SetIndex(t *thread, key, v val) {
	if i := t.Position(key, len(d.items), "deque index out of range"); v == nil {
		d.pop(t, i)
	} else {
		d.items[i] = v
	}
}

func (d *deque) Equal(t *thread, v val) bool {
	other, ok := v.(*deque)
	return ok && t.CompareItems(syntax.Equal, d.items, other.items)
}

func (d *deque) Binary(t *thread, op syntax.Op, _ val, _ bool) val {
	t.Unsupported("%v on a deque", op)
	return nil
}

func (d *deque) Repr(t *thread) string {
	closer := "])"
	if d.limit >= 0 {
		closer = "], maxlen=" + t.Repr(d.limit) + ")"
	}
	return t.Once(d, "[...]", func() string { return t.Listing("deque([", d.items, closer) })
}
