package tasks

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// shuffledObjects' state is the colour of the ball that each person holds. In an event, people a and b swap, and a < b.
// There are always three people, so what two of them hold tells the whole state.
type shuffledObjects struct {
	people, colours []string
	asked           int
}

var (
	colours      = []string{"red", "blue", "green", "pink", "black", "white", "grey", "brown"}
	swaps        = []event{{0, 1}, {0, 2}, {1, 2}}
	swapWordings = []string{
		"%[1]s and %[2]s swap: %[1]s has %[3]s, %[2]s has %[4]s.",
		"%[1]s swaps with %[2]s, so %[1]s has %[3]s and %[2]s has %[4]s.",
		"%[1]s and %[2]s trade: %[1]s gets %[3]s, %[2]s gets %[4]s.",
	}
)

func newShuffledObjects(c *chooser, turns int) puzzle {
	o := shuffledObjects{c.arrange(people, 3), c.arrange(colours, 3), c.choose(3)}
	p := puzzle{rules: o, start: state{0, 1, 2}}
	var q strings.Builder
	fmt.Fprintf(&q, "%s has a %s ball, %s a %s ball and %s a %s ball. ",
		o.people[0], o.colours[0], o.people[1], o.colours[1], o.people[2], o.colours[2])
	swap := c.choose(3)
	for turn := range turns {
		if turn > 0 { // never the pair that has just swapped
			swap = (swap + 1 + c.choose(2)) % 3
		}
		e := swaps[swap]
		p.events = append(p.events, e)
		fmt.Fprintf(&q, "%s and %s swap. ", o.people[e.a], o.people[e.b])
	}
	fmt.Fprintf(&q, "Which ball does %s have now?", o.people[o.asked])
	p.question = q.String()
	return p
}

func (shuffledObjects) apply(s state, e event) (state, bool) { return swapped(s, e), true }

func swapped(s state, e event) state {
	s[e.a], s[e.b] = s[e.b], s[e.a]
	return s
}

func (shuffledObjects) missteps(right step) [][]step {
	var wrongPair, wrongBall []step
	for _, e := range swaps {
		if e != right.event {
			wrongPair = append(wrongPair, step{e, right.before, swapped(right.before, e)})
			wrongBall = append(wrongBall, step{right.event, right.before, swapped(right.after, e)}) // one gets the third's
		}
	}
	nothingMoves := []step{{right.event, right.before, right.before}}
	return [][]step{wrongPair, wrongBall, nothingMoves}
}

func (shuffledObjects) inventions(state) []event { return swaps }

func (o shuffledObjects) say(s step, random *rand.Rand) string {
	return fmt.Sprintf(pick(random, swapWordings), o.people[s.a], o.people[s.b], o.colours[s.after[s.a]], o.colours[s.after[s.b]])
}

func (o shuffledObjects) answer(end state) string { return o.colours[end[o.asked]] }
