// Bench times Assay against PyTorch, ONNX Runtime and OpenVINO, in alternating rounds on the same solutions.
// README.md describes the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/bench/internal/command"
	"github.com/assay/assay/bench/internal/contest"
)

const base = "sentence-transformers/all-MiniLM-L6-v2"

// A comparison is one table of the report.
type comparison struct {
	name, title, unit string
	prepare           func(*bench, context.Context) ([]contest.Side, error) // nil for the one that has no peer
}

var comparisons = []comparison{
	{"path", "path scoring", "solutions/s", (*bench).pathExactly},
	{"int8", "path scoring in int8", "solutions/s", (*bench).pathInInt8},
	{"train", "training a path verifier, batches of 16", "solutions/s", (*bench).trainingExactly},
	{"train-bfloat16", "the same in bfloat16", "solutions/s", (*bench).trainingInBFloat16},
	{"steps", "step-scoring 16 solutions of a question", "solutions/s", (*bench).stepScoring},
	{"candidates", "rating 20 candidates after four steps", "candidates/s", (*bench).rating},
	{"matmul", "MiniLM's matrix products on one core", "GFLOP/s", (*bench).products},
	{"reward", "a reward model in the shape of Qwen3-0.6B, on 16 solutions of a question", "solutions/s", (*bench).rewardExactly},
	{"reward-int8", "the same in int8", "solutions/s", (*bench).rewardInInt8},
	{name: "reward-memory", title: "peak memory of a process that loads that model and scores"},
}

// A bench holds the flags, and the peer once a comparison has needed it.
type bench struct {
	python, data string
	rounds       int
	quick        bool
	peer         *peer
	folder       string // of the reward model
	temporary    string
}

func main() {
	var b bench
	flag.StringVar(&b.python, "python", "python3", "a Python that has bench/requirements.txt installed")
	flag.StringVar(&b.data, "data", filepath.Join(os.Getenv("ASSAY_DATA"), "pools", "genrm-dev.jsonl.gz"),
		"labelled solutions, at least 16 for each question")
	flag.IntVar(&b.rounds, "rounds", 5, "timed rounds for each comparison")
	flag.BoolVar(&b.quick, "quick", false, "only check that it runs: one small round, and the peer is not tuned")
	flag.StringVar(&b.folder, "reward", "", "a decoder's folder to use as the reward model, in place of random weights")
	isErrand := flag.Bool("errand", false, "be the process whose memory reward-memory measures")
	only := flag.String("only", names(), "the comparisons to run")
	flag.Parse()

	command.Run("bench", func(ctx context.Context) error {
		if *isErrand {
			return runErrand(ctx, os.Stdin, os.Stdout)
		}
		err := b.run(ctx, strings.Split(*only, ","))
		return errors.Join(err, b.peer.close(), os.RemoveAll(b.temporary))
	})
}

func names() string {
	var all []string
	for _, c := range comparisons {
		all = append(all, c.name)
	}
	return strings.Join(all, ",")
}

func (b *bench) run(ctx context.Context, only []string) error {
	var chosen []comparison
	for _, name := range only {
		i := slices.IndexFunc(comparisons, func(c comparison) bool { return c.name == name })
		if i < 0 {
			return fmt.Errorf("-only: %q is none of %s", name, names())
		}
		chosen = append(chosen, comparisons[i])
	}
	if b.quick {
		b.rounds = 1
		fmt.Println("A quick run: its figures mean nothing.")
	}
	if b.rounds < 1 {
		return errors.New("-rounds must be at least 1")
	}
	fmt.Printf("%s\n%s and float32 unless stated, rounds: %d\n", contest.Machine(), base, b.rounds)
	for _, c := range chosen {
		if err := b.compare(ctx, c); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	if b.peer != nil {
		fmt.Printf("\n%s\n", b.peer.versions)
	}
	return nil
}

func (b *bench) compare(ctx context.Context, c comparison) error {
	fmt.Printf("\n%s: %s\n", c.name, c.title)
	if c.prepare == nil {
		return b.footprints(ctx)
	}
	sides, err := c.prepare(b, ctx)
	if err != nil {
		return err
	}
	return contest.Run(ctx, os.Stdout, sides, b.rounds, c.unit)
}
