package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/assay/assay/cmd/assay/internal/solve"
	"github.com/assay/assay/discriminator"
)

// methodsOf names the methods to which a flag applies. One that is not listed applies to all.
var methodsOf = map[string]string{
	"model":       "rerank grace beam mcts pal",
	"samples":     "vote rerank grace pal",
	"tokens":      "vote rerank grace mcts",
	"max-tokens":  "greedy vote rerank mcts pal",
	"temperature": "vote rerank grace beam mcts pal",
	"top-k":       "vote rerank grace beam mcts pal",
	"top-p":       "vote rerank grace beam mcts pal",
	"calculator":  "greedy vote rerank grace beam mcts",
	"best-of-n":   "rerank",
	"confidence":  "vote rerank",
	"candidates":  "grace beam", "steps": "grace beam", "step-tokens": "grace beam",
	"beta": "grace", "rule": "grace", "rate-answers": "grace",
	"width": "beam mcts", "rank": "beam",
	"path-model": "mcts", "iterations": "mcts", "time": "mcts", "alpha": "mcts", "exploration": "mcts",
	"node-tokens": "mcts", "whole-steps": "mcts", "rollout-tokens": "mcts", "root-children": "mcts", "children": "mcts",
	"repeat-penalty": "mcts", "single-backup": "mcts", "keep-copies": "mcts",
	"task": "pal", "least-to-most": "pal", "shuffle": "pal",
}

func solveFlags(f *pflag.FlagSet) func([]string) (work, error) {
	var s solve.Solve
	var methods []string
	for _, m := range solve.Methods {
		methods = append(methods, m.Name)
	}
	method := f.String("method", "rerank", "the `method`: "+strings.Join(methods, ", "))
	checkModel := modelFlags(f, &s.Model, "the scorer's folder, Hugging Face `name` or URL (default: the built-in verifier; for pal, none)")
	f.IntVarP(&s.Samples, "samples", "n", 0, "solutions that vote (default 8; for grace and pal, 1)")
	f.IntVar(&s.Tokens, "tokens", 0, "go on until so many tokens are spent on a question")
	f.IntVar(&s.MaxTokens, "max-tokens", 0, "cut a solution off at so many tokens (default: by the generator or the method)")
	f.StringVar(&s.Tree, "tree", "", "also write a page of what was explored to this `file`")
	checkQuestions := questionFlags(f, &s.Questions)
	f.BoolVar(&s.BestOfN, "best-of-n", false, "take the best-scored solution, not the scorer's vote")
	checkConfidence := confidenceFlag(f, &s.Confidence)
	checkStepwise, checkSearch, checkPrograms := stepwiseFlags(f, &s), searchFlags(f, &s), programFlags(f, &s)
	for flag, names := range methodsOf {
		if names := strings.Fields(names); len(names) <= 2 {
			f.Lookup(flag).Usage = strings.Join(names, ", ") + ": " + f.Lookup(flag).Usage
		}
	}

	return func(files []string) (work, error) {
		if !slices.Contains(methods, *method) {
			return nil, fmt.Errorf("--method is %q, but must be one of %s", *method, strings.Join(methods, ", "))
		}
		s.Method = solve.Methods[slices.Index(methods, *method)]
		if s.Tree == "-" || s.Tree != "" && filepath.Clean(s.Tree) == filepath.Clean(s.Out) {
			return nil, errors.New("--tree needs a file of its own")
		}
		if err := cmp.Or(refuseOtherMethods(f, *method), checkModel(), checkConfidence(), checkQuestions(files)); err != nil {
			return nil, err
		}
		s.Settings["method"] = *method
		return &s, cmp.Or(positive(f, "samples", "tokens", "max-tokens"), checkStepwise(), checkSearch(), checkPrograms())
	}
}

func confidenceFlag(f *pflag.FlagSet, confidence *float64) (check func() error) {
	f.Float64Var(confidence, "confidence", 0, "draw in small waves, at most -n, and stop once the pick has this `chance`, such as 0.9")
	return func() error {
		if f.Changed("confidence") && !(*confidence > 0 && *confidence < 1) {
			return errors.New("--confidence must be above 0 and below 1, such as 0.9")
		}
		return nil
	}
}

func refuseOtherMethods(f *pflag.FlagSet, method string) (err error) {
	f.Visit(func(flag *pflag.Flag) {
		name := flag.Name
		if strings.HasPrefix(name, "model-") {
			name = "model"
		}
		if names := strings.Fields(methodsOf[name]); err == nil && len(names) > 0 && !slices.Contains(names, method) {
			err = fmt.Errorf("--%s does not apply to --method %s, only to %s", flag.Name, method, strings.Join(names, ", "))
		}
	})
	return err
}

func stepwiseFlags(f *pflag.FlagSet, s *solve.Solve) func() error {
	f.IntVar(&s.Candidates, "candidates", 0, "draws for each step (default 10; for each place in a beam, 4)")
	f.IntVar(&s.Steps, "steps", 15, "the most steps of a solution")
	f.IntVar(&s.StepTokens, "step-tokens", 60, "the most tokens of a step")
	s.Guided.Beta = f.Float64("beta", 0.7, "the scorer's weight against the generator's, from 0 to 1")
	rule := f.String("rule", "merged", "the `rule` for a candidate's score: merged, published, unnormalised or preprint")
	f.BoolVar(&s.Guided.RateAnswers, "rate-answers", false, "ask the scorer even when every candidate only states the answer")
	f.IntVar(&s.Width, "width", 0, "solutions in the beam (default 4), or iterations in a wave (default 8)")
	f.StringVar(&s.Rank, "rank", "", "rank by the last or the min of the steps' `ratings` (default: min for a discriminator)")
	return func() error {
		if beta := *s.Guided.Beta; !(beta >= 0 && beta <= 1) {
			return errors.New("--beta must be between 0 and 1")
		}
		s.Guided.Rule = map[string]discriminator.Rule{
			"published": discriminator.Published, "unnormalised": discriminator.Unnormalised, "preprint": discriminator.Preprint,
		}[*rule]
		return cmp.Or(oneOf("rule", *rule, "merged", "published", "unnormalised", "preprint"),
			oneOf("rank", s.Rank, "last", "min"), positive(f, "candidates", "steps", "step-tokens", "width"))
	}
}

func searchFlags(f *pflag.FlagSet, s *solve.Solve) func() error {
	m := &s.Search
	f.StringVar(&s.PathModel, "path-model", "", "the folder or `name` of the scorer of whole solutions (default: --model)")
	f.IntVar(&m.Iterations, "iterations", 0, "the most iterations (default 40, or 1,000 with --tokens or --time)")
	f.DurationVar(&m.Time, "time", 0, "the most time for a question")
	m.Alpha = f.Float64("alpha", 1, "the step score's weight against the path score's")
	m.Exploration = f.Float64("exploration", 0.2, "how much to favour nodes with few visits: the c of PUCT")
	f.IntVar(&m.NodeTokens, "node-tokens", 0, "tokens in a node (default 20)")
	f.BoolVar(&m.WholeSteps, "whole-steps", false, "make each node a line")
	f.IntVar(&m.RolloutTokens, "rollout-tokens", 0, "the most tokens of a roll-out (default 300)")
	f.IntVar(&m.RootChildren, "root-children", 0, "the most children of the root (default 20)")
	f.IntVar(&m.Children, "children", 0, "the most children of any other node (default 2)")
	f.Float64Var(&m.RepeatPenalty, "repeat-penalty", 0, "the penalty on a sibling's first token; 1 is none (default 1.2)")
	f.BoolVar(&m.KeepCopies, "keep-copies", false, "give a child that is drawn again a node of its own, as the authors' code does")
	f.BoolVar(&m.SingleBackup, "single-backup", false, "back both scores up in one visit, as the paper says")
	return func() error {
		if s.Method.Name == "mcts" && isGreedy(s.Sampling) {
			return errors.New("--temperature must be above 0, as a greedy search would find only one path")
		}
		return cmp.Or(m.Check(),
			positive(f, "iterations", "time", "node-tokens", "rollout-tokens", "root-children", "children", "repeat-penalty"))
	}
}

func programFlags(f *pflag.FlagSet, s *solve.Solve) func() error {
	p := &s.Programs
	f.StringVar((*string)(&p.Task), "task", "maths", "the prompt's `task`: maths, dates, objects, tables, counting or repeat-copy")
	f.BoolVar(&p.LeastToMost, "least-to-most", false, "split the question into sub-questions first")
	f.BoolVar(&p.Shuffle, "shuffle", false, "put the examples in an order that the seed chooses")
	return func() error {
		if s.Method.Name == "pal" && s.Samples > 1 && isGreedy(s.Sampling) {
			return errors.New("--temperature must be above 0 for several programs, or they would all be the same")
		}
		if p.LeastToMost {
			const why = "does not go with --least-to-most, which has prompts of its own"
			return cmp.Or(refuse(f, why, "prompt", "shots", "system"), p.Check())
		}
		return p.Check()
	}
}

func isGreedy(s solve.Sampling) bool { return s.Temperature != nil && *s.Temperature == 0 }
