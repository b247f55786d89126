package op

import (
	"sync"
	"sync/atomic"

	"github.com/assay/assay/internal/kernel"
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
	var (
		next     atomic.Int64
		pending  sync.WaitGroup // counts tasks, not workers: nobody waits for a worker that started too late to get one
		panicked atomic.Pointer[any]
	)
	pending.Add(n)
	run := func(worker, task int) {
		defer pending.Done()
		defer func() {
			if cause := recover(); cause != nil {
				panicked.Store(&cause)
			}
		}()
		do(worker, task)
	}
	work := func(worker int) {
		for task := int(next.Add(1)) - 1; task < n; task = int(next.Add(1)) - 1 {
			run(worker, task)
		}
	}
	for worker := 1; worker < workers; worker++ {
		go work(worker)
	}
	work(0)
	pending.Wait()
	if cause := panicked.Load(); cause != nil {
		panic(*cause)
	}
}

// cellsPerTask is about the least elementwise work that pays for waking another core.
const cellsPerTask = 1 << 15

// eachBlock calls do on consecutive ranges of the given size that cover n.
func (g *Graph) eachBlock(n, size int, do func(lo, hi int)) {
	Parallel(g.Workers(), blocks(n, size), func(_, i int) { do(i*size, min(n, (i+1)*size)) })
}

func blocks(n, size int) int { return (n + size - 1) / size }

// eachRun calls do on runs of cells that cover a dense matrix.
func (g *Graph) eachRun(m matrix, do func(lo, hi int)) { g.eachBlock(m.Rows*m.Cols, cellsPerTask, do) }

// eachRow calls do for each row of m.
func (g *Graph) eachRow(m matrix, do func(row int)) {
	g.eachBlock(m.Rows, blocks(cellsPerTask, m.Cols), func(lo, hi int) {
		for row := lo; row < hi; row++ {
			do(row)
		}
	})
}

// eachBand shares out the rows of a matrix product. Each band reads the whole right operand, so bands start large,
// and shrink towards the end to let the workers finish together.
func (g *Graph) eachBand(rows int, do func(lo, hi int)) {
	workers := g.Workers()
	if workers == 1 {
		do(0, rows)
		return
	}
	const leastRows = 48
	ends := []int{0}
	for done := 0; done < rows; {
		size := max(leastRows, (rows-done)/(2*workers))
		done = min(rows, done+blocks(size, kernel.RowBlock)*kernel.RowBlock)
		ends = append(ends, done)
	}
	Parallel(workers, len(ends)-1, func(_, i int) { do(ends[i], ends[i+1]) })
}

func (g *Graph) zero(m matrix) { g.eachRun(m, func(lo, hi int) { clear(m.Data[lo:hi]) }) }

func band(m matrix, lo, hi int) matrix { return m.Slice(lo, hi, 0, m.Cols) }
