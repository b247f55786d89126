package main

import (
	"cmp"
	"errors"

	"github.com/spf13/pflag"

	"github.com/assay/assay/cmd/assay/internal/run"
)

func trainFlags(f *pflag.FlagSet) func([]string) (work, error) {
	var t run.Train
	s := &t.Training
	f.StringArrayVar(&t.Files, "data", nil, "a `file` of labelled solutions, or of references for a generator; may be repeated")
	f.StringVar(&s.Out, "out", "", "the `folder` to write")
	f.StringVar(&t.Kind, "kind", "", "the `kind`: step, path, both (together, in OUT/step and OUT/path), discriminator or generator\n"+
		"(default: step, or the kind of verifier that is adapted)")
	f.StringVar(&t.PathBase, "path-base", "", "with --kind both, the `base` of the path verifier (default: --base)")
	f.BoolVar(&t.Programs, "programs", false, programsUsage)
	f.StringVar(&s.Base, "base", "", "the model to start from: a Hugging Face `name`, a folder,\n"+
		"or \"default\" for the built-in verifier (default: none, so from scratch)")
	checkBase := formFlags(f, &t.Base)
	f.DurationVar(&s.Time, "time", 0, "train for this long, such as 20m")
	f.IntVar(&s.Steps, "steps", 0, "train for so many steps (default: three passes, within 200 to 5,000)")
	f.Uint64Var(&s.Seed, "seed", 0, "seed of everything random")
	f.BoolVar(&s.Resume, "resume", false, "go on from the checkpoint, or start afresh if there is none")
	f.IntVar(&s.CheckpointEvery, "checkpoint-every", 0, "save every so many `steps` (default: every minute)")
	f.StringArrayVar(&t.Validation, "validation", nil, "a `file` of held-out records (default: a share of the questions)")
	f.StringVar(&t.Loss, "loss", "", "the loss's `name`: combined (default), squared, cross-entropy or pairwise;\n"+
		"for a discriminator max-margin (default), pairwise or cross-entropy")
	f.BoolVar(&s.NoEvidence, "no-evidence", false, "read text alone, without what Assay computes about its arithmetic, as the papers do")
	f.BoolVar(&t.NoLanguageLoss, "no-language-loss", false, "leave out the language-model loss of a step verifier that reads left to right")
	f.Float64Var(&s.Rate, "rate", 0, "peak learning rate (default: by the base)")
	f.IntVar(&s.BatchSize, "batch", 0, "solutions in a batch (default 16; 32 for a discriminator)")
	f.Float64Var(&s.Dropout, "dropout", 0.1, "share of activations dropped after each block")
	f.StringVar(&s.Precision, "precision", "", "the `type` of the matrix products: float32 (default), or bfloat16, which some\n"+
		"processors do faster; with --freeze, that in which the base runs: float32, or the faster int8")
	f.IntVar(&s.Width, "width", 0, "width of a model from scratch, a multiple of 32 (default 128)")
	f.IntVar(&s.Layers, "layers", 0, "layers of a model from scratch (default 3)")
	splitterFlag(f, &s.Splitter)
	thoughtsFlag(f, &s.Thoughts)
	checkInput := inputFlags(f, &t.Input)

	checkFreezing := freezeFlags(f, &t)

	f.StringVar(&t.Layout, "layout", "", "a discriminator's `layout`: tree (default), or whole as published")
	f.Float64Var(&t.Margin, "margin", 0, "a discriminator's margin (default 1)")
	checkPairing := pairingFlags(f, &t.Pairing)
	for _, flag := range pairingFlagNames {
		f.Lookup(flag).Usage = "for a discriminator, " + f.Lookup(flag).Usage
	}

	return func(files []string) (work, error) {
		if s.Out == "" {
			return nil, errors.New("--out is required")
		}
		if len(t.Files)+len(files) == 0 {
			return nil, errors.New("--data is required")
		}
		if !(s.Dropout >= 0 && s.Dropout < 1) {
			return nil, errors.New("--dropout must be at least 0 and below 1")
		}
		s.Dropout = cmp.Or(s.Dropout, -1) // the library's 0 means its default

		forKind := cmp.Or(
			oneOf("loss", t.Loss, "combined", "squared", "cross-entropy", "pairwise"),
			refuse(f, "needs --kind discriminator", append(pairingFlagNames, "layout", "margin")...))
		switch t.Kind {
		case "discriminator":
			forKind = cmp.Or(oneOf("loss", t.Loss, "max-margin", "pairwise", "cross-entropy"), oneOf("layout", t.Layout, "tree", "whole"))
		case "generator":
			forScorers := []string{"loss", "no-evidence", "no-language-loss", "split", "thoughts", "programs", "freeze", "top-layers"}
			forKind = cmp.Or(refuse(f, "is for scorers, not --kind generator", forScorers...), forKind)
		}
		if t.Kind != "both" {
			forKind = cmp.Or(forKind, refuse(f, "needs --kind both", "path-base"))
		}
		return &t, cmp.Or(oneOf("kind", t.Kind, "step", "path", "discriminator", "generator", "both"), forKind, checkInput(files), checkPairing(),
			checkBase(), checkFreezing(),
			positive(f, "time", "steps", "checkpoint-every", "rate", "batch", "width", "layers", "margin"))
	}
}
