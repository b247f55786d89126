package discriminator

import (
	"slices"

	"github.com/assay/assay/align"
)

const publishedCostLimit = 2

// judgeColumns compares each step with its partner and nothing else.
func judgeColumns(c *Comparison, right []string, terms questionTerms) {
	c.Verdicts = make([]Verdict, len(c.Alignment.Columns))
	for i, column := range c.Alignment.Columns {
		switch {
		case column.Sample == align.None:
			c.Verdicts[i] = StepMissing
		case column.Reference == align.None:
			c.Verdicts[i] = StepExtra
		case stepsAgree(c.Steps[column.Sample], right[column.Reference], terms):
			c.Verdicts[i] = StepAgrees
		default:
			c.Verdicts[i] = StepDiffers
		}
	}
}

// walkAsPublished makes pairs as the authors' code does.
func walkAsPublished(c *Comparison, right []string, terms questionTerms) {
	judgeColumns(c, right, terms)
	var prefix []string
	next := 0 // the first right step that the walk has not passed
	for i, column := range c.Alignment.Columns {
		switch c.Verdicts[i] {
		case StepMissing:
			prefix = append(prefix, right[next])
			next++
		case StepExtra:
			if next < len(right) {
				c.addPair(prefix, right[next], column.Sample)
			}
		case StepAgrees:
			prefix = append(prefix, c.Steps[column.Sample])
			next++
		default:
			c.addPair(prefix, right[next], column.Sample)
			if !slices.Equal(prefix, right[:next]) {
				c.addPair(right[:next], right[next], column.Sample)
			}
			return
		}
	}
}
