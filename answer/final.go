package answer

import "strings"

// Final returns the final answer of a solution, in the form that [Normalize] gives, and whether there is one.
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
	part, end, afterBlank := 0, 0, false
	for line := range strings.Lines(text) {
		if end > 0 && startsProblem(line) {
			if _, closes := marked(text[part:end]); closes {
				return text[:end]
			}
			if afterBlank && !asksItself && !conclusion(text[:end]).empty() {
				return text[:end]
			}
			part, asksItself = end, true
		}
		end += len(line)
		afterBlank = strings.TrimSpace(line) == ""
	}
	return text
}

// startsProblem reports whether a line starts with a label such as "Question:", "Q2:" or "**Problem 3.**".
func startsProblem(line string) bool {
	line = strings.TrimLeft(line, " \t#*[")
	word := firstWord(line)
	switch word {
	case "Q", "Question", "QUESTION", "QUES", "Problem", "PROBLEM", "Exercise", "Example", "User", "USER", "Human", "Instruction":
		rest := strings.TrimLeft(line[len(word):], " 0123456789*\r")
		return rest != "" && strings.IndexByte(":.]\n", rest[0]) >= 0
	}
	return false
}
