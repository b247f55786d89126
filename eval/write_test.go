package eval_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/assay/assay"
	"github.com/assay/assay/eval"
)

func render(t *testing.T, report *eval.Report) (text, page string) {
	t.Helper()
	var a, b strings.Builder
	if err := errors.Join(report.WriteText(&a), report.WriteHTML(&b)); err != nil {
		t.Fatal(err)
	}
	return a.String(), b.String()
}

func TestTextStaysText(t *testing.T) {
	const markup = "</title><script>alert(1)</script>\x1b[2J\xff"
	s := (&set{}).question("1").says("1", 0.1)
	s.sample(assay.Sample{Solution: assay.Solution{Text: markup + "\n#### 2"}}, assay.Score{
		Value: 0.9, Steps: []assay.StepScore{{Text: "step " + markup, Wrong: true, Faults: []string{"fault " + markup}}},
	})
	s.records[0].Problem = assay.Problem{ID: markup, Question: "question " + markup}
	report := s.evaluate(t, eval.Settings{Name: markup})
	if err := report.Compare(s.evaluate(t, eval.Settings{Name: markup})); err != nil {
		t.Fatal(err)
	}
	text, page := render(t, report)
	for _, banned := range []string{"<script", "\x1b", "\xff", "http:", "https:", "ZgotmplZ"} {
		if strings.Contains(page, banned) {
			t.Errorf("the page holds %q", banned)
		}
	}
	for _, want := range []string{"question &lt;/title&gt;", "step &lt;/title&gt;", "fault &lt;/title&gt;", "#### 1", "<svg"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	if strings.Contains(text, "\x1b") {
		t.Error("the table holds an escape character")
	}
}

func TestOddReportsRender(t *testing.T) {
	prefix := assay.Sample{Solution: assay.Solution{Text: "So", Unfinished: true}, Label: assay.Right}
	reports := []*eval.Report{{}}
	for _, s := range []*set{
		(&set{}).question("1").says("1", 1).says("1", 1),
		(&set{}).question("1").says("2", 0).says("2", 0),
		(&set{}).question("1").labelled("", assay.Unlabelled, 0),
		(&set{}).question("").labelled("A proof.", assay.Wrong, 9).labelled("Another.", assay.Right, -9),
		(&set{}).question("").sample(prefix, assay.Score{}),
	} {
		reports = append(reports, s.evaluate(t, eval.Settings{}))
	}
	for i, report := range reports {
		text, page := render(t, report)
		for _, banned := range []string{"NaN", "Inf", "%!", "<nil>", "ZgotmplZ"} {
			if strings.Contains(text+page+marshal(t, report), banned) {
				t.Errorf("report %d holds %s", i, banned)
			}
		}
	}
}

func TestWorstMistakesComeFirst(t *testing.T) {
	s := (&set{}).question("1").says("2", 0.99) // nothing right was on offer
	s.question("1").says("2", 0.6).says("1", 0.1).question("1").says("2", 0.9).says("1", 0.1).question("1").says("1", 0.9)
	_, page := render(t, s.evaluate(t, eval.Settings{}))
	at := func(n string) int { return strings.Index(page, "Question "+n) }
	if at("2") < 0 || at("2") > at("1") || at("1") > at("0") || at("3") >= 0 {
		t.Errorf("the questions are at %d, %d, %d and %d", at("0"), at("1"), at("2"), at("3"))
	}
}
