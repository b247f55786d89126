package library

import "github.com/assay/assay/internal/python/value"

type dict = *value.Dict

func init() {
	for _, class := range []*value.Type{value.DictType, value.OrderedDictType} {
		constructor(class, "(source=, /, **keywords)", func(t *thread, a []val) val { return fill(t, t.NewDict(class), a) })
		statics(class, table{"fromkeys(iterable, value=, /)": func(t *thread, a []val) val {
			d := t.NewDict(class)
			for key := range t.Each(a[0]) {
				d.Set(t, key, value.Or(a[1], value.None))
			}
			return d
		}})
	}
	view := func(part value.Part) value.Func {
		return on(func(_ *thread, d dict, _ []val) val { return &value.View{Dict: d, Part: part} })
	}
	methods(value.DictType, table{
		"keys()":                         view(value.Keys),
		"values()":                       view(value.Values),
		"items()":                        view(value.Items),
		"get(key, default=, /)":          on(func(t *thread, d dict, a []val) val { return value.Or(d.Get(t, a[0]), a[1]) }),
		"update(source=, /, **keywords)": do(func(t *thread, d dict, a []val) { fill(t, d, a) }),
		"copy()":                         on(func(t *thread, d dict, _ []val) val { return d.Copy(t) }),
		"clear()":                        do(func(_ *thread, d dict, _ []val) { d.Clear() }),
		"popitem()":                      on(func(t *thread, d dict, _ []val) val { return popEnd(t, d, -1) }),
		"setdefault(key, default=, /)": on(func(t *thread, d dict, a []val) val {
			v := value.Or(d.Get(t, a[0]), value.Or(a[1], value.None))
			d.Set(t, a[0], v)
			return v
		}),
		"pop(key, default=, /)": on(func(t *thread, d dict, a []val) val {
			v := a[1]
			if d.Len() > 0 || d.Class == value.OrderedDictType { // an empty dict does not hash the key
				v = value.Or(d.Remove(t, a[0]), v)
			}
			if v == nil {
				t.Throw(value.KeyError, a[0])
			}
			return v
		}),
	})
	complete(value.DictType, "")
}

// fill updates a dict from the arguments (source=, /, **keywords).
func fill(t *thread, d dict, a []val) dict { return d.Merge(t, value.Or(a[0], nothing)).Merge(t, a[1]) }

func popEnd(t *thread, d dict, direction int) val {
	item := (&value.View{Dict: d, Part: value.Items}).Walk(t, direction)()
	if item == nil {
		t.Raise(value.KeyError, "dictionary is empty")
	}
	d.Remove(t, item.(value.Tuple)[0])
	return item
}
