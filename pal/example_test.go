package pal_test

import (
	"context"
	"fmt"
	"log"
	"os/exec"
	"strings"
	"time"

	"github.com/assay/assay"
	"github.com/assay/assay/pal"
)

func ExampleSolve() {
	// Any generator will do. This one stands in for a model.
	generator := assay.GeneratorFunc(func(context.Context, assay.Request) ([]assay.Completion, error) {
		return []assay.Completion{
			{Text: "```python\ndef solution():\n    return 1234 * 56\n```"},
			{Text: "Here is the code:\nanswer = crates * 56"},
			{Text: "print(56 * 1234.0)"},
		}, nil
	})
	problem := assay.Problem{Question: "A crate holds 56 pears. How many do 1,234 crates hold?"}
	outcome, err := pal.Solve(context.Background(), generator, problem, pal.Settings{Samples: 3})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome.Pick.Answer)
	fmt.Println(outcome.Attempts[1].Failure)
	// Output:
	// 69104
	// line 1: NameError: name 'crates' is not defined
}

func ExampleSandbox() {
	fmt.Println(pal.Sandbox{}.Run(context.Background(), "from fractions import Fraction\nanswer = Fraction(1, 3) + 2"))
	// Output: 7/3 <nil>
}

// A real Python can import sympy. It is no sandbox: a program can do whatever the user can, such as delete files or
// reach the network. Use one only inside a container or a machine that you can afford to lose.
func ExampleRunner() {
	const report = "\nprint(solution() if 'solution' in dir() else answer)"
	python := pal.RunnerFunc(func(ctx context.Context, program string) (string, error) {
		ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
		defer cancel()
		command := exec.CommandContext(ctx, "python3", "-")
		command.Stdin, command.WaitDelay = strings.NewReader(program+report), time.Second
		output, err := command.Output()
		lines := strings.Split(strings.TrimSpace(string(output)), "\n")
		return lines[len(lines)-1], err
	})
	// Pass it to Solve as Settings.Runner, or to Judge and Scorer.
	fmt.Println(python.Run(context.Background(), "from sympy import solve, Symbol\nx = Symbol('x')\nanswer = solve(3*x - 12)[0]"))
}
