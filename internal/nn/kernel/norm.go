package kernel

import "math"

// LayerNorm sets y = (x - mean) / sqrt(variance + eps) * gain + bias for each row, which is as long as gain. The bias may be nil.
func LayerNorm(y, x, gain, bias []float32, eps float32) {
	if bias != nil {
		sameLength(len(gain), len(bias))
	}
	norm(y, x, gain, bias, eps, true)
}

func norm(y, x, gain, bias []float32, eps float32, centred bool) {
	n := len(gain)
	sameLength(len(y), len(x))
	if len(x) == 0 {
		return
	}
	sameLength(len(x), roundUp(len(x), n))
	if active.norm != nil {
		active.norm(y, x, gain, bias, eps, centred)
		return
	}
	for ; len(x) > 0; y, x = y[n:], x[n:] {
		var mean float32
		if centred {
			mean = average(x[:n])
		}
		active.normalise(y[:n], x[:n], gain, bias, mean, inverseSpread(x[:n], mean, eps))
	}
}

// LayerNormBackward sets dx to the gradient at the input x of [LayerNorm], given the gradient dy at its output.
func LayerNormBackward(dx, dy, x, gain []float32, eps float32) {
	sameLength(len(dx), len(dy), len(x), len(gain))
	mean, n := average(x), float32(len(x))
	scale := inverseSpread(x, mean, eps)
	plain, weighted := active.normSums(dy, x, gain, mean)
	active.normBackward(dx, dy, x, gain, mean, scale, weighted*scale*scale/n, plain/n)
}

// LayerNormGainGradient adds one row's share to the gradient of the gain of [LayerNorm].
func LayerNormGainGradient(dgain, dy, x []float32, eps float32) {
	sameLength(len(dgain), len(dy), len(x))
	mean := average(x)
	active.gainGradient(dgain, dy, x, mean, inverseSpread(x, mean, eps))
}

// RMSNorm sets y = x / sqrt(mean(x²) + eps) * gain for each row, which is as long as gain.
func RMSNorm(y, x, gain []float32, eps float32) { norm(y, x, gain, nil, eps, false) }

// RMSNormBackward sets dx to the gradient at the input x of [RMSNorm], given the gradient dy at its output.
func RMSNormBackward(dx, dy, x, gain []float32, eps float32) {
	sameLength(len(dx), len(dy), len(x), len(gain))
	scale := inverseSpread(x, 0, eps)
	_, weighted := active.normSums(dy, x, gain, 0)
	active.normBackward(dx, dy, x, gain, 0, scale, weighted*scale*scale/float32(len(x)), 0)
}

// RMSNormGainGradient adds one row's share to the gradient of the gain of [RMSNorm].
func RMSNormGainGradient(dgain, dy, x []float32, eps float32) {
	sameLength(len(dgain), len(dy), len(x))
	active.gainGradient(dgain, dy, x, 0, inverseSpread(x, 0, eps))
}

func average(x []float32) float32 { return active.sum(x) / float32(len(x)) }

// inverseSpread is the factor that normalises x - mean. It takes a second pass over x, because mean(x²) - mean² cancels
// badly when the mean is large.
func inverseSpread(x []float32, mean, eps float32) float32 {
	return 1 / sqrt(active.squares(x, mean)/float32(len(x))+eps)
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func sumGo(x []float32) float32 {
	sum := 0.0
	for _, v := range x {
		sum += float64(v)
	}
	return float32(sum)
}

// squaresGo returns the sum of (x - mean)².
func squaresGo(x []float32, mean float32) float32 {
	sum := 0.0
	for _, v := range x {
		sum += float64((v - mean) * (v - mean))
	}
	return float32(sum)
}

func normaliseGo(y, x, gain, bias []float32, mean, scale float32) {
	for i, v := range x {
		v = (v - mean) * scale * gain[i]
		if len(bias) > 0 {
			v += bias[i]
		}
		y[i] = v
	}
}

// normSumsGo returns the sums of dy * gain and of dy * gain * (x - mean).
func normSumsGo(dy, x, gain []float32, mean float32) (plain, weighted float32) {
	var p, w float64
	for i, v := range x {
		g := dy[i] * gain[i]
		p += float64(g)
		w += float64(g * (v - mean))
	}
	return float32(p), float32(w)
}

// normBackwardGo takes from dy * gain the parts that a norm ignores, a shift and a stretch of x, and scales the rest.
func normBackwardGo(dx, dy, x, gain []float32, mean, scale, slope, offset float32) {
	for i, v := range x {
		dx[i] = scale * (dy[i]*gain[i] - offset - slope*(v-mean))
	}
}

func gainGradientGo(dgain, dy, x []float32, mean, scale float32) {
	for i, v := range x {
		dgain[i] += dy[i] * ((v - mean) * scale)
	}
}
