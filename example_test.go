package assay_test

import (
	"context"
	"fmt"
	"log"

	"github.com/assay/assay"
	"github.com/assay/assay/answer"
	"github.com/assay/assay/verifier"
)

// A scorer lets one sound solution outvote two faulty ones.
func Example() {
	problem := assay.Problem{Question: "Jo has 16 eggs. She eats 3 and sells 4. How many are left?"}
	solutions := []assay.Solution{
		{Text: "She has 16 - 3 - 4 = 8 eggs left. The answer is 8."},
		{Text: "16 - 3 = 12, and 12 - 4 = 8. The answer is 8."},
		{Text: "She has 16 - 3 - 4 = 9 eggs left. The answer is 9."},
	}
	var scorer assay.Scorer = verifier.Default()
	scores, err := scorer.Score(context.Background(), problem, solutions)
	if err != nil {
		log.Fatal(err)
	}
	candidates := assay.Candidates(solutions, scores, answer.Judge{})
	majority, _ := assay.Majority(candidates)
	weighted, _ := assay.WeightedVote(candidates)
	fmt.Println(majority.Answer, weighted.Answer)
	// Output: 8 9
}

// Any function can stand where a model does. This one prefers short solutions.
func ExampleScorerFunc() {
	brevity := assay.ScorerFunc(func(_ context.Context, _ assay.Problem, solutions []assay.Solution) ([]assay.Score, error) {
		scores := make([]assay.Score, len(solutions))
		for i, solution := range solutions {
			scores[i].Value = 1 / float64(1+len(solution.String()))
		}
		return scores, nil
	})
	solutions := []assay.Solution{{Text: "After much thought, the answer is 5."}, {Text: "The answer is 4."}}
	scores, err := brevity.Score(context.Background(), assay.Problem{Question: "What is 2 + 2?"}, solutions)
	if err != nil {
		log.Fatal(err)
	}
	best, _ := assay.BestOfN(assay.Candidates(solutions, scores, answer.Judge{}))
	fmt.Println(best.Answer)
	// Output: 4
}
