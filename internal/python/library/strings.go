package library

import (
	"slices"
	"strings"
	"unicode"

	"github.com/assay/assay/internal/python/value"
)

// onText adapts a method of str, and pays for one pass over the string.
func onText(body func(t *thread, text string, a []val) val) value.Func {
	return func(t *thread, a []val) val {
		t.Spend(len(a[0].(string)) / 4)
		return body(t, a[0].(string), a[1:])
	}
}

func init() {
	constructor(value.StrType, "(object=)", func(t *thread, a []val) val { return t.Str(value.Or(a[0], "")) })
	methods(value.StrType, table{
		"format(*args, **keywords)": onText(func(t *thread, s string, a []val) val {
			return t.Fill(s, a[0].(value.Tuple), a[1].(*value.Dict))
		}),
		"join(iterable, /)":            onText(join),
		"split(sep=, maxsplit=)":       onText(func(t *thread, s string, a []val) val { return t.NewList(split(t, s, a[0], a[1])) }),
		"rsplit(sep=, maxsplit=)":      onText(splitFromRight),
		"splitlines(keepends=)":        onText(splitLines),
		"partition(sep, /)":            partition(false),
		"rpartition(sep, /)":           partition(true),
		"strip(chars=, /)":             strip(strings.TrimFunc),
		"lstrip(chars=, /)":            strip(strings.TrimLeftFunc),
		"rstrip(chars=, /)":            strip(strings.TrimRightFunc),
		"removeprefix(prefix, /)":      onText(func(t *thread, s string, a []val) val { return strings.TrimPrefix(s, t.Text(a[0])) }),
		"removesuffix(suffix, /)":      onText(func(t *thread, s string, a []val) val { return strings.TrimSuffix(s, t.Text(a[0])) }),
		"replace(old, new, count=, /)": onText(replace),

		"find(sub, start=, end=, /)":          find(strings.Index, false),
		"rfind(sub, start=, end=, /)":         find(strings.LastIndex, false),
		"index(sub, start=, end=, /)":         find(strings.Index, true),
		"rindex(sub, start=, end=, /)":        find(strings.LastIndex, true),
		"count(sub, start=, end=, /)":         onText(countText),
		"startswith(prefix, start=, end=, /)": hasAffix(strings.HasPrefix),
		"endswith(suffix, start=, end=, /)":   hasAffix(strings.HasSuffix),

		"ljust(width, fill=, /)":  justify(func(_, _ int) int { return 0 }),
		"rjust(width, fill=, /)":  justify(func(gap, _ int) int { return gap }),
		"center(width, fill=, /)": justify(func(gap, width int) int { return gap/2 + gap&width&1 }),
		"zfill(width, /)":         onText(zeroFill),
	})
	complete(value.StrType, "encode expandtabs format_map isidentifier isprintable maketrans translate")
}

func isSpace(r rune) bool { return unicode.IsSpace(r) || '\x1c' <= r && r <= '\x1f' }

func join(t *thread, separator string, a []val) val {
	var b strings.Builder
	for i, item := range t.Collect(a[0]) {
		if i > 0 {
			t.Write(&b, separator)
		}
		t.Write(&b, t.Text(item))
	}
	return b.String()
}

func split(t *thread, text string, separator, limit val) (parts []val) {
	n := t.Small(value.Or(limit, -1))
	if !value.Given(separator) {
		t.Spend(len(text) / 2)
		for text = strings.TrimLeftFunc(text, isSpace); text != ""; n-- {
			end := strings.IndexFunc(text, isSpace)
			if end < 0 || n == 0 {
				end = len(text)
			}
			parts, text = t.Append(parts, text[:end]), strings.TrimLeftFunc(text[end:], isSpace)
		}
		return parts
	}
	for sep := nonEmpty(t, text, separator); n != 0; n-- {
		part, rest, found := strings.Cut(text, sep)
		if !found {
			break
		}
		parts, text = t.Append(parts, part), rest
	}
	return t.Append(parts, text)
}

func nonEmpty(t *thread, text string, separator val) string {
	if separator == "" {
		t.Throw(value.ValueError, "empty separator")
	}
	return t.Needle(text, separator)
}

func splitFromRight(t *thread, text string, a []val) val {
	mirror := func(v val) string { return t.Index(t.Text(v), &value.Slice{Step: -1}).(string) }
	separator := a[0]
	if value.Given(separator) {
		separator = mirror(separator)
	}
	parts := split(t, mirror(text), separator, a[1])
	for i, part := range parts {
		parts[i] = mirror(part)
	}
	slices.Reverse(parts)
	return t.NewList(parts)
}

func splitLines(t *thread, text string, a []val) val {
	const breaks = "\n\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029"
	t.Spend(len(text))
	var lines []val
	keep, start := t.Small(value.Or(a[0], 0)) != 0, 0
	for i, r := range text {
		if i < start || !strings.ContainsRune(breaks, r) {
			continue
		}
		end := i + len(string(r))
		if strings.HasPrefix(text[i:], "\r\n") {
			end++
		}
		if keep {
			i = end
		}
		lines, start = t.Append(lines, text[start:i]), end
	}
	if start < len(text) {
		lines = t.Append(lines, text[start:])
	}
	return t.NewList(lines)
}

func partition(last bool) value.Func {
	return onText(func(t *thread, text string, a []val) val {
		sep := nonEmpty(t, text, a[0])
		i := strings.Index(text, sep)
		switch {
		case i < 0 && last:
			return t.NewTuple("", "", text)
		case i < 0:
			return t.NewTuple(text, "", "")
		case last:
			i = strings.LastIndex(text, sep)
		}
		return t.NewTuple(text[:i], sep, text[i+len(sep):])
	})
}

func strip(trim func(string, func(rune) bool) string) value.Func {
	return onText(func(t *thread, text string, a []val) val {
		if !value.Given(a[0]) {
			return trim(text, isSpace)
		}
		chars := t.Text(a[0])
		return trim(text, func(r rune) bool {
			t.Spend(1 + len(chars)/16)
			return strings.ContainsRune(chars, r)
		})
	})
}

func replace(t *thread, text string, a []val) val {
	old, replacement := t.Needle(text, a[0]), t.Text(a[1])
	n := strings.Count(text, old)
	if limit := t.Small(value.Or(a[2], -1)); limit >= 0 {
		n = min(n, limit)
	}
	t.Spend(2 * n)
	t.Allocate(1, len(text))
	t.Allocate(n, len(replacement))
	return strings.Replace(text, old, replacement, n)
}

// window returns text[start:end] and where it starts, in characters. If start is beyond end, that is -1.
func window(t *thread, text string, start, end val) (part string, offset int) {
	if start == nil {
		return text, 0
	}
	n, slice := t.RuneCount(text), &value.Slice{Start: start, Stop: end}
	span := t.Span(slice, n)
	if span.Start > span.Stop || value.Given(start) && t.Small(start) > n {
		return "", -1
	}
	return t.Index(text, slice).(string), span.Start
}

func find(index func(text, sub string) int, required bool) value.Func {
	return onText(func(t *thread, text string, a []val) val {
		part, offset := window(t, text, a[1], a[2])
		if i := index(part, t.Needle(part, a[0])); i >= 0 && offset >= 0 {
			return offset + t.RuneCount(part[:i])
		}
		if required {
			t.Throw(value.ValueError, "substring not found")
		}
		return -1
	})
}

func countText(t *thread, text string, a []val) val {
	part, offset := window(t, text, a[1], a[2])
	n := strings.Count(part, t.Needle(part, a[0]))
	if t.Spend(n / 2); offset < 0 {
		return 0
	}
	return n
}

func hasAffix(has func(text, affix string) bool) value.Func {
	return onText(func(t *thread, text string, a []val) val {
		part, offset := window(t, text, a[1], a[2])
		affixes, ok := value.AsTuple(a[0])
		if !ok {
			affixes = a[:1]
		}
		return slices.ContainsFunc(affixes, func(affix val) bool {
			t.Spend(1 + len(t.Text(affix))/128)
			return has(part, t.Text(affix)) && offset >= 0
		})
	})
}

func justify(leftShare func(gap, width int) int) value.Func {
	return onText(func(t *thread, text string, a []val) val {
		width, fill := max(0, t.Small(a[0])), t.Text(value.Or(a[1], " "))
		if t.RuneCount(fill) != 1 {
			t.Raise(value.TypeError, "the fill character must be exactly one character long")
		}
		gap := max(0, width-t.RuneCount(text))
		left := leftShare(gap, width)
		t.Allocate(gap+len(text), len(fill))
		return t.Repeat(fill, left) + text + t.Repeat(fill, gap-left)
	})
}

func zeroFill(t *thread, text string, a []val) val {
	zeros, sign := t.Repeat("0", max(0, t.Small(a[0]))-t.RuneCount(text)), 0
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+") {
		sign = 1
	}
	t.Allocate(1, len(text)+len(zeros))
	return text[:sign] + zeros + text[sign:]
}
