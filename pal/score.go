package pal

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/assay/assay"
	"github.com/assay/assay/answer"
)

// Scorer returns a scorer of programs, whose steps are their statements. It shows them to a scorer of prose as worked
// solutions, with the values filled in and the result stated at the end:
//
//	eggs_left = eggs - eaten      is shown as      eggs left = 16 - 3 = 13
//
// A finished program without a result cannot be right, and scores 0. The scorer's methods Voting and TrainedOn are kept.
func Scorer(scorer assay.Scorer, runner Runner) assay.Scorer { return programScorer{scorer, runner} }

type programScorer struct {
	scorer assay.Scorer
	runner Runner
}

func (p programScorer) Score(ctx context.Context, problem assay.Problem, solutions []assay.Solution) ([]assay.Score, error) {
	programs := make([]program, len(solutions))
	for i, solution := range solutions {
		programs[i] = run(ctx, p.runner, solution)
	}
	return scorePrograms(ctx, p.scorer, problem, programs)
}

func (p programScorer) Voting() assay.Voting { return votingOf(p.scorer) }

func (p programScorer) TrainedOn(question string) bool {
	trained, ok := p.scorer.(interface{ TrainedOn(question string) bool })
	return ok && trained.TrainedOn(question)
}

// A program is a solution with its result, which is empty if it has none.
type program struct {
	assay.Solution
	result string
}

func run(ctx context.Context, runner Runner, solution assay.Solution) program {
	p := program{Solution: solution}
	if !solution.Unfinished {
		p.result, _ = resultOf(ctx, runner, solution.String())
	}
	return p
}

func (p program) failed() bool { return p.result == "" && !p.Unfinished }

func scorePrograms(ctx context.Context, scorer assay.Scorer, problem assay.Problem, programs []program) ([]assay.Score, error) {
	if scorer == nil {
		return nil, errors.New("no scorer to show the programs to")
	}
	worked := make([]assay.Solution, len(programs))
	for i, p := range programs {
		worked[i] = p.worked(ctx)
	}
	if err := ctx.Err(); err != nil { // or an interrupted program would pass for a failed one
		return nil, err
	}
	scores, err := scorer.Score(ctx, problem, worked)
	if err != nil {
		return nil, err
	}
	if len(scores) != len(programs) {
		return nil, fmt.Errorf("the scorer gave %d scores for %d programs", len(scores), len(programs))
	}
	for i, p := range programs {
		if p.failed() {
			scores[i].Value, scores[i].Raw = 0, 0
		}
		if statements := p.statements(); len(statements) == len(scores[i].Steps) {
			for n, statement := range statements {
				scores[i].Steps[n].Text = statement
			}
		}
	}
	return scores, nil
}

// Records turns records whose samples are programs into ones to train a verifier on, for use through [Scorer].
// A sample without a label gets one by comparing its result with the record's answer; only the judge's Equal is used.
// Programs that fail are left out, as they never vote, and so is a reference that is not a program.
func Records(ctx context.Context, records []assay.Record, runner Runner, judge answer.Judge) ([]assay.Record, error) {
	records = slices.Clone(records)
	for i := range records {
		r := &records[i]
		if reference := r.Reference; reference.String() != "" {
			r.Reference = assay.Solution{}
			if p := run(ctx, runner, reference); !p.failed() {
				r.Reference = p.worked(ctx)
			}
		}
		var samples []assay.Sample
		for n, solution := range r.Solutions() {
			p, sample := run(ctx, runner, solution), r.Samples[n]
			if p.failed() {
				continue
			}
			if sample.Label == assay.Unlabelled && p.result != "" && r.Answer != "" {
				sample.Label = assay.LabelOf(judge.Equal(p.result, r.Answer))
			}
			sample.Text, sample.Steps = "", p.worked(ctx).Steps
			samples = append(samples, sample)
		}
		r.Samples = samples
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return records, nil
}
