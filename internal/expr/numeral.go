package expr

import (
	"math/big"
	"strconv"
	"strings"
)

// numeral reads the number that starts rest.
func (s *scanner) numeral(rest string) Token {
	v, n, ok := inBase(rest)
	if n == 0 {
		v, n, ok = s.decimal(rest)
	}
	if !ok {
		return Token{Kind: Unknown, Name: rest[:n], End: n}
	}
	return Token{Kind: Number, Value: v, Name: rest[:n], End: n}
}

// inBase reads 0xFF, 0b101, 101_2, 1A_{16} or 0.1₂. The length is 0 if there is no such numeral.
func inBase(s string) (v Rat, length int, ok bool) {
	n := 0
	for n < min(len(s), longestName) && (isDigit(s[n]) || 'A' <= s[n] && s[n] <= 'F' || s[n] == '.') {
		n++
	}
	digits := s[:n]
	base, size := baseMark(s[n:])
	switch {
	case strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0b"):
		base, size, n = 16, 0, len(s)-len(strings.TrimLeft(s[2:], "0123456789abcdefABCDEF"))
		if digits = s[2:n]; s[1] == 'b' {
			base = 2
		}
	case base < 2, base <= 10 && strings.ContainsAny(digits, "ABCDEF"): // 2A_1 is twice a variable
		return Rat{}, 0, false
	}
	if base > 36 || digits == "" {
		return Rat{}, 0, false
	}
	if len(digits) > mostDigits {
		return Rat{}, n, false
	}
	whole, fraction, _ := strings.Cut(digits, ".")
	value, ok := new(big.Int).SetString(whole+fraction, base)
	if !ok {
		return Rat{}, n + size, false
	}
	return ownInt(value).Quo(Int(int64(base)).raise(int64(len(fraction)))), n + size, true
}

// baseMark reads the subscript that starts s as a number, which is 0 if there is none.
func baseMark(s string) (base, length int) {
	if at(s, 0) != '_' {
		for _, r := range s[:min(len(s), len("₁₆"))] {
			if r < '₀' || r > '₉' {
				break
			}
			base, length = base*10+int(r-'₀'), length+len("₀")
		}
		return base, length
	}
	digits, length, inBraces := braced(s, 1)
	if !inBraces {
		length = 1 + countDigits(s[1:])
		digits = s[1:length]
	}
	base, _ = strconv.Atoi(strings.Trim(digits, "() "))
	return base, length
}

func (s *scanner) decimal(rest string) (v Rat, length int, ok bool) {
	digits, n := s.wholePart(rest)
	var fraction, period string
	if at(rest, n) == '.' {
		fraction = rest[n+1 : n+1+countDigits(rest[n+1:])]
		var size int
		if period, size = repeatingPart(fraction, rest[n+1+len(fraction):]); len(fraction)+size > 0 {
			digits, n = digits+"."+fraction, n+1+len(fraction)+size
		}
	}
	if v, ok = Decimal(digits); !ok {
		return Rat{}, n, false
	}
	if period != "" {
		repeated, _ := Decimal(period)
		nines := PowerOfTen(len(period)).Sub(Int(1))
		return v.Add(repeated.Quo(nines).Mul(PowerOfTen(-len(fraction)))), n, true
	}
	scale, size, ok := Exponent(rest[n:])
	return v.Mul(scale), n + size, ok
}

// wholePart reads leading digits, and returns them without their separators of thousands.
func (s *scanner) wholePart(rest string) (digits string, length int) {
	lead := countDigits(rest)
	inList := at(s.text, s.at-1) == ',' && isDigit(at(s.text, s.at-2))
	if lead == 0 || lead > 3 || rest[0] == '0' || inList {
		return rest[:lead], lead
	}
	digits, length = rest[:lead], lead
	for length < mostDigits {
		size := s.separator(rest[length:])
		if size == 0 || countDigits(rest[length+size:]) != 3 {
			break
		}
		digits, length = digits+rest[length+size:length+size+3], length+size+3
	}
	if at(rest, length) == ',' && isDigit(at(rest, length+1)) { // 1,200,3 is a list
		return rest[:lead], lead
	}
	return digits, length
}

// separator measures a leading sign that may part thousands. In (12,345) the comma does not.
func (s *scanner) separator(rest string) int {
	for _, mark := range [...]string{`{,}`, `,\! `, `,\!`, `\,`, "\u2009", "\u202f"} {
		if strings.HasPrefix(rest, mark) {
			return len(mark)
		}
	}
	if at(rest, 0) == ',' && (s.brackets <= 0 || s.spacedCommas || at(rest, 1) == '0') {
		return 1
	}
	return 0
}

// repeatingPart reads what follows the decimals of 0.1\overline{6}, 0.1\dot{6}, 0.1(6) or 0.1666..., and returns the digits
// that go on for ever.
func repeatingPart(fraction, s string) (period string, length int) {
	for _, dots := range [...]string{"...", "…", `\ldots`, `\dots`, `\cdots`} {
		if strings.HasPrefix(s, dots) {
			return periodOf(fraction), len(dots)
		}
	}
	if n := 1 + countDigits(s[min(1, len(s)):]); fraction == "" && at(s, 0) == '(' && at(s, n) == ')' && n > 1 && n < longestName {
		return s[1:n], n + 1 // after other decimals, a bracket more often starts a product
	}
	for _, mark := range [...]string{`\overline`, `\bar`} {
		if period, length = marked(s, mark); length > 0 {
			return period, length
		}
	}
	if period, length = marked(s, `\dot`); length > 0 {
		between := s[length : length+countDigits(s[length:])]
		if last, size := marked(s[length+len(between):], `\dot`); size > 0 && len(between) < longestName {
			return period + between + last, length + len(between) + size
		}
	}
	return period, length
}

// marked reads a command whose argument is digits.
func marked(s, mark string) (digits string, length int) {
	rest, found := strings.CutPrefix(s, mark)
	if !found {
		return "", 0
	}
	rest = strings.TrimPrefix(rest, " ")
	digits, end, inBraces := braced(rest, 0)
	if !inBraces {
		end = min(1, len(rest))
		digits = rest[:end]
	}
	if digits == "" || countDigits(digits) != len(digits) {
		return "", 0
	}
	return digits, len(s) - len(rest) + end
}

// periodOf returns the block that digits end by repeating: three times if it is one digit, and else twice.
func periodOf(digits string) string {
	for n := 1; 2*n <= len(digits) && n < longestName; n++ {
		block := digits[len(digits)-n:]
		if strings.HasSuffix(digits, strings.Repeat(block, max(2, 4-n))) {
			return block
		}
	}
	return ""
}

// Exponent reads the "e-3" that starts s as the factor that it stands for, which is 1 if there is none.
// It reports false if the factor is too large or too small.
func Exponent(s string) (factor Rat, length int, ok bool) {
	n := 1
	if at(s, n) == '+' || at(s, n) == '-' {
		n++
	}
	if at(s, 0)|0x20 != 'e' || !isDigit(at(s, n)) {
		return Int(1), 0, true
	}
	n += countDigits(s[n:])
	e, err := strconv.Atoi(s[1:n])
	if err != nil || e > mostDigits/2 || e < -mostDigits/2 {
		return Rat{}, n, false
	}
	return PowerOfTen(e), n, true
}

// VulgarFraction returns the value of a sign such as ½.
func VulgarFraction(r rune) (Rat, bool) {
	const signs = "½ ¼ ¾ ⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞" // three bytes each, as are the fractions below
	const fractions = "1/21/43/41/32/31/52/53/54/51/65/61/83/85/87/8"
	i := strings.IndexRune(signs, r)
	if i < 0 || r == ' ' {
		return Rat{}, false
	}
	return Ratio(int64(fractions[i]-'0'), int64(fractions[i+2]-'0')), true
}

// at returns s[i], or 0 if there is no such byte.
func at(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func countDigits(s string) int  { return count(s, isDigit) }
func countLetters(s string) int { return count(s, isLetter) }

func count(s string, is func(byte) bool) int {
	n := 0
	for n < len(s) && is(s[n]) {
		n++
	}
	return n
}
