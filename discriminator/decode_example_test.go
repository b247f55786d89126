package discriminator_test

import (
	"context"
	"fmt"
	"log"

	"github.com/assay/assay"
	"github.com/assay/assay/discriminator"
	"github.com/assay/assay/verifier"
)

// This generator slips in two draws of three. A real one comes from package local or remote.
func ExampleDecode() {
	const slip, sum = "She has 16 - 7 = 8 eggs left.", "She has 16 - 7 = 9 eggs left."
	next := map[string][]string{"": {slip, slip, sum}, slip + "\n": {"The answer is 8."}, sum + "\n": {"The answer is 9."}}
	generator := assay.GeneratorFunc(func(_ context.Context, r assay.Request) (drawn []assay.Completion, _ error) {
		for i := range r.N {
			drawn = append(drawn, assay.Completion{Text: next[r.Prefix][i%len(next[r.Prefix])], Finish: assay.AtStop})
		}
		return drawn, nil
	})

	problem := assay.Problem{Question: "Jo has 16 eggs. She sells 7. How many are left?"}
	settings := discriminator.Decoding{Candidates: 6}
	decoded, err := discriminator.Decode(context.Background(), generator, verifier.Default(), problem, settings)
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range decoded.Runs[0] {
		chosen := step.Candidates[step.Chosen]
		fmt.Printf("%q, drawn %d times\n", chosen.Text, chosen.Draws)
	}
	// Output:
	// "She has 16 - 7 = 9 eggs left.\n", drawn 2 times
	// "The answer is 9.", drawn 6 times
}
