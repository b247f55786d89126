package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay"
	"github.com/assay/assay/bench/internal/contest"
	"github.com/assay/assay/internal/nn/kernel"
	"github.com/assay/assay/internal/nn/transformer"
	"github.com/assay/assay/steps"
	"github.com/assay/assay/tokenize"
	"github.com/assay/assay/verifier"
)

// rewardFolder has the peer write a reward model of random weights in the shape of Qwen3-0.6B, unless there is one.
func (b *bench) rewardFolder(ctx context.Context) (_ string, err error) {
	if b.folder != "" {
		return b.folder, nil
	}
	if err := b.needPeer(ctx); err != nil {
		return "", err
	}
	if b.temporary, err = os.MkdirTemp("", "assay-bench"); err != nil {
		return "", err
	}
	b.folder = b.temporary
	task := request{Task: "make", Folder: b.folder, Layers: 28}
	if b.quick {
		task.Layers = 1
	}
	_, err = b.peer.ask(task)
	return b.folder, err
}

func (b *bench) rewardExactly(ctx context.Context) ([]contest.Side, error) {
	return b.reward(ctx, "float32")
}
func (b *bench) rewardInInt8(ctx context.Context) ([]contest.Side, error) {
	return b.reward(ctx, "int8")
}

// reward gives both sides one question in a round.
func (b *bench) reward(ctx context.Context, precision string) ([]contest.Side, error) {
	rounds, err := deal(b, 1, sixteenOpenings)
	if err != nil {
		return nil, err
	}
	folder, err := b.rewardFolder(ctx)
	if err != nil {
		return nil, err
	}
	m, err := verifier.Open(ctx, folder, verifier.Options{Precision: precision})
	if err != nil {
		return nil, err
	}
	calls := func(round int) [][]text { return [][]text{textsOf(rounds[round]...)} }
	return b.against(ctx, "reward", calls, scoring(ctx, m, rounds, 1))
}

// An errand is one record for a fresh process to score, so that its peak memory is that of loading and scoring alone.
type errand struct {
	Folder, Precision, Question string
	Solutions                   []assay.Solution
}

type footprint struct{ Seconds, PeakBytes float64 }

// footprints prints the memory for 16 solutions and for one long reply, and how fast that is read.
func (b *bench) footprints(ctx context.Context) error {
	records, err := take(b, 12, sixteenOpenings)
	if err != nil {
		return err
	}
	folder, err := b.rewardFolder(ctx)
	if err != nil {
		return err
	}
	config, long, tokens, err := b.longReply(folder, textsOf(records...))
	if err != nil {
		return err
	}
	limit := kernel.PeakGFLOPS() * float64(runtime.GOMAXPROCS(0))
	fmt.Printf("  the weights are %.2f GB in BF16, as stored; the float32 limit is %.0f GFLOP/s\n",
		float64(config.Memory(kernel.BFloat16, 0))/1e9, limit)
	for _, name := range []string{"float32", "int8"} {
		precision, _ := kernel.ParsePrecision(name, kernel.BFloat16)
		weights := float64(config.Memory(precision, 0))
		f, err := send(ctx, errand{folder, name, records[0].Question, records[0].Solutions()})
		if err != nil {
			return err
		}
		fmt.Printf("  %-8s 16 solutions  %5.2f GB, %.2f times the %.2f GB of weights that it holds\n",
			name, f.PeakBytes/1e9, f.PeakBytes/weights, weights/1e9)
		if f, err = send(ctx, errand{folder, name, records[0].Question, []assay.Solution{{Text: long}}}); err != nil {
			return err
		}
		rate := operations(config, tokens) / 1e9 / f.Seconds
		fmt.Printf("  %-8s %5d tokens  %5.2f GB, %.1f s, %.0f GFLOP/s, %.0f%% of that limit\n",
			name, tokens, f.PeakBytes/1e9, f.Seconds, rate, 100*rate/limit)
	}
	return nil
}

// longReply joins solutions until they have 8,000 tokens.
func (b *bench) longReply(folder string, texts []text) (config transformer.Config, reply string, tokens int, err error) {
	data, err := os.ReadFile(filepath.Join(folder, transformer.ConfigFile))
	if err != nil {
		return config, "", 0, err
	}
	if config, err = transformer.ParseConfig(data); err != nil {
		return config, "", 0, err
	}
	if data, err = os.ReadFile(filepath.Join(folder, transformer.TokenizerFile)); err != nil {
		return config, "", 0, err
	}
	tokenizer, err := tokenize.Parse(data)
	if err != nil {
		return config, "", 0, err
	}
	for _, t := range texts {
		// The last step gives the answer, after which a reply would count as having run on.
		all := steps.Sentences.Split(t.Second)
		reply += strings.Join(all[:len(all)-1], "\n") + "\n"
		if tokens = len(tokenizer.Encode(reply)); tokens >= 8000 {
			return config, reply, tokens, nil
		}
	}
	return config, "", 0, fmt.Errorf("%s has too little text for a long reply", b.data)
}

// operations counts those that a causal pass cannot do without. The last layer needs only its keys and values.
func operations(c transformer.Config, tokens int) float64 {
	n, queries, keys := float64(tokens), float64(c.Heads*c.HeadWidth), float64(c.KeyHeads*c.HeadWidth)
	cached := 2 * n * float64(c.Width) * 2 * keys
	rest := 2*n*float64(c.Width)*(2*queries+3*float64(c.Inner)) + 2*n*n*queries
	return float64(c.Layers)*cached + float64(c.Layers-1)*rest
}

func send(ctx context.Context, e errand) (f footprint, err error) {
	self, err := os.Executable()
	if err != nil {
		return f, err
	}
	data, err := json.Marshal(e)
	if err != nil {
		return f, err
	}
	child := exec.CommandContext(ctx, self, "-errand")
	child.Stdin, child.Stderr = bytes.NewReader(data), os.Stderr
	if data, err = child.Output(); err != nil {
		return f, err
	}
	return f, json.Unmarshal(data, &f)
}

// runErrand is the fresh process. It keeps Go's default collector, as a user's program would.
func runErrand(ctx context.Context, in io.Reader, out io.Writer) error {
	var e errand
	if err := json.NewDecoder(in).Decode(&e); err != nil {
		return err
	}
	m, err := verifier.Open(ctx, e.Folder, verifier.Options{Precision: e.Precision})
	if err != nil {
		return err
	}
	start := time.Now()
	scores, err := m.Score(ctx, assay.Problem{Question: e.Question}, e.Solutions)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(scores, func(s assay.Score) bool { return s.Truncated || s.Omitted }) {
		return errors.New("a solution was not scored whole")
	}
	f := footprint{Seconds: time.Since(start).Seconds()}
	if _, err := fmt.Sscan(contest.LinuxFields("/proc/self/status")["VmHWM"], &f.PeakBytes); err != nil {
		return fmt.Errorf("peak memory is measured only on Linux: %w", err)
	}
	f.PeakBytes *= 1024
	return json.NewEncoder(out).Encode(f)
}
