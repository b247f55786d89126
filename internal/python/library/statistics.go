package library

import (
	"math/big"

	"github.com/assay/assay/internal/python/syntax"
	"github.com/assay/assay/internal/python/value"
)

var statisticsError = exception("StatisticsError", "statistics", value.ValueError)

func init() {
	module("statistics", members{"StatisticsError": statisticsError}, table{
		"mean(data)": func(t *thread, a []val) val {
			s := newSample(t, a[0], 1)
			return s.convert(t, s.mean(t))
		},
		"fmean(data)": func(t *thread, a []val) val {
			data := dataOf(t, a[0], 1)
			return exactSum(t, data) / float64(len(data))
		},
		"median(data)": median(func(t *thread, low, high val) val {
			return t.Binary(syntax.Div, t.Binary(syntax.Add, low, high), 2)
		}),
		"median_low(data)":  median(func(_ *thread, low, _ val) val { return low }),
		"median_high(data)": median(func(_ *thread, _, high val) val { return high }),
		"mode(data)":        func(t *thread, a []val) val { return modes(t, dataOf(t, a[0], 1))[0] },
		"multimode(data)":   func(t *thread, a []val) val { return t.NewList(modes(t, dataOf(t, a[0], 0))) },
		"variance(data)":    spread(1, false),
		"pvariance(data)":   spread(0, false),
		"stdev(data)":       spread(1, true),
		"pstdev(data)":      spread(0, true),
	})
}

func dataOf(t *thread, iterable val, atLeast int) value.Tuple {
	data := t.Collect(iterable)
	if len(data) < atLeast {
		t.Raise(statisticsError, "this needs at least %d data points", atLeast)
	}
	return data
}

func median(between func(t *thread, low, high val) val) value.Func {
	return func(t *thread, a []val) val {
		data := sorted(t, dataOf(t, a[0], 1), nil, nil)
		if n := len(data); n%2 == 0 {
			return between(t, data[n/2-1], data[n/2])
		}
		return data[len(data)/2]
	}
}

func modes(t *thread, data value.Tuple) (commonest []val) {
	most := 0
	for v, n := range tally(t, t.NewDict(value.CounterType), syntax.Add, []val{data}).All(t) {
		if n.(int) > most {
			most, commonest = n.(int), nil
		}
		if n == most {
			commonest = append(commonest, v)
		}
	}
	return commonest
}

// sample holds data as Fractions, and the type that an exact result is turned back into.
type sample struct {
	data  value.Tuple
	class *value.Type
}

func newSample(t *thread, iterable val, atLeast int) sample {
	s := sample{dataOf(t, iterable, 0), value.IntType}
	for i, v := range s.data {
		if x, ok := v.(float64); ok {
			finite(t, x)
		}
		s.data[i] = toFraction(t, v)
		switch class := value.TypeOf(v); {
		case value.IsInt(v) || class == s.class:
		case s.class == value.IntType:
			s.class = class
		default:
			t.Unsupported("statistics of mixed %s and %s", s.class.Name, class.Name)
		}
	}
	s.data = dataOf(t, s.data, atLeast)
	return s
}

func (s sample) mean(t *thread) val {
	return t.Binary(syntax.Div, fold(t, syntax.Add, 0, s.data), len(s.data))
}

func (s sample) convert(t *thread, v val) val {
	switch r := t.Rat(v); {
	case s.class == fractionType:
		return v
	case s.class == decimalType:
		return t.Binary(syntax.Div, mustBeDecimal(t, r.Num()), value.Int(r.Denom()))
	case s.class == value.IntType && r.IsInt():
		return value.Int(r.Num())
	}
	return t.Float(v)
}

// spread is the variance, or its root, with some degrees of freedom lost.
func spread(lost int, root bool) value.Func {
	return func(t *thread, a []val) val {
		s := newSample(t, a[0], 1+lost)
		mean := s.mean(t)
		squares := transform(t, s.data, func(v val) val { return t.Binary(syntax.Pow, t.Binary(syntax.Sub, v, mean), 2) })
		variance := t.Binary(syntax.Div, fold(t, syntax.Add, 0, squares), len(s.data)-lost)
		if !root {
			return s.convert(t, variance)
		}
		if s.class == decimalType {
			t.Unsupported("the standard deviation of Decimals")
		}
		return nearestRoot(t, t.Rat(variance))
	}
}

// nearestRoot is the correctly rounded square root. The last of its spare bits is set if any were lost.
func nearestRoot(t *thread, r *big.Rat) float64 {
	shift := max(0, 64+(r.Denom().BitLen()-r.Num().BitLen())/2)
	square, rest := t.DivMod(new(big.Int).Lsh(r.Num(), uint(2*shift)), r.Denom())
	root := squareRoot(t, square)
	if rest.Sign() != 0 || t.Mul(root, root).Cmp(square) != 0 {
		root.SetBit(root, 0, 1)
	}
	return t.Quotient(root, new(big.Int).Lsh(big.NewInt(1), uint(shift)))
}
