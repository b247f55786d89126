package prose

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A Role is the most that a text does for a solution.
type Role int

// The roles, from least to most.
const (
	Dress   Role = iota // a rule, an emoji, a tag or a courtesy
	Heading             // a title that is marked as one
	Opener              // a promise to work it out, such as "Let's think step by step"
	LeadIn              // plain words that only say what comes next
	Claim               // anything that could be wrong
)

// RoleOf returns the greatest role among the sentences of text. Where there is doubt, it is a claim.
func RoleOf(text string) Role {
	if strings.Contains(text, " = ") { // a quick way out for most steps
		return Claim
	}
	role := Dress
	for start, end := range Cut(text, func(_ string, g Gap) bool { return g.Breaks > 0 }) {
		if role = max(role, roleOfLine(text[start:end])); role == Claim {
			break
		}
	}
	return role
}

func roleOfLine(line string) Role {
	if isTitleOnly(line) {
		return Heading
	}
	role := Dress
	for start, end := range Cut(line, func(string, Gap) bool { return true }) {
		switch sentence := line[start:end]; {
		case isOrnament(sentence):
		case IsCourtesy(sentence):
			if setsOut.MatchString(sentence) {
				role = max(role, Opener)
			}
		case isLeadIn(sentence):
			role = LeadIn
		default:
			return Claim
		}
	}
	return role
}

var (
	tags    = regexp.MustCompile(`</?[A-Za-z_]{2,} ?/?>`)
	setsOut = regexp.MustCompile(`(?i)^\W*(let(['’]s| us)|here)\b`)
)

// isOrnament reports whether s has no word or number in it, as a rule, an emoji and a lone tag have not.
func isOrnament(s string) bool {
	if s[0] == '<' {
		s = tags.ReplaceAllString(s, "")
	}
	return !strings.ContainsFunc(s, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || r == '∞' || r == '∅' })
}

var (
	sectionName = regexp.MustCompile(`(?i)^(the |final |detailed |step.by.step )*` +
		`(solution|answer|explanation|reasoning|working|calculations?|approach|analysis|given|result|conclusion|summary|` +
		`check|verification|breakdown|steps)$`)
	ordinal     = regexp.MustCompile(`(?i)^((step|part|case|method|day|week|stage) *\d+|\d{1,2}[.:)] )`)
	namesResult = regexp.MustCompile(`(?i)(answer|option|choice|total|result|conclusion)$`)
)

// givesAway reports whether a title states something: it has a relation, a verb, a verdict, or a result after a colon.
func givesAway(title string) bool {
	if strings.ContainsAny(title, `=<>\`) || strings.Contains(title, "≈") {
		return true
	}
	previous, afterColon := "", false
	for i := 0; i < len(title); {
		start := i
		for i < len(title) && (isLetter(title[i]) || isDigit(title[i]) || title[i] == '_') {
			i++
		}
		word := title[start:i]
		switch {
		case word == "":
			afterColon = afterColon || title[i] == ':'
			i++
		case isAmong(word, "is", "are", "was", "were", "has", "have", "equals"),
			start == 0 && isAmong(word, "yes", "no", "true", "false"),
			isDigit(word[0]) && (previous == "" || afterColon),
			afterColon && namesResult.MatchString(previous):
			return true
		default:
			previous, afterColon = word, false
		}
	}
	return false
}

func isAmong(word string, words ...string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return len(w) == len(word) && strings.EqualFold(w, word) })
}

// isTitleOnly reports whether a line is a heading that says what is to come, and gives no result.
func isTitleOnly(line string) bool {
	if len(line) > longestTitle {
		return false
	}
	title := strings.TrimFunc(line, func(r rune) bool { return strings.ContainsRune("#*_: \t", r) || isEmoji(r) })
	mayName := title != "" && len(title) < longestMarker && isLetter(title[0]) && isLetter(title[len(title)-1])
	if mayName && sectionName.MatchString(title) {
		return true
	}
	marked := strings.TrimLeftFunc(line, func(r rune) bool { return r == ' ' || isEmoji(r) })
	hashed := strings.HasPrefix(strings.TrimLeft(marked, "#"), " ")
	bold := strings.HasPrefix(marked, "**") && strings.Count(marked, "**") == 2 && strings.HasSuffix(strings.TrimRight(marked, ":"), "**")
	if !hashed && !bold {
		return false
	}
	if number := ordinal.FindString(title); number != "" {
		return !givesAway(strings.TrimLeft(title[len(number):], ".:)*- "))
	}
	// "#### heads" and "**Paris**" are answers.
	mayAnswer := bold || strings.HasPrefix(marked, "#### ")
	if mayAnswer && !strings.HasSuffix(strings.TrimRight(line, "* "), ":") &&
		(!strings.Contains(title, " ") || strings.ContainsAny(title, "0123456789.()")) {
		return false
	}
	return !givesAway(title)
}

// isLeadIn reports whether a sentence is such as "Now add them up:" or "Step 2: Find the cost".
func isLeadIn(sentence string) bool {
	title, named, _ := cutNumber(sentence)
	if !named {
		title = sentence
	}
	announces := strings.HasSuffix(strings.TrimRight(title, "*_ "), ":") || named && !strings.HasSuffix(title, ".")
	return announces && !strings.ContainsFunc(title, unicode.IsNumber) && !givesAway(strings.TrimLeft(title, ".:*- "))
}
