package tokenize

import (
	"fmt"
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// patternSettings holds either a plain string or a regular expression in Oniguruma's dialect.
type patternSettings struct{ String, Regex string }

// A pattern finds what Oniguruma would, for the expressions that Go's engine can be made to agree on.
type pattern struct {
	expression *regexp.Regexp
	gap        int // the group that stands for gapRule, or -1
}

const (
	// gapRule ends most splitting patterns: white space, less the last character if more text follows.
	gapRule = `|\s+(?!\S)|\s+`
	spaces  = `\t-\r\x{85}\p{Z}`
)

func (s patternSettings) compile() (pattern, error) {
	source, ok := regexp.QuoteMeta(s.String), true
	if s.Regex != "" {
		if source, ok = strings.CutSuffix(s.Regex, gapRule); ok {
			source += `|(?P<gap>\s+)`
		}
		source, ok = translate(source)
	}
	expression, err := regexp.Compile(source)
	if tree, _ := syntax.Parse(source, syntax.Perl); !ok || err != nil || anchored(tree) || expression.MatchString("") {
		return pattern{}, unsupported(fmt.Sprintf("pattern `%s%s`", s.String, s.Regex))
	}
	return pattern{expression, expression.SubexpIndex("gap")}, nil
}

// translate widens \s, \S and \d from ASCII to Unicode, and refuses what the two dialects read differently.
func translate(source string) (string, bool) {
	var out strings.Builder
	inClass := false
	for i := 0; i < len(source); i++ {
		item := source[i : i+1]
		if item == `\` && i+1 < len(source) {
			item = source[i : i+2]
			i++
		}
		switch {
		case item == `\s` && inClass:
			item = spaces
		case item == `\s`:
			item = "[" + spaces + "]"
		case item == `\S` && !inClass:
			item = "[^" + spaces + "]"
		case item == `\d`:
			item = `\p{Nd}`
		case item == `\D`:
			item = `\P{Nd}`
		case item == `\S`, item == `\w`, item == `\W`, inClass && (item == "[" || strings.HasPrefix(source[i:], "&&")):
			return "", false
		case item == "[" || item == "]":
			inClass = item == "["
		}
		out.WriteString(item)
	}
	return out.String(), true
}

// anchored reports whether an expression looks at what lies round a match, which matches hides from it.
func anchored(tree *syntax.Regexp) bool {
	return syntax.OpBeginLine <= tree.Op && tree.Op <= syntax.OpNoWordBoundary || slices.ContainsFunc(tree.Sub, anchored)
}

// matches yields the start and end of each match, none of which is empty.
func (p pattern) matches(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for at := 0; at < len(text); {
			found := p.expression.FindStringSubmatchIndex(text[at:])
			if found == nil {
				return
			}
			start, end := at+found[0], at+found[1]
			if p.gap >= 0 && found[2*p.gap] >= 0 {
				end = start + gapLength(text[start:], end-start)
			}
			if !yield(start, end) {
				return
			}
			at = end
		}
	}
}

// gapLength applies gapRule to a text that begins with n bytes of white space.
func gapLength(text string, n int) int {
	if _, last := utf8.DecodeLastRuneInString(text[:n]); last < n && n < len(text) {
		return n - last
	}
	return n
}
