package library

import (
	"math"
	"math/big"

	"github.com/assay/assay/internal/python/value"
)

func foldIntegers(start int64, f func(t *thread, x, y *big.Int) *big.Int) value.Func {
	return func(t *thread, a []val) val {
		total := big.NewInt(start)
		for _, v := range a[0].(value.Tuple) {
			total = f(t, total, t.Big(v))
		}
		return value.Int(total)
	}
}

func gcd(t *thread, x, y *big.Int) *big.Int {
	t.SpendGCD(x, y)
	if size := max(x.BitLen(), y.BitLen()); size > 63 {
		t.ReserveBits(float64(size))
	}
	return new(big.Int).GCD(nil, nil, x, y)
}

func lcm(t *thread, x, y *big.Int) *big.Int {
	if x.Sign() == 0 || y.Sign() == 0 {
		return new(big.Int)
	}
	q, _ := t.DivMod(x, gcd(t, x, y))
	product := t.Mul(q, y)
	return product.Abs(product)
}

func natural(t *thread, v val) *big.Int {
	n := t.Big(v)
	if n.Sign() < 0 {
		t.Raise(value.ValueError, "the argument must not be negative")
	}
	return n
}

func squareRoot(t *thread, n *big.Int) *big.Int {
	if n.BitLen() <= 52 {
		return big.NewInt(int64(math.Sqrt(float64(n.Int64()))))
	}
	t.Spend(100)
	t.ReserveBits(float64(n.BitLen()))
	t.SpendQuadratic(16*n.BitLen(), n.BitLen())
	return new(big.Int).Sqrt(n)
}

// falling is the product of the k integers from n down, halved recursively so that the factors stay balanced.
func falling(t *thread, n, k *big.Int) *big.Int {
	count, _ := k.Float64()
	t.ReserveBits(count * float64(max(0, n.BitLen()-3))) // a lower bound, to fail early
	var product func(from, to int64) *big.Int
	product = func(from, to int64) *big.Int {
		switch to - from {
		case 0:
			return big.NewInt(1)
		case 1:
			return new(big.Int).Sub(n, big.NewInt(from))
		}
		return t.Mul(product(from, (from+to)/2), product((from+to)/2, to))
	}
	return product(0, k.Int64())
}

func permutationCount(t *thread, a []val) val {
	n := natural(t, a[0])
	k := n
	if value.Given(a[1]) {
		k = natural(t, a[1])
	}
	if k.Cmp(n) > 0 {
		return 0
	}
	return value.Int(falling(t, n, k))
}

func combinationCount(t *thread, a []val) val {
	n, k := natural(t, a[0]), natural(t, a[1])
	t.ReserveBits(float64(n.BitLen()))
	if rest := new(big.Int).Sub(n, k); rest.Sign() < 0 {
		return 0
	} else if rest.Cmp(k) < 0 {
		k = rest
	}
	q, _ := t.DivMod(falling(t, n, k), falling(t, k, k))
	return value.Int(q)
}
