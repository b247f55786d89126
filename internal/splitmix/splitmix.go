// Package splitmix scrambles integers the same way on every machine and in every run.
package splitmix

// Hash is one round of SplitMix64.
func Hash(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
