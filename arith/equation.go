package arith

// A finding is an equation with its verdict.
type finding struct {
	equation
	verdict    Verdict
	annotation bool
	restates   bool // the right side is another expression, not a result
	echo       bool // it only repeats an annotation
	remainder  int  // the token of a stated remainder, or 0
}

// find judges every equation of the text, in order.
func (r *reader) find() {
	r.gather(span{0, len(r.tokens)}, r.notes)
	visible := len(r.terms)
	for _, note := range r.notes {
		from := len(r.terms)
		r.gather(note, nil)
		r.pending = r.findAmong(r.pending, span{from, len(r.terms)}, true)
	}
	r.found = r.findAmong(r.found, span{0, visible}, false)
	if len(r.pending) > 0 {
		r.mergeNotes(visible)
	}
}

func (r *reader) findAmong(found []finding, terms span, annotation bool) []finding {
	for i := terms.from; i < terms.to; i++ {
		if r.terms[i].kind != equals {
			continue
		}
		if f, ok := r.findAt(i); ok {
			f.annotation = annotation
			found = append(found, f)
		}
	}
	return found
}

// findAt judges the equation whose sign is term i. It reports false if there is no calculation there.
func (r *reader) findAt(i int) (finding, bool) {
	sign := &r.tokens[r.terms[i].token]
	f := finding{equation: equation{left: r.leftOf(i), right: r.rightOf(i)}}
	if f.left.numbers == 0 || f.right.numbers == 0 || sign.is(verbal) && !r.statesResult(&f, i) {
		return f, false
	}
	f.approximate = sign.is(approximate) || r.term(i+1).gap.has(hedge)
	f.restates = !r.isNumber(f.right)
	switch {
	case f.left.unknown || f.right.unknown, r.cutOff && r.reachesEnd(f.right):
		return f, f.left.operators > 0 && !sign.is(verbal)
	case f.left.operators == 0:
		return r.judgeBareLeft(f)
	}
	if r.judgeRemainder(&f) {
		return f, true
	}
	if f.verdict = r.judge(&f.equation); !f.verdict.OK() && f.right.numbers > 1 {
		r.judgeRunning(&f)
	}
	if f.verdict == Wrong && r.isInDoubt(&f) {
		f.verdict = Unjudged
	}
	return f, true
}

// statesResult reports whether an "is" at term i stands between a calculation and its result.
func (r *reader) statesResult(f *finding, i int) bool {
	if f.left.operators == 0 || r.isFraction(f.left) && r.tokens[r.firstNumber(f.left).token].value.num < 10 || f.left.unknown {
		return false
	}
	after := r.term(f.right.to)
	f.left.doubtful = f.left.doubtful || r.terms[i].gap.words > 1 || !r.isNumber(f.right) ||
		after.gap.has(comparison) || after.gap.has(link) || after.kind != stop && after.gap.words < 2
	return true
}

// judgeBareLeft judges an equation that starts with a lone number, which is mostly a name: "3 shirts = 3 * 5".
func (r *reader) judgeBareLeft(f finding) (finding, bool) {
	sign, before := r.terms[f.left.to], r.term(f.left.from-1)
	bare := sign.gap.words == 0 && r.terms[f.left.from].gap.words == 0 && f.left.forms&Percent == 0
	after := r.term(f.right.to)
	if f.restates && after.kind == equals && !r.tokens[after.token].is(verbal) {
		return f, false
	}
	if f.restates {
		f.left, f.right, f.restates = f.right, f.left, false
		bare = bare && before.kind == stop && !f.left.wordy && after.gap.words == 0
	} else {
		bare = bare && before.kind == equals && after.gap.words == 0 && f.left.forms&Money == f.right.forms&Money &&
			r.term(f.left.from-2).kind == numeral
	}
	f.verdict = r.judge(&f.equation)
	return f, f.verdict.OK() || f.verdict == Wrong && bare && !r.isInDoubt(&f)
}

// judgeRunning reads "3 + 4 = 7 * 2", where the right side starts with the result and carries on.
func (r *reader) judgeRunning(f *finding) {
	for _, fraction := range [...]bool{true, false} {
		q := f.equation
		if q.right = r.head(f.right, fraction); q.right.numbers == 0 || q.right.to == f.right.to {
			continue
		}
		if verdict := r.judge(&q); verdict.OK() {
			f.equation, f.verdict, f.restates = q, verdict, false
			return
		}
	}
}

// judgeRemainder judges "17 / 5 = 3 remainder 2". It reports false if the equation is not of that kind.
func (r *reader) judgeRemainder(f *finding) bool {
	left, after := r.termsOf(f.left), r.term(f.right.to)
	if after.kind != numeral || !after.gap.has(leftover) || f.right.len() != 1 || len(left) != 3 || left[1].op != '/' ||
		f.left.numbers != 2 {
		return false
	}
	value := func(t term) Value { return r.tokens[t.token].value }
	rest := value(left[0]).sub(value(left[2]).mul(value(r.terms[f.right.from])))
	switch {
	case rest.Equal(value(after)):
		f.verdict = Holds
	case !value(r.terms[f.right.from]).IsInt() || !value(after).IsInt() || r.isInDoubt(f):
		return false
	default:
		f.verdict = Wrong
	}
	f.remainder = after.token
	return true
}

// isInDoubt reports whether an equation that fails may not be meant as arithmetic at all.
func (r *reader) isInDoubt(f *finding) bool {
	if f.left.doubtful || f.right.doubtful {
		return true
	}
	if f.restates && (f.left.wordy && r.only(f.left, "+-") || r.isFraction(f.left) && f.left.units > 1<<noUnit) {
		// The left side only names the right: "3 sodas + 2 soups = 3 * $1 + 2 * $3", "9/4 hours = 9 * 60 / 4".
		return true
	}
	first, result := &r.tokens[r.firstNumber(f.left).token], &r.tokens[r.firstNumber(f.right).token]
	if (f.left.flags|f.right.flags)&lettered != 0 && !r.lettersAreUnits(f) {
		return true
	}
	if r.isFraction(f.left) && result.form&Percent == 0 { // "1/4 = 20 pupils" names a share
		bottom := r.tokens[r.firstNumber(f.left).token+2].value
		if first.value.less(bottom) && bottom.less(whole(11)) && (f.restates || !result.value.less(whole(1))) &&
			(!r.isFraction(f.right) || r.term(f.right.to).kind == equals) {
			return true
		}
	}
	return r.addsUnlikeThings(f, result)
}

// lettersAreUnits tells "5m + 3m = 9m" from "5m + 3 = 18".
func (r *reader) lettersAreUnits(f *finding) bool {
	result := &r.tokens[r.firstNumber(f.right).token]
	if f.restates || result.unit == noUnit && result.scale == 0 {
		return false
	}
	return r.only(f.left, "*/") || f.left.units&(1<<noUnit|1<<dollar) == 0 || f.left.flags&lettered == 0 || result.scale > 0
}

// addsUnlikeThings recognises "2 pens + 3 pads = $19" and "2 cars + 3 bikes = 14 wheels".
func (r *reader) addsUnlikeThings(f *finding, result *token) bool {
	var total Value
	for _, t := range r.termsOf(f.left) {
		number := &r.tokens[t.token]
		if t.kind != numeral && t.op != '+' ||
			t.kind == numeral && (number.unitText == "" || number.unitText == result.unitText || number.form&Money != 0) {
			return false
		}
		if t.kind == numeral && number.value.large == nil && number.value.IsInt() {
			total = total.add(number.value)
		}
	}
	return result.form&Money != 0 || result.unitText != "" && !result.value.less(total.add(total))
}
