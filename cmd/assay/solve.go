package main

import (
	"cmp"

	"github.com/spf13/pflag"

	"github.com/assay/assay/internal/run"
)

func solveFlags(f *pflag.FlagSet) func([]string) (work, error) {
	var s run.Solve
	f.StringVar(&s.Method, "method", "rerank", "the `method`: greedy, vote or rerank")
	f.StringVar(&s.Model, "model", "", modelUsage)
	f.IntVarP(&s.Whole.N, "samples", "n", 0, "solutions to each question (default 8)")
	f.IntVar(&s.Whole.Tokens, "tokens", 0, "go on until so many tokens are spent on a question")
	f.IntVar(&s.Whole.MaxTokens, "max-tokens", 0, "cut a solution off at so many tokens (default: 256, or 512 on a server)")
	f.BoolVar(&s.Whole.BestOfN, "best-of-n", false, "rerank: take the best-scored solution, not the weighted vote")
	checkQuestions := questionFlags(f, &s.Questions)
	return func(files []string) (work, error) {
		return &s, cmp.Or(oneOf("method", s.Method, "greedy", "vote", "rerank"), checkQuestions(files),
			positive(f, "samples", "max-tokens", "tokens"))
	}
}
