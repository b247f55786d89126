package answer

import (
	"math/big"
	"slices"
	"strings"
)

var (
	smallNumbers = []string{
		"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
		"eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
	}
	tens  = []string{2: "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"}
	parts = []string{2: "half", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"}
)

func scaleOf(word string) int64 {
	switch word {
	case "hundred":
		return 100
	case "thousand":
		return 1e3
	case "million":
		return 1e6
	case "billion":
		return 1e9
	case "trillion":
		return 1e12
	}
	return 0
}

// cutWord removes the next word, and a space or hyphen before it. The word is in lower case.
func cutWord(s string) (word, rest string) {
	if at(s, 0) == ' ' || at(s, 0) == '-' {
		s = s[1:]
	}
	word = firstWord(s)
	return strings.ToLower(word), s[len(word):]
}

// cutNumberWords removes a leading number in English: "minus seven", "two hundred and five", "two thirds", "one and a half".
func cutNumberWords(s string) (v value, rest string) {
	if !isLetter(at(s, 0)) {
		return value{}, s
	}
	if word, after := cutWord(s); word == "minus" || word == "negative" {
		if v, rest = cutExpression(after); v.empty() {
			v, rest = cutUnsignedWords(after)
		}
		if !v.empty() {
			v.number.Neg(v.number)
		}
		return v, rest
	}
	return cutUnsignedWords(s)
}

func cutUnsignedWords(s string) (v value, rest string) {
	switch strings.ToLower(s[:min(len(s), len("a dozen "))]) {
	case "half", "a half":
		return value{number: big.NewRat(1, 2)}, ""
	case "a dozen", "a dozen ":
		return value{number: big.NewRat(12, 1)}, s[len("a dozen"):]
	}
	whole, rest, found := cutWholeWords(s)
	if !found {
		return value{}, s
	}
	v.number = big.NewRat(whole, 1)
	word, after := cutWord(rest)
	switch part := slices.Index(parts, strings.TrimSuffix(word, "s")); {
	case part >= 2:
		return value{number: big.NewRat(whole, int64(part))}, after
	case word == "quarter" && whole == 1 || word == "quarters" && whole == 3:
		return value{number: big.NewRat(whole, 4)}, after
	case hasPrefixFold(rest, " and a half"):
		return value{number: big.NewRat(2*whole+1, 2), decimal: true}, rest[len(" and a half"):]
	case word == "of" && whole == 1:
		return value{}, s
	}
	return v, rest
}

func cutWholeWords(s string) (whole int64, rest string, found bool) {
	var group int64            // what has been read since the last "thousand" or larger
	room := int64(100)         // the next small number must be below this
	largest := int64(1e12) + 1 // and the next scale below this
	for rest = s; ; found = true {
		word, after := cutWord(rest)
		next, afterNext := cutWord(after)
		if word == "and" && found && room == 100 && scaleOf(next) == 0 {
			word, after = next, afterNext
		} else if word == "a" && !found && scaleOf(next) > 0 {
			word = "one"
		}
		small, ten, factor := int64(slices.Index(smallNumbers, word)), int64(slices.Index(tens, word)), scaleOf(word)
		switch {
		case small >= 0 && small < room:
			group, room = group+small, 0
		case ten >= 2 && room == 100:
			group, room = group+10*ten, 10
		case factor == 100 && 0 < group && group < 100:
			group, room = group*100, 100
		case factor > 100 && factor < largest && group > 0:
			whole, group, room, largest = whole+group*factor, 0, 100, factor
		default:
			return whole + group, rest, found
		}
		rest = after
	}
}
