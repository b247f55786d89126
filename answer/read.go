package answer

import "strings"

// read returns the answer that m announces, and whether it follows directly and so leaves no doubt.
func (m marker) read(text string) (v value, direct bool) {
	rest := text[m.end:]
	switch m.kind {
	case box:
		v = readBox(rest)
		return v, !v.empty()
	case tag:
		inside, _, _ := strings.Cut(rest, "</")
		if v, _ = readSentence(strings.TrimSpace(inside)); v.empty() {
			v = parse(inside)
		}
		return v, !v.empty()
	case field:
		return readSentence(fieldValue(rest))
	case hashes:
		return readHashes(rest)
	}
	line, after := cutLine(rest)
	sentence, more := cutSentence(line)
	v, direct = readSentence(sentence)
	if m.kind == label && (!direct || !standsAlone(sentence, v)) && worksOn(more+after, m.start < len("**Answer")) {
		return value{}, false
	}
	return v, direct
}

// standsAlone reports whether a sentence holds the answer v and no reasoning.
func standsAlone(sentence string, v value) bool {
	return !strings.Contains(sentence, "=") && (v.number == nil || parse(sentence).number != nil)
}

// worksOn reports whether the text after a label's first sentence goes on solving, so that the label only began the work.
func worksOn(rest string, labelIsFirst bool) bool {
	return hasDigit(rest) && (labelIsFirst || strings.Contains(rest, "="))
}

func readBox(s string) value {
	if at(strings.TrimLeft(s, " "), 0) != '{' {
		line, _, _ := strings.Cut(s, "\n")
		v, _ := cutQuantity(plain(line))
		return v
	}
	inside, _, closed := cutArgument(s)
	if !closed {
		return value{}
	}
	v := parse(inside)
	if v.number == nil && strings.Contains(inside, `\text`) { // words, which may hold a number
		if found, _ := readSentence(inside); !found.empty() {
			return found
		}
	}
	if v.text == "answer" || v.text == "?" { // the instruction, repeated
		return value{}
	}
	return v
}

// readHashes tells GSM8K's "#### 18" from a heading: it is a number alone on its line, or it is the last line.
func readHashes(s string) (v value, direct bool) {
	line, after := cutLine(s)
	if v = parse(line); v.number != nil && !strings.Contains(line, ". ") {
		return v, true
	}
	if strings.TrimSpace(after) != "" || strings.HasSuffix(strings.TrimRight(line, "* "), ":") || hasPrefixFold(line, "step") {
		return value{}, false
	}
	return readSentence(line)
}

// fieldValue returns the JSON or Python value that starts s.
func fieldValue(s string) string {
	s = strings.TrimSpace(s)
	if quote := at(s, 0); quote == '"' || quote == '\'' {
		inside, _, _ := strings.Cut(s[1:], s[:1])
		return strings.ReplaceAll(inside, `\\`, `\`)
	}
	if at(s, 0) == '[' {
		return s[:strings.IndexByte(s, ']')+1]
	}
	return s[:strings.IndexAny(s+"}", ",}\n")]
}

// cutLine removes the first line that holds more than markup, or all of a formula that starts there.
func cutLine(s string) (line, rest string) {
	s = strings.TrimLeft(s, " \t:")
	for opened, first := false, true; s != ""; s, first = rest, false {
		line, rest, _ = strings.Cut(s, "\n")
		if strings.Trim(line, " \t\r:*_$\\[(`>") != "" {
			if end := strings.Index(s, `\]`); opened && end >= 0 {
				return s[:end], s[end+2:]
			}
			if !first && strings.HasPrefix(line, "1. ") { // a list of steps
				return "", s
			}
			if !first {
				line = strings.TrimPrefix(line, "- ") // a bullet, not a minus
			}
			return strings.TrimSpace(line), rest
		}
		opened = opened || strings.Contains(line, `\[`)
	}
	return "", ""
}
