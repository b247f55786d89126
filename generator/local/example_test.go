package local_test

import (
	"context"
	"fmt"
	"log"

	"github.com/assay/assay"
	"github.com/assay/assay/generator/local"
)

// This downloads 270 MB the first time, so the tests only compile it.
func ExampleOpen() {
	ctx := context.Background()
	g, err := local.Open(ctx, "HuggingFaceTB/SmolLM2-135M-Instruct", local.Settings{Calculator: true})
	if err != nil {
		log.Fatal(err)
	}
	nextSteps, err := g.Generate(ctx, assay.Request{
		Problem:  assay.Problem{Question: "Ida has 12 pens, gives away 5 and buys 8. How many has she now?"},
		Prefix:   "After giving 5 away she has 12 - 5 = 7 pens.\n",
		Stops:    []string{"\n"},
		N:        4,
		Sampling: assay.Sampling{Temperature: 0.7},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range nextSteps {
		fmt.Println(step.Text)
	}
}
