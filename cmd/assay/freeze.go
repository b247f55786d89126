package main

import (
	"cmp"
	"errors"

	"github.com/spf13/pflag"

	root "github.com/assay/assay"
	"github.com/assay/assay/cmd/assay/internal/run"
)

// freezeFlags declares how a model is trained on a frozen base, and returns its check.
func freezeFlags(f *pflag.FlagSet, t *run.Train) func() error {
	var s root.Freeze
	freeze := f.Bool("freeze", false, "run the base once, keep its states on disk, and train only a head on them")
	f.IntVar(&s.TopLayers, "top-layers", 0, "with --freeze, also train so many of the base's last layers")
	f.StringVar(&s.Cache, "state-cache", "", "the `folder` of a frozen base's states (default: assay/states in the user's cache)")
	size := f.String("state-cache-size", "", "the most that this folder holds, as a `size` such as 512MB (default 10GB)")
	f.StringVar(&t.Guide, "guide", "", "a step verifier's `folder`, whose logit the head on a frozen base reads too, or \"none\"\n"+
		"(default: the built-in verifier, unless --no-evidence is given)")
	f.BoolVar(&s.Whole, "whole", false, "copy a frozen base into the model's folder, which otherwise only names it")
	f.BoolVar(&t.GeneratorPrompt, "generator-prompt", false, "give a frozen base the prompt that solve gives it as a generator,\n"+
		"so that a search can score from the states of its own writing")

	return func() (err error) {
		if !*freeze {
			return cmp.Or(oneOf("precision", t.Training.Precision, "float32", "bfloat16"),
				refuse(f, "needs --freeze", "top-layers", "state-cache", "state-cache-size", "guide", "whole", "generator-prompt"))
		}
		s.Precision, t.Training.Precision = t.Training.Precision, "" // the base does nearly all the work
		if t.Training.Base == "" {
			return errors.New("--freeze needs a --base")
		}
		if t.GeneratorPrompt && t.Training.Base == run.BuiltIn {
			return errors.New("--generator-prompt needs a --base that can generate")
		}
		if f.Changed("state-cache-size") {
			s.CacheBytes, err = parseSize("state-cache-size", *size)
		}
		if s.TopLayers < 0 {
			return errors.New("--top-layers cannot be negative")
		}
		if t.Training.Freeze = &s; t.Guide == "" && !t.Training.NoEvidence {
			t.Guide = run.BuiltIn
		}
		return cmp.Or(err, oneOf("precision", s.Precision, "float32", "int8"))
	}
}
