package tasks

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// wordProblem's state is a number of things. An event applies operation a with operand b.
type wordProblem struct{ person, things string }

const (
	add = iota
	subtract
	multiply
	divide
)

// Numbers stay small, so that a small model can learn the arithmetic.
const (
	fewest, most = 2, 40
	mostAtStart  = 20
	menuSize     = 6 // events to choose from at each turn; every number in range allows more
)

var (
	things     = []string{"pens", "books", "coins", "cards", "shells", "stamps", "apples", "beads", "eggs", "nuts", "cups", "keys"}
	operations = []struct {
		sign     string
		largest  int // operand; the smallest is 2
		wordings []string
	}{
		add:      {"+", 9, []string{"%s buys %d more.", "%s finds %d more.", "%s is given %d more."}},
		subtract: {"-", 9, []string{"%s loses %d.", "%s sells %d.", "%s gives %d away."}},
		multiply: {"*", 4, []string{"%s trades them for %d times as many.", "%s makes the pile %d times as big."}},
		divide:   {"/", 4, []string{"%s splits them into %d equal piles and keeps one.", "%s keeps one in every %d."}},
	}

	// No wording hints at the operation, so a wrong operation shows only against the question.
	sumWordings = []string{
		"Now %[1]s has %[2]s %[3]s.", "Then %[1]s has %[2]s %[3]s.", "That makes %[2]s %[3]s.", "So there are %[2]s %[3]s.",
	}
)

func newWordProblem(c *chooser, turns int) puzzle {
	w := wordProblem{people[c.choose(len(people))], things[c.choose(len(things))]}
	p := puzzle{rules: w, start: state{fewest + c.choose(mostAtStart-fewest+1)}}
	var q strings.Builder
	fmt.Fprintf(&q, "%s has %d %s. ", w.person, p.start[0], w.things)
	now := p.start
	for range turns {
		random := c.random()
		e := w.menu(now, random)[c.choose(menuSize)]
		now, _ = w.apply(now, e)
		p.events = append(p.events, e)
		fmt.Fprintf(&q, pick(random, operations[e.a].wordings)+" ", w.person, e.b)
	}
	fmt.Fprintf(&q, "How many %s does %s have now?", w.things, w.person)
	p.question = q.String()
	return p
}

// menu draws different events that are possible in a state, with no operation favoured for having more operands.
func (w wordProblem) menu(s state, random *rand.Rand) []event {
	menu := make([]event, 0, menuSize)
	for len(menu) < menuSize {
		operation := random.IntN(len(operations))
		e := event{operation, 2 + random.IntN(operations[operation].largest-1)}
		if _, ok := w.apply(s, e); ok && !slices.Contains(menu, e) {
			menu = append(menu, e)
		}
	}
	return menu
}

func (wordProblem) apply(s state, e event) (state, bool) {
	n := s[0]
	switch e.a {
	case add:
		n += e.b
	case subtract:
		n -= e.b
	case multiply:
		n *= e.b
	case divide:
		if n%e.b != 0 {
			return s, false
		}
		n /= e.b
	}
	return state{n}, inRange(n)
}

func inRange(n int) bool { return fewest <= n && n <= most }

func (w wordProblem) missteps(right step) [][]step {
	var slips, wrongOperations, wrongNumbers []step
	for _, by := range []int{-10, -3, -2, -1, 1, 2, 3, 10} {
		if n := right.after[0] + by; inRange(n) {
			slips = append(slips, step{right.event, right.before, state{n}})
		}
	}
	for _, e := range w.inventions(right.before) {
		after, _ := w.apply(right.before, e)
		switch misstep := (step{e, right.before, after}); {
		case e.a != right.a && e.b == right.b:
			wrongOperations = append(wrongOperations, misstep)
		case e.a == right.a && e.b != right.b:
			wrongNumbers = append(wrongNumbers, misstep)
		}
	}
	return [][]step{slips, wrongOperations, wrongNumbers}
}

// inventions are all the events that are possible in a state.
func (w wordProblem) inventions(s state) []event {
	var events []event
	for i, operation := range operations {
		for operand := 2; operand <= operation.largest; operand++ {
			if _, ok := w.apply(s, event{i, operand}); ok {
				events = append(events, event{i, operand})
			}
		}
	}
	return events
}

func (w wordProblem) say(s step, random *rand.Rand) string {
	sum := fmt.Sprintf("%d %s %d = %d", s.before[0], operations[s.a].sign, s.b, s.after[0])
	return fmt.Sprintf(pick(random, sumWordings), w.person, sum, w.things)
}

func (wordProblem) answer(end state) string { return strconv.Itoa(end[0]) }
