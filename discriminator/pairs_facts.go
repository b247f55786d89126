package discriminator

import (
	"maps"
	"slices"

	"github.com/assay/assay/align"
	"github.com/assay/assay/answer"
)

// solutionFacts reads each step but a statement of the answer. A step that states nothing, such as "Ann flips it.",
// hands its names on to the next.
func (t questionTerms) solutionFacts(steps []string) []stepFacts {
	facts := make([]stepFacts, len(steps))
	for i, step := range steps {
		if answer.IsStatement(step) {
			continue
		}
		facts[i] = t.facts(step)
		if i > 0 && !facts[i].named && len(facts[i-1].states) == 0 {
			facts[i].cast, facts[i].named = facts[i-1].cast, facts[i-1].named
		}
	}
	return facts
}

// A story follows a right solution's facts as far as a sample has told them.
type story struct {
	right []stepFacts
	told  []bool
	now   states
}

// firstWrongFact returns the first step that contradicts the right solution, or -1,
// and the right step that was due there.
func (c *comparer) firstWrongFact(columns []align.Column, sample, right *attempt) (wrong, instead int) {
	facts := c.terms.solutionFacts(sample.steps)
	s := story{right: c.terms.solutionFacts(right.steps), told: make([]bool, len(right.steps)), now: maps.Clone(c.terms.start)}
	columns = slices.DeleteFunc(slices.Clone(columns), func(c align.Column) bool {
		return c.Sample == align.None || len(facts[c.Sample].states) == 0
	})
	matched := func(i int) bool {
		return i < len(columns) && columns[i].Paired() && facts[columns[i].Sample].matches(s.right[columns[i].Reference])
	}
	for i, column := range columns {
		f := facts[column.Sample]
		switch next := s.find(f); {
		case next >= 0:
			s.tell(next)
		case matched(i) && matched(i+1) && !s.told[column.Reference]:
			s.tell(column.Reference) // the sample skipped a step, but did not lose its way
		case f.states.contradict(s.now), s.hasRival(f):
			return column.Sample, s.due()
		}
	}
	return -1, s.due()
}

// find returns the untold right step that f matches, or -1. It looks past steps that change nothing that f speaks of.
func (s *story) find(f stepFacts) int {
	for i, g := range s.right {
		switch {
		case s.told[i]:
		case f.matches(g):
			return i
		case f.states.shareSubject(g.states) && g.states.contradict(s.now):
			return -1
		}
	}
	return -1
}

// hasRival reports whether the next right step about f's people says something else of them.
func (s *story) hasRival(f stepFacts) bool {
	for i, g := range s.right {
		if !s.told[i] && len(f.cast) > 0 && len(g.states) > 0 && maps.Equal(f.cast, g.cast) {
			return f.states.contradict(g.states)
		}
	}
	return false
}

// tell passes a right step, and with it the earlier ones on the same subjects.
func (s *story) tell(step int) {
	for i, g := range s.right[:step+1] {
		if !s.told[i] && g.states.shareSubject(s.right[step].states) {
			s.told[i] = true
			maps.Copy(s.now, g.states)
		}
	}
}

// due returns the first untold right step that states a fact, or else the last step.
func (s *story) due() int {
	for i, g := range s.right {
		if !s.told[i] && len(g.states) > 0 {
			return i
		}
	}
	return len(s.right) - 1
}
