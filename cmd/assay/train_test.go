package main

import (
	"bufio"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/run"
)

func tinyTraining(out string, more ...string) []string {
	return append([]string{"train", "--data", "-", "--out", out, "--width", "32", "--layers", "1"}, more...)
}

func TestTrainEachKindThenScoreAndEval(t *testing.T) {
	data := problems(t, "30")
	for _, kind := range []string{"path", "step", "discriminator"} {
		out := filepath.Join(t.TempDir(), kind)
		wantIn(t, assay(t, data, tinyTraining(out, "--kind", kind, "--steps", "5")...).err, "tokens/s", "saved "+out)
		sample := rows[scoredRecord](t, assay(t, oneLine(eggs), "score", "--model", out, "-").out)[0].Samples[0]
		if stepwise := kind != "path"; (sample.FirstError != nil) != stepwise || (sample.Steps != nil) != stepwise {
			t.Errorf("%s: %+v", kind, sample)
		}
		wantIn(t, assay(t, data, "eval", "--model", out, "-").out, "ranking", "Warning")
	}
}

func TestTrainAGenerator(t *testing.T) {
	data, out := problems(t, "30"), t.TempDir()
	wantIn(t, assay(t, data, tinyTraining(out, "--kind", "generator", "--steps", "5")...).err, "held-out questions", "saved "+out)
	wantIn(t, call(t, run.Console{}, data, "score", "--model", out, "-").err, "it is a generator")
	assay(t, data, "train", "-", "--base", out, "--out", t.TempDir(), "--steps", "2")
	o := call(t, run.Console{}, data, tinyTraining(out, "--kind", "generator", "--no-evidence")...)
	if wantIn(t, o.err, "--no-evidence is for scorers"); o.code != exitUsage {
		t.Errorf("it ended with %d", o.code)
	}
}

func TestTrainAdaptsTheBuiltInVerifier(t *testing.T) {
	out := t.TempDir()
	assay(t, problems(t, "20"), "train", "-", "--out", out, "--base", "default", "--steps", "3")
	if r := rows[scoredRecord](t, assay(t, oneLine(eggs), "score", "--model", out, "-").out)[0]; r.Pick.Answer != "9" {
		t.Errorf("the adapted model picks %+v", r.Pick)
	}
}

func TestAlignWritesRowsThatTrainReads(t *testing.T) {
	data, folder := problems(t, "20"), t.TempDir()
	pairs, stepwise := filepath.Join(folder, "pairs.jsonl"), filepath.Join(folder, "steps.jsonl")
	o := assay(t, data, "align", "-", "--pairs", pairs, "--stepwise", stepwise, "--model", "default")
	wantIn(t, o.out, `"outcome":"paired"`, `"verdict":"differs"`)
	wantIn(t, o.err, "default gets right")
	wantIn(t, read(t, pairs), `"prompt"`, `"chosen"`, `"rejected"`)
	wantIn(t, read(t, stepwise), `"prompt"`, `"completions"`, `"labels"`)
	assay(t, read(t, pairs), tinyTraining(t.TempDir(), "--kind", "discriminator", "--steps", "2")...)
	assay(t, read(t, stepwise), tinyTraining(t.TempDir(), "--steps", "2")...)
	wantIn(t, call(t, run.Console{OutWidth: 100}, data, "align", "-").out, "WRONG", "agrees")

	before := read(t, pairs)
	wantIn(t, call(t, run.Console{}, "", "align", pairs, "--pairs", pairs).err, "is an input")
	o = call(t, run.Console{}, `{"question": "q", "solution": "It is 1.", "correct": false}`, "align", "-", "--pairs", pairs)
	if wantIn(t, o.err, "no reference or correct sample"); o.code != exitFailed || read(t, pairs) != before {
		t.Errorf("with nothing to align: %+v", o)
	}
}

// startTraining runs the command as a process, and returns once it has taken a step or has ended.
func startTraining(t *testing.T, data string, args []string) *exec.Cmd {
	t.Helper()
	process := exec.CommandContext(t.Context(), os.Args[0], args...)
	process.Env, process.Stdin = append(os.Environ(), "ASSAY_TEST_AS_COMMAND=1"), strings.NewReader(data)
	log, err := process.StderrPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(log); lines.Scan() && !strings.HasPrefix(lines.Text(), "training"); {
		if strings.HasPrefix(lines.Text(), "assay train:") {
			t.Fatal(lines.Text())
		}
	}
	return process
}

func TestKilledTrainingResumesToTheSameModel(t *testing.T) {
	data, unbroken, broken := problems(t, "30"), t.TempDir(), t.TempDir()
	settings := []string{"--steps", "40", "--checkpoint-every", "1", "--resume"}
	assay(t, data, tinyTraining(unbroken, settings...)...)

	rng := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		process := startTraining(t, data, tinyTraining(broken, settings...))
		time.Sleep(time.Duration(rng.IntN(50)) * time.Millisecond)
		_, _ = process.Process.Kill(), process.Wait() // it may have finished already
	}
	assay(t, data, tinyTraining(broken, settings...)...)
	if read(t, broken, "model.safetensors") != read(t, unbroken, "model.safetensors") {
		t.Error("the weights differ from those of an unbroken run")
	}
	if assay(t, data, "score", "-", "--model", broken).out != assay(t, data, "score", "-", "--model", unbroken).out {
		t.Error("the scores differ from those of an unbroken run")
	}
}

func TestCtrlCSaves(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Go cannot send an interrupt on Windows")
	}
	data, out := problems(t, "30"), t.TempDir()
	process := startTraining(t, data, tinyTraining(out, "--time", "1h"))
	if err := process.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := process.Wait(); process.ProcessState.ExitCode() != exitFailed {
		t.Fatalf("it ended with %v", err)
	}
	assay(t, data, "score", "-", "--model", out)
	wantIn(t, assay(t, data, tinyTraining(out, "--steps", "1", "--resume")...).err, "resuming after step")
}
