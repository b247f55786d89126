package dataset

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/limit"
)

func TestLimits(t *testing.T) {
	zipped := `{"question":"Q"}`
	for range 3 {
		var b bytes.Buffer
		w := gzip.NewWriter(&b)
		_, _ = io.WriteString(w, zipped)
		_ = w.Close()
		zipped = b.String()
	}
	cases := map[string]string{
		"f:1: the record is nested more than 200":      `{"question":` + strings.Repeat("[", maxDepth+1),
		"f:2: the row has more than 100000 cells":      "question,text\n" + strings.Repeat(",", maxColumns),
		"f: the file is compressed more than 2 times ": zipped,
	}
	if !testing.Short() {
		cases["f:1: the record holds more than 4000000 values"] =
			`{"question":"Q","x":[` + strings.Repeat("["+strings.Repeat(`"",`, 1000)+"],", maxRecordValues/1000)
		cases[`f:1: "samples" has 1048577 samples`] = `{"question":"Q","samples":[` + strings.Repeat(`"",`, limit.Samples+1) + "]}"
	}
	for want, content := range cases {
		_, err := Read(strings.NewReader(content), "f", Options{})
		if !errors.Is(err, assay.ErrLimit) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestHeaderMustComeEarly(t *testing.T) {
	for _, titles := range []int{maxTitleLines - 1, maxTitleLines} {
		_, err := Read(strings.NewReader(strings.Repeat("title\n", titles)+"question,text\nQ,a\n"), "f", Options{})
		if (err == nil) != (titles < maxTitleLines) {
			t.Errorf("under %d titles: %v", titles, err)
		}
	}
}

func TestSpoolStopsAtItsLimit(t *testing.T) {
	err := spool(bytes.NewReader(make([]byte, maxHeldBytes+1)), maxHeldBytes, func(*io.SectionReader) error { return nil })
	if !errors.Is(err, assay.ErrLimit) {
		t.Errorf("got %v", err)
	}
}
