// Generate times a small decoder as it reads and writes, against llama.cpp and transformers.
// bench/README.md describes the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay"
	"github.com/assay/assay/bench/internal/command"
	"github.com/assay/assay/bench/internal/contest"
	"github.com/assay/assay/internal/hub"
	"github.com/assay/assay/internal/prompt"
	"github.com/assay/assay/tokenize"
)

const (
	temperature = 0.7
	opening     = "Once upon a time, in a small town by the sea," // so that hardly a sample ends early
)

// A job is to draw some samples of so many tokens, after a prompt of so many.
type job struct {
	name                    string
	prompt, samples, tokens int
}

var jobs = []job{{"samples", 300, 16, 100}, {"stream", 32, 1, 200}, {"reading", 8000, 1, 1}}

// onlyReads says that the job's speed counts the tokens of its prompt, and not those drawn.
func (j job) onlyReads() bool { return j.tokens == 1 }

// An engine does a job for a question, and returns how many tokens it drew and how long that took.
type engine struct {
	name string
	draw func(ctx context.Context, j job, question string) (tokens int, took time.Duration, err error)
}

type bench struct {
	model, python, llamaCpp string
	rounds                  int
}

func main() {
	var b bench
	flag.StringVar(&b.model, "model", "HuggingFaceTB/SmolLM2-360M-Instruct", "the decoder")
	flag.StringVar(&b.python, "python", "python3", "a Python that has bench/requirements.txt installed")
	flag.StringVar(&b.llamaCpp, "llamacpp", "", "llama.cpp's source, with llama-batched-bench and llama-quantize in build/bin")
	flag.IntVar(&b.rounds, "rounds", 3, "timed rounds")
	only := flag.String("only", "samples,stream,reading", "the jobs to run")
	flag.Parse()

	command.Run("generate", func(ctx context.Context) error {
		scratch, err := os.MkdirTemp("", "assay-bench")
		if err != nil {
			return err
		}
		return errors.Join(b.run(ctx, strings.Split(*only, ","), scratch), os.RemoveAll(scratch))
	})
}

func (b bench) run(ctx context.Context, only []string, scratch string) error {
	if b.llamaCpp == "" || b.rounds < 1 {
		return errors.New("it needs -llamacpp, which bench/README.md shows how to build, and at least one round")
	}
	folder, err := hub.Resolve(ctx, b.model, nil)
	if err != nil {
		return err
	}
	tokenizer, err := tokenize.Load(folder)
	if err != nil {
		return err
	}
	peers, err := b.llamaCppEngines(ctx, folder, scratch)
	if err != nil {
		return err
	}
	engines := slices.Concat([]engine{ours(folder, "int8"), ours(folder, "float32")}, peers,
		[]engine{b.transformers(folder, "bfloat16"), b.transformers(folder, "float32")})

	fmt.Printf("%s\n%s, rounds: %d\n", contest.Machine(), b.model, b.rounds)
	for _, name := range only {
		i := slices.IndexFunc(jobs, func(j job) bool { return j.name == name })
		if i < 0 {
			return fmt.Errorf("-only: there is no job %q", name)
		}
		j := jobs[i]
		fmt.Printf("\n%s: %d x %d tokens after a prompt of %d\n", j.name, j.samples, j.tokens, j.prompt)
		var sides []contest.Side
		for _, e := range engines {
			sides = append(sides, contest.Side{Name: e.name, Work: e.work(ctx, j, tokenizer)})
		}
		if err := contest.Run(ctx, os.Stdout, sides, b.rounds, "tokens/s"); err != nil {
			return err
		}
	}
	return nil
}

func (e engine) work(ctx context.Context, j job, tokenizer *tokenize.Tokenizer) contest.Work {
	return func(round int) (float64, error) {
		if round == 0 {
			return 0, nil // each round loads the model afresh, and warms it up
		}
		tokens, took, err := e.draw(ctx, j, question(tokenizer, j.prompt, round))
		if j.onlyReads() {
			tokens = j.prompt
		}
		return float64(tokens) / took.Seconds(), err
	}
}

// question is as long as it takes to fill the prompt. Each of its last words is one token.
func question(tokenizer *tokenize.Tokenizer, tokens, round int) string {
	words := strings.Fields("a king and two ships near the old clock with a lost map and three birds in a long winter and")
	var text strings.Builder
	fmt.Fprintf(&text, "%d. Write a very long story with", round)
	for i := range tokens - len(tokenizer.Encode(whole(text.String()))) {
		text.WriteString(" " + words[(round+i)%len(words)])
	}
	return text.String()
}

// whole is the text that is continued.
func whole(question string) string { return prompt.Plain(assay.Prompt{}, question) + opening }
