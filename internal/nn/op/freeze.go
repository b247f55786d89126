package op

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/assay/assay/internal/nn/kernel"
)

// An operand is a weight in the form that a matrix product reads. One field is set.
type operand struct {
	packed   *kernel.Packed
	bfloat16 *kernel.PackedBFloat16
	int8     *kernel.PackedInt8
	pairs    *kernel.Packed
}

// A Source fills cells with whole rows of a weight, from the first on. It is called from several goroutines at once.
// Freezing takes a few rows at a time, so that no weight is ever in memory twice.
type Source func(first int, cells []float32) error

// CopyRows is the [Source] of a weight that has its Data, or is a frozen table.
func (w *Weight) CopyRows(first int, cells []float32) error {
	if w.table == nil {
		copy(cells, w.Data[first*w.Cols:])
		return nil
	}
	clear(cells)
	for i := range len(cells) / w.Cols {
		w.table.AddColumn(cells[i*w.Cols:][:w.Cols], first+i)
	}
	return nil
}

// Freeze keeps the weight of a linear layer only in the form that the matrix product reads. It can no longer be trained.
func (w *Weight) Freeze(precision kernel.Precision, source Source) error {
	frozen, err := w.operand(precision, source)
	w.Data, w.frozen = nil, func() operand { return frozen }
	return err
}

// FreezeTable keeps a table in BF16 if that loses nothing, and otherwise in Data. If the table also serves a linear layer,
// it is readied for that at the first use, in a precision below Float32.
func (w *Weight) FreezeTable(precision kernel.Precision, source Source) error {
	table, err := w.packBFloat16(source)
	var data []float32
	if errors.Is(err, errInexact) {
		data = make([]float32, w.Rows*w.Cols)
		err = source(0, data)
	}
	w.table, w.Data = table, data
	w.frozen = sync.OnceValue(func() operand {
		if table != nil && precision == kernel.BFloat16 {
			return operand{bfloat16: table}
		}
		o, _ := w.operand(precision, w.CopyRows) // which cannot fail
		return o
	})
	return err
}

func (w *Weight) operand(precision kernel.Precision, source Source) (operand, error) {
	switch precision {
	case kernel.Int8:
		packed := kernel.NewPackedInt8(w.Cols, w.Rows)
		return operand{int8: packed}, w.EachBlock(source, func(first int, rows kernel.Matrix) error {
			bench := workbenches.Get().(*workbench)
			defer workbenches.Put(bench)
			packed.Round(first, rows, &bench.rounded)
			return nil
		})
	case kernel.BFloat16:
		if packed, err := w.packBFloat16(source); !errors.Is(err, errInexact) {
			return operand{bfloat16: packed}, err
		}
	}
	packed := new(kernel.Packed)
	packed.Reset(w.Cols, w.Rows)
	return operand{packed: packed}, w.EachBlock(source, func(first int, rows kernel.Matrix) error {
		packed.SetColumns(first, rows)
		return nil
	})
}

var errInexact = errors.New("BF16 cannot hold the weight exactly")

func (w *Weight) packBFloat16(source Source) (*kernel.PackedBFloat16, error) {
	packed := sync.OnceValue(func() *kernel.PackedBFloat16 { return kernel.NewPackedBFloat16(w.Cols, w.Rows) }) // once a block fits
	err := w.EachBlock(source, func(first int, rows kernel.Matrix) error {
		if !kernel.FitsBFloat16(rows.Data) {
			return errInexact
		}
		for i := range rows.Rows {
			packed().SetColumn(first+i, rows.Row(i))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return packed(), nil
}

// EachBlock reads a source of w's shape on all cores, in the blocks in which an operand may be filled. It stops at an error.
func (w *Weight) EachBlock(source Source, do func(first int, rows kernel.Matrix) error) error {
	const size = kernel.ColumnBlock
	var failure atomic.Pointer[error]
	Parallel(runtime.GOMAXPROCS(0), blocks(w.Rows, size), func(_, i int) {
		if failure.Load() != nil {
			return
		}
		bench := workbenches.Get().(*workbench)
		defer workbenches.Put(bench)
		bench.values = sized(bench.values, min(size, w.Rows-i*size), w.Cols)
		err := source(i*size, bench.values.Data)
		if err == nil {
			err = do(i*size, bench.values)
		}
		if err != nil {
			failure.Store(new(err))
		}
	})
	if err := failure.Load(); err != nil {
		return *err
	}
	return nil
}
