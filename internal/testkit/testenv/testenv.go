// Package testenv finds what some tests need and a fresh clone lacks: real data and pretrained models.
// Such tests skip and say why, unless ASSAY_TEST_FULL is set, which makes them run or fail.
// It also has the check of an error's message that many tests share.
package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

func full() bool { return os.Getenv("ASSAY_TEST_FULL") != "" }

// Data returns the path of a file of real data, such as "gsm8k/test.jsonl", in the folder that ASSAY_DATA names.
func Data(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("ASSAY_DATA")
	if folder == "" && !full() {
		t.Skipf("needs %s: set ASSAY_DATA to the data folder", name)
	}
	path := filepath.Join(folder, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("ASSAY_DATA lacks %s: %v", name, err)
	}
	return path
}

// Models skips a test that downloads from the Hugging Face Hub, unless such tests were asked for.
func Models(t testing.TB) {
	t.Helper()
	if !full() {
		t.Skip("downloads a model: set ASSAY_TEST_FULL=1 to run it")
	}
}

// Slow skips a test that trains for minutes, unless such tests were asked for.
func Slow(t testing.TB) {
	t.Helper()
	if !full() {
		t.Skip("trains for minutes: set ASSAY_TEST_FULL=1 to run it")
	}
}

// File returns the path in an environment variable, which should name what is described.
func File(t testing.TB, variable, description string) string {
	t.Helper()
	path := os.Getenv(variable)
	if path == "" && !full() {
		t.Skipf("set %s to %s", variable, description)
	}
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%s should name %s: %v", variable, description, err)
	}
	return path
}
