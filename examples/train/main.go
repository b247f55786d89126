// Train fine-tunes MiniLM as a verifier on one file, evaluates it on another, and picks an answer.
//
//	go run ./examples/train TRAIN_FILE TEST_FILE
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/assay/assay"
	"github.com/assay/assay/dataset"
	"github.com/assay/assay/eval"
	"github.com/assay/assay/verifier"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: train TRAIN_FILE TEST_FILE")
	}
	ctx := context.Background()
	train, err := dataset.Load(os.Args[1], dataset.Options{})
	check(err)
	test, err := dataset.Load(os.Args[2], dataset.Options{})
	check(err)

	model, err := verifier.Train(ctx, train, verifier.Settings{
		Training: assay.Training{Base: "sentence-transformers/all-MiniLM-L6-v2", Time: 20 * time.Minute, Out: "m"},
	})
	check(err)

	report, err := eval.Evaluate(ctx, model, test, eval.Settings{})
	check(err)
	check(report.WriteText(os.Stdout))

	pick, found, err := model.Pick(ctx, test[0].Problem, test[0].Solutions())
	check(err)
	if found {
		fmt.Printf("%q: %q, with confidence %.2f\n", test[0].Question, pick.Answer, pick.Confidence)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
