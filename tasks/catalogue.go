package tasks

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/assay/assay/internal/splitmix"
)

// Each question of a task and difficulty has a number, from which it is built. Different numbers give different questions,
// so splits that share no number share no question, and a shuffle of the numbers repeats none.

// mostQuestions bounds the numbers. A task with more questions than this uses only so many.
const mostQuestions = 1 << 40

// A catalogue lists the question numbers of one split in a seed's order.
type catalogue struct {
	all, first, count, seed uint64
}

func catalogueOf(s Settings) catalogue {
	probe := newChooser(0)
	newPuzzle(s, probe)
	all := probe.ways
	if s.Split == Test {
		return catalogue{all: all, count: all / 5, seed: s.Seed}
	}
	return catalogue{all: all, first: all / 5, count: all - all/5, seed: s.Seed}
}

// number returns the number of the i-th question. The outer shuffle has a fixed key, and makes the splits alike.
func (c catalogue) number(i uint64) uint64 {
	return shuffle(c.first+shuffle(i, c.count, splitmix.Hash(c.seed)), c.all, 0)
}

// shuffle maps [0,n) onto itself, one to one: a Feistel network, applied until the result is in range.
func shuffle(i, n, key uint64) uint64 {
	half := (bits.Len64(n) + 1) / 2
	mask := uint64(1)<<half - 1
	for {
		left, right := i>>half, i&mask
		for round := range uint64(6) {
			left, right = right, left^splitmix.Hash(splitmix.Hash(key+round)^right)&mask
		}
		if i = left<<half | right; i < n {
			return i
		}
	}
}

func newRandom(a, b uint64) *rand.Rand {
	return rand.New(rand.NewPCG(splitmix.Hash(a), splitmix.Hash(b)))
}

// A chooser turns a question's number into the choices that make it, as digits in a mixed radix. A task must offer the same
// number of options at each choice whatever was chosen before, and every choice must show in the question.
type chooser struct {
	digits uint64 // those not yet used
	ways   uint64 // the number of ways to make the choices so far
	past   uint64 // a hash of those choices
}

func newChooser(number uint64) *chooser { return &chooser{digits: number, ways: 1} }

// choose returns one of [0,n).
func (c *chooser) choose(n int) int {
	radix := uint64(n)
	choice := splitmix.Hash(c.past) % radix // once the digits have run out
	if c.ways*radix <= mostQuestions {
		choice, c.digits, c.ways = c.digits%radix, c.digits/radix, c.ways*radix
	}
	c.past = splitmix.Hash(c.past+1) ^ choice
	return int(choice)
}

// arrange returns all the options, the first n of them chosen.
func (c *chooser) arrange(options []string, n int) []string {
	options = slices.Clone(options)
	for i := range n {
		j := i + c.choose(len(options)-i)
		options[i], options[j] = options[j], options[i]
	}
	return options
}

// random returns a source that depends only on the choices so far, for details that do not make a question new.
func (c *chooser) random() *rand.Rand { return newRandom(c.past, 0) }
