package library

import (
	"cmp"
	"fmt"
	"math/big"
	"time"

	"github.com/assay/assay/internal/python/syntax"
	"github.com/assay/assay/internal/python/value"
)

var (
	dateType     = &value.Type{Name: "date", Module: "datetime"}
	datetimeType = &value.Type{Name: "datetime", Module: "datetime", Base: dateType}
	timeType     = &value.Type{Name: "time", Module: "datetime"}
	isoDateType  = &value.Type{Name: "datetime.IsoCalendarDate", Module: "datetime", Base: value.TupleType}
)

// moment is a date, or if timed a datetime without a zone.
type moment struct {
	at    int64 // microseconds since the day before 1 January of the year 1
	timed bool
}

// clock is a time of day in microseconds.
type clock int64

const (
	unixOrdinal = 719_163 // of 1 January 1970
	maxOrdinal  = 3_652_059
	maxYear     = 9999
)

// fields are the year, month, day, hour, minute, second and microsecond.
type fields [7]int

var fieldNames = [...]string{"year", "month", "day", "hour", "minute", "second", "microsecond"}

func init() {
	module("datetime", members{"date": dateType, "datetime": datetimeType, "time": timeType, "timedelta": timedeltaType,
		"MINYEAR": 1, "MAXYEAR": maxYear}, nil)
	const ofDay = "hour=, minute=, second=, microsecond="
	constructor(dateType, "(year, month, day)", func(t *thread, a []val) val { return fields{}.with(t, 0, a).moment(t, false) })
	constructor(datetimeType, "(year, month, day, "+ofDay+")", func(t *thread, a []val) val {
		return fields{}.with(t, 0, a).moment(t, true)
	})
	constructor(timeType, "("+ofDay+")", func(t *thread, a []val) val { return fields{}.with(t, 3, a).clock(t) })
	for i, name := range fieldNames {
		owner := datetimeType
		if i < 3 {
			owner = dateType
		} else {
			properties(timeType, map[string]func(clock) val{name: func(c clock) val { return c.moment().fields()[i] }})
		}
		properties(owner, map[string]func(moment) val{name: func(m moment) val { return m.fields()[i] }})
	}
	replace := on(func(t *thread, m moment, a []val) val { return m.fields().with(t, 0, a).moment(t, m.timed) })
	methods(dateType, table{
		"replace(year=, month=, day=)": replace,
		"weekday()":                    on(func(_ *thread, m moment, _ []val) val { return m.weekday() }),
		"isoweekday()":                 on(func(_ *thread, m moment, _ []val) val { return m.weekday() + 1 }),
		"toordinal()":                  on(func(_ *thread, m moment, _ []val) val { return int(m.at / day) }),
		"isoformat()":                  on(func(t *thread, m moment, _ []val) val { return m.iso(t, "T") }),
		"strftime(format)":             on(func(t *thread, m moment, a []val) val { return m.Format(t, t.Text(a[0])) }),
		"ctime()":                      on(func(t *thread, m moment, _ []val) val { return m.Format(t, "%c") }),
		"timetuple()":                  on(timeTuple),
		"isocalendar()": on(func(t *thread, m moment, _ []val) val {
			year, week := m.time().ISOWeek()
			return &value.Record{Tuple: t.NewTuple(year, week, m.weekday()+1), Class: isoDateType,
				Fields: []string{"year", "week", "weekday"}}
		}),
	})
	methods(datetimeType, table{
		"replace(year=, month=, day=, " + ofDay + ")": replace,
		"date()": on(func(_ *thread, m moment, _ []val) val { return moment{at: m.at - m.at%day} }),
		"time()": on(func(_ *thread, m moment, _ []val) val { return clock(m.at % day) }),
	})
	methods(timeType, table{
		"replace(" + ofDay + ")": on(func(t *thread, c clock, a []val) val { return c.moment().fields().with(t, 3, a).clock(t) }),
		"isoformat()":            on(func(t *thread, c clock, _ []val) val { return c.Str(t) }),
		"strftime(format)":       on(func(t *thread, c clock, a []val) val { return c.Format(t, t.Text(a[0])) }),
	})
	for _, class := range []*value.Type{dateType, datetimeType} {
		timed := class == datetimeType
		statics(class, table{
			"today()":                noClock,
			"fromisoformat(text, /)": func(t *thread, a []val) val { return parseISO(t, t.Text(a[0]), timed) },
			"fromordinal(ordinal, /)": func(t *thread, a []val) val {
				n := t.Small(a[0])
				if n < 1 || n > maxOrdinal {
					t.Halt(value.ValueError.Name, "the ordinal is out of range")
				}
				return moment{int64(n) * day, timed}
			},
		})
	}
	statics(datetimeType, table{
		"now(tz=)":                  noClock,
		"utcnow()":                  noClock,
		"strptime(text, format, /)": func(t *thread, a []val) val { return parseTime(t, t.Text(a[0]), t.Text(a[1])) },
		"combine(date, time)": func(t *thread, a []val) val {
			c, ok := a[1].(clock)
			if m := mustBeDate(t, a[0]); ok {
				return moment{m.at - m.at%day + int64(c), true}
			}
			t.Raise(value.TypeError, "combine() needs a date and a time")
			return nil
		},
	})
	datetimeType.Members["min"], dateType.Members["min"] = moment{day, true}, moment{day, false}
	datetimeType.Members["max"], dateType.Members["max"] = moment{(maxOrdinal+1)*day - 1, true}, moment{maxOrdinal * day, false}
	timeType.Members["min"], timeType.Members["max"] = clock(0), clock(day-1)
}

func noClock(t *thread, _ []val) val {
	t.Unsupported("today() and now(): a program has no clock")
	return nil
}

func mustBeDate(t *thread, v val) moment {
	m, ok := v.(moment)
	if !ok {
		t.Raise(value.TypeError, "expected a date, not %s", value.TypeOf(v).Name)
	}
	return m
}

func timeTuple(t *thread, m moment, _ []val) val {
	f := m.fields()
	return &value.Record{Tuple: t.NewTuple(f[0], f[1], f[2], f[3], f[4], f[5], m.weekday(), m.time().YearDay(), -1),
		Class: structTimeType, Fields: structTimeFields}
}

var (
	structTimeType   = &value.Type{Name: "time.struct_time", Module: "time", Base: value.TupleType}
	structTimeFields = []string{"tm_year", "tm_mon", "tm_mday", "tm_hour", "tm_min", "tm_sec", "tm_wday", "tm_yday", "tm_isdst"}
)

// with replaces the fields from first on by the arguments that were given.
func (f fields) with(t *thread, first int, args []val) fields {
	for i, v := range args {
		if v == nil {
			continue
		}
		if f[first+i] = t.Small(v); int(int32(f[first+i])) != f[first+i] {
			t.Raise(value.OverflowError, "%s is too large", fieldNames[first+i])
		}
	}
	return f
}

func (f fields) clock(t *thread) clock {
	for i, limit := range [...]int{23, 59, 59, 999_999} {
		if f[3+i] < 0 || f[3+i] > limit {
			t.Throw(value.ValueError, fmt.Sprintf("%s must be in 0..%d", fieldNames[3+i], limit))
		}
	}
	return clock(int64(f[3])*hour + int64(f[4])*minute + int64(f[5])*second + int64(f[6]))
}

func daysIn(year, month int) int {
	return time.Date(year, time.Month(month+1), 0, 0, 0, 0, 0, time.UTC).Day()
}

func (f fields) moment(t *thread, timed bool) moment {
	t.Spend(10)
	switch {
	case f[0] < 1 || f[0] > maxYear:
		t.Throw(value.ValueError, fmt.Sprintf("year %d is out of range", f[0]))
	case f[1] < 1 || f[1] > 12:
		t.Throw(value.ValueError, "month must be in 1..12")
	case f[2] < 1 || f[2] > daysIn(f[0], f[1]):
		t.Throw(value.ValueError, "day is out of range for month")
	}
	midnight := time.Date(f[0], time.Month(f[1]), f[2], 0, 0, 0, 0, time.UTC).UnixMicro() + unixOrdinal*day
	return moment{midnight + int64(f.clock(t)), timed}
}

func (m moment) time() time.Time { return time.UnixMicro(m.at - unixOrdinal*day).UTC() }

func (m moment) fields() fields {
	u := m.time()
	year, month, date := u.Date()
	return fields{year, int(month), date, u.Hour(), u.Minute(), u.Second(), u.Nanosecond() / 1000}
}

// weekday is 0 for Monday.
func (m moment) weekday() int { return int((m.at/day + 6) % 7) }

func (m moment) Type() *value.Type {
	if m.timed {
		return datetimeType
	}
	return dateType
}

func (m moment) Key(*thread) val { return value.Int(big.NewInt(m.at)) }

func (m moment) Compare(_ *thread, v val) (int, bool) {
	other, ok := v.(moment)
	return cmp.Compare(m.at, other.at), ok && m.timed == other.timed
}

// shift moves a datetime by a timedelta, or a date by its whole days, forwards or with a sign of -1 backwards.
func (m moment) shift(t *thread, d timedelta, sign int64) moment {
	if !m.timed {
		d = timedelta(int64(d.parts()[0]) * day)
	}
	if m.at += sign * int64(d); m.at < day || m.at >= (maxOrdinal+1)*day {
		t.Throw(value.OverflowError, "date value out of range")
	}
	return m
}

func (m moment) Binary(t *thread, op syntax.Op, v val, reflected bool) val {
	switch other := v.(type) {
	case timedelta:
		if op == syntax.Add {
			return m.shift(t, other, 1)
		}
		if op == syntax.Sub && !reflected {
			return m.shift(t, other, -1)
		}
	case moment:
		if op == syntax.Sub && m.timed == other.timed {
			return timedelta(m.at - other.at)
		}
	}
	return nil
}

func (m moment) iso(t *thread, separator string) string {
	t.Spend(20)
	if !m.timed {
		return m.time().Format(time.DateOnly)
	}
	return m.time().Format(time.DateOnly) + separator + clock(m.at%day).Str(t)
}

func (m moment) Str(t *thread) string { return m.iso(t, " ") }

func (m moment) Repr(t *thread) string {
	if !m.timed {
		return m.fields().repr(t, "date", 0, 3)
	}
	return m.fields().repr(t, "datetime", 0, len(fieldNames))
}

// repr lists some fields, but not seconds and microseconds that are 0 at the end.
func (f fields) repr(t *thread, class string, from, to int) string {
	for to > 5 && f[to-1] == 0 {
		to--
	}
	var shown []val
	for _, n := range f[from:to] {
		shown = append(shown, n)
	}
	return t.Listing("datetime."+class+"(", shown, ")")
}

// moment puts a time on the day that strftime assumes, 1 January 1900.
func (c clock) moment() moment { return moment{693_596*day + int64(c), true} }

func (clock) Type() *value.Type                      { return timeType }
func (c clock) Key(t *thread) val                    { return c.moment().Key(t) }
func (c clock) Format(t *thread, spec string) string { return c.moment().Format(t, spec) }
func (c clock) Repr(t *thread) string                { return c.moment().fields().repr(t, "time", 3, len(fieldNames)) }

func (c clock) Compare(_ *thread, v val) (int, bool) {
	other, ok := v.(clock)
	return cmp.Compare(c, other), ok
}

func (c clock) Str(t *thread) string {
	t.Spend(20)
	if int64(c)%second == 0 {
		return c.moment().time().Format(time.TimeOnly)
	}
	return c.moment().time().Format(time.TimeOnly + ".000000")
}
