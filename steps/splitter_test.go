package steps_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/steps"
)

// cases have a ¦ wherever a step ends.
var cases = map[steps.Splitter][]string{
	steps.Sentences: {
		"", "One.¦ Two!¦ Three?¦ Four", "It is 3.5 or $.50.¦ 4 are left.¦\r\nso x = 5.¦ y = 3.", "It costs $5.¦ She has $10.¦ So $5 is left.",
		"Mr. Lee and Dr. J. K. Fox eat fruit, e.g. Gala apples.¦ Fine.", "At 5 p.m. Monday he left at 6 p.m.¦ Then he slept.",
		"It is 5 lbs. of rice, or 80 oz.¦ Tom eats it.", "Pick box B.¦ Then use 5 L.¦ Tom is No. 1 there.", "It is Tom's.¦ Ann has none.",
		"1. Add them.¦ 2. Halve it.¦\n**3.** Done.¦\nStep 4. Rest.¦\na. Sleep.", "Do this:\n1. Add.¦\n2. Stop.", "She has 12.¦ The answer is 12.",
		"**Total:**\n\n5 + 3 = 8¦\n### Step 2\nHalve it.¦\n**Step 3: Check**\nYes.¦\n#### 4¦\nBye",
		"So:\n\\[\na = 1. B\n\nb = 2\n\\]¦\nNext.", "$$\na.\nb\n$$¦\nNext \\(a. B\\) and $x. Y$ hold.¦ Done.", "It costs $x.¦ Then more.",
		"\\begin{align}\na \\\\\n\\begin{cases}b\\end{cases}\n\\end{align}¦\nEnd", "It is $5 \\text{ ft. Long}$.¦ Next", "A <<1. + 2=3>>3.¦ B",
		"```py\nx = 1. # A. B\n\ny = 2\n```¦\nUse `a. B` now.", "So 5! = 120 and 3! 2! is 12.¦ Count 1, 2, ... 9.", "\"Why?\" she said.¦ \"No.\"¦ He left.",
		"他有3个。¦还剩2个。", "It is $$18$.¦ Next.", "a << b¦\nc",
		"x = 36 - 19\n= 17¦\nLet it be C.¦ Kim finds X.¦ Solving is easy.",
	},
	steps.Lines:      {"A. B:¦\nC¦\n\n\\[\nx\n\\]¦\rD"},
	steps.Paragraphs: {"A.\nB.¦\r\n \r\nC\n```\n\n```¦\n\nD"},
	steps.Numbered:   {"Plan:¦\n1. A. B\n   1. nested\n2.5 is C¦\n2) D.¦ Step 3: E¦\n**4.** F¦\n(5) G", "No list.\nAt all."},
}

func TestSplit(t *testing.T) {
	for splitter, marked := range cases {
		for _, m := range marked {
			var want []string
			for step := range strings.SplitSeq(m, "¦") {
				if step != "" {
					want = append(want, strings.TrimSpace(step))
				}
			}
			text := strings.ReplaceAll(m, "¦", "")
			if got := splitter.Split(text); !slices.Equal(got, want) {
				t.Errorf("%v: got %q, want %q", splitter, got, want)
			}
			for n := range text {
				got := splitter.Split(text[:n])
				if done := len(got) - 1; done > 0 && (done > len(want) || !slices.Equal(got[:done], want[:done])) {
					t.Errorf("%v: the prefix %q splits as %q", splitter, text[:n], got)
				}
			}
		}
	}
}

func checkNothingLost(t *testing.T, text string) {
	t.Helper()
	for splitter := range cases {
		rest := text
		for _, step := range splitter.Split(text) {
			var found bool
			if rest, found = strings.CutPrefix(strings.TrimSpace(rest), step); !found || step == "" {
				t.Fatalf("%v: %.80q is not the next part of %.80q", splitter, step, text)
			}
		}
		if strings.TrimSpace(rest) != "" {
			t.Fatalf("%v lost %.80q", splitter, rest)
		}
	}
}

// Work that grew with the square of these texts would not finish.
func TestLongTexts(t *testing.T) {
	for _, unit := range []string{".", "a.", "Mr. ", "a:\n", "\\[", "\\(", "$$", "$x", "<<", "`", "\\a{", "\\begin{", " ", "\n", "# a\n", "1. ", "*", "~", "。"} {
		checkNothingLost(t, "x"+strings.Repeat(unit, 300_000/len(unit))+"x")
	}
}

func FuzzSplit(f *testing.F) {
	for _, text := range cases[steps.Sentences] {
		f.Add(text)
	}
	f.Fuzz(checkNothingLost)
}

func TestNames(t *testing.T) {
	for want := range cases {
		var got steps.Splitter
		if text, err := want.MarshalText(); err != nil || got.UnmarshalText(text) != nil || got != want || string(text) != want.String() {
			t.Errorf("%v came back as %v", want, got)
		}
	}
	if _, err := steps.Splitter(9).MarshalText(); err == nil || new(steps.Splitter).UnmarshalText([]byte("words")) == nil {
		t.Error("an unknown splitter was accepted")
	}
}

func ExampleSplitter_Split() {
	for _, step := range steps.Sentences.Split("Mr. Lee pays $2.50 each. That is 4 * 2.5 = 10 dollars.\n#### 10") {
		fmt.Println(step)
	}
	// Output:
	// Mr. Lee pays $2.50 each.
	// That is 4 * 2.5 = 10 dollars.
	// #### 10
}
