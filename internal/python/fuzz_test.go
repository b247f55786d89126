package python_test

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/assay/assay/internal/python"
)

func seed(f *testing.F) {
	for _, c := range written(f) {
		f.Add(c.Program)
	}
}

func FuzzParse(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, source string) {
		statements, err := python.Statements(source)
		if err != nil || strings.Contains(source, "\r") {
			return
		}
		for _, s := range statements {
			var found bool
			if _, source, found = strings.Cut(source, s); !found || s == "" {
				t.Fatalf("%q is not the next part of the source", s)
			}
		}
	})
}

func FuzzRun(f *testing.F) {
	seed(f)
	small := python.Options{Limits: python.Limits{Steps: 50_000, Time: time.Hour}, Dates: true}
	f.Fuzz(func(t *testing.T, source string) {
		first, err := python.Run(t.Context(), source, small)
		if kind(err) == "InternalError" || !utf8.ValidString(first.Text) {
			t.Fatalf("got %+v, %v", first, err)
		}
		if second, again := python.Run(t.Context(), source, small); second != first || kind(again) != kind(err) {
			t.Fatalf("got %+v, %v and then %+v, %v", first, err, second, again)
		}
	})
}
