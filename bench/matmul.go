package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/assay/assay/bench/internal/contest"
	"github.com/assay/assay/internal/nn/kernel"
)

// products times the four linear layers of a MiniLM block on a scoring batch, with their weights packed beforehand.
// Other work can only slow a run down, so each counts at its best, as the limit does.
func (b *bench) products(context.Context) ([]contest.Side, error) {
	const tokens, width, inner, repeats = 1024, 384, 1536, 40
	rng := rand.New(rand.NewPCG(1, 2))
	random := func(rows, cols int) kernel.Matrix {
		cells := make([]float32, rows*cols)
		for i := range cells {
			cells[i] = rng.Float32() - 0.5
		}
		return kernel.Dense(cells, rows, cols)
	}

	var layers []func()
	var operations float64
	for _, shape := range [][2]int{{width, 3 * width}, {width, width}, {width, inner}, {inner, width}} {
		inputs, outputs := shape[0], shape[1]
		y, x, bias, weight := random(tokens, outputs), random(tokens, inputs), random(1, outputs).Data, new(kernel.Packed)
		weight.Pack(random(inputs, outputs))
		layers = append(layers, func() { kernel.MatMul(y, x, weight, bias) })
		operations += 2 * tokens * float64(inputs*outputs)
	}
	var total time.Duration
	var blocks float64
	ours := func(int) (float64, error) {
		var quickest time.Duration
		for _, layer := range layers {
			times := make([]time.Duration, repeats)
			for i := range times {
				start := time.Now()
				layer()
				times[i] = time.Since(start)
				total += times[i]
			}
			quickest += slices.Min(times)
		}
		blocks += repeats
		return operations / 1e9 / quickest.Seconds(), nil
	}
	return []contest.Side{
		{Name: "Assay", Work: ours, Note: func() string { return fmt.Sprintf("the mean was %.1f", blocks*operations/1e9/total.Seconds()) }},
		{Name: "the FMA limit", Work: func(int) (float64, error) { return kernel.PeakGFLOPS(), nil }},
	}, nil
}
