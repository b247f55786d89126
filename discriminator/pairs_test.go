package discriminator

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay"
	"github.com/assay/assay/align"
	"github.com/assay/assay/tasks"
)

func TestGoldenPairs(t *testing.T) {
	type triple struct {
		Prefix             []string
		Positive, Negative string
	}
	type walk struct {
		ID                 int
		Sampled, Reference []string // a gap is null
		Pairs              []triple
	}
	place := func(steps *[]string, step string) int {
		if step == "" {
			return align.None
		}
		*steps = append(*steps, step)
		return len(*steps) - 1
	}
	for _, golden := range goldenPairCases[walk](t, "grace_pairs.jsonl") {
		var c Comparison
		for i := range golden.Sampled {
			column := align.Column{Sample: place(&c.Steps, golden.Sampled[i]), Reference: place(&c.Right, golden.Reference[i])}
			c.Alignment.Columns = append(c.Alignment.Columns, column)
		}
		walkAsPublished(&c, c.Right, termsOf(""))
		if !slices.EqualFunc(c.Pairs, golden.Pairs, func(p Pair, want triple) bool {
			return slices.Equal(p.Prefix, want.Prefix) && p.Right == want.Positive && p.Wrong == want.Negative
		}) {
			t.Errorf("case %d: got %+v, want %+v", golden.ID, c.Pairs, golden.Pairs)
		}
	}
}

const (
	fruitQuestion  = "Ann buys 3 bags of 14 figs and 5 bags of 16 plums, and eats 9 fruit. How many are left?"
	fruitReference = "Figs: 3*14=<<3*14=42>>42\nPlums: 5*16=<<5*16=80>>80\nAll: 42+80=<<42+80=122>>122\n" +
		"Left: 122-9=<<122-9=113>>113\n#### 113"
	fruitRight = "She has 3 * 14 = 42 figs. She has 5 * 16 = 80 plums. That leaves 42 + 80 - 9 = 113. The answer is 113."
	fruitWrong = "She has 3 * 14 = 42 figs. She has 5 + 16 = 21 plums. That leaves 42 + 21 - 9 = 54. The answer is 54."
)

func recordOfTexts(question, reference string, texts ...string) assay.Record {
	record := assay.Record{Problem: assay.Problem{Question: question}, Reference: assay.Solution{Text: reference}}
	for _, text := range texts {
		record.Samples = append(record.Samples, assay.Sample{Solution: assay.Solution{Text: text}})
	}
	return record
}

func onlyComparison(t *testing.T, record assay.Record, settings PairSettings) Comparison {
	t.Helper()
	comparisons, err := Compare(t.Context(), record, settings)
	if err != nil || len(comparisons) != 1 {
		t.Fatalf("got %+v and %v, want one comparison", comparisons, err)
	}
	return comparisons[0]
}

func TestFirstWrongStep(t *testing.T) {
	const (
		coin, coinReference = "A coin is heads up. Ada flips it. Bo does not. Cy flips it. Which side is up?",
			"After Ada it is tails. After Bo it is tails. After Cy it is heads. The answer is heads."
		books, booksReference = "Ada has Emma, Bo has Dune, Cy has Ulysses and Di has Beloved. " +
			"Ada and Bo swap, then Cy and Di, then Bo and Cy.",
			"Ada: Dune, Bo: Emma. Cy: Beloved, Di: Ulysses. Bo: Beloved, Cy: Emma. The answer is Emma."
	)
	for name, c := range map[string]struct {
		question, reference, sample string
		wrong                       int
		right                       string
	}{
		"restating": {fruitQuestion, fruitReference,
			"Ann buys 3 bags of figs. Each holds 14. Let us count. That is 3 + 14 = 17 figs. The answer is 17.", 3, "Figs: 3*14=42"},
		"another order": {fruitQuestion, fruitReference,
			"Plums: 5 * 16 = 80. Figs: 3 * 14 = 42. In all 80 - 42 = 38. So 38 - 9 = 29 are left. The answer is 29.",
			2, "All: 42+80=122"},
		"another road": {fruitQuestion, fruitReference,
			"Figs: 3 * 14 = 42. Then 42 - 9 = 33. With plums, 33 + 5 * 16 = 113. Less 113 - 9 = 104. The answer is 104.",
			3, "The answer is 113."},
		"an unused sum": {fruitQuestion, fruitReference,
			"There are 3 + 5 = 8 bags. Figs: 3 * 14 = 44. The answer is 44.", 1, "Figs: 3*14=42"},
		"stopping early": {fruitQuestion, fruitReference,
			"Figs: 3 * 14 = 42. Plums: 5 * 16 = 80. In all 42 + 80 = 122. The answer is 122.", 3, "Left: 122-9=113"},
		"facts over two sentences": {coin, coinReference,
			"It starts heads up. Ada flips it. Now it shows tails. Bo leaves it. It is heads. Cy makes it tails. The answer is tails.",
			4, "After Bo it is tails."},
		"a step that changes nothing is left out": {coin, coinReference,
			"Ada flips it to tails. Cy flips it to heads. The answer is tails.", 2, "The answer is heads."},
		"facts in another order": {books, booksReference,
			"Cy gets Beloved and Di gets Ulysses. Bo gets Emma and Ada gets Dune. " +
				"Bo gets Emma and Cy gets Beloved. The answer is Beloved.",
			2, "Bo: Beloved, Cy: Emma."},
	} {
		got := onlyComparison(t, recordOfTexts(c.question, c.reference, c.sample), PairSettings{})
		if got.FirstWrong != c.wrong || len(got.Pairs) != 1 || got.Pairs[0].Right != c.right || len(got.Pairs[0].Prefix) != c.wrong {
			t.Errorf("%s: got step %d and %+v, want step %d against %q", name, got.FirstWrong, got.Pairs, c.wrong, c.right)
		}
	}
}

func TestChoiceOfRightSolution(t *testing.T) {
	record := recordOfTexts(fruitQuestion, fruitReference, "It is 113. The answer is 113.", fruitRight, fruitWrong)
	for _, c := range []struct {
		settings PairSettings
		against  int
		right    string
	}{
		{PairSettings{}, 1, "She has 5 * 16 = 80 plums."},
		{PairSettings{ReferenceFirst: true}, -1, "Plums: 5*16=80"},
		{PairSettings{Published: true}, 1, "She has 5 * 16 = 80 plums."},
		{PairSettings{Align: align.Settings{Naive: true}}, 1, "She has 5 * 16 = 80 plums."},
	} {
		got := onlyComparison(t, record, c.settings)
		if got.Against != c.against || got.Pairs[0].Right != c.right || got.Pairs[0].FromSample != (c.against >= 0) {
			t.Errorf("%+v: got %+v", c.settings, got)
		}
	}
}

func TestOutcomes(t *testing.T) {
	long := func(n int) string { return strings.Repeat("Figs: 3 * 14 = 42.\n", n) }
	for _, c := range []struct {
		want              Outcome
		reference, sample string
		settings          PairSettings
	}{
		{Paired, long(1000) + fruitReference, long(1000) + fruitWrong, PairSettings{}},
		{TooLong, long(2001), long(2001), PairSettings{}},
		{NoRightSolution, "", fruitWrong, PairSettings{}},
		{NoSteps, fruitReference, " ", PairSettings{}},
		{UnequalLengths, fruitReference, fruitWrong, PairSettings{Align: align.Settings{Naive: true}}},
		{TooUnlike, fruitReference, fruitWrong, PairSettings{Align: align.Settings{MaxCost: 0.1}}},
		{TooUnlike, fruitReference, long(9), PairSettings{Published: true}},
		{NoWrongStep, fruitReference, "I cannot tell.", PairSettings{}},
	} {
		record := recordOfTexts(fruitQuestion, c.reference, c.sample)
		record.Answer = "113"
		pairs, report, err := BuildPairs(t.Context(), []assay.Record{record}, c.settings)
		if err != nil || report.Outcomes[c.want] != 1 || (len(pairs) > 0) != (c.want == Paired) ||
			!strings.Contains(report.String(), "1 wrong sample "+c.want.Reason()) {
			t.Errorf("want %s, got %v (%v)", c.want, report, err)
		}
	}
}

func TestPreferenceRowsArePairs(t *testing.T) {
	want := []Pair{
		{Prefix: []string{"a"}, Right: "b", Wrong: "c", FromSample: true},
		{Prefix: []string{"a"}, Right: "d", Wrong: "e", FromSample: true},
		{Prefix: []string{}, Right: "f", Wrong: "g", FromSample: true},
	}
	var record assay.Record
	for _, p := range want {
		for i, step := range []string{p.Right, p.Wrong} {
			solution := assay.Solution{Steps: slices.Concat(p.Prefix, []string{step}), Unfinished: true}
			record.Samples = append(record.Samples, assay.Sample{Solution: solution, Label: assay.LabelOf(i == 0)})
		}
	}
	if got, _, err := BuildPairs(t.Context(), []assay.Record{record}, PairSettings{}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v (%v), want %+v", got, err, want)
	}
}

func TestBuildPairsKeepsOrderAndStops(t *testing.T) {
	records, err := tasks.Generate(tasks.Settings{Task: tasks.ShuffledObjects, Questions: 40})
	if err != nil {
		t.Fatal(err)
	}
	var want []Pair
	for i := range records {
		pairs, _, _ := BuildPairs(t.Context(), records[i:i+1], PairSettings{})
		want = append(want, pairs...)
	}
	if got, _, err := BuildPairs(t.Context(), records, PairSettings{}); err != nil || len(got) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %d pairs (%v), want the same %d as record by record", len(got), err, len(want))
	}
	if _, _, err := BuildPairs(t.Context(), records, PairSettings{Align: align.Settings{Gap: -1}}); err == nil {
		t.Error("a negative gap cost was accepted")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := BuildPairs(ctx, records, PairSettings{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
}

func FuzzCompare(f *testing.F) {
	f.Add(fruitQuestion, fruitReference, fruitWrong, false)
	f.Add("Ann: \xff", "Ann has a: is not heads.\n#### ", "<<=>> Ann -> : tails 1e999", true)
	f.Fuzz(func(t *testing.T, question, reference, sample string, published bool) {
		record := recordOfTexts(question, reference, sample)
		record.Samples[0].Label = assay.Wrong
		c := onlyComparison(t, record, PairSettings{Published: published})
		if len(c.Verdicts) != len(c.Alignment.Columns) || (c.FirstWrong >= 0) != (c.Outcome == Paired) ||
			slices.ContainsFunc(c.Pairs, func(p Pair) bool { return p.Right == p.Wrong }) {
			t.Errorf("got %+v", c)
		}
	})
}

func ExampleBuildPairs() {
	record := assay.Record{
		Problem: assay.Problem{Question: "Ann has 3 boxes of 4 pens and loses 2. How many are left?"},
		Answer:  "10",
		Samples: []assay.Sample{
			{Solution: assay.Solution{Text: "She has 3 * 4 = 12 pens. That leaves 12 - 2 = 10. The answer is 10."}},
			{Solution: assay.Solution{Text: "There are 4 * 3 = 12 pens. Then 12 + 2 = 14 are left. The answer is 14."}},
		},
	}
	pairs, report, err := BuildPairs(context.Background(), []assay.Record{record}, PairSettings{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%q\n+ %s\n- %s\n%v\n", pairs[0].Prefix, pairs[0].Right, pairs[0].Wrong, report)
	// Output:
	// ["There are 4 * 3 = 12 pens."]
	// + That leaves 12 - 2 = 10.
	// - Then 12 + 2 = 14 are left.
	// 1 pair from 1 wrong sample, of 2 samples to 1 question
	//   1 wrong sample gave a pair
	//   1 pair took the right step from a correct sample
}
