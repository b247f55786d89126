package op

import "github.com/assay/assay/internal/nn/kernel"

// LayerNorm gives each row mean 0 and variance 1, then applies gain and bias: (T,C), (1,C), (1,C) → (T,C).
// The bias may be nil.
func (g *Graph) LayerNorm(x *Node, gain, bias *Weight, eps float32) *Node {
	weights := []*Weight{gain}
	if bias != nil {
		weights = append(weights, bias)
	}
	return g.add(layer{
		name: "layerNorm", inputs: []*Node{x}, weights: weights, inPlace: true,
		forward: func(y matrix, x []matrix) {
			g.eachRunOfRows(y, func(lo, hi int) { kernel.LayerNorm(y.Data[lo:hi], x[0].Data[lo:hi], gain.Data, bias.values(), eps) })
		},
		backward: func(dx, dw []matrix, dy matrix, x []matrix) {
			g.sumRows(dw[0].Data, dy.Rows, func(sum []float32, t int) {
				kernel.LayerNormBackward(dx[0].Row(t), dy.Row(t), x[0].Row(t), gain.Data, eps)
				kernel.LayerNormGainGradient(sum, dy.Row(t), x[0].Row(t), eps)
			})
			if bias != nil {
				g.sumRows(dw[1].Data, dy.Rows, func(sum []float32, t int) { kernel.Add(sum, sum, dy.Row(t)) })
			}
		},
	})
}

// RMSNorm gives each row a root mean square of 1, then applies gain: (T,C), (1,C) → (T,C).
func (g *Graph) RMSNorm(x *Node, gain *Weight, eps float32) *Node {
	return g.add(layer{
		name: "rmsNorm", inputs: []*Node{x}, weights: []*Weight{gain},
		forward: func(y matrix, x []matrix) {
			g.eachRunOfRows(y, func(lo, hi int) { kernel.RMSNorm(y.Data[lo:hi], x[0].Data[lo:hi], gain.Data, eps) })
		},
		backward: func(dx, dw []matrix, dy matrix, x []matrix) {
			g.sumRows(dw[0].Data, dy.Rows, func(sum []float32, t int) {
				kernel.RMSNormBackward(dx[0].Row(t), dy.Row(t), x[0].Row(t), gain.Data, eps)
				kernel.RMSNormGainGradient(sum, dy.Row(t), x[0].Row(t), eps)
			})
		},
	})
}

// NormHeads is [Graph.RMSNorm] within each query and each key, and passes the values on:
// (T,(H+2G)D), (1,D), (1,D) → (T,(H+2G)D).
func (g *Graph) NormHeads(qkv *Node, heads Heads, queryGain, keyGain *Weight, eps float32) *Node {
	gains, values := []*Weight{queryGain, keyGain}, heads.valueColumn(0)
	columns := []Span{{0, heads.keyColumn(0)}, {heads.keyColumn(0), values}} // that each gain serves
	head := func(m matrix, t, column int) []float32 { return m.Row(t)[column:][:heads.Width] }
	return g.add(layer{
		name: "normHeads", inputs: []*Node{qkv}, weights: gains, inPlace: true,
		forward: func(y matrix, x []matrix) {
			g.eachRow(y, func(t int) {
				for i, gain := range gains {
					lo, hi := columns[i].Start, columns[i].End
					kernel.RMSNorm(y.Row(t)[lo:hi], x[0].Row(t)[lo:hi], gain.Data, eps)
				}
				passOn(y.Row(t)[values:], x[0].Row(t)[values:])
			})
		},
		backward: func(dx, dw []matrix, dy matrix, x []matrix) {
			for i, gain := range gains {
				g.sumRows(dw[i].Data, dy.Rows, func(sum []float32, t int) {
					for c := columns[i].Start; c < columns[i].End; c += heads.Width {
						kernel.RMSNormBackward(head(dx[0], t, c), head(dy, t, c), head(x[0], t, c), gain.Data, eps)
						kernel.RMSNormGainGradient(sum, head(dy, t, c), head(x[0], t, c), eps)
					}
				})
			}
			g.eachRow(dy, func(t int) { copy(dx[0].Row(t)[values:], dy.Row(t)[values:]) })
		},
	})
}
