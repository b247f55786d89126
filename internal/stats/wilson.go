package stats

import "math"

// Z95 is the number of standard errors on either side of a 95% interval.
const Z95 = 1.959964

// Wilson returns Wilson's 95% interval for a share, which holds up for few trials and for shares near 0 or 1.
func Wilson(successes, trials float64) (low, high float64) {
	const z = Z95
	middle := (successes + z*z/2) / (trials + z*z)
	half := z / (trials + z*z) * math.Sqrt(successes*(trials-successes)/trials+z*z/4)
	return max(0, middle-half), min(1, middle+half)
}
