package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/assay/assay/internal/nn/transformer"
	"github.com/assay/assay/verifier"
)

func TestARebuildStartsWithTheBuiltInsConfig(t *testing.T) {
	files, err := withReach(os.DirFS(filepath.Join("..", "..", base)))
	if err != nil {
		t.Fatal(err)
	}
	m, err := verifier.LoadFS(files)
	if err != nil {
		t.Fatal(err)
	}
	got, _ := fs.ReadFile(m.FS(), transformer.ConfigFile)
	if want, err := fs.ReadFile(verifier.Default().FS(), transformer.ConfigFile); err != nil || string(got) != string(want) {
		t.Errorf("got %s, want %s (%v)", got, want, err)
	}
}
