package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/stats"
)

type table struct {
	title   string
	columns []string
	rows    []row
}

// A row shows accuracies or, if it has a baseline, the gains over it on the same questions.
type row struct {
	name              string
	results, baseline []result // by column
}

// String returns Markdown. Several columns are followed by one for all their questions together.
func (t table) String() string {
	columns := t.columns
	if len(columns) > 1 {
		columns = append(columns, "all")
	}
	var text strings.Builder
	fmt.Fprintf(&text, "| %s | %s | tokens |\n|---|%s\n", t.title, strings.Join(columns, " | "), strings.Repeat("---|", len(columns)+1))
	for _, r := range t.rows {
		results, baseline := withPooled(r.results), withPooled(r.baseline)
		fmt.Fprintf(&text, "| %s |", r.name)
		for i := range columns {
			if r.baseline == nil {
				fmt.Fprintf(&text, " %s |", accuracy(results[i]))
			} else {
				fmt.Fprintf(&text, " %s |", gain(results[i], baseline[i]))
			}
		}
		if r.baseline == nil {
			fmt.Fprintf(&text, " %.0f", pooled(r.results).tokens)
		}
		text.WriteString(" |\n")
	}
	return text.String()
}

func withPooled(results []result) []result { return append(slices.Clip(results), pooled(results)) }

func pooled(results []result) (all result) {
	for _, r := range results {
		all.marks, all.tokens = append(all.marks, r.marks...), all.tokens+r.tokens/float64(len(results))
	}
	return all
}

func accuracy(r result) string {
	share, n := stats.Mean(r.marks), float64(len(r.marks))
	low, high := stats.Wilson(share*n, n)
	return fmt.Sprintf("%.1f (%.0f–%.0f)", 100*share, 100*low, 100*high)
}

func gain(r, baseline result) string {
	mean, standardError := stats.Gain(r.marks, baseline.marks)
	return fmt.Sprintf("%+.1f ± %.1f", 100*mean, 100*stats.Z95*standardError)
}
