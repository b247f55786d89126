package server

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
)

// packed holds the first bytes of gzip, Parquet and zip. Package dataset may unpack these, far past the limit on a body.
var packed = []string{"\x1F\x8B", "PAR1", "PK\x03\x04"}

func (s *Server) readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	limit := int64(s.settings.BodyBytes)
	tooLarge := func() error {
		return refusalOf(http.StatusRequestEntityTooLarge, "body", "it is longer than the limit of %d bytes", limit)
	}
	if r.ContentLength > limit {
		return nil, tooLarge()
	}
	if coding := r.Header.Get("Content-Encoding"); coding != "" && !strings.EqualFold(coding, "identity") {
		return nil, refusalOf(http.StatusUnsupportedMediaType, "Content-Encoding", "%q is not read: send plain text", coding)
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	_, overLimit := errors.AsType[*http.MaxBytesError](err)
	switch {
	case overLimit:
		return nil, tooLarge()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refusalOf(http.StatusRequestTimeout, "body", "it did not arrive within %v", s.settings.Transfer)
	case err != nil:
		return nil, invalid("body", "it cannot be read: %v", err)
	case slices.ContainsFunc(packed, func(magic string) bool { return bytes.HasPrefix(body, []byte(magic)) }):
		return nil, refusalOf(http.StatusUnsupportedMediaType, "body", "it is a gzip, Parquet or zip file: send plain text")
	}
	return body, nil
}

func (l Limits) checkCount(place string, solutions int) error {
	if solutions > l.Solutions {
		return refusalOf(http.StatusRequestEntityTooLarge, place, "the request has more than the limit of %d solutions", l.Solutions)
	}
	return nil
}

func (l Limits) checkText(place, text string) error {
	if len(text) > l.TextBytes {
		return refusalOf(http.StatusRequestEntityTooLarge, place, "its %d bytes are over the limit of %d", len(text), l.TextBytes)
	}
	return nil
}
