package ballot

import (
	"cmp"
	"math"
)

// A Rule says what a ballot weighs. See assay.Voting for its fields.
type Rule struct {
	Power          float64
	Odds           bool
	RepeatDiscount float64
}

// A Total is what one answer received.
type Total struct {
	Best   Ballot // its best-scored ballot
	Votes  int
	Weight float64
	Chance float64 // the mean score of its ballots, each taken within [0,1]
}

// A Tally has a total for each answer that received a vote.
type Tally []Total

// Count gives each ballot one vote. The ballots must be in canonical order.
func Count(ballots []Ballot) Tally {
	return tally(ballots, func(Ballot) float64 { return 1 }, 0)
}

// Weigh counts ballots, which must be in canonical order, by the rule.
func (r Rule) Weigh(ballots []Ballot) Tally {
	// Weights are taken relative to the greatest, so that a power of tiny scores does not underflow.
	top := 0.0
	for _, b := range ballots {
		if b.Answer != None {
			top = max(top, r.base(b.Score))
		}
	}
	if top == 0 {
		return tally(ballots, func(Ballot) float64 { return 1 }, r.RepeatDiscount)
	}
	power := cmp.Or(r.Power, 1)
	return tally(ballots, func(b Ballot) float64 { return math.Pow(r.base(b.Score)/top, power) }, r.RepeatDiscount)
}

// base returns the finite, non-negative number that is raised to the rule's power.
func (r Rule) base(score float64) float64 {
	if r.Odds {
		p := chance(score)
		return p / max(1-p, 0x1p-54)
	}
	return min(max(score, 0), math.MaxFloat64)
}

func chance(score float64) float64 { return min(max(score, 0), 1) }

func tally(ballots []Ballot, weight func(Ballot) float64, discount float64) Tally {
	var totals Tally
	for start, end := 0, 0; start < len(ballots); start = end {
		for end < len(ballots) && ballots[end].Text == ballots[start].Text {
			end++
		}
		copies := ballots[start:end]
		if copies[0].Answer == None {
			continue
		}
		if len(totals) == 0 || totals[len(totals)-1].Best.Answer != copies[0].Answer {
			totals = append(totals, Total{Best: copies[0]})
		}
		total, part := &totals[len(totals)-1], math.Pow(float64(len(copies)), -discount)
		for _, b := range copies {
			total.Votes++
			total.Weight += part * weight(b)
			total.Chance += (chance(b.Score) - total.Chance) / float64(total.Votes)
			if b.Score > total.Best.Score {
				total.Best = b
			}
		}
	}
	return totals
}

// rounding is the relative difference between two sums of weights that still counts as a tie.
const rounding = 1e-13

// Leaders returns the totals that tie for the greatest weight.
func (t Tally) Leaders() []Total {
	top := 0.0
	for _, total := range t {
		top = max(top, total.Weight)
	}
	return t.those(func(total Total) bool { return total.Weight >= top*(1-rounding) })
}

// BestScored returns the totals that tie for the best single score.
func (t Tally) BestScored() []Total {
	top := math.Inf(-1)
	for _, total := range t {
		top = max(top, total.Best.Score)
	}
	return t.those(func(total Total) bool { return total.Best.Score == top })
}

func (t Tally) those(keep func(Total) bool) []Total {
	var kept []Total
	for _, total := range t {
		if keep(total) {
			kept = append(kept, total)
		}
	}
	return kept
}

// Accuracy returns the chance that the vote is right when ties are broken at random, given which entries are right.
func (t Tally) Accuracy(right []bool) float64 {
	leaders, hits := t.Leaders(), 0
	for _, leader := range leaders {
		if right[leader.Best.Index] {
			hits++
		}
	}
	return float64(hits) / float64(max(len(leaders), 1))
}
