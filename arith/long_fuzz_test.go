package arith_test

import (
	"strings"
	"testing"
)

// FuzzLongText repeats a piece, as a model does that is stuck in a loop. The fuzzer fails an input that hangs.
func FuzzLongText(f *testing.F) {
	for _, piece := range []string{"1 + 1 = 2 = ", "(", "9^9", "<<2*3=6>>", "\\frac{1}{", "5% of ", "1,000."} {
		f.Add("", piece, " 7.")
	}
	f.Fuzz(func(t *testing.T, start, piece, end string) {
		text := start + strings.Repeat(piece, 10_000/max(1, len(piece))) + end
		checkInvariants(t, text, false)
	})
}
