package local_test

import (
	"context"
	"fmt"
	"log"

	"github.com/assay/assay"
	"github.com/assay/assay/generator/local"
)

func ExampleTrain() {
	ctx := context.Background()
	problem := assay.Problem{Question: "What is 2 + 3?"}
	records := []assay.Record{{Problem: problem, Reference: assay.Solution{Text: "2 + 3 = 5.\nThe answer is 5."}}}

	// A tiny model learns this one solution by heart. Set Base to fine-tune a real one.
	g, err := local.Train(ctx, records, assay.Training{Width: 32, Layers: 1, Steps: 100, BatchSize: 2, Rate: 0.01})
	if err != nil {
		log.Fatal(err)
	}
	completions, err := g.Generate(ctx, assay.Request{Problem: problem})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(completions[0].Text)
	// Output:
	// 2 + 3 = 5.
	// The answer is 5.
}
