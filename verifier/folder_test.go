package verifier_test

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/testkit/testbase"
	"github.com/assay/assay/internal/testkit/testenv"
	"github.com/assay/assay/tasks"
	"github.com/assay/assay/verifier"
)

func TestSavedModelScoresTheSameFromAFolderAndAnArchive(t *testing.T) {
	records := testbase.Problems(t, tasks.Train, 30)
	m := train(t, records, tiny(5))
	folder := filepath.Join(t.TempDir(), "new", "model")
	must(t, m.Save(folder))
	loaded, err := verifier.Load(folder)
	must(t, err)

	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	must(t, w.AddFS(os.DirFS(folder)))
	must(t, w.Close())
	r, err := zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
	must(t, err)
	zipped, err := verifier.LoadFS(r)
	must(t, err)

	want := score(t, m, records[0].Problem, records[0].Solutions()...)
	for _, other := range []*verifier.Model{loaded, zipped} {
		if got := score(t, other, records[0].Problem, records[0].Solutions()...); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestDamageIsAnErrorThatNamesTheFile(t *testing.T) {
	m := train(t, testbase.Problems(t, tasks.Train, 5), tiny(1))
	for _, name := range []string{"assay.json", "config.json", "tokenizer.json", "model.safetensors"} {
		for _, damage := range []func(path string, data []byte) error{
			func(path string, _ []byte) error { return os.Remove(path) },
			func(path string, data []byte) error { return os.WriteFile(path, data[:len(data)/2], 0o666) },
			func(path string, data []byte) error { data[len(data)-2]++; return os.WriteFile(path, data, 0o666) },
		} {
			folder := t.TempDir()
			must(t, m.Save(folder))
			data, err := os.ReadFile(filepath.Join(folder, name))
			must(t, err)
			must(t, damage(filepath.Join(folder, name), data))
			_, err = verifier.Load(folder)
			testenv.WantError(t, err, folder, name)
		}
	}
}

func TestLoadRefusesABaseAndALaterFormat(t *testing.T) {
	folder := testbase.Folder(t, testbase.BERT)
	_, err := verifier.Load(folder)
	testenv.WantError(t, err, "no trained head")
	must(t, os.WriteFile(filepath.Join(folder, "assay.json"), []byte(`{"format": 99, "kind": {}}`), 0o666))
	_, err = verifier.Load(folder)
	testenv.WantError(t, err, "format is 99")
}

func TestTrainingWritesOnlyItsOwnFolder(t *testing.T) {
	records := testbase.Problems(t, tasks.Train, 5)
	s := tiny(2)
	s.Out = testbase.Folder(t, testbase.BERT)
	_, err := verifier.Train(t.Context(), records, s)
	testenv.WantError(t, err, "not written by Assay")
	if entries, _ := os.ReadDir(s.Out); len(entries) != 3 {
		t.Errorf("the folder now holds %v", entries)
	}

	s.Out = t.TempDir()
	second := s
	s.Progress = func(p assay.Progress) {
		if p.Step == 1 {
			_, err = verifier.Train(t.Context(), records, second)
		}
	}
	train(t, records, s)
	testenv.WantError(t, err, "another run")
	train(t, records, second)
}
