package model

import (
	"slices"

	"github.com/assay/assay/internal/nn/op"
)

func (e *Encoder) marker(id int32, second bool) []token { return []token{{id: id, second: second}} }

func (e *Encoder) newWindow() int {
	e.windows++
	return e.windows
}

// pair lays out [CLS] question [SEP] solution [SEP], which is read at [CLS].
func (e *Encoder) pair(steps [][]token) (readings []Reading, truncated bool) {
	solution, room := slices.Concat(steps...), e.Network.Window()-3
	question := tail(e.question, max(room/2, room-len(solution)))
	s := e.segment(nil, slices.Concat(
		e.marker(e.openID, false), question, e.marker(e.endID, false),
		tail(solution, room-len(question)), e.marker(e.endID, true),
	))
	return []Reading{{Window: e.newWindow(), segment: s, rows: op.Span{End: 1}}}, len(e.question)+len(solution) > room
}

// shortQuestion leaves a quarter of the window for steps, whatever they turn out to be.
func (e *Encoder) shortQuestion() []token { return tail(e.question, e.Network.Window()*3/4-2) }

// chain lays out [CLS] question [SEP], and under it each step with an end marker.
func (e *Encoder) chain(steps [][]token) (readings []Reading, truncated bool) {
	question := e.shortQuestion()
	for i := range steps {
		steps[i] = append(steps[i], e.marker(e.endID, true)...)
	}
	root := e.segment(nil, slices.Concat(e.marker(e.openID, false), question, e.marker(e.endID, false)))
	readings, truncated = e.chainUnder(root, steps)
	return readings, truncated || len(question) < len(e.question)
}

// chainUnder hangs each step under the one before it.
// When a step would pass the window, it is hung under the root again with the most recent steps that fit.
// Each token of the text earns the right to read one token again, so the windows cost at most twice the text.
func (e *Encoder) chainUnder(root *segment, steps [][]token) (readings []Reading, truncated bool) {
	room := e.Network.Window() - root.depth
	readings = make([]Reading, 0, len(steps))
	last, window, earned := root, e.newWindow(), root.depth
	for i := range steps {
		truncated = truncated || len(steps[i]) > room
		steps[i] = tail(steps[i], room)
		earned += len(steps[i])
		if last.depth+len(steps[i]) > e.Network.Window() {
			earned -= questionShare(root.depth, room)
			// A quarter of the room stays free, or each later step would cost a whole window.
			again, tokens := latest(steps[:i], min(earned, room*3/4-len(steps[i])))
			last, window, earned, truncated = root, e.newWindow(), earned-tokens, true
			for _, step := range again {
				last = e.segment(last, step)
			}
		}
		last = e.segment(last, steps[i])
		rows := op.Span{Start: len(steps[i]) - 1, End: len(steps[i])}
		if e.head.pooled {
			rows.Start = 0
		}
		readings = append(readings, Reading{Window: window, segment: last, rows: rows})
	}
	return readings, truncated
}

// latest returns as many of the last steps as fit in the room, and their length.
func latest(steps [][]token, room int) (_ [][]token, tokens int) {
	first := len(steps)
	for ; first > 0 && tokens+len(steps[first-1]) <= room; first-- {
		tokens += len(steps[first-1])
	}
	return steps[first:], tokens
}

// eachWithItsPrefix lays out GRACE's input for each step: [CLS] Q: question A: earlier | steps | [SEP] step |.
// What does not fit is cut from the oldest context, never from the step that is rated.
func (e *Encoder) eachWithItsPrefix(steps [][]token) (readings []Reading, truncated bool) {
	question := e.shortQuestion()
	truncated = len(question) < len(e.question)
	start := slices.Concat(e.tokens("Q:", nil, false), question, e.tokens("A:", nil, false))
	start = tail(start, e.Network.Window()*7/8-2)
	room := e.Network.Window() - len(start) - 2

	var prefix []token
	delimiter := e.tokens("|", nil, true)
	for _, step := range steps {
		step = append(step, delimiter...)
		truncated = truncated || len(prefix)+len(step) > room
		rated := tail(step, room)
		s := e.segment(nil, slices.Concat(e.marker(e.openID, false), start, tail(prefix, room-len(rated)), e.marker(e.endID, false), rated))
		readings = append(readings, Reading{Window: e.newWindow(), segment: s, rows: op.Span{End: len(s.tokens)}})
		for _, t := range step {
			t.second = false
			prefix = append(prefix, t)
		}
	}
	return readings, truncated
}
