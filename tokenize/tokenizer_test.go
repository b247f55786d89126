package tokenize

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"
)

var tinyNames = []string{"bert", "digits", "roberta", "llama3", "qwen", "mistral", "llama2", "t5", "folded", "learnt"}

func tinyTokenizers(t testing.TB) map[string]*Tokenizer {
	all := make(map[string]*Tokenizer)
	for _, name := range tinyNames {
		all[name] = parse(t, tinyFile(t, name))
	}
	return all
}

// checkOffsets holds for any text: tokens come in order, and each covers whole characters of it.
func checkOffsets(t *testing.T, text string, tokens []Token) {
	t.Helper()
	var last Token
	valid := utf8.ValidString(text)
	for _, token := range tokens {
		if token.Start < last.Start || token.End < last.End || token.Start >= token.End || token.End > len(text) ||
			valid && !utf8.ValidString(text[token.Start:token.End]) {
			t.Fatalf("%+.60q: token %v after %v", text, token, last)
		}
		last = token
	}
}

func TestEncodeLiteral(t *testing.T) {
	const text = "a [SEP] </s> <pad> <mask><|im_end|> b"
	for name, tokenizer := range tinyTokenizers(t) {
		isSpecial := func(token Token) bool {
			return tokenizer.vocabulary.special[token.ID] && !strings.EqualFold(tokenizer.Decode([]int32{token.ID})[1:4], "unk")
		}
		usual, literal := tokenizer.Encode(text), tokenizer.EncodeLiteral(text)
		if !slices.ContainsFunc(usual, isSpecial) || slices.ContainsFunc(literal, isSpecial) {
			t.Errorf("%s: Encode gave %v and EncodeLiteral %v", name, usual, literal)
		}
		if plain := "The tag<br> paid 12."; !slices.Equal(tokenizer.Encode(plain), tokenizer.EncodeLiteral(plain)) {
			t.Errorf("%s: the two differ on text with no special token", name)
		}
	}
}

func TestInvalidUTF8(t *testing.T) {
	const text = "a\xffb \xe2\x82 paid"
	for name, tokenizer := range tinyTokenizers(t) {
		tokens := tokenizer.Encode(text)
		checkOffsets(t, text, tokens)
		want := ids(tokenizer.Encode(string([]rune(text))))
		if !slices.Equal(ids(tokens), want) || tokens[len(tokens)-1].End != len(text) {
			t.Errorf("%s: got %v, want ids %v up to byte %d", name, tokens, want, len(text))
		}
	}
}

// Any stage that took quadratic time would make this run for minutes.
func TestLongWords(t *testing.T) {
	for _, tokenizer := range tinyTokenizers(t) {
		for _, unit := range []string{"a", " ", "\u0301", "\xff", "<"} {
			text := strings.Repeat(unit, 100_000/len(unit))
			checkOffsets(t, text, tokenizer.Encode(text))
		}
	}
}

func TestConcurrentUseOverfillsTheCache(t *testing.T) {
	shared := parse(t, tinyFile(t, "roberta"))
	var group sync.WaitGroup
	for worker := range 4 {
		group.Go(func() {
			for i := range cachedWords / 2 {
				if text := fmt.Sprintf(" the %d", 4*i+worker); shared.Decode(ids(shared.Encode(text))) != text {
					t.Errorf("%q came back changed", text)
				}
			}
		})
	}
	group.Wait()
}

func TestDecodeInPieces(t *testing.T) {
	tokenizer, text := parse(t, tinyFile(t, "learnt")), ""
	for _, token := range tokenizer.Encode("5 €🙂") {
		text += tokenizer.Decode([]int32{-1, token.ID, 1 << 30})
	}
	if text != "5 €🙂" {
		t.Errorf("got %q", text)
	}
}

func TestParseNamesWhatItRefuses(t *testing.T) {
	for _, c := range []struct{ name, from, to, want string }{
		{"bert", `"BertNormalizer"`, `"Nmt"`, "normalizer: Nmt is not supported"},
		{"bert", `"clean_text"`, `"fold_widths"`, `BertNormalizer: json: unknown field "fold_widths"`},
		{"bert", `"BertPreTokenizer"`, `"UnicodeScripts"`, "pre_tokenizer: UnicodeScripts"},
		{"bert", `"BertProcessing"`, `"Other"`, "post_processor: Other"},
		{"bert", `"decoder":{"type":"WordPiece"`, `"decoder":{"type":"CTC"`, "decoder: CTC"},
		{"bert", `"model":{"type":"WordPiece"`, `"model":{"type":"WordLevel"`, "model: WordLevel"},
		{"bert", `"unk_token":"[UNK]"`, `"unk_token":"?!?"`, `unk_token "?!?"`},
		{"bert", `_per_word":100`, `_per_word":100000`, "max_input_chars_per_word"},
		{"bert", `"[PAD]":0`, `"[PAD]":2000000000`, "has id 2000000000"},
		{"bert", `{"id":3,`, `{"id":7,`, `added token "[SEP]"`},
		{"bert", `["[SEP]",3]`, `["[SEP]",9999]`, "not in the vocabulary"},
		{"roberta", `"dropout":null`, `"dropout":0.1`, "dropout"},
		{"roberta", `"end_of_word_suffix":null`, `"end_of_word_suffix":"</w>"`, "end_of_word_suffix"},
		{"roberta", `"merges":[`, `"merges":[["no","such"],`, `number 1 joins "no" and "such"`},
		{"llama3", `"Isolated"`, `"Removed"`, `"Removed"`},
		{"llama3", `"Regex":"`, `"Regex":"a(?=b)|`, "pattern `a(?=b)"},
		{"llama3", `"Regex":"`, `"Regex":"^a|`, "pattern `^a"},
		{"llama3", `"Regex":"`, `"Regex":"\\w|`, "pattern `\\w"},
		{"t5", `"byte_fallback":false`, `"byte_fallback":true`, "byte_fallback"},
		{"t5", `"unk_id":2`, `"unk_id":null`, "unk_id"},
		{"t5", `"always"`, `"twice"`, `prepend_scheme "twice"`},
		{"t5", `charsmap":"`, `charsmap":"BAAAAAD8/39h`, "precompiled_charsmap is damaged"},
	} {
		_, err := Parse(bytes.Replace(tinyFile(t, c.name), []byte(c.from), []byte(c.to), 1))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %s: got error %v, want %q", c.name, c.to, err, c.want)
		}
	}
}

func TestOlderFilesDoNotNameTheirModel(t *testing.T) {
	for name, kind := range map[string]string{"bert": "WordPiece", "roberta": "BPE", "t5": "Unigram"} {
		data := tinyFile(t, name)
		older := bytes.Replace(data, []byte(`"model":{"type":"`+kind+`",`), []byte(`"model":{`), 1)
		if len(older) == len(data) || !slices.Equal(parse(t, older).Encode("the apples"), parse(t, data).Encode("the apples")) {
			t.Errorf("%s was not recognised", kind)
		}
	}
}

func TestLoad(t *testing.T) {
	folder := t.TempDir()
	path, data := filepath.Join(folder, "tokenizer.json"), tinyFile(t, "bert")
	for _, length := range []int{0, len(data) / 2, len(data)} {
		if err := os.WriteFile(path, data[:length], 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(folder); (err == nil) != (length == len(data)) || err != nil && !strings.Contains(err.Error(), path) {
			t.Errorf("%d bytes of %d: error %v", length, len(data), err)
		}
	}
}

func FuzzEncode(f *testing.F) {
	for _, text := range awkwardTexts(f) {
		f.Add(text)
	}
	all := tinyTokenizers(f)
	f.Fuzz(func(t *testing.T, text string) {
		for _, tokenizer := range all {
			checkOffsets(t, text, tokenizer.Encode(text))
		}
		if got := all["learnt"].Decode(ids(all["learnt"].EncodeLiteral(text))); got != string([]rune(text)) {
			t.Errorf("%+q came back as %+q", text, got)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, name := range tinyNames {
		f.Add(tinyFile(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if tokenizer, err := Parse(data); err == nil {
			const text = " The ﬁrst  café\r\n[SEP]</s> 12\xff"
			tokens := tokenizer.Encode(text)
			checkOffsets(t, text, tokens)
			framed := tokenizer.Frame(ids(tokens))
			if slices.ContainsFunc(framed, func(id int32) bool { return id < 0 || int(id) >= tokenizer.Size() }) {
				t.Errorf("%v has ids outside a vocabulary of %d", framed, tokenizer.Size())
			}
			tokenizer.Decode(framed)
		}
	})
}
