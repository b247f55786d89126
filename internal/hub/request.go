package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	attempts     = 4 // in a row that get nowhere
	longestWait  = 2 * time.Minute
	maxRedirects = 10
)

// send makes one request, for the bytes from an offset on.
func (c *client) send(ctx context.Context, method, address string, from int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "assay")
	request.Header.Set("Accept-Encoding", "identity") // sizes and ranges must count the file's own bytes
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	reply, err := (&http.Client{CheckRedirect: c.checkRedirect}).Do(request)
	if err != nil {
		if outer := (*url.Error)(nil); errors.As(err, &outer) {
			err = outer.Err // the address may be a signed one, which is long and secret
		}
		return nil, &passingError{cause: fmt.Errorf("cannot reach %s: %w", c.endpoint.Host, cmp.Or(context.Cause(ctx), err))}
	}
	return reply, nil
}

// checkRedirect keeps the token from every other host; net/http would pass it to subdomains and other ports.
// A HEAD request stops where it would leave the Hub, since it is the Hub's reply that describes the file.
func (c *client) checkRedirect(next *http.Request, earlier []*http.Request) error {
	switch {
	case len(earlier) >= maxRedirects:
		return errors.New("too many redirects")
	case next.URL.Scheme == c.endpoint.Scheme && next.URL.Host == c.endpoint.Host:
		if next.Method == http.MethodHead && next.Response.Header.Get("X-Linked-Size") != "" {
			return http.ErrUseLastResponse
		}
	case next.Method == http.MethodHead:
		return http.ErrUseLastResponse
	default:
		next.Header.Del("Authorization")
	}
	return nil
}

// A passingError may be gone at the next attempt.
type passingError struct {
	cause error
	wait  time.Duration // as the server asked, or 0
}

func (e *passingError) Error() string { return e.cause.Error() }
func (e *passingError) Unwrap() error { return e.cause }

// retry repeats try after passing errors. An attempt that advanced starts the count again.
func (s *session) retry(try func() (advanced bool, err error)) error {
	for failures := 0; ; failures++ {
		advanced, err := try()
		var passing *passingError
		if !errors.As(err, &passing) || s.hasFallback {
			return err
		}
		if advanced {
			failures = 0
		}
		if failures+1 == attempts {
			return fmt.Errorf("%w (tried %d times)", err, attempts)
		}
		if passing.wait > longestWait {
			return fmt.Errorf("%w: try again in %v", err, passing.wait.Round(time.Second))
		}
		backoff := s.firstWait << failures
		select {
		case <-time.After(cmp.Or(passing.wait, backoff-rand.N(backoff/4+1))):
		case <-s.ctx.Done():
			return s.ctx.Err()
		}
	}
}

// requestedWait reads Retry-After, as seconds or a date, or else the Hub's `RateLimit: "resolvers";r=0;t=55`.
func requestedWait(header http.Header) time.Duration {
	after := header.Get("Retry-After")
	if when, err := http.ParseTime(after); err == nil {
		return max(0, time.Until(when))
	}
	var reset time.Duration
	spent := false
	for field := range strings.SplitSeq(header.Get("RateLimit"), ";") {
		name, value, _ := strings.Cut(strings.TrimSpace(field), "=")
		if spent = spent || name == "r" && value == "0"; name == "t" {
			reset = parseSeconds(value)
		}
	}
	if !spent { // the header comes with every reply, not only when the allowance has run out
		reset = 0
	}
	return cmp.Or(parseSeconds(after), reset)
}
