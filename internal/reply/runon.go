package reply

import (
	"regexp"
	"slices"
	"strings"
)

// A progress is what the lines so far say about whether the solution is over.
type progress struct {
	closed     bool   // the final answer has been announced
	labelled   bool   // an "Answer:" has been given, perhaps only to a part
	endsInBox  bool   // the answer will be in a box or a tag, so nothing before that ends the solution
	asksItself bool   // the solution is laid out as questions, so the next may be its own
	last       string // the last line that is not blank
	afterBlank bool
}

// solutionLength returns where a model that has finished goes on to another problem or another turn, or else len(text).
func solutionLength(text string) int {
	if !mayRunOn(text) {
		return len(text)
	}
	p := progress{endsInBox: strings.Contains(text, `\boxed`) || strings.Contains(text, "</answer>")}
	at := 0
	for whole := range strings.Lines(text) {
		line := strings.TrimSpace(whole)
		if line != "" && p.endsBefore(line) {
			return at
		}
		if i := labelWithin(whole); i > 0 && (p.closed || closing.MatchString(whole[:i])) {
			return at + i
		}
		p.add(line)
		at += len(whole)
	}
	return len(text)
}

// mayRunOn spares the work on the many solutions that have no question, label or speaker in them.
func mayRunOn(text string) bool {
	for line := range strings.Lines(text) {
		if problemLabel(line) != "" || isSpeaker(strings.TrimSpace(line)) {
			return true
		}
	}
	return strings.Contains(text, "?") || labelWithin(text) > 0
}

var (
	closing = regexp.MustCompile(`(?i)####\s*[-$]*\d[\d.,/]*\s*$|\\boxed\b|\[ANS\]|</answer>|answer is\b:?\s*\S|final answer\W*\w`)
	label   = regexp.MustCompile(`^[#* ]*(A|(?i:answer|ans))\**:`)

	premise = regexp.MustCompile(`:\W*$|^([-*•] |\d+[.)] |\W*\w+ \d+\W*:)`) // a lead-in, or an item of a list

	// A problem tells a story and then asks, whereas second thoughts and offers of help speak of "I" and "you".
	story   = regexp.MustCompile(`^\p{Lu}.*[.,] +(?i:how|what|who|which|when|find|calculate)\b.*\?$`)
	ownTalk = regexp.MustCompile(`^(?i:wait|but|hmm|however|actually|so|now|next|then|check|note|part|step|let)\b|\b(I|me|we|like|answer)\b`)
)

// endsBefore reports whether a line belongs to something after the solution.
func (p *progress) endsBefore(line string) bool {
	if p.last == "" {
		return false
	}
	if isSpeaker(line) {
		return true
	}
	switch name := problemLabel(line); {
	case name == "":
		return p.closed && !p.asksItself && strings.HasSuffix(line, "?") && closing.MatchString(p.last) &&
			story.MatchString(line) && !ownTalk.MatchString(line)
	case p.closed:
		return true
	case p.asksItself || p.endsInBox:
		return false
	case p.labelled:
		return true
	default: // with no answer announced, it takes a paragraph that ended in a result
		isPart := strings.HasPrefix(name, "Example") || strings.HasSuffix(name, " 1") || name == "Q1"
		return !isPart && p.afterBlank && strings.ContainsAny(p.last, "0123456789") && !premise.MatchString(p.last)
	}
}

func (p *progress) add(line string) {
	if p.afterBlank = line == ""; p.afterBlank {
		return
	}
	p.closed = p.closed || closing.MatchString(line)
	p.labelled = p.labelled || label.MatchString(line)
	p.asksItself = p.asksItself || problemLabel(line) != "" || !p.closed && strings.HasSuffix(line, "?")
	p.last = line
}

// isSpeaker reports whether a line is what is left of a turn's header when its tokens have been left out.
func isSpeaker(line string) bool { return line == "user" || line == "User" || line == "USER" }

var problemNames = []string{
	"Q", "Question", "QUESTION", "QUES", "Problem", "PROBLEM", "Exercise", "Example",
	"User", "USER", "Human", "HUMAN", "Instruction",
}

// problemLabel returns the label that starts s, if one such as "Question:", "Q2" or "**Problem 3.**" does.
func problemLabel(s string) string {
	for s != "" && (s[0] == ' ' || s[0] == '\t' || s[0] == '#' || s[0] == '*' || s[0] == '[') {
		s = s[1:]
	}
	if s == "" || s[0] < 'A' || s[0] > 'Z' {
		return ""
	}
	i := slices.IndexFunc(problemNames, func(name string) bool {
		return s[0] == name[0] && strings.HasPrefix(s, name) && endsLabel(s[len(name):], name == "Q")
	})
	if i < 0 {
		return ""
	}
	rest := strings.TrimLeft(s[len(problemNames[i]):], " 0123456789")
	return strings.TrimSpace(s[:len(s)-len(rest)])
}

// endsLabel judges what follows a label's name. A lone Q is also a variable, as in "Q1 = 5".
func endsLabel(s string, short bool) bool {
	rest := strings.TrimLeft(s, " 0123456789*\r")
	if short && (s == "" || s[0] < '0' || s[0] > '9') {
		return strings.HasPrefix(rest, ":")
	}
	return rest == "" || strings.IndexByte(":.])\n", rest[0]) >= 0
}

// labelWithin returns where a problem's label first follows a full stop on the same line, or 0.
func labelWithin(text string) int {
	for _, rest, found := strings.Cut(text, "."); found; _, rest, found = strings.Cut(rest, ".") {
		if problemLabel(rest) != "" {
			return len(text) - len(rest)
		}
	}
	return 0
}
