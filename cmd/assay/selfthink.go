package main

import (
	"cmp"
	"errors"

	"github.com/spf13/pflag"

	"github.com/assay/assay/cmd/assay/internal/solve"
)

func selfthinkFlags(f *pflag.FlagSet) func([]string) (work, error) {
	var t solve.SelfThink
	s := &t.Settings
	f.StringArrayVar(&t.Files, "data", nil, "a `file` of questions with answers, and with references and samples if any; may be repeated")
	f.StringVar(&s.Out, "out", "", "the `folder` for the rounds; a run goes on from what it holds")
	f.StringVar(&t.Model, "model", "", "the step verifier's `folder` (default: the built-in verifier)")
	f.StringVar(&t.PathModel, "path-model", "", "the path verifier's `folder` (default: --model)")
	f.IntVar(&s.Rounds, "rounds", 3, "the most rounds")
	f.BoolVar(&s.AllRounds, "all-rounds", false, "go on although held-out accuracy has stopped rising")
	s.Threshold = f.Float64("threshold", 0.5, "the uncalibrated path score that a kept solution needs")
	f.StringArrayVar(&t.Validation, "validation", nil, "a `file` of held-out records (default: a tenth of the questions, at most 200)")
	f.IntVar(&s.Jobs, "jobs", 8, "questions to search at once")
	f.Uint64Var(&s.Seed, "seed", 0, "seed of everything random")
	f.IntVar(&s.GeneratorTraining.Steps, "generator-steps", 0, "steps of training for the generator in a round (default: three passes)")
	f.IntVar(&s.VerifierTraining.Steps, "verifier-steps", 0, "steps of training for each verifier in a round (default: three passes)")

	f.IntVar(&s.Search.Iterations, "iterations", 0, "iterations of a search (default 40)")
	f.IntVar(&s.Search.Tokens, "tokens", 0, "the most tokens of a search")
	f.DurationVar(&s.Search.Time, "time", 0, "the most time for a search")
	s.Search.Alpha = f.Float64("alpha", 1, "the step score's weight against the path score's")
	f.BoolVar(&s.Search.WholeSteps, "whole-steps", false, "make each node of a search a line")
	f.Float64Var(&s.Search.Temperature, "temperature", 0, "divide the logits by this (default 0.7)")
	checkGenerator, checkInput := generatorFlags(f, &t.Generator), inputFlags(f, &t.Input)

	return func(files []string) (work, error) {
		switch {
		case s.Out == "":
			return nil, errors.New("--out is required")
		case len(t.Files)+len(files) == 0:
			return nil, errors.New("--data is required")
		case !(*s.Threshold >= -1 && *s.Threshold <= 1):
			return nil, errors.New("--threshold must be between -1 and 1")
		}
		return &t, cmp.Or(checkGenerator(), checkInput(files), s.Search.Check(),
			positive(f, "rounds", "jobs", "generator-steps", "verifier-steps", "iterations", "tokens", "time", "temperature"))
	}
}
