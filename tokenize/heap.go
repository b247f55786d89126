package tokenize

// A heap gives back its items least first. Unlike container/heap, it does not allocate for each.
type heap[T interface{ Less(T) bool }] []T

func (h *heap[T]) push(item T) {
	items := append(*h, item) //nolint:gocritic // stored back below
	for i := len(items) - 1; i > 0 && items[i].Less(items[(i-1)/2]); i = (i - 1) / 2 {
		items[i], items[(i-1)/2] = items[(i-1)/2], items[i]
	}
	*h = items
}

func (h *heap[T]) pop() T {
	items, n := *h, len(*h)-1
	least := items[0]
	items[0] = items[n]
	for i, child := 0, 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && items[child+1].Less(items[child]) {
			child++
		}
		if !items[child].Less(items[i]) {
			break
		}
		items[i], items[child] = items[child], items[i]
	}
	*h = items[:n]
	return least
}
