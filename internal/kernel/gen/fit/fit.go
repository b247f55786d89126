// Package fit holds the polynomials that the assembly of every processor shares, lowest power first.
package fit

// Exp2 returns the polynomial of its degree that is 1 at 0 and has the least relative error from 2^f on [-0.5, 0.5].
func Exp2() []float64 {
	return []float64{1, 0.693146978, 0.240222419, 0.0555073377, 0.00967152315, 0.00132647565}
}

// NormalTail returns the minimax fit to log2 Φ(-a) on [0, 7], weighted by max(a, 1) Φ(-a). Its error in GELU is under 2e-7.
func NormalTail() []float64 {
	return []float64{-1, -1.15112185, -0.459041518, -0.0530276658, 0.00782350605, -0.000689342436, 2.38617871e-05}
}
