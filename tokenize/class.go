package tokenize

import (
	"unicode"
	"unicode/utf8"
)

// A class is a set of the kinds of character that splitters tell apart.
type class uint8

const (
	space class = 1 << iota
	letter
	number
	other
)

func lookUpClass(r rune) class {
	switch {
	case unicode.IsSpace(r):
		return space
	case unicode.IsLetter(r):
		return letter
	case unicode.IsNumber(r):
		return number
	}
	return other
}

var asciiClasses = func() (classes [utf8.RuneSelf]class) {
	for r := range rune(utf8.RuneSelf) {
		classes[r] = lookUpClass(r)
	}
	return classes
}()

func classOf(r rune) class {
	if uint32(r) < utf8.RuneSelf {
		return asciiClasses[r]
	}
	return lookUpClass(r)
}

// run counts the bytes at the start of text whose characters are all in c.
func (c class) run(text string) int {
	for i, r := range text {
		if c&classOf(r) == 0 {
			return i
		}
	}
	return len(text)
}
