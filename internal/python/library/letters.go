package library

import (
	"strings"
	"unicode"

	"github.com/assay/assay/internal/python/value"
)

func init() {
	lower := func(r, _ rune) rune { return unicode.ToLower(r) }
	methods(value.StrType, table{
		"lower()":      recase(lower),
		"casefold()":   recase(lower),
		"upper()":      recase(func(r, _ rune) rune { return unicode.ToUpper(r) }),
		"swapcase()":   recase(func(r, _ rune) rune { return inCase(r, unicode.IsLower(r)) }),
		"capitalize()": recase(func(r, previous rune) rune { return inCase(r, previous < 0) }),
		"title()":      recase(titleCase),

		"isalpha()":   every(unicode.IsLetter),
		"isdecimal()": every(unicode.IsDigit),
		"isspace()":   every(isSpace),
		"isalnum()":   every(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }),
		"isdigit()":   numeric(func(r rune) bool { return unicode.Is(unicode.No, r) }),
		"isnumeric()": numeric(func(r rune) bool { return unicode.In(r, unicode.No, unicode.Nl, unicode.Han) }),
		"isascii()": onText(func(_ *thread, text string, _ []val) val {
			return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
		}),
		"islower()": hasCase(lower),
		"isupper()": hasCase(func(r, _ rune) rune { return unicode.ToUpper(r) }),
		"istitle()": hasCase(titleCase),
	})
}

func isCased(r rune) bool { return unicode.IsUpper(r) || unicode.IsLower(r) }

func inCase(r rune, upper bool) rune {
	if upper {
		return unicode.ToUpper(r)
	}
	return unicode.ToLower(r)
}

func titleCase(r, previous rune) rune { return inCase(r, !isCased(previous)) }

// plainCase reports whether a character has no case, or exactly one partner that it swaps with in any context.
func plainCase(r rune) bool {
	if r <= unicode.MaxASCII {
		return true
	}
	if !isCased(r) {
		return !unicode.In(r, unicode.Lt, unicode.Other_Lowercase, unicode.Other_Uppercase)
	}
	upper, lower := unicode.ToUpper(r), unicode.ToLower(r)
	return r < 0x530 && r != 'Σ' && upper != lower && unicode.ToLower(upper) == lower && unicode.ToUpper(lower) == upper &&
		unicode.ToTitle(r) == upper
}

// mapCase converts each character, knowing the one before it, which is -1 at the start.
func mapCase(t *thread, text string, convert func(r, previous rune) rune) string {
	t.Spend(len(text))
	t.Allocate(1, len(text))
	previous := rune(-1)
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			t.Spend(10)
		}
		if !plainCase(r) {
			t.Unsupported("the case of %q", r)
		}
		converted := convert(r, previous)
		previous = r
		return converted
	}, text)
}

func recase(convert func(r, previous rune) rune) value.Func {
	return onText(func(t *thread, text string, _ []val) val { return mapCase(t, text, convert) })
}

func hasCase(convert func(r, previous rune) rune) value.Func {
	return onText(func(t *thread, text string, _ []val) val {
		return mapCase(t, text, convert) == text && strings.ContainsFunc(text, isCased)
	})
}

func every(is func(rune) bool) value.Func {
	return onText(func(t *thread, text string, _ []val) val {
		t.Spend(len(text))
		return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !is(r) })
	})
}

// numeric is isdecimal, but refuses characters that the answer might differ for, such as ² and ½.
func numeric(unsure func(rune) bool) value.Func {
	decimal := every(unicode.IsDigit)
	return onText(func(t *thread, text string, _ []val) val {
		t.Spend(len(text))
		if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII && unsure(r) }) {
			t.Unsupported("asking whether such a character is a digit")
		}
		return decimal(t, []val{text})
	})
}
