// Assay trains small verifiers of step-by-step reasoning on a CPU, and uses them to score and choose among solutions.
// Run "assay help" for its verbs.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/assay/assay/cmd/assay/internal/run"
	"github.com/assay/assay/internal/nn/kernel"
	"github.com/assay/assay/internal/terminal"
)

const (
	exitDone = iota
	exitFailed
	exitUsage
)

// A verb declares its flags, and returns a function that checks them once they are parsed and gives the work to do.
type verb struct {
	name, arguments, summary string
	declare                  func(*pflag.FlagSet) func(arguments []string) (work, error)
}

type work interface {
	Run(context.Context, *run.Console) error
}

var verbs = []verb{
	{"score", "FILE...", "score each solution and its steps, and pick an answer", scoreFlags},
	{"grade", "FILE...", "read each solution's final answer, and compare it with the gold answer", gradeFlags},
	{"eval", "FILE...", "say whether a scorer picks better than a majority vote", evalFlags},
	{"label", "FILE...", "label steps for training, by a teacher's scores or by roll-outs", labelFlags},
	{"filter", "FILE...", "keep the best solutions, as chats or preference pairs to fine-tune on", filterFlags},
	{"train", "--data FILE --out DIR", "train a verifier, a discriminator or a generator", trainFlags},
	{"export", "--model MODEL --out DIR", "write a verifier as a folder that Python's transformers loads", exportFlags},
	{"calibrate", "--data FILE --out DIR", "fit a scorer's chances, trust and vote to labelled solutions", calibrateFlags},
	{"sample", "--generator MODEL FILE...", "write solutions to questions, labelled where the answer is known", sampleFlags},
	{"solve", "--generator MODEL FILE...", "answer questions by a vote, a search or a program", solveFlags},
	{"run", "FILE...", "run Python programs in a sandbox", runFlags},
	{"selfthink", "--data FILE --out DIR", "improve a generator and its verifiers on their own searches", selfthinkFlags},
	{"serve", "", "score over HTTP, or stand in front of a model and pick among its replies", serveFlags},
	{"align", "FILE...", "align wrong solutions with right ones, and find their first wrong step", alignFlags},
	{"tasks", "[TASK...]", "generate labelled problems to try the other verbs on", tasksFlags},
}

func main() {
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(command(ctx, os.Args[1:], &run.Console{
		In: os.Stdin, Out: os.Stdout, OutWidth: columns(os.Stdout),
		Log: terminal.Log{Err: os.Stderr, ErrWidth: columns(os.Stderr)},
	}))
}

// columns returns the width of a terminal, or 0 if the file is not one.
func columns(file *os.File) int {
	if !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

func command(ctx context.Context, args []string, c *run.Console) int {
	if len(args) == 2 && args[0] == "help" {
		args = []string{args[1], "--help"}
	}
	switch err := kernel.Check(); {
	case err != nil:
		c.Note("assay: %v", err)
		return exitUsage
	case len(args) == 0:
		fmt.Fprint(c.Err, overview())
		return exitUsage
	case slices.Contains([]string{"help", "--help", "-h"}, args[0]):
		fmt.Fprint(c.Out, overview())
		return exitDone
	case args[0] == "--version" || args[0] == "version":
		fmt.Fprintln(c.Out, version())
		return exitDone
	}
	i := slices.IndexFunc(verbs, func(v verb) bool { return v.name == args[0] })
	if i < 0 {
		c.Note("assay: unknown verb %q\n\n%s", args[0], strings.TrimSpace(overview()))
		return exitUsage
	}
	return verbs[i].run(ctx, args[1:], c)
}

func (v verb) run(ctx context.Context, args []string, c *run.Console) int {
	flags := pflag.NewFlagSet(v.name, pflag.ContinueOnError)
	flags.SortFlags, flags.Usage = false, func() {}
	check := v.declare(flags)

	var w work
	err := flags.Parse(args)
	if err == nil {
		w, err = check(flags.Args())
	}
	switch {
	case errors.Is(err, pflag.ErrHelp):
		const switchHint = "[=true|false]" // pflag prints it after every switch
		usages := strings.ReplaceAll(flags.FlagUsages(), switchHint, strings.Repeat(" ", len(switchHint)))
		synopsis := strings.TrimSpace(v.name + " [flags] " + v.arguments)
		fmt.Fprintf(c.Out, "assay %s: %s\n\nUsage: assay %s\n\n%s", v.name, v.summary, synopsis, usages)
		return exitDone
	case err != nil:
		c.Note("assay %s: %v\nRun \"assay help %s\" for its usage.", v.name, err, v.name)
		return exitUsage
	}

	err = w.Run(ctx, c)
	c.Finish()
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	if err != nil {
		c.Note("assay %s: %v", v.name, err)
		return exitFailed
	}
	return exitDone
}

// version is what the Go tool recorded: a release's tag, or else the time and the hash of the commit.
func version() string {
	number := "(devel)"
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		number = build.Main.Version
	}
	return fmt.Sprintf("assay %s %s %s/%s, %s kernels", number, runtime.Version(), runtime.GOOS, runtime.GOARCH, kernel.Name())
}

func overview() string {
	var text strings.Builder
	text.WriteString("Usage: assay VERB [flags] FILE...\n\n")
	for _, v := range verbs {
		fmt.Fprintf(&text, "  %-11s%s\n", v.name, v.summary)
	}
	text.WriteString("\nA FILE of - is standard input. Run \"assay help VERB\" for a verb's flags, and \"assay --version\" for the version.\n")
	return text.String()
}
