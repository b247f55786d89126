package discriminator

import (
	"slices"

	"github.com/assay/assay/align"
)

// firstWrongValue returns the first step with a wrong value, or -1, and the right step that could stand in its place.
func (c *comparer) firstWrongValue(columns []align.Column, sample, right *attempt) (wrong, instead int) {
	standings := c.known.standings(sample.workings)
	reached := map[stepValue]int{}
	for _, column := range columns {
		if column.Sample == align.None {
			continue
		}
		w := sample.workings[column.Sample]
		if w.faulty || c.isAstray(w, standings[column.Sample], right.workings, reached) {
			return column.Sample, nextCalculation(right.workings, reached, column.Reference)
		}
		for _, claim := range w.claims {
			reached[claim]++
		}
	}
	return -1, nextCalculation(right.workings, reached, align.None)
}

// A standing says how far the right solutions bear a step out.
type standing int

const (
	harmless   standing = iota // it arrives at nothing, or at nothing that is used
	proven                     // a right solution finds its value from the same numbers of the question
	detour                     // it leads to a proven value
	unproven                   // later steps build on it
	conclusion                 // it is unproven, and the last value of the solution
)

func (k knownValues) standings(workings []working) []standing {
	standings := make([]standing, len(workings))
	used, leadsToProven := map[stepValue]bool{}, map[stepValue]bool{}
	isLast := true
	for i, w := range slices.Backward(workings) {
		switch {
		case len(w.claims) == 0:
		case slices.Contains(k[w.value()], w.from):
			standings[i] = proven
		case isLast:
			standings[i] = conclusion
		case leadsToProven[w.value()]:
			standings[i] = detour
		case slices.ContainsFunc(w.claims, func(v stepValue) bool { return used[v] || used[v.down()] || used[v.up()] }):
			standings[i] = unproven
		}
		isLast = isLast && len(w.claims) == 0
		for _, value := range w.uses {
			used[value] = true
		}
		if !w.faulty && (standings[i] == proven || standings[i] == detour) {
			for _, value := range w.operands {
				leadsToProven[value] = true
			}
		}
	}
	return standings
}

// isAstray reports whether a step with sound arithmetic has left the right road.
func (c *comparer) isAstray(w working, s standing, right []working, reached map[stepValue]int) bool {
	if s == harmless || s == proven {
		return false
	}
	due := right[nextCalculation(right, reached, align.None)]
	if len(due.claims) > 0 && due.value() == w.value() {
		return false
	}
	switch s {
	case detour:
		// Small numbers meet again by chance, so a step that treats the last result otherwise than is due is no detour.
		return w.rivals(due) && w.operands[0] == due.operands[0] && reached[w.operands[0]] > 0
	case conclusion:
		return !endsAt(right, w.value())
	default:
		return w.rivals(due) || !c.known.resembles(w)
	}
}

// rivals reports whether two steps are single operations that share an operand.
func (w working) rivals(v working) bool {
	return len(w.operands) == 2 && len(v.operands) == 2 &&
		(slices.Contains(v.operands, w.operands[0]) || slices.Contains(v.operands, w.operands[1]))
}

// resembles reports whether a right solution has a step's value, and not just by chance: it rests on some of the same
// givens there, or else it is not known what it rests on.
func (k knownValues) resembles(w working) bool {
	return slices.ContainsFunc(k[w.value()], func(from givens) bool { return from&w.from != 0 || from == 0 || w.from == 0 })
}

func endsAt(workings []working, value stepValue) bool {
	for _, w := range slices.Backward(workings) {
		if len(w.claims) > 0 {
			return w.value() == value
		}
	}
	return false
}

// nextCalculation chooses the right step to follow a prefix. It must bring a value that the prefix lacks, and need none that
// the prefix lacks. The best is the wrong step's partner, then the first beyond all that the prefix has reached, then the
// first of all. If the prefix has reached the last value, only the answer is left.
func nextCalculation(right []working, reached map[stepValue]int, partner int) int {
	met, lacking := map[stepValue]int{}, map[stepValue]bool{}
	first, beyond, finished := -1, -1, true
	for i, w := range right {
		if len(w.claims) == 0 {
			continue
		}
		// A solution may come back to a value by a new calculation, and then the prefix must have done so too.
		if len(w.operands) > 0 {
			met[w.value()]++
		}
		if finished = reached[w.value()] >= max(1, met[w.value()]); finished {
			beyond = -1
			continue
		}
		ready := !slices.ContainsFunc(w.uses, func(v stepValue) bool { return lacking[v] })
		if ready && i == partner {
			return i
		}
		if first < 0 {
			first = i
		}
		if ready && beyond < 0 {
			beyond = i
		}
		for _, claim := range w.claims {
			lacking[claim] = true
		}
	}
	if finished {
		return len(right) - 1
	}
	return max(first, beyond)
}
