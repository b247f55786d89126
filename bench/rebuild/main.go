// Rebuild trains the built-in verifier again, starting from the first release's. Run it from the repository's root:
//
//	go run ./bench/rebuild -data DIR
//
// DIR holds the data sets that docs/model-card.md lists. A run that is stopped resumes.
package main

import (
	"context"
	"flag"
	"io/fs"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"

	"github.com/assay/assay"
	"github.com/assay/assay/bench/internal/recipe"
	"github.com/assay/assay/internal/terminal"
	"github.com/assay/assay/verifier"
)

const base = "cmd/assay/testdata/released/builtin"

// Each round trains on variants that are new to the model, since the base saw those of seed 1.
var rounds = []struct {
	seed  uint64
	steps int
	rate  float64
	mawps bool
}{
	{seed: 3, steps: 10000, rate: 7e-4},
	{seed: 4, steps: 4000, rate: 3e-4, mawps: true},
}

var (
	data    = flag.String("data", os.Getenv("ASSAY_DATA"), "the data `folder`")
	trained = flag.String("trained", filepath.Join(os.TempDir(), "assay-rebuild"), "the `folder` for the weights of each round")
	out     = flag.String("out", filepath.Join("verifier", "builtin"), "the `folder` for the calibrated model")
	skip    = flag.Int("skip", 0, "take the weights of so many `rounds` from -trained as they are; 2 only calibrates")

	progress = (&terminal.Log{Err: os.Stderr}).Progress
)

func main() {
	flag.Parse()
	if err := rebuild(); err != nil {
		log.Fatal(err)
	}
}

func rebuild() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	sources, err := recipe.Load(*data)
	if err != nil {
		return err
	}
	from, err := withReach(os.DirFS(base))
	if err != nil {
		return err
	}
	var records, validation []assay.Record
	for i, round := range rounds {
		folder := filepath.Join(*trained, strconv.Itoa(i+1))
		if i >= *skip || i == len(rounds)-1 { // calibration needs the last round's records
			used := sources
			if !round.mawps {
				used.MAWPS = nil
			}
			if records, validation, err = recipe.Derive(ctx, used, round.seed); err != nil {
				return err
			}
		}
		if i >= *skip {
			if _, err := verifier.Train(ctx, records, verifier.Settings{Training: assay.Training{
				From: from, Out: folder, Steps: round.steps, Rate: round.rate, Dropout: 0.15, Seed: round.seed, Resume: true,
				Validation: validation, Progress: progress,
			}}); err != nil {
				return err
			}
		}
		from = os.DirFS(folder)
	}
	return calibrate(ctx, from, records, validation)
}

func calibrate(ctx context.Context, files fs.FS, records, validation []assay.Record) error {
	m, err := verifier.LoadFS(files)
	if err != nil {
		return err
	}
	// The validation pools hardly repeat a text, so they cannot show that a copy is no second opinion.
	voting := &assay.Voting{RepeatDiscount: 1}
	if m, err = m.Calibrate(ctx, validation, verifier.Calibration{Familiar: records, Voting: voting, Progress: progress}); err != nil {
		return err
	}
	return m.Save(*out)
}
