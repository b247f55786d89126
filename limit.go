package assay

import "github.com/assay/assay/internal/limit"

// ErrLimit matches, by [errors.Is], the refusal of a record, a question or a solution for its size alone.
// The error's text names the limit.
var ErrLimit = limit.ErrExceeded
