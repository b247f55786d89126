package tasks

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// coinFlip's state is the side that is up. In an event, person a flips the coin b times: once or not at all.
type coinFlip struct {
	people []string // those in the question come first
}

var (
	sides        = []string{"heads", "tails"}
	coinActions  = [2][]string{{"does not flip it", "leaves it"}, {"flips it", "turns it over"}}
	coinWordings = []string{"%s %s, so it is %s up.", "%s %s: %s is up.", "%s %s, and it shows %s."}
)

func newCoinFlip(c *chooser, turns int) puzzle {
	p := puzzle{start: state{c.choose(2)}}
	for i := range turns {
		p.events = append(p.events, event{i, c.choose(2)})
	}
	coin := coinFlip{c.arrange(people, turns)}
	random := c.random()
	var q strings.Builder
	fmt.Fprintf(&q, "A coin is %s up. ", sides[p.start[0]])
	for _, e := range p.events {
		fmt.Fprintf(&q, "%s %s. ", coin.people[e.a], pick(random, coinActions[e.b]))
	}
	p.rules, p.question = coin, q.String()+"Which side is up now?"
	return p
}

func (coinFlip) apply(s state, e event) (state, bool) { return state{s[0] ^ e.b}, true }

func (coinFlip) missteps(right step) [][]step {
	otherSide := state{right.after[0] ^ 1}
	return [][]step{
		{{event{right.a, right.b ^ 1}, right.before, otherSide}}, // misreads what the person does
		{{right.event, right.before, otherSide}},                 // loses track of the side
	}
}

// inventions are flips by people who are not in the question.
func (c coinFlip) inventions(state) []event {
	var flips []event
	for stranger := hardest; stranger < len(c.people); stranger++ {
		flips = append(flips, event{stranger, 1})
	}
	return flips
}

func (c coinFlip) say(s step, random *rand.Rand) string {
	return fmt.Sprintf(pick(random, coinWordings), c.people[s.a], pick(random, coinActions[s.b]), sides[s.after[0]])
}

func (coinFlip) answer(end state) string { return sides[end[0]] }
