package main

import (
	"context"
	_ "embed" // so that the benchmark runs from any folder
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/bench/internal/contest"
)

//go:embed peer.py
var peerProgram string

// A peer is the Python process, which answers each line of JSON with another.
type peer struct {
	process  *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
	versions string
}

// A text is a pair for the peer's encoder. Only training reads Right and Group.
type text struct {
	First  string `json:"first"`
	Second string `json:"second"`
	Right  bool   `json:"right"`
	Group  int    `json:"group"`
}

// A request names a comparison, to which the peer replies with the ways that it has of doing it, or has the task "run" one.
type request struct {
	Task  string   `json:"task"`
	Tune  bool     `json:"tune"`
	Way   string   `json:"way,omitempty"`
	Calls [][]text `json:"calls"` // the peer sorts and batches the texts of one call as it likes

	// The task "make" writes a reward model of so many layers to the folder.
	Folder string `json:"folder,omitempty"`
	Layers int    `json:"layers,omitempty"`
}

type reply struct {
	Ways    []string `json:"ways"`
	Seconds float64  `json:"seconds"`
	Tokens  int      `json:"tokens"`
	Padding int      `json:"padding"`
}

func (b *bench) needPeer(ctx context.Context) (err error) {
	if b.peer != nil {
		return nil
	}
	p := &peer{process: exec.CommandContext(ctx, b.python, "-c", peerProgram, base, strconv.Itoa(runtime.GOMAXPROCS(0)))}
	p.process.Stderr = os.Stderr
	p.process.Env = append(os.Environ(), "OPENVINO_TELEMETRY_OPTOUT=1", "NNCF_CI=1") // or they report their use to Intel
	if p.requests, err = p.process.StdinPipe(); err != nil {
		return err
	}
	replies, err := p.process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := p.process.Start(); err != nil {
		return err
	}
	p.replies, b.peer = json.NewDecoder(replies), p
	if err := p.replies.Decode(&p.versions); err != nil {
		return fmt.Errorf("the peer did not start (has %s got bench/requirements.txt installed?): %w", b.python, err)
	}
	return nil
}

func (p *peer) ask(r request) (answer reply, err error) {
	if err = json.NewEncoder(p.requests).Encode(r); err == nil {
		err = p.replies.Decode(&answer)
	}
	if err != nil {
		return answer, fmt.Errorf("the peer stopped: %w", err)
	}
	return answer, nil
}

func (p *peer) close() error {
	if p == nil {
		return nil
	}
	if err := p.requests.Close(); err != nil {
		return err
	}
	return p.process.Wait()
}

// against sets our side against each library that can do a task. Each uses the warm-up's texts to find its fastest setting.
func (b *bench) against(ctx context.Context, task string, calls func(round int) [][]text, ours contest.Work) ([]contest.Side, error) {
	if err := b.needPeer(ctx); err != nil {
		return nil, err
	}
	offer, err := b.peer.ask(request{Task: task, Tune: !b.quick, Calls: calls(0), Folder: b.folder})
	sides := []contest.Side{{Name: "Assay", Work: ours}}
	for _, way := range offer.Ways {
		var texts, tokens, padding int
		library, setting, _ := strings.Cut(way, ", ")
		work := func(round int) (float64, error) {
			r, err := b.peer.ask(request{Task: "run", Way: way, Calls: calls(round)})
			n := len(slices.Concat(calls(round)...))
			texts, tokens, padding = texts+n, tokens+r.Tokens, padding+r.Padding
			return float64(n) / r.Seconds, err
		}
		sides = append(sides, contest.Side{Name: library, Work: work, Note: func() string {
			return fmt.Sprintf("%s; %d tokens a text, %.0f%% more in padding", setting, tokens/texts, 100*float64(padding)/float64(tokens))
		}})
	}
	return sides, err
}
