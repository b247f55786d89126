package arith

import "strings"

// maxFormula bounds the bytes of a formula that is judged, and how far the survey looks for the end of one.
const maxFormula = 600

// command returns the role and the length of a LaTeX command.
func (s *survey) command() (role, int) {
	end := skipLetters(s.text, s.at+1)
	name, size := s.text[s.at+1:end], end-s.at
	switch name {
	case "":
		return s.escape()
	case "times", "cdot", "div", "ast":
		return joiner, size
	case "frac", "dfrac", "tfrac", "cfrac", "boxed", "left", "right", "big", "Big", "bigl", "bigr", "Bigl", "Bigr", "bigg", "Bigg",
		"mathbf", "boldsymbol", "bm", "fbox", "num":
		return plain, size
	case "displaystyle", "textstyle", "euro", "pounds", "yen", "textdollar":
		return space, size
	case "quad", "qquad":
		return fence, size
	case "equiv":
		return congruentTo, size
	case "approx":
		return nearlyEqualTo, size
	case "text", "textbf", "textit", "textrm", "texttt", "mathrm", "mathit", "mathsf", "mbox", "emph", "operatorname", "tag":
		return s.textArgument(end)
	case "begin", "end":
		return s.environment(name == "begin", end)
	case "implies", "Rightarrow", "rightarrow", "Longrightarrow", "longrightarrow", "Leftrightarrow", "to", "iff", "therefore",
		"ne", "neq", "le", "leq", "ge", "geq", "lt", "gt", "in", "sim", "simeq", "cong", "pmod", "mod", "bmod", "checkmark":
		return words, size
	}
	return advanced, size
}

func (s *survey) escape() (role, int) {
	switch byteAt(s.text, s.at+1) {
	case '(':
		return s.enterMath(2, `\)`)
	case '[':
		return s.enterMath(2, `\]`)
	case ')', ']', '\\':
		return fence, 2
	case '{', '}', '|', '&', '#':
		return advanced, 2
	case '%':
		return plain, 2
	case '*':
		return joiner, 2
	case ',', ';', ':', '!', ' ', '$':
		return space, 2
	}
	return space, 1
}

// enterMath takes a fence of some size that opens mathematics, which runs to the closing mark if that is near.
func (s *survey) enterMath(size int, closing string) (role, int) {
	ahead := s.text[s.at+size : min(len(s.text), s.at+size+4*maxFormula)]
	if i := strings.Index(ahead, closing); i >= 0 {
		ahead = ahead[:i+len(closing)]
	}
	s.mathEnd = max(s.mathEnd, s.at+size+len(ahead))
	return fence, size
}

// dollar tells a fence from a currency sign.
func (s *survey) dollar() (role, int) {
	inside, after, closed := strings.Cut(s.text[s.at+1:min(len(s.text), s.at+maxFormula)], "$")
	switch {
	case s.inMath() && s.mathEnd-s.at <= 2:
		return fence, 1
	case s.inMath(), !closed, isDigit(byteAt(s.text, s.at-1)):
		return space, 1
	case inside == "":
		return s.enterMath(2, "$$")
	case startsAmount(after), strings.HasSuffix(inside, `\`):
		return space, 1
	case inside[0] > ' ' && inside[len(inside)-1] > ' ', strings.ContainsAny(inside, `\^_`):
		return s.enterMath(1, "$")
	}
	return space, 1
}

func startsAmount(s string) bool {
	return isDigit(byteAt(strings.TrimPrefix(s, "."), 0)) || strings.HasPrefix(s, "<<")
}

// textArgument takes \text{...} whole, as words, unless it names a function.
func (s *survey) textArgument(end int) (role, int) {
	ahead := s.text[end:min(len(s.text), end+maxFormula)]
	argument, _, closed := strings.Cut(ahead, "}")
	if !closed {
		return words, end - s.at
	}
	size := end - s.at + len(argument) + 1
	name, next := strings.TrimPrefix(argument, "{"), strings.TrimPrefix(strings.TrimLeft(ahead[len(argument)+1:], " "), `\,`)
	applied := isDigit(byteAt(next, 0)) || hasAnyPrefix(strings.TrimLeft(next, " "), "(", "{", `\frac`, `\pi`, `\left`)
	if isNotation(strings.TrimSpace(name)) || applied && name != "" && skipLetters(name, 0) == len(name) && len(name) <= 3 {
		return advanced, size
	}
	return words, size
}

// environment takes \begin{...} or \end{...}. A matrix is one formula, and any other holds rows of them.
func (s *survey) environment(begins bool, end int) (role, int) {
	name, _, _ := strings.Cut(s.text[end:min(len(s.text), end+20)], "}")
	size := min(end+len(name)+1, len(s.text)) - s.at
	switch {
	case !begins:
		return fence, size
	case strings.HasSuffix(name, "matrix"):
		ahead := s.text[s.at:min(len(s.text), s.at+maxFormula)]
		body, _, _ := strings.Cut(ahead, `\end`+name+"}")
		return advanced, min(len(body)+len(`\end}`)+len(name), len(ahead))
	}
	return s.enterMath(size, `\end`+name)
}

// rowMarkup is what may stand at the ends of a row without being part of it.
const rowMarkup = " \t\r\n$*&.,"

// lineAboveNamedAlike reports whether the equals sign at an offset is the first of its line, and follows the same name as
// the first of the line above. It returns where the text of that line ends.
func lineAboveNamedAlike(text string, sign int) (end int, ok bool) {
	from := max(0, sign-maxFormula)
	above, name := cutLastRow(text[from:sign])
	if above == "" {
		return 0, false
	}
	if name = trimRow(name); strings.Contains(name, "=") || !strings.ContainsFunc(name, isLetterRune) {
		return 0, false
	}
	above = trimRowEnd(above)
	_, row := cutLastRow(above)
	earlier, rest, found := strings.Cut(row, "=")
	return from + len(above), found && trimRow(earlier) == name &&
		!containsAny(rest, ", ", ":", " or ", " and ", "⇒", "arrow", "implies", `\quad`) // several equations
}

func isLetterRune(c rune) bool { return c < 128 && isLetter(byte(c)) }

func cutLastRow(text string) (before, row string) {
	i := strings.LastIndexByte(text, '\n') + 1
	for _, mark := range [...]string{`\\`, `\[`} {
		if strings.Contains(text[i:], mark) { // many times quicker than looking from the end
			i += strings.LastIndex(text[i:], mark) + len(mark)
		}
	}
	return text[:i], text[i:]
}

func trimRow(row string) string {
	row = strings.TrimLeft(row, rowMarkup)
	if _, rest, ok := strings.Cut(row, `\begin{`); ok {
		_, row, _ = strings.Cut(rest, "}")
	}
	return strings.Trim(strings.TrimPrefix(row, `\(`), rowMarkup)
}

func trimRowEnd(text string) string {
	for {
		text = strings.TrimRight(text, rowMarkup)
		n := len(text)
		if n < 2 || text[n-2] != '\\' || strings.IndexByte(`\[])`, text[n-1]) < 0 {
			return text
		}
		text = text[:n-2]
	}
}
