// Package terminal prepares other people's text for a terminal, where it must stay text.
package terminal

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Escape spells out, as Go would, whatever in a text could steer a terminal: control and formatting characters,
// line breaks, and bytes that are not UTF-8.
func Escape(text string) string {
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, `\x%02x`, text[0])
		case unicode.IsGraphic(r):
			b.WriteRune(r)
		default:
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
		text = text[size:]
	}
	return b.String()
}

// Cells returns how many columns an escaped text takes.
func Cells(text string) (n int) {
	for _, r := range text {
		n += runeCells(r)
	}
	return n
}

func runeCells(r rune) int {
	if unicode.In(r, unicode.Mn, unicode.Me) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// Pad fills an escaped text with spaces up to so many columns.
func Pad(text string, columns int) string {
	return text + strings.Repeat(" ", max(0, columns-Cells(text)))
}

// Wrap escapes a text and breaks it into at least one line: at its own line breaks, and between words where it can.
func Wrap(text string, columns int) []string {
	var lines []string
	var line strings.Builder
	used := 0
	flush := func() {
		lines, used = append(lines, line.String()), 0
		line.Reset()
	}
	for paragraph := range strings.SplitSeq(text, "\n") {
		for word := range strings.FieldsSeq(paragraph) {
			if word = Escape(word); used > 0 && used+1+Cells(word) > columns {
				flush()
			} else if used > 0 {
				word = " " + word
			}
			for _, r := range word {
				if used+runeCells(r) > columns {
					flush()
				}
				line.WriteRune(r)
				used += runeCells(r)
			}
		}
		flush()
	}
	return lines
}
