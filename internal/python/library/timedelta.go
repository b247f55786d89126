package library

import (
	"fmt"
	"math"
	"math/big"
	"strings"

	"github.com/assay/assay/internal/python/syntax"
	"github.com/assay/assay/internal/python/value"
)

var timedeltaType = &value.Type{Name: "timedelta", Module: "datetime"}

// Lengths in microseconds.
const (
	second int64 = 1_000_000
	minute       = 60 * second
	hour         = 60 * minute
	day          = 24 * hour
)

// timedelta is a length in microseconds. CPython's go ten times as far as this one can.
type timedelta int64

func init() {
	constructor(timedeltaType, "(days=, seconds=, microseconds=, milliseconds=, minutes=, hours=, weeks=)",
		func(t *thread, a []val) val { return newTimedelta(t, a) })
	methods(timedeltaType, table{"total_seconds()": on(func(t *thread, d timedelta, _ []val) val {
		return t.Binary(syntax.Div, d.micros(), int(second))
	})})
	properties(timedeltaType, map[string]func(timedelta) val{
		"days":         func(d timedelta) val { return d.parts()[0] },
		"seconds":      func(d timedelta) val { return d.parts()[1] },
		"microseconds": func(d timedelta) val { return d.parts()[2] },
	})
	complete(timedeltaType, "max min resolution")
}

// newTimedelta takes the constructor's arguments. Fractions of a microsecond are added as floats, in CPython's order,
// and rounded once.
func newTimedelta(t *thread, a []val) timedelta {
	units := [...]int64{day, second, 1, 1000, minute, hour, 7 * day}
	total, leftover := new(big.Int), 0.0
	for _, i := range [...]int{2, 3, 1, 4, 5, 0, 6} {
		v := a[i]
		if v == nil {
			continue
		}
		if x, ok := v.(float64); ok {
			whole, fraction := math.Modf(x)
			v = t.Whole(whole)
			micros, rest := math.Modf(fraction * float64(units[i]))
			total.Add(total, big.NewInt(int64(micros)))
			leftover += rest
		}
		total.Add(total, t.Mul(t.Big(v), big.NewInt(units[i])))
	}
	rounded := math.Round(leftover)
	if odd := float64(total.Bit(0)); math.Abs(rounded-leftover) == 0.5 {
		rounded = 2*math.Round((leftover+odd)/2) - odd
	}
	return lasting(t, value.Int(total.Add(total, big.NewInt(int64(rounded)))))
}

func lasting(t *thread, micros val) timedelta {
	if t.Big(micros).BitLen() > 62 {
		t.Unsupported("a timedelta of more than 140,000 years")
	}
	return timedelta(t.Big(micros).Int64())
}

func (d timedelta) micros() val { return value.Int(big.NewInt(int64(d))) }

// parts are the days, seconds and microseconds, of which only the first can be negative.
func (d timedelta) parts() [3]int {
	days, rest := value.FloorDivMod(int64(d), day)
	return [3]int{int(days), int(rest / second), int(rest % second)}
}

func (timedelta) Type() *value.Type { return timedeltaType }
func (d timedelta) Truth() bool     { return d != 0 }
func (d timedelta) Key(*thread) val { return d.micros() }
func (d timedelta) Neg(*thread) val { return -d }
func (d timedelta) Pos(*thread) val { return d }
func (d timedelta) Abs(*thread) val { return max(d, -d) }

func (d timedelta) Compare(t *thread, v val) (int, bool) {
	other, ok := v.(timedelta)
	return order(t, d.micros(), other.micros()), ok
}

func (d timedelta) Binary(t *thread, op syntax.Op, v val, reflected bool) val {
	t.Spend(10)
	other, both := v.(timedelta)
	switch {
	case both && (op == syntax.Add || op == syntax.Sub || op == syntax.Mod):
		return lasting(t, t.Binary(op, d.micros(), other.micros()))
	case both && (op == syntax.Div || op == syntax.FloorDiv):
		return t.Binary(op, d.micros(), other.micros())
	case op == syntax.Mul && value.IsReal(v), op == syntax.Div && value.IsReal(v) && !reflected:
		return lasting(t, t.Round(t.Binary(op, d.micros(), toFraction(t, v)), nil))
	case op == syntax.FloorDiv && value.IsInt(v) && !reflected:
		return lasting(t, t.Binary(op, d.micros(), v))
	}
	return nil
}

func (d timedelta) Str(t *thread) string {
	t.Spend(30)
	p := d.parts()
	text := strings.TrimPrefix(clock(int64(d)-int64(p[0])*day).Str(t), "0")
	switch p[0] {
	case 0:
		return text
	case 1, -1:
		return fmt.Sprintf("%d day, %s", p[0], text)
	}
	return fmt.Sprintf("%d days, %s", p[0], text)
}

func (d timedelta) Repr(t *thread) string {
	if d == 0 {
		return "datetime.timedelta(0)"
	}
	var fields []string
	for i, n := range d.parts() {
		if n != 0 {
			fields = append(fields, [...]string{"days=", "seconds=", "microseconds="}[i]+t.Repr(n))
		}
	}
	return "datetime.timedelta(" + strings.Join(fields, ", ") + ")"
}
