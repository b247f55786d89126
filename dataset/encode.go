package dataset

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay"
)

// sampleFields spells a sample in the pool layout.
func sampleFields(sample assay.Sample) fields {
	var f fields
	if sample.Text != "" || len(sample.Steps) == 0 {
		f = append(f, textValue("text", sample.Text))
	}
	if len(sample.Steps) > 0 {
		f = append(f, textsValue("steps", sample.Steps))
	}
	return append(append(f, labelFields(sample)...), softFields(sample)...)
}

// labelFields spells all that is known of a sample besides its text and its soft labels.
func labelFields(sample assay.Sample) fields {
	var f fields
	if sample.Label != assay.Unlabelled && !sample.Masked {
		f = append(f, boolValue("correct", sample.Label == assay.Right))
	}
	if len(sample.StepLabels) > 0 {
		f = append(f, labelsValue("step_labels", sample.StepLabels))
	}
	if sample.Unfinished {
		f = append(f, boolValue("unfinished", true))
	}
	if sample.CutOff {
		f = append(f, textValue("finish", "length"))
	}
	if sample.Masked {
		f = append(f, value{name: "correct", kind: number, text: "-100"})
	}
	return f
}

func labelsValue(name string, labels []assay.Label) value {
	v := value{name: name, kind: list, items: make([]value, len(labels))}
	for i, label := range labels {
		if label != assay.Unlabelled {
			v.items[i] = boolValue("", label == assay.Right)
		}
	}
	return v
}

// appendValue appends v as compact JSON. NaN and Infinity, which JSON lacks, become null.
func appendValue(out []byte, v value) []byte {
	switch {
	case v.kind == null || v.kind == number && (v.text == "NaN" || strings.HasSuffix(v.text, "Infinity")):
		return append(out, "null"...)
	case v.kind == text:
		return appendString(out, v.text)
	case v.scalar():
		return append(out, v.text...)
	}
	brackets := "[]"
	if v.kind == object {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, item := range v.items {
		if i > 0 {
			out = append(out, ',')
		}
		if v.kind == object {
			out = append(appendString(out, item.name), ':')
		}
		out = appendValue(out, item)
	}
	return append(out, brackets[1])
}

// appendString escapes what JSON must, and whatever else a terminal would obey or a reader take for a line's end.
func appendString(out []byte, s string) []byte {
	out = append(out, '"')
	for {
		plain := 0
		for plain < len(s) && ' ' <= s[plain] && s[plain] <= '~' && s[plain] != '"' && s[plain] != '\\' {
			plain++
		}
		r, size := utf8.DecodeRuneInString(s[plain:])
		out, s = append(out, s[:plain]...), s[plain+size:]
		switch {
		case size == 0:
			return append(out, '"')
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r == '\r':
			out = append(out, `\r`...)
		case r == '\t':
			out = append(out, `\t`...)
		case unicode.IsControl(r) || r == '\u2028' || r == '\u2029':
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
}
