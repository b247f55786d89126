package answer

import (
	"strings"

	"github.com/assay/assay/internal/reply"
)

// longestStatement is the length in bytes beyond which a step does more than state an answer.
const longestStatement = 200

// IsStatement reports whether a step only states the final answer, as "#### 5", "A: 5" and "So the answer is 5." do.
// A step that also works something out is not a statement.
func IsStatement(step string) bool {
	step = strings.TrimSpace(reply.Of(step))
	if len(step) > longestStatement {
		return false
	}
	for m := range markers(step) {
		if !onlyAnnounces(step[:m.start]) {
			continue
		}
		if v, direct := m.read(step); !v.empty() {
			rest := plain(step[m.end:])
			left, _, equation := strings.Cut(strings.TrimLeft(rest, " :="), "=")
			return (direct || v.number == nil) && (!equation || isName(strings.TrimSpace(left)))
		}
	}
	return false
}

// onlyAnnounces reports whether the words before a marker say nothing of their own.
func onlyAnnounces(before string) bool {
	isMarkup := func(r rune) bool { return strings.ContainsRune(" \t\r\n,:#*_$\\[({<\"'", r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(before), isMarkup) {
		switch word {
		case "the", "my", "our", "final", "correct", "so", "thus", "therefore", "hence", "then", "and", "finally",
			"text", "textbf":
		default:
			return false
		}
	}
	return true
}
