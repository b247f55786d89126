package library

import (
	"slices"
	"strings"

	"github.com/assay/assay/internal/python/value"
)

// calendarNames is calendar.month_name or one of its kind, which can be indexed and iterated but is not a list.
type calendarNames struct{ names value.List }

func newCalendarNames(names []string) *calendarNames {
	c := &calendarNames{}
	for _, name := range names {
		c.names.Items = append(c.names.Items, name)
	}
	return c
}

func (*calendarNames) Type() *value.Type              { return value.Opaque }
func (c *calendarNames) Len() int                     { return c.names.Len() }
func (c *calendarNames) Iterate(t *thread) func() val { return c.names.Iterate(t) }
func (c *calendarNames) Index(t *thread, key val) val { return c.names.Index(t, key) }

func init() {
	constants := members{
		"month_name": newCalendarNames(append([]string{""}, nameChoices['B']...)),
		"month_abbr": newCalendarNames(append([]string{""}, nameChoices['b']...)),
		"day_name":   newCalendarNames(nameChoices['A']),
		"day_abbr":   newCalendarNames(nameChoices['a']),
	}
	for i, name := range nameChoices['A'] {
		constants[strings.ToUpper(name)] = i
	}
	module("calendar", constants, table{
		"isleap(year)": func(t *thread, a []val) val {
			year := wholeYear(t, a[0])
			return leapYearsBefore(year+1) > leapYearsBefore(year)
		},
		"leapdays(y1, y2)": func(t *thread, a []val) val {
			return leapYearsBefore(wholeYear(t, a[1])) - leapYearsBefore(wholeYear(t, a[0]))
		},
		"weekday(year, month, day)": func(t *thread, a []val) val { return calendarDay(t, a[0], a[1], a[2]).weekday() },
		"monthrange(year, month)": func(t *thread, a []val) val {
			first, days := monthRange(t, a[0], a[1])
			return t.NewTuple(first, days)
		},
		"monthcalendar(year, month)": monthCalendar,
	})
}

func wholeYear(t *thread, v val) int {
	year, ok := v.(int)
	if !ok || year < -1e9 || year > 1e9 {
		t.Unsupported("a year that is not an ordinary int")
	}
	return year
}

func leapYearsBefore(year int) int {
	every := func(n int) int {
		q, _ := value.FloorDivMod(year-1, n)
		return q
	}
	return every(4) - every(100) + every(400)
}

// calendarDay takes any year, since the calendar repeats every 400.
func calendarDay(t *thread, year, month, date val) moment {
	_, cycle := value.FloorDivMod(wholeYear(t, year), 400)
	return fields{2000 + cycle}.with(t, 1, []val{month, date}).moment(t, false)
}

func monthRange(t *thread, year, month val) (firstWeekday, days int) {
	if n := t.Small(month); n < 1 || n > 12 {
		t.Halt("IllegalMonthError", "bad month number %d; must be 1-12", n)
	}
	first := calendarDay(t, year, month, 1)
	return first.weekday(), daysIn(first.fields()[0], first.fields()[1])
}

func monthCalendar(t *thread, a []val) val {
	first, days := monthRange(t, a[0], a[1])
	var cells, weeks []val
	for date := 1 - first; date <= days || len(cells)%7 != 0; date++ {
		if cells = t.Append(cells, 0); 1 <= date && date <= days {
			cells[len(cells)-1] = date
		}
	}
	for week := range slices.Chunk(cells, 7) {
		weeks = t.Append(weeks, t.NewList(week))
	}
	return t.NewList(weeks)
}
