package kernel

import "math"

// negligible is the exponent below which exp gives zero. At 2^-64 it is far beneath float32's precision, yet so far
// above the denormal numbers, on which some processors are a hundred times slower, that later products stay clear of them.
const negligible = -64 * math.Ln2

// Softmax replaces x by softmax(scale*x), for a positive scale, and returns log(sum(exp(scale*x))).
// A probability under about 2^-64 of the largest becomes zero, as does that of -Inf. One NaN makes every result NaN.
func Softmax(x []float32, scale float32) (logSumExp float32) {
	if len(x) == 0 {
		return float32(math.Inf(-1))
	}
	peak, total := active.softmax(x, scale)
	return scale*peak + quickLog(total)
}

// SoftmaxBackward turns dp, the gradient at the probabilities p, into the gradient at the input of [Softmax]:
// dp = scale * p * (dp - dot(dp, p)).
func SoftmaxBackward(dp, p []float32, scale float32) {
	active.softmaxBackward(dp, p, scale, Dot(dp, p))
}

// softmaxGo returns the largest x and the sum of exp(scale*(x-peak)).
func softmaxGo(x []float32, scale float32) (peak, total float32) {
	peak = x[0]
	for _, v := range x {
		peak = max(peak, v)
	}
	sum := 0.0
	for i, v := range x {
		e := exp(float64(scale * (v - peak)))
		x[i] = float32(e)
		sum += e
	}
	scaleGo(x, x, float32(1/sum))
	return peak, float32(sum)
}

func softmaxBackwardGo(dp, p []float32, scale, mean float32) {
	for i, v := range p {
		dp[i] = scale * v * (dp[i] - mean)
	}
}

func exp(x float64) float64 {
	if x < negligible {
		return 0
	}
	return math.Exp(x)
}

// quickLog is the logarithm of a normal positive number or NaN. math.Log would cost as much as a short row's softmax.
func quickLog(x float32) float32 {
	if math.IsNaN(float64(x)) {
		return x
	}
	// x = m * 2^e with m between 1/√2 and √2, and log(m) = 2 atanh((m-1) / (m+1)).
	bits := int32(math.Float32bits(x))
	e := (bits - int32(math.Float32bits(1/math.Sqrt2))) >> 23
	m := math.Float32frombits(uint32(bits - e<<23))
	s := (m - 1) / (m + 1)
	z := s * s
	return float32(e)*math.Ln2 + s*(2+z*(2.0/3+z*(2.0/5+z*(2.0/7))))
}
