package library

import (
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/internal/python/syntax"
	"github.com/assay/assay/internal/python/value"
)

var relativeType = &value.Type{Name: "relativedelta", Module: "dateutil.relativedelta"}

// relative is dateutil's relativedelta. Its arrays are in the order of fields.
type relative struct {
	by      [7]val // what to add: ints, or from days on perhaps floats
	to      [7]val // what to set, or nil
	weekday *weekday
}

// weekday is MO, or with an n that is not 0 one such as MO(-1).
type weekday struct{ day, n int }

var weekdayNames = [...]string{"MO", "TU", "WE", "TH", "FR", "SA", "SU"}

func init() {
	constants := members{"relativedelta": relativeType}
	for i, name := range weekdayNames {
		constants[name] = weekday{day: i}
	}
	module("dateutil.relativedelta", constants, nil)
	module("dateutil", members{"relativedelta": modules["dateutil.relativedelta"]}, nil)
	constructor(relativeType, "(dt1=, dt2=, years=, months=, days=, *, hours=, minutes=, seconds=, microseconds=, "+
		"year=, month=, day=, hour=, minute=, second=, microsecond=, weeks=, weekday=)", newRelative)
}

func newRelative(t *thread, a []val) val {
	if value.Truth(a[0]) && value.Truth(a[1]) {
		return between(t, mustBeDate(t, a[0]), mustBeDate(t, a[1]))
	}
	var r relative
	by, to, weeks, weekdayArg := a[2:9], a[9:16], value.Or(a[16], 0), a[17]
	for i := range r.by {
		if r.by[i] = value.Or(by[i], 0); value.Given(to[i]) {
			r.to[i] = to[i]
		}
		if !isPlainNumber(r.by[i]) || !isPlainNumber(weeks) || r.to[i] != nil && value.TypeOf(to[i]) != value.IntType {
			t.Unsupported("relativedelta with an argument that is not an ordinary number")
		}
	}
	r.by[2] = t.Binary(syntax.Add, r.by[2], t.Binary(syntax.Mul, weeks, 7))
	switch w := weekdayArg.(type) {
	case weekday:
		r.weekday = &w
	case int:
		r.weekday = &weekday{day: t.Position(w, len(weekdayNames), "tuple index out of range")}
	default:
		if value.Given(w) {
			t.Unsupported("a weekday of type %s", value.TypeOf(w).Name)
		}
	}
	return r.carried(t)
}

func isPlainNumber(v val) bool {
	x, isFloat := v.(float64)
	return isFloat && value.Finite(x) || value.TypeOf(v) == value.IntType
}

// carried moves whole minutes out of the seconds, and so on. Days never become months.
func (r relative) carried(t *thread) *relative {
	t.Allocate(6, value.ObjectBytes)
	t.Spend(40)
	for i := range 2 {
		if whole := t.Truncate(r.by[i]); t.Same(whole, r.by[i]) {
			r.by[i] = whole
		} else {
			t.Throw(value.ValueError, "Non-integer years and months are ambiguous and not currently supported.")
		}
	}
	for _, unit := range [...]struct{ field, per int }{{6, 1_000_000}, {5, 60}, {4, 60}, {3, 24}, {1, 12}} {
		i := unit.field
		if size := t.Abs(r.by[i]); t.Compare(syntax.Greater, size, unit.per-1) {
			sign := order(t, r.by[i], 0)
			r.by[i] = t.Binary(syntax.Mul, t.Binary(syntax.Mod, size, unit.per), sign)
			r.by[i-1] = t.Binary(syntax.Add, r.by[i-1], t.Binary(syntax.Mul, t.Binary(syntax.FloorDiv, size, unit.per), sign))
		}
	}
	return &r
}

// between is the whole months that take from towards to without passing it, and what then remains.
func between(t *thread, to, from moment) *relative {
	to.timed, from.timed = true, true
	a, b := to.fields(), from.fields()
	for months := (a[0]-b[0])*12 + a[1] - b[1]; ; {
		r := relative{by: [7]val{0, months, 0, 0, 0, 0, 0}}
		switch rest := to.at - r.carried(t).apply(t, from).at; {
		case to.at < from.at && rest > 0:
			months++
		case to.at >= from.at && rest < 0:
			months--
		default:
			seconds, micros := value.FloorDivMod(rest, second)
			r.by[5], r.by[6] = timedelta(seconds).micros(), int(micros)
			return r.carried(t)
		}
	}
}

func (r *relative) apply(t *thread, m moment) moment {
	m.timed = m.timed || slices.ContainsFunc(r.by[3:], value.Truth) || slices.ContainsFunc(r.to[3:], value.Given)
	set := r.to
	for i := range 3 {
		if !value.Truth(set[i]) { // dateutil takes 0 for not given
			set[i] = nil
		}
	}
	f := m.fields().with(t, 0, set[:])
	years := t.Small(r.by[0])
	if f[1] < 1 || f[1] > 12 || years < -2*maxYear || years > 2*maxYear {
		t.Halt(value.ValueError.Name, "the year or month is out of range")
	}
	carry, month := value.FloorDivMod(f[1]-1+t.Small(r.by[1]), 12)
	f[0], f[1] = f[0]+years+carry, month+1
	f[2] = min(f[2], daysIn(f[0], f[1]))
	m = f.moment(t, m.timed).shift(t, newTimedelta(t, []val{r.by[2], r.by[5], r.by[6], nil, r.by[4], r.by[3], nil}), 1)
	if r.weekday == nil {
		return m
	}
	direction := int(math.Copysign(1, float64(r.weekday.n)))
	days := 7*max(0, direction*r.weekday.n-1) + (7+direction*(r.weekday.day-m.weekday()))%7
	return m.shift(t, timedelta(int64(days)*day), int64(direction))
}

// each returns a copy with every amount changed.
func (r *relative) each(t *thread, change func(i int, amount val) val) *relative {
	changed := *r
	for i, amount := range r.by {
		changed.by[i] = change(i, amount)
	}
	return changed.carried(t)
}

func (*relative) Type() *value.Type   { return relativeType }
func (r *relative) Abs(t *thread) val { return r.each(t, func(_ int, v val) val { return t.Abs(v) }) }
func (r *relative) Neg(t *thread) val {
	return r.each(t, func(_ int, v val) val { return t.Unary(syntax.Sub, v) })
}

func (r *relative) Pos(t *thread) val {
	t.Raise(value.TypeError, "bad operand type for unary +: 'relativedelta'")
	return nil
}

func (r *relative) sets() bool { return r.weekday != nil || slices.ContainsFunc(r.to[:], value.Given) }

func (r *relative) Truth() bool { return r.sets() || slices.ContainsFunc(r.by[:], value.Truth) }

func (r *relative) Equal(t *thread, v val) bool {
	other, ok := v.(*relative)
	if ok && (r.sets() || other.sets()) {
		t.Unsupported("comparing relativedeltas that set fields")
	}
	return ok && t.CompareItems(syntax.Equal, r.by[:], other.by[:])
}

func (r *relative) Binary(t *thread, op syntax.Op, v val, reflected bool) val {
	switch other := v.(type) {
	case moment:
		if op == syntax.Add {
			return r.apply(t, other)
		}
		if op == syntax.Sub && reflected {
			return r.Neg(t).(*relative).apply(t, other)
		}
		return nil
	case *relative:
		if (op == syntax.Add || op == syntax.Sub) && !other.sets() {
			return r.each(t, func(i int, amount val) val { return t.Binary(op, amount, other.by[i]) })
		}
	case int, float64:
		if op == syntax.Mul {
			return r.each(t, func(_ int, amount val) val { return t.Truncate(t.Binary(op, amount, t.Float(v))) })
		}
	}
	t.Unsupported("%v between relativedelta and %s", op, value.TypeOf(v).Name)
	return nil
}

func (r *relative) Attr(t *thread, name string) val {
	singular, plural := strings.CutSuffix(name, "s")
	switch i := slices.Index(fieldNames[:], singular); {
	case name == "weeks":
		return t.Truncate(t.Binary(syntax.Div, r.by[2], 7.0))
	case i < 0:
		return nil
	case plural:
		return r.by[i]
	default:
		return value.Or(r.to[i], value.None)
	}
}

func (r *relative) Repr(t *thread) string {
	var shown []string
	for i, amount := range r.by {
		if value.Truth(amount) {
			shown = append(shown, fieldNames[i]+"s="+t.Format(amount, "+g"))
		}
	}
	for i, v := range r.to {
		if i == 3 && r.weekday != nil {
			shown = append(shown, "weekday="+r.weekday.Repr(t))
		}
		if v != nil {
			shown = append(shown, fieldNames[i]+"="+t.Repr(v))
		}
	}
	return "relativedelta(" + strings.Join(shown, ", ") + ")"
}

func (weekday) Type() *value.Type { return value.Opaque }

func (w weekday) Call(t *thread, args []val, keywords []value.Keyword) val {
	if len(args) != 1 || keywords != nil || value.TypeOf(args[0]) != value.IntType || args[0] == 0 || t.Big(args[0]).BitLen() > 16 {
		t.Unsupported("this call of %s", weekdayNames[w.day])
	}
	return weekday{w.day, t.Small(args[0])}
}

func (w weekday) Repr(t *thread) string {
	if w.n == 0 {
		return weekdayNames[w.day]
	}
	return weekdayNames[w.day] + "(" + t.Format(w.n, "+d") + ")"
}
