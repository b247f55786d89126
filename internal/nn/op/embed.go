package op

import "github.com/assay/assay/internal/nn/kernel"

// A Lookup names rows of a table (V,C) for each token.
type Lookup struct {
	Table    *Weight
	IDs      *[]int32 // read at each run; nil gives every token row 0
	PerToken int      // how many ids each token has; the default is 1
	Offset   int      // added to each id
	Padding  *int32   // if set, the row that gets no gradient from the lookup
}

// ids returns those of a token, without the offset.
func (l *Lookup) ids(token int) []int32 {
	if l.IDs == nil {
		return firstRow
	}
	n := max(1, l.PerToken)
	return (*l.IDs)[token*n : (token+1)*n]
}

var firstRow = []int32{0}

// addRows adds a token's rows of the table to sum.
func (l *Lookup) addRows(sum []float32, token int) {
	if l.Table.table == nil {
		kernel.AddRows(sum, l.Table.Data[l.Offset*len(sum):], l.ids(token))
		return
	}
	for _, id := range l.ids(token) {
		l.Table.table.AddColumn(sum, int(id)+l.Offset)
	}
}

// Embed returns the sum of the rows that the lookups name for each token of the forest: → (T,C).
func (g *Graph) Embed(forest *Forest, lookups ...Lookup) *Node {
	tables := make([]*Weight, len(lookups))
	for i, l := range lookups {
		tables[i] = l.Table
	}
	return g.add(layer{
		name: "embed", weights: tables, rows: forest.Len, cols: tables[0].Cols,
		forward: func(y matrix, _ []matrix) {
			g.eachRow(y, func(t int) {
				sum := y.Row(t)
				clear(sum)
				for i := range lookups {
					lookups[i].addRows(sum, t)
				}
			})
		},
		backward: func(_, dw []matrix, dy matrix, _ []matrix) {
			for _, table := range dw {
				g.zero(table)
			}
			Parallel(g.Workers(), len(lookups), func(_, i int) {
				l := &lookups[i]
				for t := range dy.Rows {
					for _, id := range l.ids(t) {
						if row := int(id) + l.Offset; l.Padding == nil || row != int(*l.Padding) {
							kernel.Add(dw[i].Row(row), dw[i].Row(row), dy.Row(t))
						}
					}
				}
			})
		},
	})
}

// Data brings in rows of the given width from a slice that is read at each run: → (R,cols).
func (g *Graph) Data(cells *[]float32, cols int) *Node {
	return g.add(layer{
		name: "data", rows: func() int { return len(*cells) / cols }, cols: cols,
		forward: func(y matrix, _ []matrix) { copy(y.Data, *cells) },
	})
}
