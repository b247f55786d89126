package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/ballot"
)

// A mistake is a question on which a wrong solution was chosen. Its fields are exported for the page's template.
type mistake struct {
	assay.Problem
	Answer     string
	Confidence float64
	Solutions  []shown // the one chosen, then the best-scored right one if there is one
}

// shown is a solution as the page shows it.
type shown struct {
	assay.Score
	Text, Final string
	Right       bool
	Labelled    int // the first step labelled wrong, or -1
}

func (a attempt) show() shown {
	first, _ := assay.Sample{StepLabels: a.stepLabels}.FirstError()
	return shown{Score: a.score, Text: a.text, Final: a.final, Right: a.right, Labelled: first}
}

// findMistake returns nil unless the pick, or the best-scored attempt where none has an answer, is wrong.
func (q *question) findMistake(record assay.Record, attempts []attempt, leaders []ballot.Total) *mistake {
	m := &mistake{Problem: record.Problem, Answer: record.Answer, Confidence: q.confidence}
	chosen, found := bestScored(attempts, func(a attempt) bool { return a.eligible })
	switch {
	case q.picked && q.whole[pick] == 0:
		chosen = attempts[leaders[0].Best.Index]
	case !q.picked && found && !chosen.right:
		m.Confidence = chosen.score.Value
	default:
		return nil
	}
	m.Solutions = []shown{chosen.show()}
	if right, ok := bestScored(attempts, func(a attempt) bool { return a.right }); ok {
		m.Solutions = append(m.Solutions, right.show())
	}
	return m
}

func bestScored(attempts []attempt, among func(attempt) bool) (top attempt, found bool) {
	for _, a := range attempts {
		if among(a) && (!found || a.score.Value > top.score.Value) {
			top, found = a, true
		}
	}
	return top, found
}

// worstMistakes returns the n most confident mistakes, putting first those in which a right solution was passed over.
func (r *Report) worstMistakes(n int) []*mistake {
	var mistakes []*mistake
	for _, q := range r.questions {
		if q.mistake != nil {
			mistakes = append(mistakes, q.mistake)
		}
	}
	slices.SortStableFunc(mistakes, func(a, b *mistake) int {
		return cmp.Or(len(b.Solutions)-len(a.Solutions), cmp.Compare(b.Confidence, a.Confidence),
			strings.Compare(a.Question, b.Question))
	})
	return mistakes[:min(n, len(mistakes))]
}
