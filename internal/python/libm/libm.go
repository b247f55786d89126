// Package libm predicts the C library's elementary functions, whose last digit Go's often miss.
//
// It computes each to about 80 bits. The C library errs by little more than half a unit in the last place, so it
// returns the nearest float unless the true value is almost midway between two. Then both are reported.
package libm

import "math"

// Result holds the floats that the C library may return. They are equal if there is no doubt.
type Result struct{ Nearest, Other float64 }

// MaxAngle bounds the arguments of Sin, Cos and Tan.
const MaxAngle = 1e9

// The worst errors of glibc's functions, in units in the last place.
const (
	expError     = 0.511
	logError     = 0.519
	log2Error    = 0.55
	sinError     = 0.55
	tanError     = 0.62
	inverseError = 0.524
)

func certain(x float64) Result { return Result{x, x} }

func (a wide) round(worst float64) Result {
	other := math.Nextafter(a.hi, math.Copysign(math.Inf(1), a.lo))
	if math.Abs(a.lo) > (1-worst)*math.Abs(other-a.hi) {
		return Result{a.hi, other}
	}
	return certain(a.hi)
}

func ordinary(x float64) bool { return x != 0 && !math.IsInf(x, 0) && !math.IsNaN(x) }

func exp(x wide, worst float64) Result {
	if math.Abs(x.hi) > 800 {
		return certain(math.Exp(x.hi))
	}
	k := math.Round(x.hi / ln2.hi)
	y := horner(expSeries, x.add(ln2.scale(-k)))
	if x.hi < -708 { // few bits are left, so round once, at the last of them
		units := y.scale(math.Ldexp(1, int(k)+1074))
		if units.hi < 1<<52 {
			r := units.add(wide{hi: 1 << 52}).round(worst)
			return Result{(r.Nearest - 1<<52) * math.SmallestNonzeroFloat64, (r.Other - 1<<52) * math.SmallestNonzeroFloat64}
		}
	}
	r := y.round(worst)
	return Result{math.Ldexp(r.Nearest, int(k)), math.Ldexp(r.Other, int(k))}
}

// Exp returns e to the power x.
func Exp(x float64) Result {
	if !ordinary(x) {
		return certain(math.Exp(x))
	}
	return exp(wide{hi: x}, expError)
}

// Pow returns x to the power y, and whether that took the slow path.
func Pow(x, y float64) (r Result, slow bool) {
	moderate := 1e-100 < math.Abs(x) && math.Abs(x) < 1e100
	switch {
	case !ordinary(x) || !ordinary(y) || x < 0 && y != math.Trunc(y):
		return certain(math.Pow(x, y)), false
	case y == 2 && moderate:
		return product(x, x).round(expError), false
	case y == 0.5 && moderate:
		return wide{hi: x}.sqrt().round(expError), false
	}
	ln := log(math.Abs(x))
	z := wide{hi: ln.hi * y}
	if math.Abs(z.hi) < 800 {
		z = ln.scale(y)
	}
	r = exp(z, expError+5e-5*math.Abs(z.hi))
	if x < 0 && math.Mod(y, 2) != 0 {
		r = Result{-r.Nearest, -r.Other}
	}
	return r, true
}

// Log returns the natural logarithm.
func Log(x float64) Result {
	if !ordinary(x) || x < 0 {
		return certain(math.Log(x))
	}
	// What it errs by beyond the last rounding is absolute, so it counts for less in a larger result.
	y := log(x)
	return y.round(0.5005 + (logError-0.5)*min(1, 0.25/math.Abs(y.hi)))
}

// Log2 returns the binary logarithm.
func Log2(x float64) Result {
	if !ordinary(x) || x < 0 {
		return certain(math.Log2(x))
	}
	return log(x).div(ln2).round(log2Error)
}

// Log10 returns the decimal logarithm. glibc long derived it from the natural one, with several roundings, so this
// takes the same steps.
func Log10(x float64) Result {
	if !ordinary(x) || x < 0 {
		return certain(math.Log10(x))
	}
	const log2High, log2Low = 0x1.34413509f6p-2, 0x1.9fef311f12b36p-42 // their sum is log10(2)
	m, e := math.Frexp(x)
	if e > 0 {
		m, e = 2*m, e-1
	}
	convert := func(ln float64) float64 {
		return float64(float64(e)*log2Low) + float64(math.Log10E*ln) + float64(float64(e)*log2High)
	}
	ln := Log(m)
	return Result{convert(ln.Nearest), convert(ln.Other)}
}

func circular(x, worst float64, pick func(sin, cos wide) wide, special func(float64) float64) Result {
	if !ordinary(x) {
		return certain(special(x))
	}
	return pick(sincos(x)).round(worst)
}

// Sin returns the sine.
func Sin(x float64) Result {
	return circular(x, sinError, func(sin, _ wide) wide { return sin }, math.Sin)
}

// Cos returns the cosine.
func Cos(x float64) Result {
	return circular(x, sinError, func(_, cos wide) wide { return cos }, math.Cos)
}

// Tan returns the tangent.
func Tan(x float64) Result { return circular(x, tanError, wide.div, math.Tan) }

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) Result {
	if !ordinary(x) || !ordinary(y) || math.Abs(y/x) < 1e-200 {
		return certain(math.Copysign(math.Atan2(y, x), y))
	}
	_, e := math.Frexp(max(math.Abs(x), math.Abs(y)))
	return angle(wide{hi: math.Ldexp(y, -e)}, wide{hi: math.Ldexp(x, -e)}).round(inverseError)
}

// Atan returns the arctangent.
func Atan(x float64) Result { return Atan2(x, 1) }

// leg returns the other short side of a right triangle whose hypotenuse is 1.
func leg(x float64) wide { return sum(1, -x).mul(sum(1, x)).sqrt() }

// Asin returns the arcsine.
func Asin(x float64) Result {
	if !ordinary(x) || math.Abs(x) >= 1 {
		return certain(math.Asin(x))
	}
	return angle(wide{hi: x}, leg(x)).round(inverseError)
}

// Acos returns the arccosine.
func Acos(x float64) Result {
	if !ordinary(x) || math.Abs(x) >= 1 {
		return certain(math.Acos(x))
	}
	return angle(leg(x), wide{hi: x}).round(inverseError)
}

// Hypot returns the length of a vector of finite floats. CPython's own is correctly rounded in all but ties.
func Hypot(xs []float64) Result {
	largest := 0.0
	for _, x := range xs {
		largest = max(largest, math.Abs(x))
	}
	_, e := math.Frexp(largest)
	var squares wide
	for _, x := range xs {
		x = math.Ldexp(x, -e)
		squares = squares.add(product(x, x))
	}
	r := squares.sqrt().round(0.5001)
	return Result{math.Ldexp(r.Nearest, e), math.Ldexp(r.Other, e)}
}
