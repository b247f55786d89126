package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/assay/assay/cmd/assay/internal/run"
	"github.com/assay/assay/steps"
)

// inputFlags declares what every verb that reads files of records takes, and returns its check.
func inputFlags(f *pflag.FlagSet, in *run.Input) func(files []string) error {
	skipFlag(f, in)
	return readingFlags(f, in)
}

func skipFlag(f *pflag.FlagSet, in *run.Input) {
	f.BoolVar(&in.SkipBad, "skip-bad", false, "report a record that fails, go on without it, and count such records at the end")
}

// readingFlags declares how records and their answers are read, and returns its check.
func readingFlags(f *pflag.FlagSet, in *run.Input) func(files []string) error {
	f.StringToStringVar(&in.Fields, "field", nil, "read one of Assay's fields from a field of the file, as `NAME=FIELD`: question=Aufgabe")
	f.Float64Var(&in.Judge.Tolerance, "tolerance", 0, "count numbers this close as the same answer")
	f.Float64Var(&in.Judge.RelativeTolerance, "relative-tolerance", 0, "also numbers that differ by this `share` of the larger: 0.01 is 1%")
	f.IntVar(&in.Judge.SignificantFigures, "significant-figures", 0, "also numbers that agree when rounded to so many `figures`")
	f.Lookup("field").DefValue = ""
	return func(files []string) error {
		if in.Files = append(in.Files, files...); len(in.Files) == 0 {
			return errors.New("no input: name a file, or - for standard input")
		}
		if !(in.Judge.Tolerance >= 0) {
			return errors.New("--tolerance cannot be negative")
		}
		if share := in.Judge.RelativeTolerance; !(share >= 0 && share < 1) {
			return errors.New("--relative-tolerance must be at least 0 and below 1: 0.01 is 1%")
		}
		return cmp.Or(positive(f, "significant-figures"), in.Validate())
	}
}

func thoughtsFlag(f *pflag.FlagSet, thoughts *bool) {
	f.BoolVar(thoughts, "thoughts", false, "read a reasoning model's thoughts as well as its reply")
}

func splitterFlag(f *pflag.FlagSet, s *steps.Splitter) {
	f.TextVar(s, "split", steps.Sentences, "the `unit` of a step: sentences, lines, paragraphs or numbered")
}

// oneOf checks a flag's value, which may be left empty.
func oneOf(flag, value string, allowed ...string) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("--%s is %q, but must be one of %s", flag, value, strings.Join(allowed, ", "))
}

// refuse reports the first of the flags that was given although it does not apply.
func refuse(f *pflag.FlagSet, why string, flags ...string) error {
	for _, flag := range flags {
		if f.Changed(flag) {
			return fmt.Errorf("--%s %s", flag, why)
		}
	}
	return nil
}

// positive reports the first of the numeric flags that was set to zero or less.
func positive(f *pflag.FlagSet, flags ...string) error {
	for _, flag := range flags {
		if value := f.Lookup(flag).Value.String(); f.Changed(flag) && (value[0] == '-' || value == "0" || value == "0s" || value == "NaN") {
			return fmt.Errorf("--%s is %s, but must be above 0", flag, value)
		}
	}
	return nil
}
