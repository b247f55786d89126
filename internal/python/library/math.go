package library

import (
	"math"
	"math/big"
	"slices"

	"github.com/assay/assay/internal/python/libm"
	"github.com/assay/assay/internal/python/syntax"
	"github.com/assay/assay/internal/python/value"
)

// pi is a variable so that what is derived from it is rounded as C rounds it.
var pi = float64(math.Pi)

func init() {
	module("math", members{"pi": pi, "tau": 2 * pi, "e": math.E, "inf": math.Inf(1), "nan": math.NaN()}, table{
		"floor(x, /)": toWhole(math.Floor, 0),
		"ceil(x, /)":  toWhole(math.Ceil, 1),
		"trunc(x, /)": func(t *thread, a []val) val { return t.Truncate(a[0]) },

		"sqrt(x, /)":    unary(math.Sqrt),
		"fabs(x, /)":    unary(math.Abs),
		"radians(x, /)": func(t *thread, a []val) val { return t.Float(a[0]) * (pi / 180) },
		"degrees(x, /)": func(t *thread, a []val) val { return t.Float(a[0]) * (180 / pi) },
		"exp(x, /)":     elementary("exp", libm.Exp),
		"sin(x, /)":     circular("sin", libm.Sin),
		"cos(x, /)":     circular("cos", libm.Cos),
		"tan(x, /)":     circular("tan", libm.Tan),
		"asin(x, /)":    elementary("asin", libm.Asin),
		"acos(x, /)":    elementary("acos", libm.Acos),
		"atan(x, /)":    elementary("atan", libm.Atan),
		"atan2(y, x, /)": func(t *thread, a []val) val {
			t.Spend(value.LibmSteps)
			return t.Settle("atan2", libm.Atan2(t.Float(a[0]), t.Float(a[1])))
		},
		"log2(x, /)":  func(t *thread, a []val) val { return logarithm(t, "log2", libm.Log2, a[0]) },
		"log10(x, /)": func(t *thread, a []val) val { return logarithm(t, "log10", libm.Log10, a[0]) },
		"log(x, base=, /)": func(t *thread, a []val) val {
			x := logarithm(t, "log", libm.Log, a[0])
			if a[1] == nil {
				return x
			}
			return t.Binary(syntax.Div, x, logarithm(t, "log", libm.Log, a[1]))
		},
		"pow(x, y, /)": func(t *thread, a []val) val {
			x, y := t.Float(a[0]), t.Float(a[1])
			if x == 0 && y < 0 && value.Finite(y) {
				domainError(t)
			}
			return checked(t, t.Pow(x, y), x, y)
		},
		"fmod(x, y, /)": func(t *thread, a []val) val {
			x, y := t.Float(a[0]), t.Float(a[1])
			return checked(t, t.Fmod(x, y), x, y)
		},
		"copysign(x, y, /)": func(t *thread, a []val) val { return math.Copysign(t.Float(a[0]), finite(t, a[1])) },
		"modf(x, /)": func(t *thread, a []val) val {
			whole, fraction := math.Modf(finite(t, a[0]))
			return t.NewTuple(fraction, whole)
		},
		"hypot(*coordinates)": func(t *thread, a []val) val { return hypot(t, a[0]) },
		"dist(p, q, /)": func(t *thread, a []val) val {
			return hypot(t, transform(t, zip(t, value.Tuple(a), true), func(pair val) val {
				return t.Float(pair.(value.Tuple)[0]) - t.Float(pair.(value.Tuple)[1])
			}))
		},
		"fsum(iterable, /)":            func(t *thread, a []val) val { return exactSum(t, a[0]) },
		"prod(iterable, /, *, start=)": func(t *thread, a []val) val { return fold(t, syntax.Mul, value.Or(a[1], 1), a[0]) },

		"isfinite(x, /)":                       func(t *thread, a []val) val { return value.Finite(t.Float(a[0])) },
		"isinf(x, /)":                          func(t *thread, a []val) val { return math.IsInf(t.Float(a[0]), 0) },
		"isnan(x, /)":                          func(t *thread, a []val) val { return math.IsNaN(t.Float(a[0])) },
		"isclose(a, b, *, rel_tol=, abs_tol=)": isClose,

		"gcd(*integers)":  foldIntegers(0, gcd),
		"lcm(*integers)":  foldIntegers(1, lcm),
		"isqrt(n, /)":     func(t *thread, a []val) val { return value.Int(squareRoot(t, natural(t, a[0]))) },
		"factorial(n, /)": func(t *thread, a []val) val { return value.Int(falling(t, natural(t, a[0]), t.Big(a[0]))) },
		"perm(n, k=, /)":  permutationCount,
		"comb(n, k, /)":   combinationCount,
	})
}

func domainError(t *thread) { t.Throw(value.ValueError, "math domain error") }

// checked raises what Python does when a function of ordinary arguments gives NaN or an infinity.
func checked(t *thread, result float64, args ...float64) float64 {
	if math.IsNaN(result) && !slices.ContainsFunc(args, math.IsNaN) {
		domainError(t)
	}
	if math.IsInf(result, 0) && !slices.ContainsFunc(args, func(x float64) bool { return !value.Finite(x) }) {
		t.Throw(value.OverflowError, "math range error")
	}
	return result
}

func finite(t *thread, v val) float64 {
	x := t.Float(v)
	if !value.Finite(x) {
		t.Unsupported("an infinity or NaN in this function")
	}
	return x
}

func unary(f func(float64) float64) value.Func {
	return func(t *thread, a []val) val {
		x := t.Float(a[0])
		return checked(t, f(x), x)
	}
}

func elementary(name string, f func(float64) libm.Result) value.Func {
	return func(t *thread, a []val) val {
		t.Spend(value.LibmSteps)
		x := t.Float(a[0])
		return checked(t, t.Settle(name, f(x)), x)
	}
}

func circular(name string, f func(float64) libm.Result) value.Func {
	compute := elementary(name, f)
	return func(t *thread, a []val) val {
		if x := t.Float(a[0]); value.Finite(x) && math.Abs(x) > libm.MaxAngle {
			t.Unsupported("%s of an angle above %g", name, libm.MaxAngle)
		}
		return compute(t, a)
	}
}

func logarithm(t *thread, name string, f func(float64) libm.Result, v val) float64 {
	t.Spend(value.LibmSteps)
	if n, ok := v.(*big.Int); ok && n.BitLen() > 1023 {
		if n.Sign() < 0 {
			domainError(t)
		}
		t.Spend(n.BitLen() / 64)
		rounded, fraction := new(big.Float).SetPrec(53).SetInt(n), new(big.Float)
		if exponent := rounded.MantExp(fraction); exponent > 1024 { // too large for a float
			x, _ := fraction.Float64()
			return t.Settle(name, f(x)) + float64(f(2).Nearest*float64(exponent))
		}
	}
	x := t.Float(v)
	if x <= 0 {
		domainError(t)
	}
	return t.Settle(name, f(x))
}

// toWhole is floor or ceil, which adds up to a quotient that left a remainder.
func toWhole(round func(float64) float64, up int) value.Func {
	return func(t *thread, a []val) val {
		if x, ok := a[0].(float64); ok {
			return t.Whole(round(x))
		}
		r := exact(t, a[0])
		q, remainder := t.DivMod(r.Num(), r.Denom())
		return t.Binary(syntax.Add, value.Int(q), up*remainder.Sign())
	}
}

func hypot(t *thread, coordinates val) val {
	var xs []float64
	for v := range t.Each(coordinates) {
		t.Allocate(1, value.SlotBytes)
		xs = append(xs, finite(t, v))
	}
	t.Spend(10 + 4*len(xs))
	return t.Settle("hypot", libm.Hypot(xs))
}

// exactSum adds floats with one rounding.
func exactSum(t *thread, iterable val) float64 {
	const everyBit = 2200 // from the least float to the greatest, with room for carries
	total, term := new(big.Float).SetPrec(everyBit), new(big.Float)
	for v := range t.Each(iterable) {
		t.Spend(15)
		if total.Add(total, term.SetFloat64(finite(t, v))); total.MantExp(nil) > 1023 {
			t.Unsupported("a sum near the greatest float")
		}
	}
	x, _ := total.Float64()
	return x
}

func isClose(t *thread, a []val) val {
	x, y, relative, absolute := t.Float(a[0]), t.Float(a[1]), t.Float(value.Or(a[2], 1e-9)), t.Float(value.Or(a[3], 0))
	if relative < 0 || absolute < 0 {
		t.Throw(value.ValueError, "tolerances must be non-negative")
	}
	gap := math.Abs(x - y)
	return x == y || value.Finite(x) && value.Finite(y) && (gap <= relative*max(math.Abs(x), math.Abs(y)) || gap <= absolute)
}
