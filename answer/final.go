package answer

import "strings"

// Final returns the final answer of a solution, in its plain form, and whether there is one.
//
// It leaves out a reasoning model's thoughts, and whatever a base model wrote after it had finished. In the rest it takes the
// last answer that is marked as one, or failing that the result in the last sentence that has a number.
func Final(text string) (final string, ok bool) {
	text = firstSolution(reply(text))
	v, _ := marked(text)
	if v.empty() {
		v = conclusion(text)
	}
	return v.String(), !v.empty()
}

var (
	endTokens = []string{
		"<|endoftext|>", "<|im_end|>", "<|eot_id|>", "<|end_of_text|>", "<|return|>", "<｜end▁of▁sentence｜>",
		"</s>", "<eos>", "<end_of_turn>", "<|user|>",
	}
	thoughts = []struct{ open, end string }{
		{"<think>", "</think>"}, {"<thinking>", "</thinking>"}, {"<thought>", "</thought>"}, {"[THINK]", "[/THINK]"},
		{"<|begin_of_thought|>", "<|end_of_thought|>"}, {"<|channel|>analysis", "<|channel|>final<|message|>"},
	}
)

// reply returns what a model said after its thoughts and before its end token.
func reply(text string) string {
	if !strings.ContainsAny(text, "<[") {
		return text
	}
	for _, token := range endTokens {
		// A text may start with one, as a mark of its beginning.
		text, _, _ = strings.Cut(strings.TrimPrefix(text, token), token)
	}
	for _, t := range thoughts {
		if i := strings.LastIndex(text, t.end); i >= 0 { // the opening tag may have been in the prompt
			text = text[i+len(t.end):]
		}
		text, _, _ = strings.Cut(text, t.open)
	}
	return strings.TrimSuffix(strings.TrimSpace(text), "<|end|>")
}

// firstSolution cuts text where a model that has finished goes on to invent another problem.
func firstSolution(text string) string {
	text = strings.TrimSpace(text)
	asksItself := startsProblem(text) // then later questions may be parts of the one solution
	part := 0
	for i := 1; i < len(text); i++ {
		startsLine := text[i-1] == '\n'
		if !startsLine && text[i-1] != '.' || !startsProblem(text[i:]) {
			continue
		}
		v, closes := marked(text[part:i])
		if closes {
			return text[:i]
		}
		if startsLine && !asksItself {
			afterBlank := strings.HasSuffix(strings.TrimRight(text[:i-1], " \r"), "\n")
			if !v.empty() || afterBlank && !conclusion(text[:i]).empty() {
				return text[:i]
			}
		}
		part, asksItself = i, true
	}
	return text
}

// startsProblem reports whether text starts with a label such as "Question:", "Q2:" or "**Problem 3.**".
func startsProblem(text string) bool {
	text = strings.TrimLeft(text, " \t#*[")
	word := firstWord(text)
	switch word {
	case "Q":
		return strings.HasPrefix(strings.TrimLeft(text[1:], " 0123456789*"), ":") || isDigit(at(text, 1))
	case "Question", "QUESTION", "QUES", "Problem", "PROBLEM", "Exercise", "Example", "User", "USER", "Human", "Instruction":
		rest := strings.TrimLeft(text[len(word):], " 0123456789*\r")
		return rest != "" && strings.IndexByte(":.]\n", rest[0]) >= 0
	}
	return false
}
