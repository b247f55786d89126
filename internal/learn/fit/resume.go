package fit

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/learn/folder"
	"github.com/assay/assay/internal/learn/model"
	"github.com/assay/assay/internal/nn/train"
)

// Gold answers, references and labels are often read out of text, and a later version may read some differently.
// So a checkpoint has two digests, and only that of the texts must match. The first release wrote just the other.
const dataKey, textsKey = "data", "data's text"

func dataDigest(records []assay.Record) string {
	hash := fnv.New64a()
	for _, r := range records {
		fmt.Fprintln(hash, r.Question, r.Answer, r.Reference)
		for _, s := range r.Samples {
			_, _ = io.WriteString(hash, s.String()) // a hash never fails
			fmt.Fprintln(hash, s.Label, s.StepLabels)
		}
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

func textsDigest(records []assay.Record) string {
	hash := fnv.New64a()
	for _, r := range records {
		fmt.Fprintln(hash, r.Question)
		for _, s := range r.Samples {
			fmt.Fprintln(hash, s.String(), s.StepLabels)
			if s.SoftLabel.Known || s.SoftStepLabels != nil {
				fmt.Fprintln(hash, s.SoftLabel, s.SoftStepLabels)
			}
		}
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

func (j *Job) allRecords() []assay.Record { return slices.Concat(j.Records, j.Validation) }

// identity names what decides the run's result, apart from its budget.
func (r *run) identity() map[string]string {
	m := r.model
	splitter := m.Splitter.String()
	if m.Thoughts {
		splitter += ", with thoughts"
	}
	identity := map[string]string{
		dataKey: r.digest, "base": r.baseName(), "seed": fmt.Sprint(r.Seed),
		"kind": string(m.Kind), "layout": string(m.Layout), "size": fmt.Sprintf("%dx%d", m.Network.Layers, m.Network.Width),
		"evidence": fmt.Sprint(m.Evidence), "splitter": splitter, "options": r.Options,
		"loss": r.LossName, "language loss": fmt.Sprint(r.Language), "batch size": fmt.Sprint(r.BatchSize),
	}
	if f := m.Frozen; f != nil {
		identity["frozen base"] = fmt.Sprintf("%s in %s, depths %v, top layers %d, guide %q, prompt %08x", f.Digest,
			cmp.Or(r.Freeze.Precision, "float32"), f.Depths, f.TopLayers, f.Guide, crc32.ChecksumIEEE(fmt.Append(nil, f.Frame)))
	}
	return identity
}

// finishedIdentity includes the budget, which may change when a checkpoint is resumed.
func (r *run) finishedIdentity() map[string]string {
	identity := r.identity()
	identity["budget"] = fmt.Sprintf("steps %d, time %v, rate %v, dropout %v", r.Steps, r.Time, r.rate, r.Dropout)
	if r.rough() {
		identity["precision"] = r.Precision
	}
	if f := r.model.Frozen; f != nil && f.Held != "" {
		identity["whole"] = f.Held
	}
	return identity
}

func (r *run) finishedEarlier() bool {
	saved, err := model.ReadManifest(folder.Dir(r.Out))
	_, noCheckpoint := os.Stat(folder.CheckpointPath(r.Out))
	return err == nil && noCheckpoint != nil && maps.Equal(saved.Run, r.finished)
}

// checkpointIdentity is what the checkpoint must agree with. If a reader could have made the difference between its data
// and ours, the run goes on with a warning.
func (r *run) checkpointIdentity() map[string]string {
	identity, records := r.identity(), r.allRecords()
	identity[textsKey] = textsDigest(records)
	hasGold := slices.ContainsFunc(records, func(r assay.Record) bool { return r.Answer != "" || r.Reference.String() != "" })
	if saved, ok := r.saved.Identity[dataKey]; ok && hasGold {
		identity[dataKey] = saved
	}
	return identity
}

// noteResumed tells where the run goes on from, and what is not as it was.
func (r *run) noteResumed() {
	r.note("resuming after step %d", r.saved.State.Step)
	switch {
	case r.saved.Identity[dataKey] == r.digest:
	case r.saved.Identity[textsKey] != "":
		r.note("warning: some labels, gold answers or references have changed since the run began; it goes on with the new ones")
	default:
		r.note("warning: an earlier version wrote the checkpoint, and either it read some answers differently or the data has changed; " +
			"if the data has changed, start afresh")
	}
}

// readCheckpoint reads what the checkpoint says of its run, if there is one.
func (r *run) readCheckpoint() (err error) {
	r.saved, err = train.ReadHeader(folder.CheckpointPath(r.Out))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || r.saved.Identity[textsKey] != "" {
		return err
	}
	// The first release kept the questions and the vocabulary only in the model that an interrupted run leaves.
	files := folder.Dir(r.Out)
	if left, _ := model.ReadManifest(files); left.Training.Stopped != interrupted || left.Training.Steps != r.saved.State.Step {
		return nil
	}
	left, err := model.StartFrom(files, r.Design, r.random(weightsStream))
	if err != nil {
		return fmt.Errorf("resuming %s: %w", r.Out, err)
	}
	if i := slices.IndexFunc(r.training, func(record assay.Record) bool { return !left.TrainedOn(record.Question) }); i >= 0 {
		return fmt.Errorf("resuming %s: that run had other data or another seed: it was not trained on %.60q", r.Out, r.training[i].Question)
	}
	r.saved.Extra = string(left.TokenizerJSON)
	return nil
}
