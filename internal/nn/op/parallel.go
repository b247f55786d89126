package op

import (
	"sync"
	"sync/atomic"
)

// Parallel calls do for each task below n, on at most the given number of workers, of which the caller is number 0.
// A panic in any worker is raised again in the caller.
func Parallel(workers, n int, do func(worker, task int)) {
	if workers = min(workers, n); workers <= 1 {
		for task := range n {
			do(0, task)
		}
		return
	}
	j := &job{do: do, tasks: int64(n)}
	j.unfinished.Lock()
	for worker := 1; worker < workers; worker++ {
		if claimLingerer() {
			offers <- seat{j, worker}
		} else {
			go help(seat{j, worker})
		}
	}
	j.work(0)
	for range 4 * patience { // the others are about to finish, and these looks are quicker than a lingerer's
		if j.finished.Load() == j.tasks {
			break
		}
	}
	j.unfinished.Lock()
	if cause := j.panicked.Load(); cause != nil {
		panic(*cause)
	}
}

// A job counts tasks, not workers: nobody waits for a worker that started too late to get one.
type job struct {
	do             func(worker, task int)
	tasks          int64
	next, finished atomic.Int64
	unfinished     sync.Mutex // a latch, opened by the last task
	panicked       atomic.Pointer[any]
}

func (j *job) work(worker int) {
	for task := j.next.Add(1) - 1; task < j.tasks; task = j.next.Add(1) - 1 {
		j.run(worker, int(task))
	}
}

func (j *job) run(worker, task int) {
	defer func() {
		if cause := recover(); cause != nil {
			j.panicked.Store(&cause)
		}
		if j.finished.Add(1) == j.tasks {
			j.unfinished.Unlock()
		}
	}()
	j.do(worker, task)
}

// Waking a core takes as long as one of the many small products in a step of decoding. So a worker lingers after a job,
// for patience looks at offers, or about a tenth of a millisecond, in case another follows.
const patience = 1 << 15

// A seat is a worker's place in a job.
type seat struct {
	job    *job
	worker int
}

var (
	lingerers atomic.Int32 // those that no offer has been promised to
	offers    = make(chan seat, 256)
)

func claimLingerer() bool {
	for n := lingerers.Load(); n > 0; n = lingerers.Load() {
		if lingerers.CompareAndSwap(n, n-1) {
			return true
		}
	}
	return false
}

func help(s seat) {
	for ok := true; ok; s, ok = linger() {
		s.job.work(s.worker)
	}
}

func linger() (seat, bool) {
	lingerers.Add(1)
	for range patience {
		select {
		case s := <-offers:
			return s, true
		default:
		}
	}
	if claimLingerer() {
		return seat{}, false
	}
	return <-offers, true // it was promised just now
}

// cellsPerTask is about the least elementwise work that pays for waking another core.
const cellsPerTask = 1 << 15

// eachBlock calls do on consecutive ranges of the given size that cover n.
func (g *Graph) eachBlock(n, size int, do func(lo, hi int)) {
	Parallel(g.Workers(), blocks(n, size), func(_, i int) { do(i*size, min(n, (i+1)*size)) })
}

func blocks(n, size int) int { return (n + size - 1) / size }

func roundUp(n, multiple int) int { return blocks(n, multiple) * multiple }

// eachRun calls do on runs of cells that cover a dense matrix.
func (g *Graph) eachRun(m matrix, do func(lo, hi int)) { g.eachBlock(m.Rows*m.Cols, cellsPerTask, do) }

// eachRunOfRows is eachRun in whole rows.
func (g *Graph) eachRunOfRows(m matrix, do func(lo, hi int)) {
	g.eachBlock(m.Rows*m.Cols, roundUp(cellsPerTask, m.Cols), do)
}

// eachRow calls do for each row of m.
func (g *Graph) eachRow(m matrix, do func(row int)) {
	g.eachBlock(m.Rows, blocks(cellsPerTask, m.Cols), func(lo, hi int) {
		for row := lo; row < hi; row++ {
			do(row)
		}
	})
}

// eachShare calls do on ranges that cover n, in multiples of unit.
func (g *Graph) eachShare(n, unit int, do func(lo, hi int)) {
	shareOut(g.Workers(), n, unit, func(_, lo, hi int) { do(lo, hi) })
}

// shareOut starts with large ranges, which keep each core in memory of its own, and shrinks them towards the end to let the
// workers finish together.
func shareOut(workers, n, unit int, do func(worker, lo, hi int)) {
	if workers == 1 {
		do(0, 0, n)
		return
	}
	ends := make([]int, 1, 16)
	for done := 0; done < n; {
		done = min(n, done+max(1, blocks((n-done)/(2*workers), unit))*unit)
		ends = append(ends, done)
	}
	Parallel(workers, len(ends)-1, func(worker, i int) { do(worker, ends[i], ends[i+1]) })
}

func (g *Graph) zero(m matrix) { g.eachRun(m, func(lo, hi int) { clear(m.Data[lo:hi]) }) }

func band(m matrix, lo, hi int) matrix { return m.Slice(lo, hi, 0, m.Cols) }

func copyRows(to, from matrix) {
	for i := range from.Rows {
		copy(to.Data[i*to.Stride:][:to.Cols], from.Data[i*from.Stride:])
	}
}
