package remote

import (
	"context"
	"errors"

	"github.com/assay/assay"
)

// A Generator writes solutions with a model on a server.
type Generator struct{}

// Open finds out what the server at baseURL is and which model to use.
func Open(_ context.Context, _ string, s Settings) (*Generator, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	return nil, errors.ErrUnsupported
}

// Generate implements [assay.Generator].
func (*Generator) Generate(context.Context, assay.Request) ([]assay.Completion, error) {
	return nil, errors.ErrUnsupported
}

// LogProbs implements [assay.LogProber].
func (*Generator) LogProbs(context.Context, assay.Problem, string) ([]assay.Token, error) {
	return nil, errors.ErrUnsupported
}
