package form

import (
	"cmp"
	"fmt"
	"strings"
)

// A Head is what config.json says about a classifier's outputs. The zero Head has unnamed labels under a softmax.
type Head struct {
	Names   map[int]string `json:"id2label"`
	Count   int            `json:"num_labels"`
	Problem string         `json:"problem_type"`

	// What sentence-transformers applies to a cross-encoder's logits.
	CrossEncoder *struct {
		Squashing string `json:"activation_fn"`
	} `json:"sentence_transformers"`
	OldSquashing string `json:"sbert_ce_default_activation_function"`
}

// Outputs returns the number of outputs that transformers would give the head.
func (h Head) Outputs() int { return cmp.Or(len(h.Names), h.Count, 2) }

// Labels returns the names of so many outputs, in their order. They are numbered if the head names another number of them.
func (h Head) Labels(outputs int) ([]string, error) {
	const most = 1 << 16
	if outputs < 1 || outputs > most {
		return nil, fmt.Errorf("num_labels is %d, outside 1 to %d", outputs, most)
	}
	labels := make([]string, outputs)
	for i := range labels {
		name, named := h.Names[i]
		switch {
		case len(h.Names) != outputs:
			name = fmt.Sprint("LABEL_", i)
		case !named:
			return nil, fmt.Errorf("id2label has %d labels, but none for output %d", outputs, i)
		}
		labels[i] = name
	}
	return labels, nil
}

// Verdict returns what so many outputs say. The label that means right is good or, if that is empty, the one whose name says so.
func (h Head) Verdict(outputs int, good string) (v Verdict, err error) {
	labels, err := h.Labels(outputs)
	if err != nil {
		return v, err
	}
	squashing := h.OldSquashing
	if h.CrossEncoder != nil {
		squashing = cmp.Or(h.CrossEncoder.Squashing, squashing)
	}
	apart := h.Problem == "multi_label_classification" || h.Problem == "regression"
	switch squashing[strings.LastIndex(squashing, ".")+1:] {
	case "Sigmoid":
		apart = true
	case "", "Identity", "Softmax":
	default:
		return v, fmt.Errorf("sentence-transformers' activation %q is not supported", squashing)
	}
	if v, err = chooseLabel(labels, good); apart && v.For != nil {
		v.Against = nil // each label has a chance of its own
	}
	return v, err
}
