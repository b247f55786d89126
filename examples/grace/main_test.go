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
	if err := run(t.Context(), &out, size{300, 12, 1, 80}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"greedy", "guided, a vote"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the output lacks %q:\n%s", want, &out)
		}
	}
}
