package tasks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Settings say what to generate. The zero value gives 100 Coin Flip questions for training.
type Settings struct {
	Task  Task
	Split Split

	// Questions is the number of records. The default is 100.
	Questions int

	// Samples is the number of samples in each record. The default is 4.
	Samples int

	// Difficulty is the number of events in a question, from 1 to 12. The default is 3.
	Difficulty int

	// WrongShare is the share of each record's samples that are wrong, rounded up or down at random. The default is 0.5.
	WrongShare float64

	// MissingAndExtra adds two kinds of mistake: leaving a step out, and making one up.
	MissingAndExtra bool

	// Seed chooses the questions, their order and their samples.
	Seed uint64
}

const (
	hardest     = 12
	mostSamples = 50_000_000 // in one call, which holds them all in memory
)

// complete fills in the defaults and checks the result.
func (s Settings) complete() (Settings, error) {
	s.Questions, s.Samples = cmp.Or(s.Questions, 100), cmp.Or(s.Samples, 4)
	s.Difficulty, s.WrongShare = cmp.Or(s.Difficulty, 3), cmp.Or(s.WrongShare, 0.5)
	if _, err := s.Task.MarshalText(); err != nil {
		return s, err
	}
	if _, err := s.Split.MarshalText(); err != nil {
		return s, err
	}
	switch {
	case s.Questions < 0 || s.Samples < 0:
		return s, fmt.Errorf("%d questions of %d samples: neither may be negative", s.Questions, s.Samples)
	case s.Difficulty < 1 || s.Difficulty > hardest:
		return s, fmt.Errorf("difficulty %d: want 1 to %d", s.Difficulty, hardest)
	case !(s.WrongShare > 0 && s.WrongShare <= 1):
		return s, fmt.Errorf("share of wrong samples %v: want above 0 and at most 1", s.WrongShare)
	}
	return s, nil
}

// A Task is a kind of problem.
type Task int

// The tasks.
const (
	CoinFlip        Task = iota // people flip a coin or leave it: which side is up?
	ShuffledObjects             // three people swap balls in pairs: which does one of them end with?
	WordProblems                // a number of things grows and shrinks: how many are there?
)

var taskNames = enum{"task", []string{CoinFlip: "coin-flip", ShuffledObjects: "shuffled-objects", WordProblems: "word-problems"}}

// String returns "coin-flip", "shuffled-objects" or "word-problems".
func (t Task) String() string { return taskNames.name(int(t)) }

// MarshalText returns the task's name.
func (t Task) MarshalText() ([]byte, error) { return taskNames.marshal(int(t)) }

// UnmarshalText reads a task's name, in any letter case.
func (t *Task) UnmarshalText(text []byte) error { return taskNames.unmarshal((*int)(t), text) }

// A Split is one of two sets of questions that share none, whatever the other settings.
type Split int

// The splits. A fifth of all questions are for testing.
const (
	Train Split = iota
	Test
)

var splitNames = enum{"split", []string{Train: "train", Test: "test"}}

// String returns "train" or "test".
func (s Split) String() string { return splitNames.name(int(s)) }

// MarshalText returns the split's name.
func (s Split) MarshalText() ([]byte, error) { return splitNames.marshal(int(s)) }

// UnmarshalText reads a split's name, in any letter case.
func (s *Split) UnmarshalText(text []byte) error { return splitNames.unmarshal((*int)(s), text) }

// An enum names the values of a type.
type enum struct {
	what  string
	names []string
}

func (e enum) name(i int) string {
	if text, err := e.marshal(i); err == nil {
		return string(text)
	}
	return fmt.Sprintf("%s(%d)", e.what, i)
}

func (e enum) marshal(i int) ([]byte, error) {
	if i < 0 || i >= len(e.names) {
		return nil, fmt.Errorf("unknown %s %d", e.what, i)
	}
	return []byte(e.names[i]), nil
}

func (e enum) unmarshal(into *int, text []byte) error {
	i := slices.Index(e.names, strings.ToLower(string(text)))
	if i < 0 {
		return fmt.Errorf("unknown %s %q: want one of %s", e.what, text, strings.Join(e.names, ", "))
	}
	*into = i
	return nil
}
