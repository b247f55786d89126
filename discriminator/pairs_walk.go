package discriminator

import (
	"slices"
	"strings"

	"github.com/assay/assay/align"
	"github.com/assay/assay/answer"
	"github.com/assay/assay/internal/steptext"
)

// walkWithCare makes one pair, at the first step that can be shown to be wrong. Its prefix is the sample's own.
func (c *comparer) walkWithCare(result *Comparison, sample, right *attempt) {
	judgeColumns(result, right.steps, c.terms)
	columns := result.Alignment.Columns
	numeric := len(claimsOf(right.workings)) > 0
	var wrong []bool
	if numeric {
		wrong = c.wrongValues(sample)
	} else {
		wrong = c.wrongFacts(result, right.steps)
	}
	if last := len(wrong) - 1; !slices.Contains(wrong, true) && !sample.unfinished {
		wrong[last] = answer.IsStatement(sample.steps[last])
	}
	for i, column := range columns {
		switch {
		case !column.Paired():
		case wrong[column.Sample]:
			result.Verdicts[i] = StepDiffers
		case result.Verdicts[i] == StepDiffers:
			result.Verdicts[i] = StepSound
		}
	}
	at := slices.IndexFunc(columns, func(c align.Column) bool { return c.Sample != align.None && wrong[c.Sample] })
	if at < 0 {
		return
	}
	first, instead := columns[at].Sample, nextRightStep(columns[:at], right)
	if numeric {
		instead = nextCalculation(columns[at], sample, right)
	}
	result.addPair(sample.steps[:first], inStyleOf(sample.steps, right.steps[instead]), first)
}

// wrongValues marks the steps with wrong arithmetic, and those that arrive at a value that no right solution has.
func (c *comparer) wrongValues(sample *attempt) []bool {
	wrong := make([]bool, len(sample.steps))
	for i, w := range sample.workings {
		wrong[i] = w.faulty || len(w.claims) > 0 && !c.known.hasLast(w.claims)
	}
	return wrong
}

// wrongFacts marks the steps that contradict their partners.
func (c *comparer) wrongFacts(result *Comparison, right []string) []bool {
	wrong := make([]bool, len(result.Steps))
	for _, column := range result.Alignment.Columns {
		if column.Paired() {
			wrong[column.Sample] = c.terms.facts(result.Steps[column.Sample]).contradict(c.terms.facts(right[column.Reference]))
		}
	}
	return wrong
}

// nextRightStep returns the first right step after the columns that have been passed, or else the last.
func nextRightStep(passed []align.Column, right *attempt) int {
	next := 0
	for _, column := range passed {
		next = max(next, column.Reference+1)
	}
	return min(next, len(right.steps)-1)
}

// nextCalculation chooses the right step to set against a wrong one. It must bring a value that the prefix lacks, and
// need none that the prefix lacks. Of such steps it is the last up to the wrong step's partner, or else the first.
func nextCalculation(wrong align.Column, sample, right *attempt) int {
	reached := claimsOf(sample.workings[:wrong.Sample])
	lacking := map[float64]bool{}
	chosen := -1
	for i, w := range right.workings {
		if len(w.claims) == 0 || reached.hasLast(w.claims) {
			continue
		}
		ready := !slices.ContainsFunc(w.uses, func(v float64) bool { return lacking[v] })
		if chosen < 0 || ready && i <= wrong.Reference {
			chosen = i
		}
		for _, v := range w.claims {
			lacking[v] = !reached.has(v)
		}
	}
	if chosen < 0 {
		return len(right.steps) - 1 // all the work is done, and only the answer is left
	}
	return chosen
}

// inStyleOf removes calculator annotations from a right step if the sample has none, since they would give it away.
func inStyleOf(sample []string, step string) string {
	annotated := slices.ContainsFunc(sample, func(s string) bool { return strings.Contains(s, "<<") })
	if plain := strings.TrimSpace(steptext.WithoutAnnotations(step)); !annotated && plain != "" {
		return plain
	}
	return step
}
