package library

import (
	"slices"

	"github.com/assay/assay/internal/python/value"
)

// choices gives tuples of size items, the i'th taken from pool(i) at an offset. advance moves the offsets on.
func choices(t *thread, offsets []int, size int, pool func(i int) []val, advance func() bool) val {
	started := false
	return t.NewIterator(func() val {
		if started && !advance() {
			return nil
		}
		started = true
		t.Allocate(3+2*size, 8) // the items exist already
		row := make(value.Tuple, size)
		for i := range row {
			row[i] = pool(i)[offsets[i]]
		}
		return row
	})
}

// ramp returns n offsets that go up by step.
func ramp(t *thread, n, step int) []int {
	t.Allocate(n, 8)
	offsets := make([]int, n)
	for i := range offsets {
		offsets[i] = i * step
	}
	return offsets
}

func count(t *thread, v val) int { return t.Small(value.Int(natural(t, v))) }

func product(t *thread, a []val) val {
	var pools [][]val
	times := count(t, value.Or(a[1], 1))
	for _, iterable := range a[0].(value.Tuple) {
		if times > 0 {
			pools = append(pools, t.Collect(iterable))
		}
	}
	if slices.ContainsFunc(pools, func(pool []val) bool { return len(pool) == 0 }) {
		return t.Iter(nothing)
	}
	t.Allocate(times, len(pools))
	offsets, pool := ramp(t, len(pools)*times, 0), func(i int) []val { return pools[i%len(pools)] }
	return choices(t, offsets, len(offsets), pool, func() bool {
		for i := len(offsets) - 1; i >= 0; i-- {
			if offsets[i]++; offsets[i] < len(pool(i)) {
				return true
			}
			offsets[i] = 0
		}
		return false
	})
}

// combinations chooses offsets that go up by at least gap.
func combinations(gap int) value.Func {
	return func(t *thread, a []val) val {
		r, pool := count(t, a[1]), t.Collect(a[0])
		if r > 0 && (r-1)*gap >= len(pool) {
			return t.Iter(nothing)
		}
		offsets := ramp(t, r, gap)
		return choices(t, offsets, r, func(int) []val { return pool }, func() bool {
			for i := r - 1; i >= 0; i-- {
				if offsets[i]+(r-1-i)*gap < len(pool)-1 {
					for offsets[i]++; i+1 < r; i++ {
						offsets[i+1] = offsets[i] + gap
					}
					return true
				}
			}
			return false
		})
	}
}

func permutations(t *thread, a []val) val {
	pool := t.Collect(a[0])
	r := len(pool)
	if value.Given(a[1]) {
		r = count(t, a[1])
	}
	if r > len(pool) {
		return t.Iter(nothing)
	}
	offsets := ramp(t, len(pool), 1)
	return choices(t, offsets, r, func(int) []val { return pool }, func() bool {
		// With the unused tail in descending order, the next permutation of all changes the first r.
		t.Spend(len(offsets) / 4)
		slices.Reverse(offsets[r:])
		i := len(offsets) - 2
		for i >= 0 && offsets[i] > offsets[i+1] {
			i--
		}
		if i < 0 {
			return false
		}
		slices.Reverse(offsets[i+1:])
		j, _ := slices.BinarySearch(offsets[i+1:], offsets[i])
		offsets[i], offsets[i+1+j] = offsets[i+1+j], offsets[i]
		return true
	})
}
