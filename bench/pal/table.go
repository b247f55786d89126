package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/stats"
)

// table reports the trials that have results, in Markdown.
func table(trials []trial, results map[key]result) string {
	var order []key
	rows := map[key][]result{}
	for _, t := range trials {
		row := key{Set: t.set.name, Method: t.method}
		if r, done := results[t.key()]; done {
			if rows[row] = append(rows[row], r); !slices.Contains(order, row) {
				order = append(order, row)
			}
		}
	}
	var text, gains strings.Builder
	text.WriteString("| set | method | questions | right, % | 95% interval | cut off | no answer | tokens a question |\n")
	text.WriteString("|---|---|---|---|---|---|---|---|\n")
	for _, row := range order {
		var right, cutOff, unanswered, tokens float64
		var ofProse, ofPrograms []float64
		for _, r := range rows[row] {
			right, cutOff, tokens = right+one(r.Right), cutOff+one(r.CutOff), tokens+float64(r.Tokens)
			unanswered += one(r.Answer == "" && !r.CutOff)
			if rival, done := results[key{r.Set, programs, r.Index}]; done && r.Method == prose {
				ofProse, ofPrograms = append(ofProse, one(r.Right)), append(ofPrograms, one(rival.Right))
			}
		}
		n := float64(len(rows[row]))
		low, high := stats.Wilson(right, n)
		fmt.Fprintf(&text, "| %s | %s | %.0f | %.0f | %.0f to %.0f | %.0f | %.0f | %.0f |\n",
			row.Set, row.Method, n, 100*right/n, 100*low, 100*high, cutOff, unanswered, tokens/n)
		if len(ofProse) > 1 {
			gain, standardError := stats.Gain(ofPrograms, ofProse)
			fmt.Fprintf(&gains, "\n%s: programs less prose is %+.0f ± %.0f points on the same %d questions",
				row.Set, 100*gain, 100*stats.Z95*standardError, len(ofProse))
		}
	}
	return text.String() + gains.String() + "\n"
}

func one(is bool) float64 {
	if is {
		return 1
	}
	return 0
}
