package prose

import "strings"

// protected returns the length of the formula or code that starts at text[i], or of the one sign there if none does.
// What is never closed runs as far as it could have, so that a prefix is read as the whole text is.
func protected(text string, i int) int {
	s := text[i:]
	switch {
	case strings.HasPrefix(s, "```"), strings.HasPrefix(s, "~~~") && (i == 0 || text[i-1] == '\n'):
		fence := s[:len(s)-len(strings.TrimLeft(s, s[:1]))]
		return through(s, len(fence), fence)
	case s[0] == '`' && (i == 0 || !isLetter(text[i-1])): // after a letter it stands for an apostrophe
		return throughOnLine(s, 1, "`")
	case strings.HasPrefix(s, "<<"):
		return throughOnLine(s, 2, ">>")
	case strings.HasPrefix(s, "$$"):
		return doubleDollars(s)
	case strings.HasPrefix(s, `\[`):
		return through(s, 2, `\]`)
	case strings.HasPrefix(s, `\(`):
		return throughInParagraph(s, 2, `\)`)
	case strings.HasPrefix(s, `\begin{`):
		return environment(s)
	case s[0] == '\\':
		return command(s)
	}
	return 1
}

// through returns the length of s up to and with the first closer at or after from, or all of it.
func through(s string, from int, closer string) int {
	if i := strings.Index(s[from:], closer); i >= 0 {
		return from + i + len(closer)
	}
	return len(s)
}

// throughOnLine is like through, but stops short of a line break.
func throughOnLine(s string, from int, closer string) int {
	for i := from; i < len(s); i++ {
		if s[i] == closer[0] && strings.HasPrefix(s[i:], closer) {
			return i + len(closer)
		}
		if isBreak(s[i]) {
			return i
		}
	}
	return len(s)
}

// throughInParagraph is like through, but stops short of a blank line, which LaTeX allows in no formula.
func throughInParagraph(s string, from int, closer string) int {
	for i := from; i < len(s); i++ {
		if s[i] == closer[0] && strings.HasPrefix(s[i:], closer) {
			return i + len(closer)
		}
		if isBreak(s[i]) {
			g := gapAt(s, i)
			if g.Breaks > 1 {
				return i
			}
			i = g.End - 1
		}
	}
	return len(s)
}

// doubleDollars measures a $$ formula. One that opens with a line break is a block, and may hold blank lines.
// Otherwise the signs may be a mistyped amount, which must not swallow the rest of the text.
func doubleDollars(s string) int {
	switch {
	case gapAt(s, 2).Breaks > 0:
		return through(s, 2, "$$")
	case len(s) > 2 && isDigit(s[2]):
		if amount := strings.TrimLeft(s[2:], "0123456789.,"); strings.HasPrefix(amount, "$") && !strings.HasPrefix(amount, "$$") {
			return len(s) - len(amount) + 1 // $$18$ is an amount inside single dollars
		}
	}
	return throughInParagraph(s, 2, "$$")
}

// environment measures \begin{...} to its \end{...}, with those nested in it.
func environment(s string) int {
	depth := 0
	for i := range len(s) {
		switch {
		case strings.HasPrefix(s[i:], `\begin{`):
			depth++
		case strings.HasPrefix(s[i:], `\end{`):
			if depth--; depth == 0 {
				return throughOnLine(s, i, "}")
			}
		}
	}
	return len(s)
}

// command measures an escaped sign such as \$, or a command with its arguments such as \text{ lb. each}.
func command(s string) int {
	i := 1
	for i < len(s) && isLetter(s[i]) {
		i++
	}
	if i == 1 && len(s) > 1 && strings.IndexByte(`\$!`, s[1]) >= 0 {
		return 2
	}
	for depth := 0; i < len(s) && !isBreak(s[i]) && (depth > 0 || s[i] == '{'); i++ {
		switch s[i] {
		case '{':
			depth++
		case '}':
			depth--
		}
	}
	return i
}

// opensDollars reports whether the dollar sign at text[i] may open an inline formula: it starts a word and no amount.
func opensDollars(text string, i int) bool {
	if i+1 == len(text) || i > 0 && strings.IndexByte(" \t\r\n(*", text[i-1]) < 0 {
		return false
	}
	return isLetter(text[i+1]) || strings.IndexByte(`\({|[`, text[i+1]) >= 0
}

func isBreak(c byte) bool  { return c == '\n' || c == '\r' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
