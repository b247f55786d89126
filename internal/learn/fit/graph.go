package fit

import (
	"context"
	"errors"
	"fmt"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/learn/model"
	"github.com/assay/assay/internal/nn/op"
)

// A lossGraph is the model with the job's loss on top, and the inputs that it reads.
type lossGraph struct {
	*op.Graph
	capacity
	inputs
	partner *inputs // nil unless a second model is trained too
	loss    *op.Node

	logits *op.Node // nil for a generator
	terms  map[string]*op.Node
	sums   sums // of its runs, until whoever reads them clears them
}

// inputs are what one model and its part of the loss read.
type inputs struct {
	model *model.Model
	batch *model.Batch

	labels, weights, groups, mask, last []float32
	nextTokens, nextMask                []float32 // nil without the language-model loss
}

// newLossGraph builds the graph for training, or for validation: without dropout, gradients or a verifier's
// language-model loss.
func newLossGraph(j *Job, m *model.Model, training bool) (*lossGraph, error) {
	l := &lossGraph{inputs: inputs{model: m, batch: m.NewBatch()}, capacity: capacityOf(m)}
	if j.partner != nil {
		l.partner = &inputs{model: j.partner.model, batch: j.partner.model.NewBatch()}
	}
	var dropout float32
	if training {
		dropout = float32(j.Dropout)
	}
	var err error
	l.Graph, err = op.Build(func(g *op.Graph) {
		g.Rough = training && j.rough()
		rows := l.describe(g, l.examples, dropout, j.Language && (training || !m.Kind.Scores()))
		if l.partner != nil { // the first part of a lesson that was cut brings all of the partner's examples
			rows.Partner = new(l.partner.describe(g, 2*l.examples, dropout, false))
		}
		if g.Failed() {
			return
		}
		if l.terms = map[string]*op.Node{}; rows.Logits != nil {
			l.logits = g.Keep(rows.Logits)
		}
		rows.terms = l.terms
		if l.loss = g.Check(scalarLoss(j.Loss(rows))); training {
			g.Differentiate(l.loss, j.weights(m))
		}
	})
	return l, err
}

func (in *inputs) describe(g *op.Graph, length int, dropout float32, language bool) Rows {
	vector := func(name string, data *[]float32) *op.Node {
		*data = make([]float32, length)
		return g.Vector(name, *data)
	}
	hidden, logits := in.model.Apply(g, in.batch, dropout)
	rows := Rows{
		Graph: g, Logits: logits, Length: length,
		Labels: vector("labels", &in.labels), Weights: vector("weights", &in.weights), Groups: vector("groups", &in.groups),
		Mask: vector("mask", &in.mask), Last: vector("last", &in.last),
	}
	if language {
		rows.NextLogits = in.model.Network.Logits(g, g.Gather(hidden, &in.batch.Predictors))
		rows.NextTokens, rows.NextMask = vector("nextTokens", &in.nextTokens), vector("nextMask", &in.nextMask)
	}
	return rows
}

func scalarLoss(loss *op.Node, err error) (*op.Node, error) {
	switch {
	case err != nil:
		return nil, fmt.Errorf("the loss: %w", err)
	case loss == nil:
		return nil, errors.New("the loss function returned no node")
	}
	return op.Total("the loss", loss)
}

// runBy is run that gives up at a deadline, since one long window of a large network can take minutes.
func (l *lossGraph) runBy(ctx context.Context, lessons []Lesson, by deadline) (float64, error) {
	timed, cancel := by.within(ctx)
	defer cancel()
	return l.run(timed, lessons)
}

// run returns the loss of one part of a batch.
func (l *lossGraph) run(ctx context.Context, lessons []Lesson) (float64, error) {
	l.fill(lessons)
	if l.partner != nil {
		l.partner.fillAsPartner(lessons)
	}
	if err := l.Run(ctx); err != nil {
		return 0, err
	}
	l.measure(lessons)
	return op.Scalar(l.loss), nil
}

func (in *inputs) fill(lessons []Lesson) {
	in.batch.Reset()
	for _, vector := range [][]float32{in.labels, in.weights, in.groups, in.mask, in.last, in.nextTokens, in.nextMask} {
		clear(vector)
	}
	for group, lesson := range lessons {
		for _, e := range lesson.Examples {
			row := in.batch.Readings()
			in.batch.Add(e.Reading)
			in.labels[row], in.weights[row], in.groups[row], in.mask[row] = e.Label, e.Weight, float32(group), 1
			if e.Last {
				in.last[row] = 1
			}
		}
	}
	if in.nextTokens != nil {
		in.addLanguage(lessons)
	}
}

func (in *inputs) fillAsPartner(lessons []Lesson) {
	var own []Lesson
	for _, lesson := range lessons {
		if lesson.Partner != nil {
			own = append(own, *lesson.Partner)
		}
	}
	if in.fill(own); len(own) == 0 { // a layer needs a row; this one is masked
		in.batch.Add(in.model.Encoder(assay.Problem{Question: "?"}).Encode(assay.Solution{}).Readings[0])
	}
}

func (in *inputs) addLanguage(lessons []Lesson) {
	for _, lesson := range lessons {
		for _, r := range lesson.Predicted {
			in.batch.Predict(r)
		}
	}
	for row, id := range in.batch.Predicted {
		in.nextTokens[row], in.nextMask[row] = float32(id), 1
	}
	if len(in.batch.Predictors) == 0 {
		in.batch.Predictors = append(in.batch.Predictors, 0) // a layer needs a row; this one is masked
	}
}
