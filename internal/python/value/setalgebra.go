package value

import "github.com/assay/assay/internal/python/syntax"

func isSetOperator(op syntax.Op) bool {
	return op == syntax.BitOr || op == syntax.BitAnd || op == syntax.Sub || op == syntax.BitXor
}

// Binary implements Operand.
func (s *Set) Binary(t *Thread, op syntax.Op, other Value, _ bool) Value {
	if _, ok := other.(*Set); !ok || !isSetOperator(op) {
		return nil
	}
	return s.Combine(t, op, other)
}

// Update does |=, &=, -= and ^= in place.
func (s *Set) Update(t *Thread, op syntax.Op, other Value) bool {
	if _, ok := other.(*Set); !ok || s.Frozen || !isSetOperator(op) {
		return false
	}
	s.Apply(t, op, other)
	return true
}

// keysOf returns an iterable's items, and whether they come in an order that CPython does not fix.
func (t *Thread) keysOf(iterable Value) (keys []Value, unordered bool) {
	if s, ok := iterable.(*Set); ok {
		return s.Members(t), s.unordered
	}
	return t.Collect(iterable), false
}

// Combine returns the union, intersection, difference or symmetric difference with an iterable.
func (s *Set) Combine(t *Thread, op syntax.Op, iterable Value) (result *Set) {
	other, isSet := iterable.(*Set)
	switch {
	case op == syntax.BitAnd && other == s:
		result = t.NewSet(s)
	case op == syntax.BitAnd && isSet && other.used > s.used:
		result = t.filter(s, other, true)
	case op == syntax.BitAnd:
		result = t.filter(iterable, s, true)
	case op == syntax.Sub && (isSet || TypeOf(iterable) == DictType) && s.used/4 <= t.Len(iterable):
		result = t.filter(s, iterable, false)
	case op == syntax.BitXor:
		result = t.NewSet(iterable)
		result.Apply(t, op, s)
	default:
		if result = t.NewSet(s); op != syntax.BitOr || other != s {
			result.Apply(t, op, iterable)
		}
	}
	result.Frozen = s.Frozen
	return result
}

// filter returns the set of the items that are in a collection, or of those that are not.
func (t *Thread) filter(iterable, collection Value, inside bool) *Set {
	result := t.NewSet(nil)
	keys, unordered := t.keysOf(iterable)
	for _, key := range keys {
		if t.hash(key); t.Contains(collection, key) == inside {
			result.Add(t, key)
		}
	}
	result.unordered = result.unordered || unordered
	return result
}

// Apply is Combine in place.
func (s *Set) Apply(t *Thread, op syntax.Op, iterable Value) {
	other, isSet := iterable.(*Set)
	switch {
	case op == syntax.BitOr:
		s.Merge(t, iterable)
	case op == syntax.BitAnd:
		s.become(s.Combine(t, op, iterable))
	case other == s:
		s.Clear(t)
	case op == syntax.Sub:
		keys, _ := t.keysOf(iterable)
		for _, key := range keys {
			t.hash(key) // unlike s.discard, this refuses a set as a key
			s.Discard(t, key)
		}
		if s.fill-s.used > (len(s.table)-1)/4 {
			s.rebuild(t)
		}
	default:
		if !isSet && TypeOf(iterable) != DictType {
			iterable = t.NewSet(iterable)
		}
		keys, unordered := t.keysOf(iterable)
		for _, key := range keys {
			if !s.Discard(t, key) {
				s.Add(t, key)
			}
		}
		s.unordered = s.unordered || unordered
	}
}

func (s *Set) compare(t *Thread, op syntax.Op, other *Set) bool {
	switch op {
	case syntax.NotEqual:
		return !s.compare(t, syntax.Equal, other)
	case syntax.Greater, syntax.GreaterEqual:
		return holds(op, s.used, other.used) && other.subsetOf(t, s)
	}
	return holds(op, s.used, other.used) && s.subsetOf(t, other)
}
