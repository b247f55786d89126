package scope

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The measures of a text. Models store them, so the meaning of each is part of the folder's format.
const (
	length = iota
	anyNumber
	digits
	operators
	markup
	brackets
	lines
	variables
	options
	unknownWords
	measures
)

// A shape has a text's measures, each scaled so that texts of different kinds differ by about 1.
type shape [measures]float64

// A share is taken as if the text had so much more plain prose, so that a few characters are not an extreme.
const spareRunes, spareWords = 40, 6

// present is the measure of what a text either has or lacks.
const present = 1.5

var numberWords = vocabularyOf("two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen " +
	"seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million half twice dozen")

// measureOf returns the measure that a character counts towards, or length if there is no other.
func measureOf(r rune) uint8 {
	switch {
	case unicode.IsLetter(r):
	case unicode.IsNumber(r):
		return digits
	case r == '\n':
		return lines
	case strings.ContainsRune(`\{}_^$`, r):
		return markup
	case strings.ContainsRune("()[]", r):
		return brackets
	case strings.ContainsRune("-*/", r) || unicode.Is(unicode.Sm, r):
		return operators
	}
	return length
}

var asciiMeasures = func() (all [utf8.RuneSelf]uint8) {
	for r := range rune(utf8.RuneSelf) {
		all[r] = measureOf(r)
	}
	return all
}()

func measure(text string, known func(word) bool) shape {
	var counts [measures]int
	runes := 0
	for i, r := range text {
		switch runes++; {
		case r >= utf8.RuneSelf:
			counts[measureOf(r)]++
		case r != '$' || !startsAmount(text[i+1:]):
			counts[asciiMeasures[r]]++
		}
	}
	all := 0
	for w := range words(text) {
		all++
		if numberWords.has(w) {
			counts[anyNumber]++
		}
		if w.variable {
			counts[variables]++
		} else if !known(w) {
			counts[unknownWords]++
		}
	}

	// The square root tells none from a few better than a few from many.
	root := func(count, of int) float64 { return math.Sqrt(float64(count) / float64(of)) }
	runes, all = runes+spareRunes, all+spareWords
	x := shape{
		length:       math.Log(float64(runes)) / 3,
		digits:       3 * root(counts[digits], runes),
		operators:    3 * root(counts[operators], runes),
		markup:       4 * root(counts[markup], runes),
		brackets:     2 * root(counts[brackets], runes),
		lines:        3 * root(counts[lines], runes),
		variables:    1.5 * root(counts[variables], all),
		unknownWords: 3 * float64(counts[unknownWords]) / float64(all),
	}
	if counts[anyNumber]+counts[digits] > 0 {
		x[anyNumber] = present
	}
	if listsOptions(text) {
		x[options] = present
	}
	return x
}

// startsAmount tells the dollar of a price from that of a formula.
func startsAmount(s string) bool { return s != "" && strings.IndexByte("0123456789.", s[0]) >= 0 }

// listsOptions reports whether A, B and C stand in turn as labels, as in "(A)", "A)", "A." or "A:".
func listsOptions(text string) bool {
	next := byte('A')
	for i := 0; i+1 < len(text) && next <= 'C'; i++ {
		if text[i] == next && strings.IndexByte(").:", text[i+1]) >= 0 && (i == 0 || strings.IndexByte("( \n\t*", text[i-1]) >= 0) {
			next++
		}
	}
	return next > 'C'
}

// distance is the square of the Euclidean one.
func (x shape) distance(y shape) (sum float64) {
	for i := range x {
		sum += (x[i] - y[i]) * (x[i] - y[i])
	}
	return sum
}

// rounded keeps the manifest short.
func (x shape) rounded() shape {
	for i := range x {
		x[i] = math.Round(x[i]*1000) / 1000
	}
	return x
}
