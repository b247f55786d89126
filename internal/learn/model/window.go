package model

const (
	// batchTokens is the least size of a scoring batch: enough to keep the matrix product busy, and small enough to stay in cache.
	batchTokens = 1024

	// A batch grows beyond that until it is so many times the text that the next one would have to compute again.
	batchPerRepeat = 5
)

// batchSize is larger for a narrow network, whose batch still stays in cache, so that it computes the question less often.
func (m *Model) batchSize() int { return batchTokens * min(max(1, 256/m.Network.Width), 4) }

// fitting returns how many of the leading readings make a batch of about so many tokens. It ends with a whole window.
func fitting(readings []Reading, size int) int {
	var tally Tally
	for i := 0; i < len(readings); {
		end, before := i+firstWindow(readings[i:]), tally.Tokens
		last := readings[end-1]
		tally.Add(last)
		repeated := last.segment.depth - (tally.Tokens - before)
		if i > 0 && tally.Tokens > size && before >= batchPerRepeat*repeated {
			return i
		}
		i = end
	}
	return len(readings)
}

// firstWindow returns how many of the leading readings share a window.
func firstWindow(readings []Reading) int {
	n := 1
	for n < len(readings) && readings[n].Window == readings[0].Window {
		n++
	}
	return n
}

// questionShare is what a window with so much room for steps owes for the question, which each batch computes once.
// It is at most a quarter of the room, which is the least that a window earns.
func questionShare(question, room int) int {
	steps := max(batchTokens-room, batchPerRepeat*question) - question // in the smallest batch
	return min(question, (question*room+steps-1)/steps)
}

// A Tally counts the tokens that readings need, so that a batch can be cut before it is filled. The zero Tally is empty.
type Tally struct {
	Tokens int
	seen   map[*segment]bool
}

// Add counts the segments of a reading that were not counted yet.
func (t *Tally) Add(r Reading) {
	if t.seen == nil {
		t.seen = map[*segment]bool{}
	}
	for s := r.segment; s != nil && !t.seen[s]; s = s.parent {
		t.seen[s] = true
		t.Tokens += len(s.tokens)
	}
}
