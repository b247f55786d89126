package arith

import "strings"

// A side is the expression on one side of an equals sign.
type side struct {
	span           // of terms
	numbers   int  // how many numerals it has
	operators int  // how many operations join them
	unknown   bool // it holds a variable or a time of day
	doubtful  bool // the words in or around it may mean more than was read
	wordy     bool // it has words between its terms
	forms     Form // those of any of its numerals
	flags     flags
	units     uint64
}

// leftOf returns the expression that ends just before term i.
func (r *reader) leftOf(i int) side {
	from, depth := i, 0
	for ; ; from-- {
		t := r.term(from - 1)
		if t.kind == stop || t.kind == equals || depth == 0 && (t.kind == opening || from < i && r.isJoint(t, r.term(from))) {
			break
		}
		depth -= t.nesting()
	}
	// An operator with nothing before it works on something named in words, or on the line above.
	dangling := false
	for ; from < i && r.terms[from].kind == operator && r.terms[from].op != opRoot; from++ {
		if t := r.terms[from]; t.op == '-' && t.gap.words == 0 && !isBlank(r.byteAt(r.tokens[t.token].end)) {
			break
		}
		dangling = true
	}
	s := r.describe(span{from, i})
	s.doubtful = s.doubtful || dangling || !r.term(i).gap.isUnit() || r.interrupts(from) || r.splitsNumber(from-1)
	return s
}

// interrupts reports whether the expression that starts at term i may be the tail of a longer one.
func (r *reader) interrupts(i int) bool {
	before, first := r.term(i-1), r.term(i)
	if !before.endsOperand() || first.gap.has(prose) {
		return false
	}
	operation := r.term(i - 2)
	return first.gap.words == 0 || first.gap.has(comparison) || before.kind == closing ||
		operation.kind == operator && !r.tokens[operation.token].is(joining)
}

// splitsNumber reports whether term i may be the comma of a carelessly spaced "14, 400".
func (r *reader) splitsNumber(i int) bool {
	comma := r.token(r.term(i).token)
	return comma.op == ',' && isDigit(r.byteAt(comma.start-1)) && r.skipDigits(comma.end+1) == comma.end+4 &&
		!isDigit(r.byteAt(comma.start-3))
}

// rightOf returns the expression that starts just after term i.
func (r *reader) rightOf(i int) side {
	end, depth := i+1, 0
	for at := i + 1; ; at++ {
		t := r.term(at)
		if t.kind == stop || t.kind == equals || depth == 0 && (t.kind == closing || r.isJoint(r.term(at-1), t)) {
			break
		}
		depth += t.nesting()
		if depth == 0 && t.endsOperand() {
			end = at + 1
		}
	}
	s := r.describe(span{i + 1, end})
	after := r.term(end)
	s.doubtful = s.doubtful || !r.term(i+1).gap.isSlight() || r.splitsNumber(end) ||
		after.kind == operator && after.gap.isUnit() && !r.term(end+1).gap.has(prose)
	return s
}

func (r *reader) describe(terms span) side {
	s := side{span: terms}
	for i := terms.from; i < terms.to; i++ {
		t, before := r.terms[i], r.term(i-1)
		inner := i > terms.from
		switch t.kind {
		case numeral:
			number := &r.tokens[t.token]
			s.numbers++
			s.forms, s.flags, s.units = s.forms|number.form, s.flags|number.flags, s.units|1<<number.unit
			s.unknown = s.unknown || number.form&(Clock|Ordinal) != 0
		case variable:
			s.unknown = true
		case operator:
			if inner || t.op == opRoot {
				s.operators++
			}
			s.doubtful = s.doubtful || t.op == opColon && terms.len() > 3
		}
		if !inner {
			continue
		}
		s.wordy = s.wordy || t.gap.words > 0
		if before.endsOperand() && t.startsOperand() {
			s.operators++
		}
		if r.isJoint(before, t) || !t.gap.isUnit() || !before.endsOperand() && !t.gap.isSlight() {
			s.doubtful = true
		}
	}
	return s
}

// only reports whether every operator of the side is one of ops.
func (r *reader) only(s side, ops string) bool {
	for _, t := range r.termsOf(s) {
		if t.kind == operator && strings.IndexByte(ops, t.op) < 0 {
			return false
		}
	}
	return true
}

func (r *reader) termsOf(s side) []term { return r.terms[s.from:s.to] }

// firstNumber returns the term of the side's first numeral. The side must have one.
func (r *reader) firstNumber(s side) term {
	i := s.from
	for r.terms[i].kind != numeral {
		i++
	}
	return r.terms[i]
}

// isFraction reports whether the side is a single fraction, such as 3/4.
func (r *reader) isFraction(s side) bool {
	return s.numbers == 2 && s.operators == 1 && r.token(r.firstNumber(s).token+1).is(joining)
}

// isNumber reports whether the side is one number, however it is written.
func (r *reader) isNumber(s side) bool { return s.numbers == 1 && s.operators == 0 || r.isFraction(s) }

// head returns the first operand of a side: the 7 of "3 + 4 = 7 * 2".
func (r *reader) head(s side, fraction bool) side {
	end := s.from + 1
	if r.terms[s.from].op == '/' { // \frac{1}{2}
		end += 4
	} else if fraction && r.token(r.term(end).token).is(joining) {
		end += 2
	}
	return r.describe(span{s.from, min(end, s.to)})
}

// offsets returns the bytes that a side covers.
func (r *reader) offsets(s side) span {
	last := r.terms[s.to-1]
	return span{r.tokens[r.terms[s.from].token].start, r.tokens[max(last.token, last.minor)].end}
}

// reachesEnd reports whether more text could still change the side.
func (r *reader) reachesEnd(s side) bool {
	after := r.term(s.to)
	if after.kind == equals || after.gap.words > 2 {
		return false
	}
	if rest := r.text[r.offsets(s).to:]; len(rest) < 8 && strings.Trim(rest, `0123456789.,{}\`) == "" {
		return true // "= 3." may yet become 3.5
	}
	for i := s.to; i < s.to+8; i++ {
		if t := r.term(i); t.kind == stop || t.kind == equals {
			return t.token >= len(r.tokens)
		}
	}
	return false
}
