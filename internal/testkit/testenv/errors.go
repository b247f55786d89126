package testenv

import (
	"strings"
	"testing"
)

// WantError fails the test for each of the parts that err's message lacks.
func WantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}
