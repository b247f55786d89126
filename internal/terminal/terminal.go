// Package terminal prepares other people's text for a terminal, where it must stay text.
package terminal

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape spells out the characters that could steer a terminal or reorder a line, as in \x1b. A tab becomes a space.
func Escape(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			escaped.WriteByte(' ')
		case unicode.IsGraphic(r) || r == '\u200c' || r == '\u200d': // some scripts and emoji need the joiners
			escaped.WriteRune(r)
		default:
			escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return escaped.String()
}

// Wrap escapes text and breaks it into at least one line, at its own line breaks and between words.
// A word that is longer than width is broken too.
func Wrap(text string, width int) []string {
	var lines []string
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(text, "\r\n", "\n"), "\n") {
		rest := Escape(paragraph)
		for {
			end := 0
			for n := 0; n < max(1, width) && end < len(rest); n++ {
				_, size := utf8.DecodeRuneInString(rest[end:])
				end += size
			}
			if end == len(rest) {
				break
			}
			if space := strings.LastIndexByte(rest[:end+1], ' '); space > 0 {
				end = space
			}
			lines, rest = append(lines, rest[:end]), strings.TrimLeft(rest[end:], " ")
		}
		lines = append(lines, rest)
	}
	return lines
}
