package prose

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestSieveLetsItsWordsThroughInAnyCase(t *testing.T) {
	s := NewSieve("answer", "ответ", "A:", "<")
	for text, want := range map[string]bool{
		"answer": true, "ANSWER": true, "aNswer": true, "Ответ": true, "ответ": true, "A: 5": true, "<b>": true, "<|": true,
		"also": false, "nswer": false, "12": false,
	} {
		if got := s.Passes(" "+text, 1); got != want {
			t.Errorf("%q passes: %v, want %v", text, got, want)
		}
	}
}

func TestGivesAwayAgreesWithItsPattern(t *testing.T) {
	pattern := regexp.MustCompile(`(?i)[=<>≈\\]|\b(is|are|was|were|has|have|equals)\b|^(yes|no|true|false)\b|` +
		`(answer|option|choice|total|result|conclusion)\W*:\W*\w|:\W*\d|^\W*\d`)
	pieces := strings.Split("is|Has|yes|No|Answer|subtotal|find|3|_|é|≈|:|:| | | |*|.", "|")
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		title := ""
		for range rng.IntN(7) {
			title += pieces[rng.IntN(len(pieces))]
		}
		if got := givesAway(title); got != pattern.MatchString(title) {
			t.Fatalf("%q gives something away: %v", title, got)
		}
	}
}
