package tasks_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay"
	"github.com/assay/assay/answer"
	"github.com/assay/assay/steps"
	"github.com/assay/assay/tasks"
)

var all = []tasks.Task{tasks.CoinFlip, tasks.ShuffledObjects, tasks.WordProblems}

func generate(t *testing.T, s tasks.Settings) []assay.Record {
	t.Helper()
	records, err := tasks.Generate(s)
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func TestLabelsAgreeWithTheText(t *testing.T) {
	for _, task := range all {
		for _, difficulty := range []int{1, 2, 4, 12} {
			for _, r := range generate(t, tasks.Settings{Task: task, Difficulty: difficulty, Questions: 60, MissingAndExtra: difficulty != 2}) {
				facts := solveFromText(task, r.Question)
				for _, s := range append(r.Samples, assay.Sample{Solution: r.Reference, Label: assay.Right}) {
					checkSample(t, r, s, facts)
				}
			}
		}
	}
}

func checkSample(t *testing.T, r assay.Record, s assay.Sample, facts []string) {
	t.Helper()
	first := -1
	for i, step := range s.Steps {
		if factOf(step) != facts[i] {
			first = i
			break
		}
	}
	if got, known := s.FirstError(); s.StepLabels != nil && (got != first || !known || len(s.StepLabels) != len(s.Steps)) {
		t.Fatalf("%s\n%s\nlabels %v, but the first error is at %d; the facts are %q", r.Question, s.Text, s.StepLabels, first, facts)
	}
	if first >= 0 && slices.ContainsFunc(s.StepLabels[first+1:], func(l assay.Label) bool { return l != assay.Unlabelled }) {
		t.Fatalf("labels after the mistake: %v", s.StepLabels)
	}
	final, _ := answer.Final(s.Text)
	if assay.LabelOf(final == r.Answer) != s.Label || assay.LabelOf(first < 0) != s.Label {
		t.Fatalf("%s\n%s\nis labelled %v, and the answer is %s", r.Question, s.Text, s.Label, r.Answer)
	}
	if !slices.Equal(steps.Sentences.Split(s.Text), s.Steps) || !answer.IsStatement(s.Steps[len(s.Steps)-1]) {
		t.Fatalf("%q does not split into %q and end in a statement", s.Text, s.Steps)
	}
}

func TestLengthDoesNotTellTheLabel(t *testing.T) {
	for _, task := range all {
		for _, gaps := range []bool{false, true} {
			var longer, pairs float64
			for _, r := range generate(t, tasks.Settings{Task: task, Questions: 2000, Samples: 2, MissingAndExtra: gaps}) {
				if a, b := r.Samples[0], r.Samples[1]; len(a.Text) != len(b.Text) {
					if pairs++; len(a.Text) > len(b.Text) == (a.Label == assay.Right) {
						longer++
					}
				}
			}
			t.Logf("%v, missing and extra %v: the longer sample is the right one in %.3f of pairs", task, gaps, longer/pairs)
			if math.Abs(longer/pairs-0.5) > 0.05 {
				t.Error("length tells the label")
			}
		}
	}
}

func TestQuestionsAreNeverShared(t *testing.T) {
	for task, sizes := range map[tasks.Task][2]int{tasks.CoinFlip: {77, 19}, tasks.ShuffledObjects: {3000, 3000}, tasks.WordProblems: {8000, 6566}} {
		seen := map[string]bool{}
		for split, n := range sizes {
			s := tasks.Settings{Task: task, Split: tasks.Split(split), Seed: uint64(split), Difficulty: 1, Questions: n, Samples: 1}
			for _, r := range generate(t, s) {
				if seen[r.Question] || seen[r.ID] {
					t.Fatalf("%s came twice: %s", r.ID, r.Question)
				}
				seen[r.Question], seen[r.ID] = true, true
			}
		}
	}
}

func TestSeeds(t *testing.T) {
	few := generate(t, tasks.Settings{Seed: 1, Questions: 5})
	if !reflect.DeepEqual(few, generate(t, tasks.Settings{Seed: 1, Questions: 9})[:5]) {
		t.Error("asking for more changed the first records")
	}
	if few[0].Question == generate(t, tasks.Settings{Seed: 2})[0].Question {
		t.Error("the seed changed nothing")
	}
}

func TestBadSettings(t *testing.T) {
	for want, s := range map[string]tasks.Settings{
		"only 19 in its test": {Difficulty: 1, Split: tasks.Test, Questions: 20}, "negative": {Samples: -1}, "difficulty 13": {Difficulty: 13},
		"unknown task": {Task: 7}, "unknown split": {Split: -1}, "share": {WrongShare: math.NaN()}, "at once": {Samples: math.MaxInt},
	} {
		if _, err := tasks.Generate(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestNames(t *testing.T) {
	var task tasks.Task
	var split tasks.Split
	if task.UnmarshalText([]byte("Word-Problems")) != nil || split.UnmarshalText([]byte("test")) != nil ||
		task != tasks.WordProblems || split != tasks.Test || task.UnmarshalText([]byte("chess")) == nil {
		t.Errorf("read %v and %v", task, split)
	}
}

func ExampleGenerate() {
	records, err := tasks.Generate(tasks.Settings{Task: tasks.WordProblems, Questions: 1, Samples: 1, WrongShare: 1, Seed: 1})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(records[0].Question)
	sample := records[0].Samples[0]
	for i, step := range sample.Steps {
		fmt.Printf("%s (%v)\n", step, sample.StepLabels[i])
	}
	// Output:
	// Yan has 15 coins. Yan trades them for 2 times as many. Yan loses 3. Yan buys 7 more. How many coins does Yan have now?
	// That makes 15 * 2 = 30 coins. (right)
	// So there are 30 - 3 = 27 coins. (right)
	// Then Yan has 27 - 7 = 20 coins. (wrong)
	// The answer is 20. (unlabelled)
}
