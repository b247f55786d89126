package op

import (
	"math"
	"slices"

	"github.com/assay/assay/internal/nn/kernel"
)

// attending is the work of one key/value head on some rows of one chain.
type attending struct {
	*attentionScratch
	Heads
	piece
	seen        Span // the L positions of the path that any of the rows attends to
	forest      *Forest
	qkv         matrix
	tree, group int
}

type attentionScratch struct {
	keys, values           matrix // (L,D), along the path
	keyBuffer, valueBuffer matrix
	dKeys, dValues         matrix
	p                      kernel.Scores // a block of scores, and then their weights
	dp                     matrix
	stack                  matrix // queries that were not neighbours, and then their results
	rough                  roughScratch

	packedKeysT, packedKeys, packedValues, packedBlock kernel.Packed
}

func (a *attending) prepare(p piece) {
	a.look(p)
	a.keys, a.values = a.gather(a.keyColumn(a.group), &a.keyBuffer), a.gather(a.valueColumn(a.group), &a.valueBuffer)
}

func (a *attending) look(p piece) {
	a.piece, a.seen = p, Span{aligned(a.seenBy(p.rows[0]).Start), a.seenBy(last(p.rows)).End}
}

// aligned moves the start of a softmax back, so that each key meets the same lane whatever rows share its block.
func aligned(position int) int { return position - position%kernel.ScoreColumns }

func last(rows []int32) int32 { return rows[len(rows)-1] }

func (a *attending) seenBy(row int32) Span {
	return a.sees(a.forest.Positions[row], a.forest.visible[row])
}

// alongPath calls do with each run of the path that is seen: its part of a head's columns in m, and the same positions in gathered.
func (a *attending) alongPath(m matrix, column int, gathered matrix, do func(inBatch, inPath matrix)) {
	position := 0
	for _, span := range a.path {
		if lo, hi := max(position, a.seen.Start), min(position+span.Len(), a.seen.End); lo < hi {
			first := span.Start - position
			do(m.Slice(first+lo, first+hi, column, column+a.Width), band(gathered, lo-a.seen.Start, hi-a.seen.Start))
		}
		position += span.Len()
	}
}

// gather returns a head's columns along the path. Only a path that branches needs copying.
func (a *attending) gather(column int, buffer *matrix) matrix {
	if len(a.path) == 1 {
		return a.qkv.Slice(a.path[0].Start+a.seen.Start, a.path[0].Start+a.seen.End, column, column+a.Width)
	}
	*buffer = sized(*buffer, a.seen.Len(), a.Width)
	a.alongPath(a.qkv, column, *buffer, func(from, to matrix) { copyRows(to, from) })
	return *buffer
}

// eachBlock calls do for each of the group's query heads and each block of the piece's rows.
func (a *attending) eachBlock(do func(head int, rows []int32)) {
	size := shortBlock
	if a.forest.visible[a.rows[0]] == a.forest.visible[last(a.rows)] && a.seen.Len() <= longestPiece {
		size = longBlock
	}
	share := a.Queries / a.Keys
	for head := a.group * share; head < (a.group+1)*share; head++ {
		for rest := a.rows; len(rest) > 0; {
			n := min(size, before(rest, int(rest[0])+longBlock))
			do(head, rest[:n])
			rest = rest[n:]
		}
	}
}

// weigh sets a.p. Hidden keys get exactly 0, which leaves the bits of the later sums alone.
func (a *attending) weigh(head int, rows []int32) {
	a.makeRoom(rows)
	kernel.MatMul(a.p.Matrix, a.part(a.qkv, head, rows), &a.packedKeysT, nil)
	a.mask(head, rows)
	a.p.Weigh(a.Scale)
}

func (a *attending) makeRoom(rows []int32) {
	a.p.Reset(len(rows), a.seenBy(last(rows)).End-a.seen.Start)
}

// mask adds the bias to the scores, hides those before each row's window, and sets their ends.
func (a *attending) mask(head int, rows []int32) {
	for i, row := range rows {
		keys := a.seenBy(row)
		if a.Bias != nil {
			a.Bias.add(a.p.Row(i)[:keys.End], head, a.forest.Positions[row])
		}
		if keys.Start > a.seen.Start {
			hide(a.p.Row(i)[:keys.Start-a.seen.Start])
		}
		a.p.Ends[i] = int32(keys.End - a.seen.Start)
	}
}

var hidden = slices.Repeat([]float32{float32(math.Inf(-1))}, longBlock)

func hide(scores []float32) {
	for len(scores) > 0 {
		scores = scores[copy(scores, hidden):]
	}
}

// part returns a head's columns of the rows of m. Unless the rows are neighbours, it is a copy that lasts until the next.
func (a *attending) part(m matrix, head int, rows []int32) matrix {
	if neighbours(rows) {
		return m.Slice(int(rows[0]), int(last(rows))+1, head*a.Width, (head+1)*a.Width)
	}
	return gatherRows(&a.stack, m.Slice(0, m.Rows, head*a.Width, (head+1)*a.Width), rows)
}

// setPart has set fill a head's columns of the rows of y.
func (a *attending) setPart(y matrix, head int, rows []int32, set func(part matrix)) {
	if neighbours(rows) {
		set(a.part(y, head, rows))
		return
	}
	a.stack = sized(a.stack, len(rows), a.Width)
	set(a.stack)
	scatterRows(y.Slice(0, y.Rows, head*a.Width, y.Cols), a.stack, rows)
}

func neighbours(rows []int32) bool { return int(last(rows)-rows[0]) == len(rows)-1 }

func (a *attending) forward(y matrix) {
	a.packedKeysT.Pack(a.keys.T())
	a.packedValues.Pack(a.values)
	a.eachBlock(func(head int, rows []int32) {
		a.weigh(head, rows)
		a.setPart(y, head, rows, func(out matrix) {
			kernel.MatMul(out, a.p.Matrix, &a.packedValues, nil)
			a.p.Normalise(out)
		})
	})
}

func (a *attending) backward(dqkv, dBias, dy matrix) {
	a.packedKeysT.Pack(a.keys.T())
	a.packedKeys.Pack(a.keys)
	a.packedValues.Pack(a.values.T())
	a.dKeys, a.dValues = sized(a.dKeys, a.keys.Rows, a.Width), sized(a.dValues, a.keys.Rows, a.Width)
	clear(a.dKeys.Data)
	clear(a.dValues.Data)

	a.eachBlock(func(head int, rows []int32) {
		a.weigh(head, rows)
		a.p.Normalise(a.p.Matrix)
		dOut := a.part(dy, head, rows)
		a.packedBlock.Pack(dOut)
		kernel.MatMulAdd(band(a.dValues, 0, a.p.Cols), a.p.T(), &a.packedBlock)

		a.dp = sized(a.dp, a.p.Rows, a.p.Cols)
		kernel.MatMul(a.dp, dOut, &a.packedValues, nil)
		for i := range a.p.Rows {
			kernel.SoftmaxBackward(a.dp.Row(i), a.p.Row(i), a.Scale)
			if a.Bias != nil {
				a.Bias.addGradient(dBias.Row(a.tree), a.dp.Row(i), head, a.forest.Positions[rows[i]])
			}
		}

		a.setPart(dqkv, head, rows, func(dQueries matrix) { kernel.MatMul(dQueries, a.dp, &a.packedKeys, nil) })
		a.packedBlock.Pack(a.part(a.qkv, head, rows))
		kernel.MatMulAdd(band(a.dKeys, 0, a.p.Cols), a.dp.T(), &a.packedBlock)
	})

	scatter := func(to, from matrix) {
		for i := range from.Rows {
			row := to.Data[i*to.Stride:][:to.Cols]
			kernel.Add(row, row, from.Data[i*from.Stride:][:from.Cols])
		}
	}
	a.alongPath(dqkv, a.keyColumn(a.group), a.dKeys, scatter)
	a.alongPath(dqkv, a.valueColumn(a.group), a.dValues, scatter)
}
