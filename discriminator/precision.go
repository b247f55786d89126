package discriminator

// WithPrecision returns the model at "float32", as it is loaded, or at "int8", which is faster and moves ratings a little.
// The empty name is float32. m itself does not change, and its files, which are read again, must still be there.
func (m *Model) WithPrecision(precision string) (*Model, error) {
	return wrap(m.model.WithPrecision(precision))
}
