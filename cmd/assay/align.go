package main

import (
	"cmp"
	"errors"

	"github.com/spf13/pflag"

	"github.com/assay/assay/cmd/assay/internal/run"
)

func alignFlags(f *pflag.FlagSet) func([]string) (work, error) {
	var a run.Align
	f.StringVar(&a.PairsFile, "pairs", "", "write the training pairs to this `file` as TRL's preference rows; - is standard output")
	f.StringVar(&a.StepwiseFile, "stepwise", "", "write the step labels to this `file` as TRL's stepwise rows; - is standard output")
	checkModel := modelFlags(f, &a.Model, "also report how many pairs the scorer of this folder, `name` or URL gets right")
	f.BoolVar(&a.JSON, "json", false, "write JSON Lines even on a terminal")
	f.BoolVar(&a.View, "view", false, "show the solutions side by side even in a file or a pipe")
	splitterFlag(f, &a.Pairing.Splitter)
	thoughtsFlag(f, &a.Pairing.Thoughts)
	checkPairing, checkInput := pairingFlags(f, &a.Pairing), inputFlags(f, &a.Input)
	return func(files []string) (work, error) {
		if a.PairsFile != "" && a.PairsFile == a.StepwiseFile {
			return nil, errors.New("--pairs and --stepwise need different files")
		}
		return &a, cmp.Or(checkModel(), checkInput(files), checkPairing())
	}
}

var pairingFlagNames = []string{"embedder", "gap", "threshold", "max-cost", "naive", "reference-first", "published"}

func pairingFlags(f *pflag.FlagSet, p *run.Pairing) func() error {
	f.StringVar(&p.Embedder, "embedder", "", "align with this sentence encoder, a Hugging Face `name` or a folder (default: built in)")
	f.Float64Var(&p.Align.Gap, "gap", 0, "the cost of a step with no partner (default 0.5)")
	f.Float64Var(&p.Align.Threshold, "threshold", 0, "the similarity from which steps pair at no cost (default: the embedder's)")
	f.Float64Var(&p.Align.MaxCost, "max-cost", 0, "drop samples that cost more to align (default: no limit, or 2 with --published)")
	f.BoolVar(&p.Align.Naive, "naive", false, "pair steps by position, as a baseline")
	f.BoolVar(&p.ReferenceFirst, "reference-first", false, "align with the reference, not the closest correct sample")
	f.BoolVar(&p.Published, "published", false, "call every extra or differing step wrong, as the paper does")
	return func() error { return positive(f, "gap", "threshold", "max-cost") }
}
