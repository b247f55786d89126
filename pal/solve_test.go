package pal_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/assay/assay"
	"github.com/assay/assay/pal"
)

// replying gives the same replies to every request.
func replying(replies ...string) assay.Generator {
	return assay.GeneratorFunc(func(context.Context, assay.Request) (completions []assay.Completion, _ error) {
		for _, reply := range replies {
			text, cut := strings.CutSuffix(reply, "…")
			c := assay.Completion{Text: text, Length: 10}
			if cut {
				c.Finish = assay.AtLimit
			}
			completions = append(completions, c)
		}
		return completions, nil
	})
}

func solve(t *testing.T, s pal.Settings, replies ...string) assay.Outcome {
	t.Helper()
	s.Samples = len(replies)
	o, err := pal.Solve(t.Context(), replying(replies...), assay.Problem{Question: "How many?"}, s)
	if err != nil || o.Stopped != assay.Finished {
		t.Fatalf("stopped as %q: %v", o.Stopped, err)
	}
	return o
}

func picked(o assay.Outcome) string {
	if o.Pick == nil {
		return "None"
	}
	return o.Pick.Answer
}

func TestEveryExampleGivesItsAnswer(t *testing.T) {
	answers := map[pal.Task][]string{
		pal.Maths:    {"17", "9", "29", "23"},
		pal.Dates:    {"03/24/2016", "04/30/1988", "12/31/2010"},
		pal.Objects:  {"blue", "3", "no"},
		pal.Tables:   {"2", "Cleo", "18"},
		pal.Counting: {"5", "7", "8"},
		pal.RepeatCopy: {
			"river river river stone stone", "good morning good morning again good morning good morning",
			"tick tick tock tick tick tock",
		},
	}
	for _, task := range pal.Tasks() {
		var got []string
		for _, example := range task.Prompt().Examples {
			// With no names predefined, so that the examples suit any Python.
			got = append(got, picked(solve(t, pal.Settings{Task: task, Runner: pal.Sandbox{}}, example.Solution)))
		}
		if len(got) == 0 || !slices.Equal(got, answers[task]) {
			t.Errorf("%s: got %q, want %q", task, got, answers[task])
		}
	}
}

func TestGoldenVotes(t *testing.T) {
	file, err := os.ReadFile("testdata/pal_exec.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(file)) {
		var row struct {
			Programs    []string
			Authors     string `json:"authors_repr"`
			Recommended string `json:"recommended_repr"`
		}
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		want := strings.TrimSuffix(strings.Trim(cmp.Or(row.Recommended, row.Authors), "'"), ".0")
		if got := picked(solve(t, pal.Settings{}, row.Programs...)); got != want {
			t.Errorf("%q: got %s, want %s", row.Programs, got, want)
		}
	}
}

func TestVotes(t *testing.T) {
	for _, c := range []struct {
		want    string
		replies []string
	}{
		{"[1, 2]", []string{"answer = 3", "answer = [1, 2]", "answer = [1] + [2]"}},
		{"3", []string{"answer = 12…", "```python\nanswer = 12…", "answer = 3"}},
		{"12", []string{"```python\nanswer = 12\n```\nThis works because…", "answer = 3"}},
		{"0", []string{"answer = 1", "answer = -0.0", "answer = -1e-9"}},
		{"0.00001", []string{"answer = 1e-5"}},
		{"9007199254740993", []string{"answer = 2**53", "answer = 2**53 + 1", "answer = 2**53 + 1"}},
		{"3 cats", []string{"answer = '3 dogs'", "answer = '3 cats'", "print('3 cats')"}},
		{"None", []string{"I cannot tell.", "", "while True: pass"}},
	} {
		if got := picked(solve(t, pal.Settings{Runner: pal.Sandbox{Steps: 10_000}}, c.replies...)); got != c.want {
			t.Errorf("%q: got %s, want %s", c.replies, got, c.want)
		}
	}
}

func TestOutcome(t *testing.T) {
	o := solve(t, pal.Settings{}, "answer = 1 / 0", "answer = 4", "answer = 5", "answer = 4", "answer =…")
	if *o.Pick != (assay.Pick{Answer: "4", Index: 1, Confidence: 2.0 / 3}) || o.Tokens != 50 {
		t.Errorf("got %+v from %d tokens", o.Pick, o.Tokens)
	}
	if !strings.Contains(o.Attempts[0].Failure, "ZeroDivisionError") ||
		o.Attempts[4] != (assay.Attempt{Text: "answer =", CutOff: true}) {
		t.Errorf("got %+v", o.Attempts)
	}
	want := &assay.Node{Text: "answer = 4", Visits: 2, Chosen: true}
	want.Children = []*assay.Node{{Text: "\n# result: 4", Visits: 2, Chosen: true}}
	if len(o.Tree.Children) != 4 || !reflect.DeepEqual(o.Tree.Children[1], want) {
		t.Errorf("got the tree %+v", o.Tree)
	}
}

func TestDatesArePredefinedForTheirTaskOnly(t *testing.T) {
	const program = `(datetime(2020, 1, 31) + timedelta(months=1)).strftime("%m/%d/%Y")`
	with, without := solve(t, pal.Settings{Task: pal.Dates}, program), solve(t, pal.Settings{}, program)
	if picked(with) != "02/29/2020" || without.Pick != nil {
		t.Errorf("got %s and %s", picked(with), picked(without))
	}
}

func TestScorerWeighsTheVote(t *testing.T) {
	likesProducts := assay.ScorerFunc(func(_ context.Context, _ assay.Problem, solutions []assay.Solution) ([]assay.Score, error) {
		var scores []assay.Score
		for _, s := range solutions {
			scores = append(scores, assay.Score{Value: 0.1 + 0.8*float64(strings.Count(s.String(), "2 * 3 = 6"))})
		}
		return scores, nil
	})
	for _, scorer := range []assay.Scorer{likesProducts, pal.Scorer(likesProducts, nil)} {
		o := solve(t, pal.Settings{Scorer: scorer}, "answer = 2 + 3", "answer = 5", "a = 2\nanswer = a * 3", "answer = b")
		if picked(o) != "6" || o.Attempts[3].Score.Value != 0 {
			t.Errorf("got %+v", o)
		}
	}
}

func TestRequests(t *testing.T) {
	ask := func(s pal.Settings) (asked assay.Request) {
		_, _ = pal.Solve(t.Context(), assay.GeneratorFunc(func(_ context.Context, r assay.Request) ([]assay.Completion, error) {
			asked = r
			return nil, nil
		}), assay.Problem{}, s)
		return asked
	}
	if r := ask(pal.Settings{}); r.N != 1 || r.MaxTokens != 512 || r.Sampling != (assay.Sampling{}) || r.Check() != nil {
		t.Errorf("one sample: %+v", r)
	}
	if r := ask(pal.Settings{Samples: 40}); r.N != 40 || r.Sampling != (assay.Sampling{Temperature: 0.7, TopP: 0.95}) {
		t.Errorf("a vote: %+v", r)
	}
	own, orders := pal.Maths.Prompt(), map[string]bool{}
	for seed := range uint64(20) {
		orders[ask(pal.Settings{Prompt: &own, Shuffle: true, Seed: seed}).Prompt.Examples[0].Question] = true
	}
	if len(orders) != 4 || !reflect.DeepEqual(own, pal.Maths.Prompt()) {
		t.Errorf("%d examples came first, and the caller's prompt is %v", len(orders), own)
	}
}

func TestErrors(t *testing.T) {
	for i, s := range []pal.Settings{
		{Task: "poems"}, {Samples: -1}, {Samples: 2}, {LeastToMost: true, Task: pal.Dates}, {Sampling: assay.Sampling{TopP: 2}},
		{Scorer: assay.ScorerFunc(func(context.Context, assay.Problem, []assay.Solution) ([]assay.Score, error) { return nil, nil })},
	} {
		if o, err := pal.Solve(t.Context(), replying("1"), assay.Problem{}, s); err == nil || o.Stopped != assay.Failed {
			t.Errorf("case %d: stopped as %q: %v", i, o.Stopped, err)
		}
	}
	broken := errors.New("the server went away")
	o, err := pal.Solve(t.Context(), assay.GeneratorFunc(func(context.Context, assay.Request) ([]assay.Completion, error) {
		return []assay.Completion{{Text: "6 * 7"}}, broken
	}), assay.Problem{}, pal.Settings{Samples: 3})
	if !errors.Is(err, broken) || picked(o) != "42" {
		t.Errorf("got %s and %v", picked(o), err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	o, err = pal.Solve(ctx, replying("1"), assay.Problem{}, pal.Settings{})
	if !errors.Is(err, context.Canceled) || o.Stopped != assay.Cancelled {
		t.Errorf("stopped as %q: %v", o.Stopped, err)
	}
}

// reciting answers from the examples of the prompt that it is given, and obeys the stops.
var reciting = assay.GeneratorFunc(func(_ context.Context, r assay.Request) ([]assay.Completion, error) {
	i := slices.IndexFunc(r.Prompt.Examples, func(e assay.Example) bool { return e.Question == r.Problem.Question })
	text, ok := strings.CutPrefix(r.Prompt.Examples[i].Solution, r.Prefix)
	if !ok {
		return nil, errors.New("no example goes on from " + strconv.Quote(r.Prefix))
	}
	for _, stop := range r.Stops {
		text, _, _ = strings.Cut(text, stop)
	}
	return slices.Repeat([]assay.Completion{{Text: text, Length: 10}}, r.N), nil
})

func TestLeastToMostRebuildsItsExamples(t *testing.T) {
	var examples []assay.Example
	_, _ = pal.Solve(t.Context(), assay.GeneratorFunc(func(_ context.Context, r assay.Request) ([]assay.Completion, error) {
		examples = r.Prompt.Examples
		return nil, nil
	}), assay.Problem{}, pal.Settings{LeastToMost: true})
	var got []string
	for _, example := range examples {
		problem := assay.Problem{Question: example.Question}
		o, err := pal.Solve(t.Context(), reciting, problem, pal.Settings{LeastToMost: true, Samples: 2})
		if err != nil {
			t.Fatal(err)
		}
		if parts := strings.Count(o.Attempts[0].Text, "#"); o.Tokens != 2*10*(1+parts) {
			t.Errorf("%d tokens for %d parts", o.Tokens, parts)
		}
		got = append(got, picked(o))
		o, err = pal.Solve(t.Context(), reciting, problem, pal.Settings{LeastToMost: true, MaxTokens: 20})
		if err != nil || o.Pick != nil || !o.Attempts[0].CutOff || o.Tokens != 20 {
			t.Errorf("on a small budget: %+v, %v", o, err)
		}
	}
	if want := []string{"29", "9", "1092"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
