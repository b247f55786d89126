package op

import "github.com/assay/assay/internal/nn/kernel"

type roughScratch struct{ words, rest matrix }

// forwardRoughly is forward with the operands of both products in pairs of BF16.
func (a *attending) forwardRoughly(y matrix) {
	r := &a.rough
	a.packedKeysT.Pack(pairColumns(&r.words, a.keys).T())
	a.packedValues.Pack(r.pairRows(a.values))
	a.eachBlock(func(head int, rows []int32) {
		a.makeRoom(rows)
		kernel.MatMulPairs(a.p.Matrix, pairColumns(&r.words, a.part(a.qkv, head, rows)), &a.packedKeysT, 0, nil)
		a.mask(head, rows)
		weights := a.p.WeighInPairs(a.Scale)
		a.setPart(y, head, rows, func(out matrix) {
			kernel.MatMulPairs(out, weights, &a.packedValues, 0, nil)
			a.p.Normalise(out)
		})
	})
}

// pairColumns returns the pairs of m's columns, in room's memory.
func pairColumns(room *matrix, m matrix) matrix {
	words := roomForPairs(room, m)
	kernel.PairColumns(words, m)
	return words
}

func roomForPairs(room *matrix, m matrix) matrix {
	if m.Transposed {
		*room = sized(*room, blocks(m.Cols, 2), m.Rows)
		return room.T()
	}
	*room = sized(*room, m.Rows, blocks(m.Cols, 2))
	return *room
}

// pairRows pairs the rows of m as the softmax pairs its columns, with zeros to fill the last block.
func (r *roughScratch) pairRows(m matrix) matrix {
	const half = kernel.ScoreColumns / 2
	r.words = sized(r.words, blocks(m.Rows, kernel.ScoreColumns)*half, m.Cols)
	for first := 0; first < m.Rows; first += kernel.ScoreColumns {
		block := band(m, first, min(m.Rows, first+kernel.ScoreColumns))
		if block.Rows < kernel.ScoreColumns {
			r.rest = sized(r.rest, kernel.ScoreColumns, m.Cols)
			clear(r.rest.Data[block.Rows*m.Cols:])
			copyRows(r.rest, block)
			block = r.rest
		}
		kernel.Pair(band(r.words, first/2, first/2+half), band(block, 0, half), band(block, half, 2*half))
	}
	return r.words
}
