package tasks

import (
	"math/rand/v2"
	"slices"
)

// Each task gives its own meaning to a state and an event.
type (
	state [3]int
	event struct{ a, b int }
)

// A step claims that an event turns one state into another.
type step struct {
	event
	before, after state
}

// A puzzle is one question: a state, and the events that change it.
type puzzle struct {
	rules
	question string
	start    state
	events   []event
}

// rules are what differs between tasks.
type rules interface {
	// apply returns the state after an event, and whether a right solution could hold such a state.
	apply(s state, e event) (state, bool)

	// missteps returns the ways to get a step wrong, one list for each kind of mistake.
	missteps(right step) [][]step

	// inventions returns events that a solution might make up in a state.
	inventions(s state) []event

	say(s step, random *rand.Rand) string
	answer(end state) string
}

var people = []string{
	"Ann", "Ben", "Cleo", "Dev", "Eva", "Finn", "Gus", "Hana", "Ivy", "Jon", "Kim", "Leo",
	"Mia", "Ned", "Omar", "Pia", "Raj", "Sam", "Tom", "Uma", "Vic", "Wes", "Yan", "Zoe",
}

func newPuzzle(s Settings, c *chooser) puzzle {
	switch s.Task {
	case ShuffledObjects:
		return newShuffledObjects(c, s.Difficulty)
	case WordProblems:
		return newWordProblem(c, s.Difficulty)
	default:
		return newCoinFlip(c, s.Difficulty)
	}
}

// A working is a solution before it is put into words.
type working struct {
	steps      []step
	end        state
	firstError int // -1 if there is none; len(steps) if it is the statement of the answer
}

func solve(p puzzle) working {
	w, _ := carryOn(p, nil, p.events)
	w.firstError = -1
	return w
}

// carryOn follows some steps with faultless ones for the given events. It reports false if they lead out of the task's range,
// which would give a wrong sample away.
func carryOn(p puzzle, steps []step, events []event) (working, bool) {
	w := working{steps: slices.Grow(slices.Clip(steps), len(events)), end: p.start}
	if len(steps) > 0 {
		w.end = steps[len(steps)-1].after
	}
	for _, e := range events {
		after, ok := p.apply(w.end, e)
		if !ok {
			return working{}, false
		}
		w.steps, w.end = append(w.steps, step{e, w.end, after}), after
	}
	return w, true
}

// mistakes returns every working with one mistake and a wrong answer, in one non-empty list for each kind of mistake.
func mistakes(p puzzle, right working, missingAndExtra bool) [][]working {
	var kinds [][]working
	var missing, extra []working
	for i, s := range right.steps {
		before, later := right.steps[:i:i], p.events[i+1:]
		add := func(list *[]working, steps []step, events []event) {
			if w, ok := carryOn(p, steps, events); ok && p.answer(w.end) != p.answer(right.end) {
				w.firstError = i
				*list = append(*list, w)
			}
		}
		for kind, missteps := range p.missteps(s) {
			if kind == len(kinds) {
				kinds = append(kinds, nil)
			}
			for _, misstep := range missteps {
				add(&kinds[kind], append(before, misstep), later)
			}
		}
		if !missingAndExtra {
			continue
		}
		// What stands in the right step's place must not look like it.
		if len(later) == 0 || later[0] != s.event {
			add(&missing, before, later)
		}
		for _, e := range p.inventions(s.before) {
			if e != s.event {
				add(&extra, before, append([]event{e}, p.events[i:]...))
			}
		}
	}
	if len(missing) > 0 && len(extra) > 0 { // both or neither, so that wrong samples are no longer than right ones on average
		kinds = append(kinds, missing, extra)
	}
	return slices.DeleteFunc(kinds, func(kind []working) bool { return len(kind) == 0 })
}
