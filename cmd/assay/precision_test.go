package main

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/cmd/assay/internal/run"
	"github.com/assay/assay/internal/nn/kernel"
)

func TestPrecisionReachesTheModel(t *testing.T) {
	score := func(flags ...string) float64 {
		return rows[scoredRecord](t, assay(t, oneLine(eggs), append([]string{"score", "-"}, flags...)...).out)[0].Samples[1].Score
	}
	exact, named, rounded := score(), score("--precision", "float32"), score("--precision", "int8")
	if named != exact || rounded == exact || math.Abs(rounded-exact) > 0.02 {
		t.Errorf("%v by default, %v in float32 and %v in int8", exact, named, rounded)
	}
	wantIn(t, assay(t, oneLine(eggs), "eval", "--precision", "int8", "--against", "default", "-").out, "built-in verifier in int8")
}

func TestTrainingTakesBFloat16WhereTheProcessorHasIt(t *testing.T) {
	data := problems(t, "4")
	weights := func(precision string) string {
		out := t.TempDir()
		assay(t, data, "train", "-", "--out", out, "--width", "32", "--layers", "1", "--steps", "2", "--precision", precision)
		return read(t, filepath.Join(out, "model.safetensors"))
	}
	if differ := weights("bfloat16") != weights("float32"); differ != kernel.HasPairs() {
		t.Errorf("the weights differ: %t", differ)
	}
}

func TestWrongPrecisionIsWrongUsage(t *testing.T) {
	for _, args := range [][]string{
		{"score", "--precision", "int4", "-"}, {"eval", "--precision", "int4", "-"}, {"serve", "--precision", "int4"},
		{"eval", "--precision", "int8", "--scores", "score", "-"}, {"train", "-", "--out", "m", "--precision", "int8"},
		{"train", "-", "--out", "m", "--base", "default", "--freeze", "--precision", "bfloat16"},
	} {
		if o := call(t, run.Console{}, "", args...); o.code != 2 || !strings.Contains(o.err, "--precision") {
			t.Errorf("%v: %+v", args, o)
		}
	}
}
