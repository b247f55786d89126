package parquet

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/assay/assay/dataset"
)

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func fixtures(t testing.TB, pattern string) (names []string) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("testdata", pattern))
	if len(paths) == 0 {
		t.Fatalf("no %s", pattern)
	}
	for _, path := range paths {
		names = append(names, filepath.Base(path))
	}
	return names
}

// rewritten reads a file and writes its entries back as JSON Lines.
func rewritten(r io.Reader) (string, error) {
	var out bytes.Buffer
	for entry, err := range dataset.Stream(r, "f", dataset.Options{}) {
		if err == nil {
			err = dataset.NewWriter(&out).WriteEntry(entry, nil, nil)
		}
		if err != nil {
			return out.String(), err
		}
	}
	return out.String(), nil
}

func mustRewrite(t *testing.T, data []byte) string {
	t.Helper()
	text, err := rewritten(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestEveryTypeAsPyarrowReadsIt(t *testing.T) {
	want := strings.Split(mustRewrite(t, fixture(t, "types.jsonl")), "\n")
	for _, name := range fixtures(t, "types-*.parquet") {
		t.Run(name, func(t *testing.T) {
			got := strings.Split(mustRewrite(t, fixture(t, name)), "\n")
			if len(got) != len(want) {
				t.Fatalf("%d lines, want %d", len(got), len(want))
			}
			for i := range got {
				if got[i] != want[i] {
					t.Fatalf("row %d:\n got %s\nwant %s", i+1, got[i], want[i])
				}
			}
		})
	}
}

func TestLayoutsGiveTheRecordsOfJSONLines(t *testing.T) {
	for _, name := range fixtures(t, "layout-*.parquet") {
		path := filepath.Join("testdata", name)
		got, err := dataset.Load(path, dataset.Options{})
		want, wantErr := dataset.Load(strings.TrimSuffix(path, "parquet")+"jsonl", dataset.Options{})
		if err != nil || wantErr != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v, %v\nwant %+v, %v", name, got, err, want, wantErr)
		}
	}
}

func TestRarerFiles(t *testing.T) {
	var deltas strings.Builder
	for i := range 700 {
		fmt.Fprintf(&deltas, `{"question":"Q%d","n":%[1]d}`+"\n", i*i*7919%100_003-50_000)
	}
	for name, want := range map[string]string{
		"empty":       "",
		"long-deltas": deltas.String(),
		"spark": `{"question":"Question 0?","x_local":"2024-01-02T03:04:05.678901"}
			{"question":"Question 1?","x_local":"1960-01-01T00:00:00"}`,
	} {
		if got := mustRewrite(t, fixture(t, name+".parquet")); got != mustRewrite(t, []byte(want)) {
			t.Errorf("%s: got %.300s", name, got)
		}
	}
}

func TestEverySource(t *testing.T) {
	data := fixture(t, "layout-pool.parquet")
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = w.Write(data)
	_ = w.Close()
	partRead := bytes.NewReader(append([]byte("abc"), data...))
	_, _ = partRead.Seek(3, io.SeekStart)
	pipe, feed, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = pipe.Close() }()
	go func() {
		_, _ = feed.Write(data)
		_ = feed.Close()
	}()
	// Nothing points into the space before the footer, which makes the stream too long to hold in memory.
	start := footerStart(data)
	long := io.MultiReader(bytes.NewReader(data[:start]), bytes.NewReader(make([]byte, 9<<20)), bytes.NewReader(data[start:]))

	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	for name, r := range map[string]io.Reader{"gzip": &zipped, "part read": partRead, "pipe": pipe, "long": long} {
		if got, err := rewritten(r); err != nil || got != mustRewrite(t, data) {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("%v was left behind", left)
	}
}

func TestErrorsNameTheRow(t *testing.T) {
	before, err := rewritten(bytes.NewReader(fixture(t, "bad-label.parquet")))
	placed, ok := errors.AsType[*dataset.Error](err)
	if !ok || placed.Line != 4 || !strings.Contains(err.Error(), `row 4: "label" is "maybe"`) || strings.Count(before, "\n") != 3 {
		t.Errorf("got %v after %s", err, before)
	}
	data := bytes.Replace(fixture(t, "types-small-pages.parquet"), []byte("Question 20"), []byte("Question 2o"), 1)
	const want = `row 21: column "question": the Parquet file is damaged: a page's checksum is wrong`
	if _, err := rewritten(bytes.NewReader(data)); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestStreamingTakesConstantMemory(t *testing.T) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	for entry, err := range dataset.StreamFile("testdata/many-rows.parquet", dataset.Options{}) {
		if err != nil {
			t.Fatal(err)
		}
		if entry.Line == 5000 {
			runtime.GC()
			runtime.ReadMemStats(&after)
			break
		}
	}
	if after.HeapAlloc == 0 || after.HeapAlloc > before.HeapAlloc+8<<20 {
		t.Errorf("20 MB of rows took the heap from %d to %d bytes", before.HeapAlloc, after.HeapAlloc)
	}
}
