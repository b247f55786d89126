package solve_test

import (
	"context"
	"fmt"
	"log"

	"github.com/assay/assay"
	"github.com/assay/assay/solve"
	"github.com/assay/assay/verifier"
)

var eggs = assay.Problem{Question: "Jo has 16 eggs. She sells 7. How many are left?"}

// careless slips in two draws of three. A real generator comes from package local or remote.
var careless = assay.GeneratorFunc(func(_ context.Context, r assay.Request) (drawn []assay.Completion, _ error) {
	for i := range r.N {
		left := 8 + i%3/2
		drawn = append(drawn, assay.Completion{Text: fmt.Sprintf("She has 16 - 7 = %d eggs left. The answer is %d.", left, left)})
	}
	return drawn, nil
})

func ExampleVote() {
	outcome, err := solve.Vote(context.Background(), careless, eggs, solve.Settings{N: 6})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s, with %.2f of the votes\n", outcome.Pick.Answer, outcome.Pick.Confidence)
	// Output: 8, with 0.67 of the votes
}

func ExampleRerank() {
	outcome, err := solve.Rerank(context.Background(), careless, verifier.Default(), eggs, solve.Settings{N: 6})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome.Pick.Answer)
	// Output: 9
}

func ExampleBeam() {
	outcome, err := solve.Beam(context.Background(), careless, verifier.Default(), eggs, solve.BeamSettings{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome.Attempts[outcome.Pick.Index].Text)
	// Output: She has 16 - 7 = 9 eggs left. The answer is 9.
}
