package prose

import "strings"

// blockLength measures the table, or the formula between bare brackets, that starts at the line that s starts with.
// It is 0 if none does.
func blockLength(s string) int {
	first, rest := cutLine(s)
	if strings.TrimSpace(first) == "[" { // \[ and \], after Markdown has eaten their backslashes
		return throughInParagraph(s, 1, "\n]")
	}
	if !strings.Contains(first, "|") {
		return 0
	}
	if second, _ := cutLine(rest); !strings.HasPrefix(first, "| ") && !isTableRule(second) { // |x| = 3 is no row
		return 0
	}
	end := len(first)
	for {
		row, after := cutLine(rest)
		if !strings.Contains(row, "|") {
			return end
		}
		end, rest = len(s)-len(rest)+len(row), after
	}
}

// isTableRule reports whether a line is the one under a table's header.
func isTableRule(line string) bool {
	return strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "|-:+ \t") == ""
}

// cutLine removes the first line and its line break.
func cutLine(s string) (line, rest string) {
	for i := range len(s) {
		switch s[i] {
		case '\r':
			return s[:i], strings.TrimPrefix(s[i+1:], "\n")
		case '\n':
			return s[:i], s[i+1:]
		}
	}
	return s, ""
}
