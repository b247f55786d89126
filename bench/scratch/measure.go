package main

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay"
	"github.com/assay/assay/answer"
	"github.com/assay/assay/solve"
)

const (
	samples     = 10
	temperature = 0.8
	inFlight    = 8 // questions, which fill the generator's batch
)

// figures are shares of right answers, and the length of a sample.
type figures struct{ greedy, single, vote, pass, tokens float64 }

// measure returns the mean figures of the records.
func measure(ctx context.Context, g assay.Generator, records []assay.Record) (mean figures, err error) {
	each := make([]figures, len(records))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(inFlight)
	for i, r := range records {
		group.Go(func() (err error) {
			each[i], err = measureOne(ctx, g, r, uint64(i))
			return err
		})
	}
	err = group.Wait()
	n := float64(len(each))
	for _, f := range each {
		mean = figures{mean.greedy + f.greedy/n, mean.single + f.single/n, mean.vote + f.vote/n, mean.pass + f.pass/n, mean.tokens + f.tokens/n}
	}
	return mean, err
}

func measureOne(ctx context.Context, g assay.Generator, r assay.Record, seed uint64) (figures, error) {
	greedy, err := solve.Greedy(ctx, g, r.Problem, solve.Settings{})
	if err != nil {
		return figures{}, err
	}
	vote, err := solve.Vote(ctx, g, r.Problem, solve.Settings{N: samples, Sampling: &assay.Sampling{Temperature: temperature}, Seed: seed})
	if err != nil {
		return figures{}, err
	}
	right := func(final string) float64 {
		if (answer.Judge{}).Equal(final, r.Answer) {
			return 1
		}
		return 0
	}
	f := figures{greedy: right(greedy.Attempts[0].Answer), tokens: float64(vote.Tokens) / samples}
	if vote.Pick != nil {
		f.vote = right(vote.Pick.Answer)
	}
	for _, a := range vote.Attempts {
		f.single, f.pass = f.single+right(a.Answer)/samples, max(f.pass, right(a.Answer))
	}
	return f, nil
}
