package tokenize

import (
	"bytes"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite testdata/tiny/learnt.json; run bench/fixtures/tokens.py afterwards")

func awkwardTexts(t testing.TB) (texts []string) {
	if err := json.Unmarshal(read(t, "testdata/awkward-texts.json"), &texts); err != nil {
		t.Fatal(err)
	}
	return texts
}

func learn(t testing.TB, texts []string, size int, special ...string) []byte {
	t.Helper()
	data, err := Learn(slices.Values(texts), size, special)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// TestParity shows that Hugging Face reads this very file as we do.
func TestLearnRepeatsItself(t *testing.T) {
	texts := awkwardTexts(t)
	if *update {
		if err := os.WriteFile("testdata/tiny/learnt.json", learn(t, texts, 300, "<pad>", "</s>"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	slices.Reverse(texts)
	if !bytes.Equal(learn(t, texts, 300, "<pad>", "</s>"), tinyFile(t, "learnt")) {
		t.Error("the file differs from testdata/tiny/learnt.json")
	}
}

func TestLearntVocabulary(t *testing.T) {
	tokenizer := parse(t, learn(t, slices.Repeat([]string{"end 2000 apples, end"}, 9), 1000, "<pad>", "end"))
	if id, _ := tokenizer.ID("end"); id != 1 || tokenizer.Size() > 280 {
		t.Errorf("the second special token has id %d, and there are %d entries", id, tokenizer.Size())
	}
	if tokens := tokenizer.Encode("2000 apples"); len(tokens) != 5 {
		t.Errorf("got %v, want four digits and a word", tokens)
	}
	for _, text := range append(awkwardTexts(t), "end") {
		if got := ids(tokenizer.EncodeLiteral(text)); tokenizer.Decode(got) != text || slices.Contains(got, 1) {
			t.Errorf("%+q became %v", text, got)
		}
	}
	if size := parse(t, learn(t, nil, 256)).Size(); size != 256 {
		t.Errorf("no text gave %d entries", size)
	}
}

// The running counts are checked against counting afresh, on words full of overlapping pairs.
func TestLearnMergesTheCommonestPair(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := make([]string, 300)
	for i := range words {
		for range 1 + random.IntN(12) {
			words[i] += string("aaabc"[random.IntN(5)])
		}
	}
	var f struct{ Model struct{ Merges []string } }
	if err := json.Unmarshal(learn(t, words, 256+60), &f); err != nil || len(f.Model.Merges) != 60 {
		t.Fatalf("%d merges, %v", len(f.Model.Merges), err)
	}
	for i, word := range words {
		words[i] = "<" + strings.Join(strings.Split(word, ""), "> <") + ">"
	}
	for _, merge := range f.Model.Merges {
		counts, most := map[string]int{}, 0
		left, right, _ := strings.Cut(merge, " ")
		chosen := "<" + left + "> <" + right + ">"
		for i, word := range words {
			for parts := strings.Fields(word); len(parts) > 1; parts = parts[1:] {
				counts[parts[0]+" "+parts[1]]++
				most = max(most, counts[parts[0]+" "+parts[1]])
			}
			words[i] = strings.ReplaceAll(word, chosen, "<"+left+right+">")
		}
		if counts[chosen] != most {
			t.Fatalf("merged %q, seen %d times, when another pair was seen %d times", merge, counts[chosen], most)
		}
	}
}

func TestLearnRefuses(t *testing.T) {
	for _, special := range [][]string{{""}, {"a"}, {"Ġ"}, {"\xff\xfe"}, {"<s>", "<s>"}, {"<a>", "<b>", "<c>"}} {
		if _, err := Learn(slices.Values([]string{"text"}), 258, special); err == nil {
			t.Errorf("special tokens %q were accepted", special)
		}
	}
}
