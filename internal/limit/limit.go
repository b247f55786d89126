// Package limit holds the limits on input that several packages share, and marks the errors that report any limit.
package limit

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// The limits on one record. A file may hold any number of records.
const (
	RecordBytes = 64 << 20
	Depth       = 200
	Samples     = 1 << 20
)

// ErrExceeded matches, by errors.Is, every error from [Errorf].
var ErrExceeded = errors.New("the input is over a limit")

type exceeded struct{ error }

func (exceeded) Is(target error) bool { return errors.Is(ErrExceeded, target) }

// Errorf returns an error with just this text, which should name the limit.
func Errorf(format string, args ...any) error { return exceeded{fmt.Errorf(format, args...)} }

// ReadAll reads a file of at most so many mebibytes. A longer one is refused unread if its size is known.
func ReadAll(file fs.File, name string, mebibytes int64) ([]byte, error) {
	most := mebibytes << 20
	if info, err := file.Stat(); err != nil || info.Size() <= most {
		if data, err := io.ReadAll(io.LimitReader(file, most+1)); int64(len(data)) <= most {
			return data, err
		}
	}
	return nil, Errorf("%s is longer than the limit of %d MiB", name, mebibytes)
}
