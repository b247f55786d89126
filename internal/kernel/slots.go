package kernel

// A cache of keys and values gains one token at a time, so it writes into a Packed and never packs a whole matrix.

// Zero makes p a k x n operand of zeros.
func (p *Packed) Zero(k, n int) {
	p.Reset(k, n)
	clear(p.data)
}

// SetRow writes row k.
func (p *Packed) SetRow(k int, row []float32) {
	sameLength(p.n, len(row))
	width := active.panel
	for j := 0; j < p.n; j += width {
		copy(p.data[j*p.k:][:p.k*width][k*width:][:width], row[j:])
	}
}

// SetColumn writes column j.
func (p *Packed) SetColumn(j int, column []float32) {
	sameLength(p.k, len(column))
	width := active.panel
	panel := p.data[(j-j%width)*p.k+j%width:]
	for k, v := range column {
		panel[k*width] = v
	}
}

// Copy makes p equal to an operand of the same shape.
func (p *Packed) Copy(from *Packed) {
	sameLength(p.k, from.k)
	sameLength(p.n, from.n)
	copy(p.data, from.data)
}
