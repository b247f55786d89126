package answer

import (
	"slices"
	"strings"
	"sync"
)

// For returns the judge of the answers to one question. If the question lists options, an option's letter, its value and
// both together are one answer. They may stand on lines of their own or in one, marked as in "(B)", "B)", "B." or "B:".
func (j Judge) For(question string) Judge {
	if j.options = nil; question != "" {
		j.options = sync.OnceValue(func() []string { return optionsOf(question) })
	}
	return j
}

// isOption reports whether value is what the option with the given letter says. A value that fits options which differ,
// as 12 fits "12 cm" and "12 m", is none of them.
func (j Judge) isOption(letter, value string) bool {
	options, chosen := j.options(), int(letter[0]-'A')
	if chosen >= len(options) || !j.same(options[chosen], value) {
		return false
	}
	strict := Judge{Same: j.Same}
	if strict.same(options[chosen], value) {
		j = strict
	}
	return !slices.ContainsFunc(options, func(other string) bool {
		return j.same(other, value) && !strict.same(other, options[chosen])
	})
}

// sameChoice compares two answers if just one of them names an option by its letter.
func (j Judge) sameChoice(a, b string) bool {
	x, y := choiceOf(a), choiceOf(b)
	return x != "" && y == "" && j.isOption(x, b) || y != "" && x == "" && j.isOption(y, a)
}

// choiceOf returns the capital letter of the option that an answer names, or "".
func choiceOf(a string) string {
	if isPlainInteger(a) {
		return ""
	}
	letter, _ := splitChoice(trim(plain(unquote(a))))
	return letter
}

// splitChoice parts "C", "c", "C. 14" or "14 (C)" into the letter and the value. The letter is "" if s is none of these.
func splitChoice(s string) (letter, value string) {
	if len(s) == 1 && 'a' <= s[0] && s[0] <= 'j' && s != "e" && s != "i" { // those two are numbers
		return strings.ToUpper(s), ""
	}
	if letter, rest := cutOption(s); letter != "" && describesOption(letter, rest) {
		return letter, trim(strings.TrimLeft(rest, " .:"))
	}
	if n := len(s) - len(" (C)"); n > 0 && s[n:n+2] == " (" && 'A' <= s[n+2] && s[n+2] <= 'E' && s[n+3] == ')' &&
		!strings.Contains(s[:n], "(") {
		return s[n+2 : n+3], s[:n]
	}
	return "", ""
}

// cutOption removes a leading choice among options: "B", "(b)", "B) red", "B. red" or "option B".
func cutOption(s string) (letter, rest string) {
	named := false
	if word := firstWord(s); strings.EqualFold(word, "option") || strings.EqualFold(word, "choice") {
		s, named = strings.TrimLeft(s[len(word):], " :"), true
	}
	switch {
	case (at(s, 0) == '(' && at(s, 2) == ')' || at(s, 0) == '[' && at(s, 2) == ']') && isLetter(s[1]):
		letter, rest = s[1:2], s[3:]
	case isLetter(at(s, 0)) && (at(s, 1) == ')' || named && !isLetter(at(s, 1))):
		letter, rest = s[:1], strings.TrimPrefix(s[1:], ")")
	case 'A' <= at(s, 0) && s[0] <= 'Z' && (len(s) == 1 || strings.IndexByte(".:", s[1]) >= 0 && at(s, 2) == ' '):
		letter, rest = s[:1], s[1:]
	}
	if next := strings.TrimLeft(rest, " ,"); rest != "" && strings.IndexByte(" .,:", rest[0]) < 0 ||
		strings.HasPrefix(next, "and (") || strings.HasPrefix(next, "or (") || at(next, 0) == '(' && at(next, 2) == ')' {
		return "", s // a formula, or several options
	}
	return strings.ToUpper(letter), rest
}

// describesOption reports whether what follows a letter is its option, and not more of a formula or other options.
func describesOption(letter, rest string) bool {
	isLater := func(m optionMark) bool {
		return at(rest, m.start-1) == ' ' && m.letter&^0x20 > letter[0] && m.letter&^0x20 <= 'J'
	}
	return strings.IndexByte("+*/^=", at(strings.TrimLeft(rest, " "), 0)) < 0 && !slices.ContainsFunc(optionMarks(rest), isLater)
}

// An optionMark is a letter that may start an option, with the signs around it.
type optionMark struct {
	letter     byte
	style      string // the sign after the letter
	start, end int
	startsLine bool
}

// optionsOf returns the texts of a question's options, from A on.
func optionsOf(question string) []string {
	marks := optionMarks(question)
	run := longestRun(marks)
	// An option's own text may hold what looks like a mark, so marks that start lines are believed first.
	if onLines := longestRun(slices.DeleteFunc(marks, func(m optionMark) bool { return !m.startsLine })); len(onLines) >= len(run) {
		run = onLines
	}
	if len(run) < 2 {
		return nil
	}
	options := make([]string, len(run))
	for i, m := range run {
		text := strings.TrimLeft(question[m.end:], " \t\r\n")
		if i+1 < len(run) {
			text = question[m.end:run[i+1].start]
		} else {
			text, _, _ = strings.Cut(text, "\n")
		}
		options[i] = withoutMarks(text)
	}
	return options
}

func optionMarks(s string) (marks []optionMark) {
	for i := range len(s) {
		if !isLetter(s[i]) || isLetter(at(s, i-1)) || isDigit(at(s, i-1)) || isLetter(at(s, i+1)) {
			continue
		}
		m := optionMark{letter: s[i], start: len(strings.TrimRight(s[:i], "([（"))}
		for _, style := range [...]string{")", " )", ".", ":", "]", " - ", "）", "、", "．", "："} {
			if strings.HasPrefix(s[i+1:], style) {
				m.style, m.end = style, i+1+len(style)
			}
		}
		if isCall := m.start < i && isLetter(at(s, m.start-1)); m.style == "" || isCall { // P(A)
			continue
		}
		before := strings.TrimRight(strings.TrimSuffix(s[:m.start], "Option "), " \t*-•")
		m.startsLine = before == "" || strings.HasSuffix(before, "\n")
		marks = append(marks, m)
	}
	return marks
}

// longestRun returns the most marks of one style that go A, B, C in order. Of two such runs it takes the later.
func longestRun(marks []optionMark) (longest []optionMark) {
	runs := map[string][]optionMark{}
	for _, m := range marks {
		run := runs[m.style]
		switch {
		case len(run) > 0 && m.letter == run[len(run)-1].letter+1:
			run = append(run, m)
		case m.letter == 'A' || m.letter == 'a':
			run = []optionMark{m}
		default:
			continue
		}
		if runs[m.style] = run; len(run) >= len(longest) {
			longest = run
		}
	}
	return longest
}

// withoutMarks removes from an option what belongs to the marks on either side: the rest of \textbf{(A) }, bullets, quotes.
func withoutMarks(s string) string {
	if end := strings.IndexByte(s, '}'); end >= 0 && !strings.Contains(s[:end], "{") {
		s = s[:end] + " " + s[end+1:]
	}
	if start := strings.LastIndexByte(s, '{'); start >= 0 && !strings.Contains(s[start:], "}") {
		s = s[:start]
	}
	s = strings.TrimSuffix(strings.TrimSpace(plain(s)), "Option")
	s = strings.TrimSuffix(strings.TrimSuffix(s, "']"), `"]`)
	return trim(strings.TrimSuffix(strings.TrimRight(s, " -•,"), " or"))
}
