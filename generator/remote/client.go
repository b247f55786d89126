package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

const (
	maxReply     = 64 << 20
	maxComplaint = 1 << 20
)

// fields is the body of a request. Unlike a struct with omitempty, it cannot lose a temperature of 0.
type fields = map[string]any

// A client makes HTTP requests to one server. Its errors hold no secrets, nor wrap any that do.
type client struct {
	address
	http    http.Client
	slots   chan struct{}
	timeout time.Duration
	retries int
}

func newClient(a address, s Settings) *client {
	c := &client{address: a, slots: make(chan struct{}, 1), timeout: cmp.Or(s.Timeout, 10*time.Minute)}
	c.retries = max(0, cmp.Or(s.Retries, 2))
	c.http.Transport = s.Transport
	if standard, ok := http.DefaultTransport.(*http.Transport); ok && s.Transport == nil {
		own := standard.Clone()
		own.MaxIdleConnsPerHost = own.MaxIdleConns
		c.http.Transport = own
	}
	// A redirect would take the prompt, and perhaps the key, to a place that the user did not name.
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return c
}

// ask posts body, or gets if that is nil, and decodes the JSON that comes back.
func (c *client) ask(ctx context.Context, path string, body fields, reply any) error {
	return c.exchange(ctx, path, body, func(r io.Reader) error {
		data, err := io.ReadAll(r)
		if err != nil {
			return err
		}
		return c.decode(data, reply)
	})
}

// decode also catches the errors that some servers send with status 200.
func (c *client) decode(data []byte, reply any) error {
	if said := readComplaint(data); said.explicit {
		return &refusal{status: http.StatusOK, complaint: said, text: "it reported an error: " + c.quote(said.message)}
	}
	if json.Unmarshal(data, reply) != nil {
		return nonsense("not the JSON that this API gives: " + cmp.Or(c.quote(string(data)), "nothing"))
	}
	return nil
}

// exchange makes a request until it succeeds or should not be tried again. Each reply is read from its start.
func (c *client) exchange(ctx context.Context, path string, body fields, read func(io.Reader) error) error {
	var data []byte
	if body != nil {
		var err error
		if data, err = json.Marshal(body); err != nil {
			return err
		}
	}
	// The slot is held while waiting to retry, so that an overloaded server is not sent the next request instead.
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for tries := 1; ; tries++ {
		err := c.try(ctx, path, data, read)
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		wait, again := retryWait(err, tries)
		switch {
		case again && wait > maxRetryWait:
			return fmt.Errorf("%s: %w; it asks for a wait of %v, which is too long", path, err, wait.Round(time.Second))
		case tries > 1 && (!again || tries > c.retries):
			return fmt.Errorf("%s, after %d tries: %w", path, tries, err)
		case !again || tries > c.retries:
			return fmt.Errorf("%s: %w", path, err)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (c *client) try(ctx context.Context, path string, data []byte, read func(io.Reader) error) error {
	timeout, method := c.timeout, http.MethodPost
	if data == nil {
		timeout, method = min(timeout, 20*time.Second), http.MethodGet // no model has to run for these
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	target := c.root
	target.Path += path
	request, err := http.NewRequestWithContext(ctx, method, target.String(), bytes.NewReader(data))
	if err != nil {
		return errors.New("its address is not a valid URL")
	}
	request.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}

	response, err := c.http.Do(request)
	if err == nil {
		defer func() { _ = response.Body.Close() }()
		if response.StatusCode/100 != 2 {
			return c.refused(response)
		}
		err = read(http.MaxBytesReader(nil, response.Body, maxReply))
	}
	switch {
	case err == nil || is[*refusal](err) || is[nonsense](err):
		return err
	case is[*http.MaxBytesError](err):
		return nonsense(fmt.Sprintf("longer than %d MB", maxReply>>20))
	case ctx.Err() != nil:
		// Not context.DeadlineExceeded, which a search would take for the end of its own time.
		return breakdown(fmt.Sprintf("it stalled: no whole reply came within %v", timeout))
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	return breakdown("the connection failed: " + c.quote(err.Error()))
}

func (c *client) refused(response *http.Response) error {
	data, _ := io.ReadAll(io.LimitReader(response.Body, maxComplaint)) // the status alone still says enough
	r := &refusal{status: response.StatusCode, header: response.Header, complaint: readComplaint(data)}
	r.text = fmt.Sprintf("it answered %d %s", r.status, http.StatusText(r.status))
	if place, err := response.Location(); err == nil && r.status/100 == 3 {
		r.text += fmt.Sprintf(", to %s; redirects are not followed, so give that address if you trust it", c.name(place))
		return r
	}
	if said := c.quote(r.message); said != "" {
		r.text += ": " + said
	}
	switch {
	case r.status == http.StatusUnauthorized && c.key == "":
		r.text += " (no key was sent: set ASSAY_API_KEY)"
	case r.tooLong():
		r.text = "the prompt does not fit the model's window; " + r.text
	}
	r.message = c.redact(r.message)
	return r
}
