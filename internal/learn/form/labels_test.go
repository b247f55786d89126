package form

import (
	"math"
	"strings"
	"testing"
)

func TestTheGoodLabelIsFoundOrAskedFor(t *testing.T) {
	outputs := []float64{1, 3, 0.5}
	softmax := math.Exp(0.5) / (math.Exp(1) + math.Exp(3) + math.Exp(0.5))
	refused := math.NaN()
	for _, c := range []struct {
		labels, good string
		logit        float64
	}{
		{"LABEL_0", "", 1},
		{"incorrect", "", -1},
		{"LABEL_0 LABEL_1", "", 2},
		{"1 0", "", -2},
		{"POSITIVE NEGATIVE", "", -2},
		{"ok Wrong", "", -2},
		{"other correct", "", 2},
		{"correct incorrect", "Incorrect", 2},
		{"negative neutral positive", "", math.Log(softmax / (1 - softmax))},
		{"cat dog", "", refused},
		{"good correct", "", refused},
		{"LABEL_0 LABEL_1 LABEL_2", "", refused},
		{"contradiction neutral entailment", "", refused},
		{"cat dog", "bird", refused},
	} {
		v, err := chooseLabel(strings.Fields(c.labels), c.good)
		if math.IsNaN(c.logit) != (err != nil) || err == nil && math.Abs(v.Logit(outputs)-c.logit) > 1e-12 {
			t.Errorf("%q, given %q: got %+v and %v, want the logit %v", c.labels, c.good, v, err, c.logit)
		}
	}
}
