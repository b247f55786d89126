package mcts_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"strings"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/assay/assay"
	"github.com/assay/assay/mcts"
	"github.com/assay/assay/verifier"
)

var problem = assay.Problem{Question: "Ann has 3 bags of 4 pens. She loses 2 pens. How many pens does she have left?"}

// careless stands in for a language model that usually gets the first step wrong.
func careless(_ context.Context, request assay.Request) (completions []assay.Completion, _ error) {
	random := rand.New(rand.NewPCG(request.Seed, 0))
	for len(completions) < request.N {
		pens := []int{12, 14, 14}[random.IntN(3)]
		text := fmt.Sprintf("She has 3 * 4 = %d pens.\nThen she has %[1]d - 2 = %d pens.\nThe answer is %[2]d.", pens, pens-2)
		if rest, ok := strings.CutPrefix(text, request.Prefix); ok {
			completions = append(completions, assay.Completion{Text: rest, Length: len(strings.Fields(rest))})
		}
	}
	return completions, nil
}

func ExampleSearch() {
	scorer := verifier.Default()
	result, err := mcts.Search(context.Background(), assay.GeneratorFunc(careless), scorer, scorer, problem,
		mcts.Settings{WholeSteps: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Attempts[result.Pick.Index].Text)
	fmt.Println("stopped after", result.Iterations, result.Stopped)
	// Output:
	// She has 3 * 4 = 12 pens.
	// Then she has 12 - 2 = 10 pens.
	// The answer is 10.
	// stopped after 40 iterations
}

// UCB1 takes the place of PUCT, and the lower of the two scores that of their sum.
func ExampleSettings_ownRules() {
	ucb1 := func(parent mcts.Stats, children []mcts.Stats, _ *rand.Rand) (best int) {
		bound := func(s mcts.Stats) float64 {
			return s.Total/float64(s.Visits) + math.Sqrt(2*math.Log(float64(parent.Visits))/float64(s.Visits))
		}
		for i, child := range children {
			if bound(child) > bound(children[best]) {
				best = i
			}
		}
		return best
	}
	scorer := verifier.Default()
	result, err := mcts.Search(context.Background(), assay.GeneratorFunc(careless), scorer, scorer, problem,
		mcts.Settings{WholeSteps: true, Select: ucb1, Combine: math.Min})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Pick.Answer)
	// Output: 10
}

func ExamplePUCT() {
	g := gorgonia.NewGraph()
	vector := func(name string, cells ...float32) *gorgonia.Node {
		return gorgonia.NodeFromAny(g, tensor.New(tensor.WithBacking(cells)), gorgonia.WithName(name))
	}
	totals, priors, visits := vector("totals", 1, 3, 0), vector("priors", 0.5, 0.2, 0.3), vector("visits", 4, 5, 0)
	c := gorgonia.NodeFromAny(g, float32(0.2), gorgonia.WithName("c"))

	ratings := gorgonia.Must(mcts.PUCT(totals, priors, c, visits, gorgonia.Must(gorgonia.Sum(visits))))
	if err := gorgonia.NewTapeMachine(g).RunAll(); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", ratings.Value().Data())
	// Output: [0.31 0.62 0.18]
}
