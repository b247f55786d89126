package fit

import (
	"context"
	"slices"

	"github.com/assay/assay/internal/learn/model"
	"github.com/assay/assay/internal/nn/kernel"
	"github.com/assay/assay/internal/nn/op"
	"github.com/assay/assay/internal/nn/train"
)

// A task is a job as the training loop sees it.
type task struct {
	job     *Job
	model   *model.Model
	batches *sampler
	heldOut []Unit

	training, validation *lossGraph
	sums                 [][]float32 // of the gradients, when a batch runs in parts

	// After these, a batch ends with the parts that it has finished, and a validation gives up.
	trainBy, validateBy deadline

	examples, truncated, partnerTruncated int
}

func newTask(j *Job, m *model.Model, units, heldOut []Unit) (t *task, err error) {
	t = &task{job: j, model: m, heldOut: heldOut, batches: &sampler{units: units, batchSize: j.BatchSize, rng: j.random(trainingStream)}}
	t.training, err = newLossGraph(j, m, true)
	return t, err
}

func (t *task) Gradients(ctx context.Context, step int) (train.Batch, error) {
	draws := t.batches.batch(step)
	lessons, err := t.job.encode(ctx, t.model, draws, t.job.randomAt(step, windowStream))
	if err != nil {
		return train.Batch{}, err
	}
	for i, l := range lessons {
		t.examples, t.truncated = t.examples+len(draws[i].Samples), t.truncated+l.Truncated
		if l.Partner != nil {
			t.partnerTruncated += l.Partner.Truncated
		}
	}

	weights := t.job.weights(t.model)
	batch := train.Batch{Gradients: make([][]float32, len(weights))}
	masks := t.job.randomAt(step, dropoutStream)
	all, total := t.training.parts(lessons), weight(lessons)
	for n, part := range all {
		by := t.trainBy
		if step == 0 && n == 0 {
			by = by.later(firstGrace)
		}
		t.training.Seed = masks.Uint64()
		loss, err := t.training.runBy(ctx, part, by)
		switch {
		case cutShort(ctx, err) && n == 0:
			return batch, train.ErrLate
		case cutShort(ctx, err):
			scale(&batch, total/weight(slices.Concat(all[:n]...)))
			return batch, nil
		case err != nil:
			return batch, err
		}
		share := weight(part) / total
		batch.Loss, batch.Tokens = batch.Loss+share*loss, batch.Tokens+t.training.batch.Tokens()
		for i, w := range weights {
			batch.Gradients[i] = t.training.Gradient(w)
		}
		if len(all) > 1 {
			t.accumulate(batch.Gradients, float32(share), n == 0)
		}
	}
	return batch, nil
}

// scale makes the mean of a whole batch out of the sum of some of its parts.
func scale(batch *train.Batch, factor float64) {
	batch.Loss *= factor
	for _, gradient := range batch.Gradients {
		kernel.Scale(gradient, gradient, float32(factor))
	}
}

// accumulate adds a share of each gradient to its sum, and puts the sum in its place.
func (t *task) accumulate(gradients [][]float32, share float32, first bool) {
	for _, gradient := range gradients[len(t.sums):] {
		t.sums = append(t.sums, make([]float32, len(gradient)))
	}
	add := kernel.Axpy
	if first {
		add = kernel.Scale
	}
	op.Parallel(t.training.Workers(), len(gradients), func(_, i int) {
		if gradients[i] != nil {
			add(t.sums[i], gradients[i], share)
			gradients[i] = t.sums[i]
		}
	})
}

func (t *task) Validate(ctx context.Context, batches int) (loss float64, ok bool, err error) {
	if len(t.heldOut) == 0 {
		return 0, false, nil
	}
	if t.validation == nil {
		if t.validation, err = newLossGraph(t.job, t.model, false); err != nil {
			return 0, false, err
		}
	}
	heldOut := &sampler{units: t.heldOut, batchSize: t.job.BatchSize, rng: t.job.random(validationStream)}
	total := 0.0
	for batch := range min(batches, 1+size(t.heldOut)/t.job.BatchSize) {
		lessons, err := t.job.encode(ctx, t.model, heldOut.batch(batch), t.job.randomAt(batch, windowStream))
		if err != nil {
			return 0, false, err
		}
		for _, part := range t.validation.parts(lessons) {
			partLoss, err := t.validation.runBy(ctx, part, t.validateBy)
			if cutShort(ctx, err) { // the loss of some batches cannot be compared with that of all
				return 0, false, nil
			}
			if err != nil {
				return 0, false, err
			}
			loss, total = loss+weight(part)*partLoss, total+weight(part)
		}
	}
	return loss / total, true, nil
}

func size(units []Unit) (solutions int) {
	for _, u := range units {
		solutions += u.Size()
	}
	return solutions
}
