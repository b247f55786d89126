package main

import (
	"strings"
	"testing"
)

func TestRun(t *testing.T) {
	if testing.Short() {
		t.Skip("trains for some seconds")
	}
	var out strings.Builder
	if err := run(t.Context(), &out, size{300, 8, 2, 80}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"self-consistency", "tree search", "after self-thinking"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the output lacks %q:\n%s", want, &out)
		}
	}
}
