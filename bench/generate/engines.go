package main

import (
	"bytes"
	"context"
	_ "embed" // so that the benchmark runs from any folder
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay"
	"github.com/assay/assay/generator/local"
)

func ours(folder, precision string) engine {
	return engine{"Assay in " + precision, func(ctx context.Context, j job, question string) (tokens int, took time.Duration, err error) {
		g, err := local.Open(ctx, folder, local.Settings{Prompt: &assay.Prompt{}, Layout: local.Plain, Precision: precision})
		if err != nil {
			return 0, 0, err
		}
		if _, err := g.Generate(ctx, assay.Request{Problem: assay.Problem{Question: "Warm up"}, N: 1, MaxTokens: 2}); err != nil {
			return 0, 0, err
		}
		start := time.Now()
		completions, err := g.Generate(ctx, assay.Request{
			Problem: assay.Problem{Question: question}, Prefix: opening,
			N: j.samples, MaxTokens: j.tokens, Sampling: assay.Sampling{Temperature: temperature},
		})
		for _, c := range completions {
			tokens += c.Length
		}
		return tokens, time.Since(start), err
	}}
}

//go:embed transformers_peer.py
var peerProgram string

func (b bench) transformers(folder, dtype string) engine {
	return engine{"transformers in " + dtype, func(ctx context.Context, j job, question string) (int, time.Duration, error) {
		order, err := json.Marshal(map[string]any{
			"model": folder, "dtype": dtype, "threads": runtime.GOMAXPROCS(0),
			"prompt": whole(question), "samples": j.samples, "tokens": j.tokens, "temperature": temperature,
		})
		if err != nil {
			return 0, 0, err
		}
		var reply struct{ Seconds float64 }
		err = runPeer(ctx, &reply, b.python, "-c", peerProgram, string(order))
		return j.samples * j.tokens, seconds(reply.Seconds), err
	}}
}

// llamaCppEngines converts the model. Whether flash attention is faster depends on the job, so each format runs both ways.
func (b bench) llamaCppEngines(ctx context.Context, folder, scratch string) (engines []engine, err error) {
	source, programs := filepath.Join(scratch, "source.gguf"), filepath.Join(b.llamaCpp, "build", "bin")
	if err := runPeer(ctx, nil, b.python, filepath.Join(b.llamaCpp, "convert_hf_to_gguf.py"), "--outfile", source, folder); err != nil {
		return nil, err
	}
	for _, format := range []string{"Q8_0", "Q4_0"} {
		weights := filepath.Join(scratch, format+".gguf")
		if err := runPeer(ctx, nil, filepath.Join(programs, "llama-quantize"), source, weights, format); err != nil {
			return nil, err
		}
		for _, flash := range []string{"on", "off"} {
			draw := func(ctx context.Context, j job, _ string) (int, time.Duration, error) {
				var reply struct{ T float64 }
				threads := strconv.Itoa(runtime.GOMAXPROCS(0))
				sizes := fmt.Sprintf("-npp %d -npl %d -ntg %d -c %d", j.prompt, j.samples, j.tokens, j.prompt+j.samples*j.tokens)
				err := runPeer(ctx, &reply, filepath.Join(programs, "llama-batched-bench"), append(strings.Fields(sizes),
					"-m", weights, "-t", threads, "-tb", threads, "-fa", flash, "-pps", "-kvu", "--output-format", "jsonl")...)
				return j.samples * j.tokens, seconds(reply.T), err
			}
			engines = append(engines, engine{fmt.Sprintf("llama.cpp in %s, flash attention %s", format, flash), draw})
		}
	}
	return engines, nil
}

// runPeer runs a program, and reads the JSON that it prints into reply, unless that is nil.
func runPeer(ctx context.Context, reply any, program string, arguments ...string) error {
	var log bytes.Buffer
	peer := exec.CommandContext(ctx, program, arguments...)
	peer.Stderr = &log
	output, err := peer.Output()
	if err == nil && reply != nil {
		err = json.Unmarshal(output, reply)
	}
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, &log)
	}
	return nil
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
