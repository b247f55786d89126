package main

import (
	"strings"
	"testing"

	"github.com/assay/assay"
)

func TestRun(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out, assay.Training{Width: 32, Layers: 1, Steps: 10}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"synthetic", "verifier's pick", "21 - 3 is 18, not 17"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the output lacks %q:\n%s", want, &out)
		}
	}
}
