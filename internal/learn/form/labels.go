package form

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Verdict says which of a head's outputs speak for a solution, and which against it. A side with none has a logit of 0.
type Verdict struct{ For, Against []int }

// Logit returns the log-odds that a solution is right. Its sigmoid is the softmax of the good label, or a lone logit's sigmoid.
func (v Verdict) Logit(outputs []float64) float64 {
	return logSumExp(outputs, v.For) - logSumExp(outputs, v.Against)
}

func logSumExp(outputs []float64, chosen []int) float64 {
	if len(chosen) == 0 {
		return 0
	}
	largest, sum := math.Inf(-1), 0.0
	for _, i := range chosen {
		largest = max(largest, outputs[i])
	}
	for _, i := range chosen {
		sum += math.Exp(outputs[i] - largest)
	}
	return largest + math.Log(sum)
}

// What labels are called when they leave no doubt.
var (
	goodNames = []string{
		"+", "accept", "accepted", "chosen", "correct", "good", "pass", "pos", "positive", "relevant", "right", "true", "valid", "yes",
	}
	badNames = []string{
		"-", "bad", "error", "fail", "false", "incorrect", "invalid", "irrelevant", "neg", "negative", "no", "reject", "rejected", "wrong",
	}
	unnamed = [][]string{{"label_0", "label_1"}, {"0", "1"}}
)

// chooseLabel finds the label that means right, among a head's labels in the order of its outputs.
// It is the one named good or, if that is empty, the one whose name says so.
func chooseLabel(labels []string, good string) (Verdict, error) {
	names := make([]string, len(labels))
	for i, label := range labels {
		names[i] = strings.ToLower(strings.TrimSpace(label))
	}
	chosen := only(names, goodNames)
	switch bad := only(names, badNames); {
	case good != "":
		if chosen = slices.Index(labels, good); chosen < 0 {
			chosen = only(names, []string{strings.ToLower(good)})
		}
		if chosen < 0 {
			return Verdict{}, fmt.Errorf("it has no label %q, but %s", good, list(labels))
		}
	case len(names) == 1 && bad == 0:
		return Verdict{Against: []int{0}}, nil
	case len(names) == 1:
		chosen = 0
	case len(names) == 2 && bad >= 0:
		chosen = 1 - bad
	case len(names) == 2 && chosen < 0:
		chosen = numberedOne(names)
	}
	if chosen < 0 {
		return Verdict{}, fmt.Errorf("its labels are %s, and none of them clearly means right; "+
			"if one does, name it with --model-label (Options.Label)", list(labels))
	}
	v := Verdict{For: []int{chosen}}
	for i := range labels {
		if i != chosen {
			v.Against = append(v.Against, i)
		}
	}
	return v, nil
}

// numberedOne returns the place of label 1, of two that have only numbers.
func numberedOne(names []string) int {
	for _, pair := range unnamed {
		if slices.Contains(names, pair[0]) {
			return slices.Index(names, pair[1])
		}
	}
	return -1
}

// only returns the place of the one name that is wanted, or -1 if there is none or several.
func only(names, wanted []string) int {
	is := func(name string) bool { return slices.Contains(wanted, name) }
	first := slices.IndexFunc(names, is)
	if slices.ContainsFunc(names[first+1:], is) {
		return -1
	}
	return first
}

func list(labels []string) string {
	const most = 10
	if len(labels) > most {
		return fmt.Sprintf("%.40q and %d more", labels[:most], len(labels)-most)
	}
	return fmt.Sprintf("%.40q", labels)
}
