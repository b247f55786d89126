package answer

import (
	"regexp"
	"strings"

	"github.com/assay/assay/internal/reply"
)

// Final returns the final answer of a solution, in its plain form, and whether there is one.
//
// It leaves out a reasoning model's thoughts, and whatever a base model wrote after it had finished. In the rest it takes the
// last answer that is marked as one, unless the text goes on to correct it, or failing that the result in the last sentence
// that has one. A refusal has no answer, and nor has a reply that breaks off as it gives one.
func Final(text string) (final string, ok bool) {
	v := finalValue(text)
	return v.String(), !v.empty()
}

// finalValue is [Final] with all that is known of the answer, such as its unit.
func finalValue(text string) value {
	v := answerIn(unescape(strings.TrimSpace(reply.Of(text))))
	if v.unit == "" {
		return v
	}
	if end := afterUnit.FindStringIndex(v.unit[:min(len(v.unit), longestUnit)]); end != nil {
		v.unit = v.unit[:end[0]]
	}
	return v
}

// afterUnit finds where a sentence goes on after the unit of its number: "2 hours in all".
var afterUnit = regexp.MustCompile(`[,;]|\. | (in|to|for|of|on|at|from|after|before|and|with|when|if|because|than) | ` +
	`(left|long|away|altogether|total|each|later|earlier|more|less|old)\b`)

// answerIn returns the answer in a reply that has no thoughts.
func answerIn(text string) value {
	switch m, v := marked(text); {
	case m.kind == withheld:
		return value{}
	case v.empty():
		return conclusion(text)
	case m.kind == tag || m.kind == field:
		return v
	default:
		return revised(v, text[m.end:])
	}
}

var halved = strings.NewReplacer("\boxed", `\boxed`, "\frac", `\frac`, "\text{", `\text{`, "\times", `\times`)

// unescape mends the backslashes of LaTeX that went through JSON once too seldom, or once too often.
func unescape(text string) string {
	if strings.Contains(text, "\b") || strings.Contains(text, "\f") {
		text = halved.Replace(text)
	}
	if !strings.Contains(text, `\\`) {
		return text
	}
	doubled := false
	for i := 0; i < len(text); i++ {
		if text[i] != '\\' {
			continue
		}
		if i++; at(text, i) == '\\' {
			doubled = doubled || len(firstWord(text[i+1:])) > 2
		} else if isLetter(at(text, i)) && text[i] != 'n' {
			return text // so a doubled one ends a row
		}
	}
	if !doubled {
		return text
	}
	return strings.ReplaceAll(text, `\\`, `\`)
}
