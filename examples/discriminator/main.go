// Discriminator follows GRACE on generated word problems: it aligns a wrong solution with a right one, builds training
// pairs, trains a max-margin discriminator, and rates candidates for a next step. It needs no network and no data.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/assay/assay"
	"github.com/assay/assay/align"
	"github.com/assay/assay/discriminator"
	"github.com/assay/assay/tasks"
)

func main() {
	// The time limit is for slow machines; most finish the steps before it.
	training := assay.Training{Width: 64, Layers: 2, Steps: 1200, Time: 50 * time.Second}
	if err := run(context.Background(), os.Stdout, training); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, training assay.Training) error {
	problems := tasks.Settings{Task: tasks.WordProblems, Questions: 5000, Samples: 6}
	seen, err := tasks.Generate(problems)
	if err != nil {
		return err
	}
	problems.Split, problems.Questions = tasks.Test, 300
	unseen, err := tasks.Generate(problems)
	if err != nil {
		return err
	}
	if err := showAlignment(ctx, out, unseen[0]); err != nil {
		return err
	}

	fmt.Fprintf(out, "\nTraining on the pairs of %d synthetic problems...\n", len(seen))
	model, err := discriminator.Train(ctx, seen, discriminator.Settings{Training: training})
	if err != nil {
		return err
	}

	pairs, _, err := discriminator.BuildPairs(ctx, unseen, discriminator.PairSettings{})
	if err != nil {
		return err
	}
	accuracy, err := discriminator.Measure(ctx, model, pairs)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "On unseen problems it prefers the right step in %v.\n", accuracy)
	return showRatings(ctx, out, model)
}

func showAlignment(ctx context.Context, out io.Writer, record assay.Record) error {
	comparisons, err := discriminator.Compare(ctx, record, discriminator.PairSettings{})
	if err != nil {
		return err
	}
	step := func(steps []string, i int) string {
		if i == align.None {
			return ""
		}
		return steps[i]
	}
	c := comparisons[0]
	fmt.Fprintf(out, "%s\n  %-42s %s\n", record.Question, "a wrong solution", "a right one")
	for i, column := range c.Alignment.Columns {
		fmt.Fprintf(out, "  %-42s %-42s %s\n", step(c.Steps, column.Sample), step(c.Right, column.Reference), c.Verdicts[i])
	}
	for _, pair := range c.Pairs {
		fmt.Fprintf(out, "Pair: after %d steps, %q is right and %q is wrong.\n", len(pair.Prefix), pair.Right, pair.Wrong)
	}
	return nil
}

func showRatings(ctx context.Context, out io.Writer, model *discriminator.Model) error {
	problem := assay.Problem{
		Question: "Ben has 16 stamps. Ben finds 5 more. Ben loses 3. Ben is given 4 more. How many stamps does Ben have now?",
	}
	prefix := []string{"Now Ben has 16 + 5 = 21 stamps."}
	ratings, err := model.Rate(ctx, problem, prefix, []string{
		"That makes 21 - 3 = 18 stamps.", "That makes 21 - 3 = 17 stamps.",
		"That makes 21 + 3 = 24 stamps.", "That makes 21 - 7 = 14 stamps.",
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "\n%s\n%s What next?\n", problem.Question, prefix[0])
	for _, rating := range ratings {
		fmt.Fprintf(out, "  %+.2f  %s\n", rating.Raw, rating.Text)
	}
	return nil
}
