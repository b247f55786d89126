package splitmix

// Derive returns a seed of its own for each path below a seed, such as (run, step, sample).
func Derive(seed uint64, path ...int) uint64 {
	seed = Hash(seed)
	for _, turn := range path {
		seed = Hash(seed + uint64(turn))
	}
	return seed
}
