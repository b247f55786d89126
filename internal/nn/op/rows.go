package op

import "github.com/assay/assay/internal/nn/kernel"

// A Span is the rows from Start up to, but not including, End.
type Span struct{ Start, End int }

// Len returns the number of rows.
func (s Span) Len() int { return s.End - s.Start }

// Gather picks rows, at least one, by a list that is read at each run: (T,C) → (R,C).
func (g *Graph) Gather(x *Node, rows *[]int32) *Node {
	return g.add(layer{
		name: "gather", inputs: []*Node{x}, rows: func() int { return len(*rows) }, linear: true,
		forward: func(y matrix, x []matrix) {
			g.eachRow(y, func(r int) { copy(y.Row(r), x[0].Row(int((*rows)[r]))) })
		},
		backward: func(dx, _ []matrix, dy matrix, _ []matrix) {
			g.zero(dx[0])
			for r, t := range *rows {
				kernel.Add(dx[0].Row(int(t)), dx[0].Row(int(t)), dy.Row(r))
			}
		},
	})
}

// MaxPool returns each column's largest value in each span, by a list that is read at each run: (T,C) → (R,C).
func (g *Graph) MaxPool(x *Node, spans *[]Span) *Node {
	var winners []int32 // (R,C): the row that each cell of y came from
	return g.add(layer{
		name: "maxPool", inputs: []*Node{x}, rows: func() int { return len(*spans) }, linear: true,
		forward: func(y matrix, x []matrix) {
			winners = append(winners[:0], make([]int32, len(y.Data))...)
			Parallel(g.Workers(), y.Rows, func(_, r int) {
				span, largest, from := (*spans)[r], y.Row(r), winners[r*y.Cols:]
				for t := span.Start; t < span.End; t++ {
					for c, value := range x[0].Row(t) {
						if t == span.Start || value > largest[c] {
							largest[c], from[c] = value, int32(t)
						}
					}
				}
			})
		},
		backward: func(dx, _ []matrix, dy matrix, _ []matrix) {
			g.zero(dx[0])
			for cell, t := range winners {
				dx[0].Row(int(t))[cell%dy.Cols] += dy.Data[cell]
			}
		},
	})
}

// Column returns every stride-th row of x, from row first on, as a vector of fixed length that is padded with zeros:
// (R,1) → (length). It is the bridge from layers to stock ops.
func (g *Graph) Column(x *Node, first, stride, length int) *Node {
	return g.add(layer{
		name: "column", inputs: []*Node{x}, length: length, linear: true,
		forward: func(y matrix, x []matrix) {
			clear(y.Data)
			for r := first; r < x[0].Rows; r += stride {
				y.Data[r/stride] = x[0].Data[r]
			}
		},
		backward: func(dx, _ []matrix, dy matrix, _ []matrix) {
			clear(dx[0].Data)
			for r := first; r < dx[0].Rows; r += stride {
				dx[0].Data[r] = dy.Data[r/stride]
			}
		},
	})
}

// gatherRows returns a copy of some rows of m, in room's memory.
func gatherRows(room *matrix, m matrix, rows []int32) matrix {
	*room = sized(*room, len(rows), m.Cols)
	for i, row := range rows {
		copy(room.Row(i), m.Row(int(row)))
	}
	return *room
}

// scatterRows copies each row of gathered to the start of its row of m.
func scatterRows(m, gathered matrix, rows []int32) {
	for i, row := range rows {
		copy(m.Row(int(row)), gathered.Row(i))
	}
}
