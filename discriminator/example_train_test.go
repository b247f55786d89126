package discriminator_test

import (
	"context"
	"fmt"
	"log"

	"github.com/assay/assay"
	"github.com/assay/assay/discriminator"
	"github.com/assay/assay/tasks"
)

func ExampleTrain() {
	ctx := context.Background()
	records, err := tasks.Generate(tasks.Settings{Task: tasks.WordProblems, Questions: 200})
	if err != nil {
		log.Fatal(err)
	}
	settings := discriminator.Settings{Training: assay.Training{Width: 32, Layers: 1, Steps: 60}}
	model, err := discriminator.Train(ctx, records, settings)
	if err != nil {
		log.Fatal(err)
	}
	problem := assay.Problem{Question: "Ben has 14 stamps. Ben finds 7 more. Ben loses 3. How many stamps does Ben have now?"}
	prefix := []string{"Now Ben has 14 + 7 = 21 stamps."}
	ratings, err := model.Rate(ctx, problem, prefix, []string{"That makes 21 - 3 = 18 stamps.", "That makes 21 - 3 = 17 stamps."})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the right step is rated higher:", ratings[0].Raw > ratings[1].Raw)
	// Output: the right step is rated higher: true
}
