package op

import "github.com/assay/assay/internal/nn/kernel"

// PageTokens is the number of tokens in a [Page], a whole number of panels of every kernel set.
const PageTokens = 32

// A Page holds every layer's keys and values for consecutive tokens of a path, as the matrix product reads them.
type Page struct {
	keysT, values kernel.Slots // (D,PageTokens) and (PageTokens,D), for each layer and key/value head
}

// NewPage makes a page for a network of that many layers, each with groups key/value heads of the given width.
func NewPage(layers, groups, width int) *Page {
	return &Page{kernel.NewSlots(layers*groups, width, PageTokens), kernel.NewSlots(layers*groups, PageTokens, width)}
}

// Copy makes p equal to another page of the same network.
func (p *Page) Copy(from *Page) {
	p.keysT.Copy(&from.keysT)
	p.values.Copy(&from.values)
}

// AddCached appends a causal segment that takes the positions from depth on, of a path whose keys and values are in pages.
// Those of its ancestors were put there by an earlier run, or are by another segment of this forest.
// A forest has either cached segments or plain ones.
func (f *Forest) AddCached(pages []*Page, depth, length int) {
	for i := range length {
		f.Positions, f.pages = append(f.Positions, int32(depth+i)), append(f.pages, pages)
	}
}

// CachedAttention is [Graph.Attention] for a forest of cached segments, with no backward pass. It is never rough,
// and otherwise has the same bits. It writes each token's key and value to its page, in the place of the given layer.
func (g *Graph) CachedAttention(qkv *Node, forest *Forest, heads Heads, layerIndex int) *Node {
	return g.add(layer{
		name: "cachedAttention", inputs: []*Node{qkv}, cols: heads.Queries * heads.Width,
		forward: func(y matrix, x []matrix) {
			recall := func(group int) *recalling {
				return &recalling{Heads: heads, forest: forest, qkv: x[0], group: group, slot: layerIndex*heads.Keys + group}
			}
			for group := range heads.Keys {
				recall(group).store()
			}
			// Rows that read the same page do so in one product, and siblings are neighbours in the batch.
			size := max(1, kernel.RowBlock/(heads.Queries/heads.Keys))
			bands := blocks(y.Rows, size)
			workers := min(g.Workers(), blocks(y.Rows*y.Cols, PageTokens*PageTokens))
			scratch := g.attentionScratch(workers)
			Parallel(workers, heads.Keys*bands, func(worker, task int) {
				start := task % bands * size
				recall(task/bands).attend(y, Span{start, min(y.Rows, start+size)}, &scratch[worker])
			})
		},
	})
}

// recalling is the work of one key/value head of one layer.
type recalling struct {
	Heads
	forest      *Forest
	qkv         matrix
	group, slot int
}

func (r *recalling) store() {
	for t, position := range r.forest.Positions {
		row, page, at := r.qkv.Row(t), r.forest.pages[t][position/PageTokens], int(position%PageTokens)
		page.keysT.At(r.slot).SetColumn(at, row[r.keyColumn(r.group):][:r.Width])
		page.values.At(r.slot).SetRow(at, row[r.valueColumn(r.group):][:r.Width])
	}
}

// attend stacks the queries of the group's heads, token by token, and fills their part of y.
func (r *recalling) attend(y matrix, rows Span, s *attentionScratch) {
	share, seen := r.Queries/r.Keys, r.seenBy(rows.Start)
	part := func(m matrix, t int) []float32 { return m.Row(t)[r.group*share*r.Width:][:share*r.Width] }
	s.stack = sized(s.stack, rows.Len()*share, r.Width)
	for i := range rows.Len() {
		copy(s.stack.Data[i*share*r.Width:], part(r.qkv, rows.Start+i))
		keys := r.seenBy(rows.Start + i)
		seen = Span{min(seen.Start, keys.Start), max(seen.End, keys.End)}
	}
	seen.Start -= seen.Start % PageTokens // which also aligns the softmax
	s.p.Reset(s.stack.Rows, seen.Len())
	scores := func(lo, hi int, keys Span) matrix {
		return s.p.Slice(lo*share, hi*share, keys.Start-seen.Start, keys.End-seen.Start)
	}

	r.eachPage(rows, seen, func(page *Page, lo, hi int, keys Span) {
		kernel.MatMul(scores(lo, hi, keys), band(s.stack, lo*share, hi*share), page.keysT.At(r.slot), nil)
	})
	for i := range s.p.Rows {
		keys := r.seenBy(rows.Start + i/share)
		hide(s.p.Row(i)[:keys.Start-seen.Start])
		s.p.Ends[i] = int32(keys.End - seen.Start)
	}
	s.p.Weigh(r.Scale)
	clear(s.stack.Data)
	r.eachPage(rows, seen, func(page *Page, lo, hi int, keys Span) {
		kernel.MatMulAdd(band(s.stack, lo*share, hi*share), scores(lo, hi, keys), page.values.At(r.slot))
	})
	s.p.Normalise(s.stack)
	for i := range rows.Len() {
		copy(part(y, rows.Start+i), s.stack.Data[i*share*r.Width:])
	}
}

func (r *recalling) seenBy(row int) Span {
	return r.sees(r.forest.Positions[row], r.forest.Positions[row]+1)
}

// readsPage reports whether a row attends to any of the page that starts at the position first.
func (r *recalling) readsPage(row, first int) bool {
	keys := r.seenBy(row)
	return first < keys.End && keys.Start < first+PageTokens
}

// eachPage calls do, in the order of the path, for each run [lo, hi) of the rows that read one page,
// with the positions in it that any of them sees.
func (r *recalling) eachPage(rows, seen Span, do func(page *Page, lo, hi int, keys Span)) {
	positions, pages := r.forest.Positions[rows.Start:rows.End], r.forest.pages[rows.Start:rows.End]
	for i, first := seen.Start/PageTokens, seen.Start; first < seen.End; i, first = i+1, first+PageTokens {
		for lo := 0; lo < len(positions); {
			hi, last := lo, 0
			for hi < len(positions) && r.readsPage(rows.Start+hi, first) && pages[hi][i] == pages[lo][i] {
				last = max(last, int(positions[hi]))
				hi++
			}
			if hi > lo {
				do(pages[lo][i], lo, hi, Span{first, min(last+1, first+PageTokens)})
			}
			lo = max(hi, lo+1)
		}
	}
}
