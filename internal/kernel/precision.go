package kernel

// Precision says how frozen weights are kept and multiplied.
type Precision int8

const (
	// Float32 keeps four bytes a weight.
	Float32 Precision = iota
	// BFloat16 keeps two bytes a weight where that loses nothing, and gives the same bits as Float32.
	BFloat16
	// Int8 rounds weights and activations to small integers.
	Int8
)
