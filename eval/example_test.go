package eval_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/assay/assay"
	"github.com/assay/assay/eval"
)

func ExampleEvaluate() {
	// In every other question, most samples work out a fraction of a bus.
	var records []assay.Record
	for n := 1; n <= 40; n++ {
		record := assay.Record{Answer: fmt.Sprint(n + 1)}
		record.Question = fmt.Sprintf("How many buses of 10 seats do %d people need?", 10*n+5)
		right, wrong := fmt.Sprintf("The answer is %d", n+1), fmt.Sprintf("The answer is %d.5", n)
		for _, text := range []string{right, wrong, []string{right, wrong}[n%2]} {
			record.Samples = append(record.Samples, assay.Sample{Solution: assay.Solution{Text: text}})
		}
		records = append(records, record)
	}
	wholeNumbers := assay.ScorerFunc(func(_ context.Context, _ assay.Problem, solutions []assay.Solution) ([]assay.Score, error) {
		scores := make([]assay.Score, len(solutions))
		for i, solution := range solutions {
			scores[i].Value = 0.9
			if strings.Contains(solution.Text, ".") {
				scores[i].Value = 0.1
			}
		}
		return scores, nil
	})

	report, err := eval.Evaluate(context.Background(), wholeNumbers, records, eval.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("majority %.0f%%, pick %.0f%%\n%s\n", *report.Majority, *report.Pick, report.Verdict)
	// Output:
	// majority 50%, pick 100%
	// Worth using: pick against majority is +50.0 points (95% interval +35.0 to +65.0).
}
