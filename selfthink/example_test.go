package selfthink_test

import (
	"context"
	"fmt"
	"log"

	"github.com/assay/assay"
	"github.com/assay/assay/generator/local"
	"github.com/assay/assay/mcts"
	"github.com/assay/assay/selfthink"
	"github.com/assay/assay/tasks"
)

// The budgets here are far too small to learn anything; examples/core has real ones.
func ExampleRun() {
	ctx := context.Background()
	records, err := tasks.Generate(tasks.Settings{Task: tasks.WordProblems, Questions: 20})
	if err != nil {
		log.Fatal(err)
	}
	generator, err := local.Train(ctx, records, assay.Training{Width: 32, Layers: 1, Steps: 2})
	if err != nil {
		log.Fatal(err)
	}
	result, err := selfthink.Run(ctx, selfthink.Models{Generator: generator}, records, selfthink.Settings{
		Rounds:            1,
		Search:            mcts.Settings{Iterations: 2, RolloutTokens: 10},
		GeneratorTraining: assay.Training{Steps: 2},
		VerifierTraining:  assay.Training{Steps: 2},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("learnt from", len(result.Kept), "questions in", len(result.Rounds)-1, "round")
	// Output: learnt from 18 questions in 1 round
}
