package main

import (
	"context"
	"math/rand/v2"

	"github.com/assay/assay/internal/kernel"
)

// products times the four linear layers of a MiniLM block on a scoring batch, with their weights packed beforehand.
func (b *bench) products(context.Context) (contest, error) {
	const tokens, width, inner, repeats = 1024, 384, 1536, 6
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
	return contest{
		ours: func(int) (float64, error) {
			blocks, err := perSecond(repeats, func() error {
				for i := range repeats * len(layers) {
					layers[i%len(layers)]()
				}
				return nil
			})
			return blocks * operations / 1e9, err
		},
		theirs: func(int) (float64, error) { return kernel.PeakGFLOPS(), nil },
		note:   func() string { return "" },
	}, nil
}
