package main

import (
	"cmp"
	"errors"

	"github.com/spf13/pflag"

	"github.com/assay/assay/cmd/assay/internal/run"
)

func runFlags(f *pflag.FlagSet) func([]string) (work, error) {
	var r run.Python
	f.StringToStringVar(&r.Fields, "field", nil, "read one of Assay's fields from a field of the file, as `NAME=FIELD`: program=code")
	f.Lookup("field").DefValue = ""
	f.BoolVar(&r.Dates, "dates", false, "predefine datetime, relativedelta and timedelta, as PAL's date task does")
	f.DurationVar(&r.Time, "time", 0, "stop a program after this long (default 2.9s)")
	f.Int64Var(&r.Steps, "steps", 0, "stop a program after so many units of work; raise --time with it (default 60 million)")
	megabytes := f.Int32("memory", 0, "keep a program within so many `MB`, of which it may allocate half (default 192)")
	f.IntVar(&r.Depth, "depth", 0, "the most nested calls, whatever sys.setrecursionlimit says (default 10,000)")
	f.IntVar(&r.IntegerBits, "integer-bits", 0, "the size of the largest integer, in `bits` (default 1,048,576)")
	f.IntVar(&r.Output, "output", 0, "the most `bytes` that a program may print (default 1,048,576)")
	skipFlag(f, &r.Input)
	f.BoolVar(&r.JSON, "json", false, "write JSON Lines even on a terminal")
	return func(files []string) (work, error) {
		if len(files) == 0 {
			return nil, errors.New("no input: name a file, or - for standard input")
		}
		r.Files, r.Field, r.Memory = files, cmp.Or(r.Fields["program"], "program"), int64(*megabytes)<<20
		delete(r.Fields, "program") // the rest are the record's
		return &r, cmp.Or(r.Validate(), positive(f, "time", "steps", "memory", "depth", "integer-bits", "output"))
	}
}
