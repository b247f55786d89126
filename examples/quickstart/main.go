// Quickstart trains a step verifier on generated word problems, evaluates it on unseen ones, and scores a solution.
// It needs no network and no data.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/assay/assay"
	"github.com/assay/assay/eval"
	"github.com/assay/assay/tasks"
	"github.com/assay/assay/verifier"
)

func main() {
	// The time limit is for slow machines; most finish the steps well before it.
	training := assay.Training{Width: 64, Layers: 2, Steps: 600, Time: 25 * time.Second}
	if err := run(context.Background(), os.Stdout, training); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, training assay.Training) error {
	problems := tasks.Settings{Task: tasks.WordProblems, Questions: 3000, WrongShare: 0.7, Samples: 6}
	seen, err := tasks.Generate(problems)
	if err != nil {
		return err
	}
	problems.Split, problems.Questions = tasks.Test, 300
	unseen, err := tasks.Generate(problems)
	if err != nil {
		return err
	}

	fmt.Fprintf(out, "Training a step verifier on %d synthetic word problems...\n", len(seen))
	model, err := verifier.Train(ctx, seen, verifier.Settings{Training: training})
	if err != nil {
		return err
	}

	report, err := eval.Evaluate(ctx, model, unseen, eval.Settings{})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "\nOn %d unseen synthetic problems, which are far easier than real ones:\n", len(unseen))
	fmt.Fprintf(out, "  one sample       %5.1f%%\n  majority vote    %5.1f%%\n  verifier's pick  %5.1f%%\n",
		*report.Single, *report.Majority, *report.Pick)

	problem := assay.Problem{
		Question: "Ben has 16 stamps. Ben finds 5 more. Ben loses 3. Ben is given 4 more. How many stamps does Ben have now?",
	}
	solution := assay.Solution{Text: "Now Ben has 16 + 5 = 21 stamps. That makes 21 - 3 = 17 stamps. " +
		"Then Ben has 17 + 4 = 21 stamps. The answer is 21."}
	scores, err := model.Score(ctx, problem, []assay.Solution{solution})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "\n%s\n", problem.Question)
	for _, step := range scores[0].Steps {
		fmt.Fprintf(out, "  %.2f  %s\n", step.Value, step.Text)
		for _, fault := range step.Faults {
			fmt.Fprintf(out, "        ! %s\n", fault)
		}
	}
	return nil
}
