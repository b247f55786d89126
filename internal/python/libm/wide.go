package libm

import "math"

// wide is an unevaluated sum of two floats, which carries about 100 bits.
type wide struct{ hi, lo float64 }

func sum(a, b float64) wide {
	s := a + b
	v := s - a
	return wide{s, (a - (s - v)) + (b - v)}
}

func product(a, b float64) wide {
	p := float64(a * b) // the conversion keeps the compiler from fusing it into a later sum
	return wide{p, math.FMA(a, b, -p)}
}

func (a wide) neg() wide { return wide{-a.hi, -a.lo} }

func (a wide) add(b wide) wide {
	s, t := sum(a.hi, b.hi), sum(a.lo, b.lo)
	s = sum(s.hi, s.lo+t.hi)
	return sum(s.hi, s.lo+t.lo)
}

func (a wide) mul(b wide) wide {
	p := product(a.hi, b.hi)
	return sum(p.hi, p.lo+(a.hi*b.lo+a.lo*b.hi))
}

func (a wide) scale(b float64) wide { return a.mul(wide{hi: b}) }

func (a wide) div(b wide) wide {
	q := a.hi / b.hi
	return sum(q, a.add(b.scale(-q)).hi/b.hi)
}

func (a wide) sqrt() wide {
	if a.hi == 0 {
		return a
	}
	r := math.Sqrt(a.hi)
	return sum(r, a.add(product(r, -r)).hi/(2*r))
}

var (
	one = wide{hi: 1}
	ln2 = wide{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56}
	// halfPi is π/2 in three parts, enough to reduce an angle below MaxAngle.
	halfPi = [3]float64{0x1.921fb54442d18p0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110}

	// Coefficients of power series.
	expSeries   = series(18, inverseFactorial)
	cosSeries   = series(12, func(n int) wide { return inverseFactorial(2 * n) })
	sinSeries   = series(12, func(n int) wide { return inverseFactorial(2*n + 1) })
	atanhSeries = series(16, func(n int) wide { return one.div(wide{hi: float64(2*n + 1)}) })
)

func inverseFactorial(n int) wide {
	x := one
	for ; n > 1; n-- {
		x = x.div(wide{hi: float64(n)})
	}
	return x
}

func series(terms int, coefficient func(int) wide) []wide {
	s := make([]wide, terms)
	for n := range s {
		s[n] = coefficient(n)
	}
	return s
}

func horner(coefficients []wide, x wide) (y wide) {
	for n := len(coefficients) - 1; n >= 0; n-- {
		y = y.mul(x).add(coefficients[n])
	}
	return y
}

// log takes a positive, finite x.
func log(x float64) wide {
	m, e := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, e = 2*m, e-1
	}
	s := wide{hi: m - 1}.div(sum(m, 1))
	return horner(atanhSeries, s.mul(s)).mul(s).scale(2).add(ln2.scale(float64(e)))
}

func sincos(x float64) (sin, cos wide) {
	quarters, r := math.Round(x/halfPi[0]), wide{hi: x}
	for _, part := range halfPi {
		r = r.add(product(-quarters, part))
	}
	square := r.mul(r).neg()
	sin, cos = horner(sinSeries, square).mul(r), horner(cosSeries, square)
	for range int(quarters) & 3 {
		sin, cos = cos, sin.neg()
	}
	return sin, cos
}

// angle refines Go's arctangent by one step of Newton's method.
func angle(y, x wide) wide {
	guess := math.Atan2(y.hi, x.hi)
	sin, cos := sincos(guess)
	return sum(guess, y.mul(cos).add(x.mul(sin).neg()).hi/(x.hi*cos.hi+y.hi*sin.hi))
}
