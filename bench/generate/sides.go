package main

import (
	"bytes"
	"context"
	_ "embed" // so that the benchmark runs from any folder
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay"
	"github.com/assay/assay/generator/local"
)

func ours(precision string) side {
	return side{"Assay, " + precision, func(ctx context.Context, question string) (tokens int, took time.Duration, err error) {
		g, err := local.Open(ctx, model, local.Settings{Prompt: &assay.Prompt{}, Layout: local.Plain, Precision: precision})
		if err != nil {
			return 0, 0, err
		}
		start := time.Now()
		completions, err := g.Generate(ctx, assay.Request{
			Problem: assay.Problem{Question: question}, Prefix: opening,
			N: samples, MaxTokens: sampleTokens, Sampling: assay.Sampling{Temperature: temperature},
		})
		for _, c := range completions {
			tokens += c.Length
		}
		return tokens, time.Since(start), err
	}}
}

//go:embed transformers_peer.py
var peerProgram string

func transformers(python, dtype string) side {
	return side{"transformers, " + dtype, func(ctx context.Context, question string) (int, time.Duration, error) {
		job, err := json.Marshal(map[string]any{
			"model": model, "dtype": dtype, "threads": runtime.GOMAXPROCS(0),
			"prompt": whole(question), "samples": samples, "tokens": sampleTokens, "temperature": temperature,
		})
		if err != nil {
			return 0, 0, err
		}
		peer := exec.CommandContext(ctx, python, "-c", peerProgram, string(job))
		peer.Stderr = os.Stderr
		output, err := peer.Output()
		if err != nil {
			return 0, 0, err
		}
		var reply struct {
			Tokens  int
			Seconds float64
		}
		err = json.Unmarshal(output, &reply)
		return reply.Tokens, time.Duration(reply.Seconds * float64(time.Second)), err
	}}
}

// served sends all the samples at once, since Ollama has no n.
func served(url string) side {
	return side{"Ollama", func(ctx context.Context, question string) (int, time.Duration, error) {
		if _, err := askOllama(ctx, url, opening, 0, 1); err != nil { // it loads the model on the first request
			return 0, 0, err
		}
		var tokens atomic.Int64
		var group errgroup.Group
		start := time.Now()
		for seed := range samples {
			group.Go(func() error {
				n, err := askOllama(ctx, url, whole(question), seed, sampleTokens)
				tokens.Add(n)
				return err
			})
		}
		err := group.Wait()
		return int(tokens.Load()), time.Since(start), err
	}}
}

func askOllama(ctx context.Context, url, prompt string, seed, tokens int) (int64, error) {
	body, err := json.Marshal(map[string]any{
		"model": "smollm2", "prompt": prompt, "raw": true, "stream": false, "options": map[string]any{
			"num_predict": tokens, "num_thread": runtime.GOMAXPROCS(0), "seed": seed + 1,
			"temperature": temperature, "top_k": 0, "top_p": 1, "repeat_penalty": 1,
		},
	})
	if err != nil {
		return 0, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url+"/api/generate", bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer func() { _ = response.Body.Close() }()
	var reply struct {
		Tokens int64 `json:"eval_count"`
		Error  string
	}
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil {
		return 0, err
	}
	if response.StatusCode != http.StatusOK {
		return 0, fmt.Errorf("%s: %s", response.Status, reply.Error)
	}
	return reply.Tokens, nil
}
