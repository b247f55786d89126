package verifier_test

import (
	"context"
	"fmt"
	"log"

	"gorgonia.org/gorgonia"

	"github.com/assay/assay"
	"github.com/assay/assay/tasks"
	"github.com/assay/assay/verifier"
)

func ExampleTrain() {
	records, err := tasks.Generate(tasks.Settings{Task: tasks.WordProblems, Questions: 200})
	if err != nil {
		log.Fatal(err)
	}
	settings := verifier.Settings{Kind: verifier.Path, Training: assay.Training{Width: 32, Layers: 1, Steps: 60}}
	model, err := verifier.Train(context.Background(), records, settings)
	if err != nil {
		log.Fatal(err)
	}
	problem := assay.Problem{Question: "Ben has 14 stamps. Ben finds 7 more. How many stamps does Ben have now?"}
	pick, _, err := model.Pick(context.Background(), problem, []assay.Solution{
		{Text: "Now Ben has 14 + 7 = 22 stamps.\nThe answer is 22."},
		{Text: "Now Ben has 14 + 7 = 21 stamps.\nThe answer is 21."},
	})
	fmt.Println(pick.Answer, err)
	// Output: 21 <nil>
}

// A loss of one's own is any Gorgonia expression of the batch. This one is the mean absolute error of the probabilities.
func ExampleSettings_customLoss() {
	records, err := tasks.Generate(tasks.Settings{Questions: 20})
	if err != nil {
		log.Fatal(err)
	}
	settings := verifier.Settings{Training: assay.Training{Width: 32, Layers: 1, Steps: 5}}
	settings.CustomLoss = func(b verifier.Batch) (*gorgonia.Node, error) {
		must := gorgonia.Must
		miss := must(gorgonia.Abs(must(gorgonia.Sub(must(gorgonia.Sigmoid(b.Outputs)), b.Labels))))
		return gorgonia.Div(must(gorgonia.Sum(must(gorgonia.HadamardProd(miss, b.Mask)))), must(gorgonia.Sum(b.Mask)))
	}
	model, err := verifier.Train(context.Background(), records, settings)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Report().Loss, model.Report().Steps)
	// Output: custom 5
}

func ExampleDefault() {
	problem := assay.Problem{Question: "Jo has 16 eggs. She eats 3 and sells 4. How many are left?"}
	scores, err := verifier.Default().Score(context.Background(), problem, []assay.Solution{
		{Text: "She has 16 - 3 - 4 = 8 eggs left. The answer is 8."},
	})
	if err != nil {
		log.Fatal(err)
	}
	first := scores[0].FirstError()
	fmt.Println(first, scores[0].Steps[first].Faults)
	// Output: 0 [16 - 3 - 4 is 9, not 8]
}
