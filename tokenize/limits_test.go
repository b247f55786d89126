package tokenize

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/internal/limit"
)

func TestLimits(t *testing.T) {
	with := func(field string) string {
		return `{"model":{"type":"Unigram","unk_id":0,"vocab":[["?",0],["a",0]]},` + field + `}`
	}
	sequence := func(list, stage string, n int) string {
		return `{"type":"Sequence","` + list + `":[` + strings.Repeat(stage+",", n-1) + stage + `]}`
	}
	const doubling = `{"type":"Replace","pattern":{"String":"a"},"content":"aa"}`
	if got := parse(t, []byte(with(`"normalizer":`+sequence("normalizers", doubling, 10)))).Encode("a"); len(got) != maxGrowth {
		t.Errorf("at the limit, got %d tokens", len(got))
	}
	nested := `{"type":"NFC"}`
	for range maxNesting + 1 {
		nested = sequence("normalizers", nested, 1)
	}
	for want, file := range map[string]string{
		"1024 times as long":       with(`"normalizer":` + sequence("normalizers", doubling, 11)),
		"nested too deeply":        with(`"normalizer":` + nested),
		"pre_tokenizer: it has 65": with(`"pre_tokenizer":` + sequence("pretokenizers", `{"type":"WhitespaceSplit"}`, 64)),
		"limit of 1024 tokens": with(`"post_processor":` +
			sequence("processors", `{"type":"BertProcessing","cls":["a",1],"sep":["a",1]}`, 513)),
		"TemplateProcessing": with(`"post_processor":{"type":"TemplateProcessing","single":[{"SpecialToken":{"id":"a"}}],` +
			`"special_tokens":{"a":{"ids":[1` + strings.Repeat(",1", maxFrame) + `]}}}`),
		"entry 1 is longer": strings.Replace(with(`"version":""`), `"a"`, `"`+strings.Repeat("a", 1025)+`"`, 1),
	} {
		if _, err := Parse([]byte(file)); !errors.Is(err, limit.ErrExceeded) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLongFileIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tokenizer.json")
	if err := errors.Join(os.WriteFile(path, nil, 0o666), os.Truncate(path, maxFileMebibytes<<20+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(path); !errors.Is(err, limit.ErrExceeded) || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
}
