package remote

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// A breakdown is a connection that failed or stalled.
type breakdown string

func (b breakdown) Error() string { return string(b) }

// nonsense is a reply that cannot be used.
type nonsense string

func (n nonsense) Error() string { return "its reply is " + string(n) }

// A refusal is an error that the server sent.
type refusal struct {
	complaint
	status int
	header http.Header
	text   string
}

func (r *refusal) Error() string { return r.text }

// invalid reports that the fault is with the request's content. OpenAI forbids some models' log-probabilities with 403.
func (r *refusal) invalid() bool {
	return slices.Contains([]int{http.StatusBadRequest, http.StatusForbidden, http.StatusUnprocessableEntity}, r.status)
}

var beyondWindow = regexp.MustCompile(`(?i)(exceeds?|maximum|longer than)\b.{0,30}\b(context|model) (size|length|window)`)

func (r *refusal) tooLong() bool {
	return r.invalid() && (r.code == "context_length_exceeded" || beyondWindow.MatchString(r.message))
}

// blames reports whether the server objects to one field of the request.
func (r *refusal) blames(field string) bool {
	if !r.invalid() || r.tooLong() {
		return false
	}
	return r.param == field || r.param == "" && regexp.MustCompile(`\b`+field+`(\b|_cmpl)`).MatchString(r.message)
}

// A complaint is the body of an error.
type complaint struct {
	message, code, param string
	explicit             bool // it has an "error" field
}

// readComplaint knows OpenAI's and llama.cpp's nested object, Ollama's string and older vLLM's flat object.
func readComplaint(data []byte) complaint {
	var body struct{ Error, Message, Detail any }
	_ = json.Unmarshal(data, &body) // any other body is its own message
	text := func(v any) string { s, _ := v.(string); return s }
	inner, _ := body.Error.(map[string]any)
	return complaint{
		message:  cmp.Or(text(inner["message"]), text(body.Error), text(body.Message), text(body.Detail), string(data)),
		code:     cmp.Or(text(inner["code"]), text(inner["type"])),
		param:    text(inner["param"]),
		explicit: len(inner) > 0 || text(body.Error) != "",
	}
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func tooLong(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.tooLong()
}

// absent reports that the server has no such route, or will not let this key use it.
func absent(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	return is[nonsense](err) || ok && (r.status == http.StatusOK || slices.Contains([]int{http.StatusForbidden,
		http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented}, r.status))
}

func unsupported(format string, args ...any) error {
	return fmt.Errorf("%w: "+format, append([]any{errors.ErrUnsupported}, args...)...)
}

const maxRetryWait = 120 * time.Second

// retryWait says whether and when to try again, by the rules of OpenAI's own clients.
func retryWait(err error, tries int) (wait time.Duration, again bool) {
	backoff := 500 * time.Millisecond << min(tries-1, 4)
	backoff -= rand.N(backoff / 4)
	r, ok := errors.AsType[*refusal](err)
	if !ok {
		return backoff, is[breakdown](err)
	}
	switch r.header.Get("X-Should-Retry") {
	case "true":
		again = true
	case "false":
	default:
		again = r.code != "insufficient_quota" && r.status != http.StatusNotImplemented && (r.status >= 500 ||
			slices.Contains([]int{http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests}, r.status))
	}
	return cmp.Or(askedWait(r.header), backoff), again
}

// askedWait returns 0 if the server names no time in the future.
func askedWait(header http.Header) time.Duration {
	const ages = 1e9 // seconds; more would overflow
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && ms > 0 {
		return time.Duration(min(ms/1000, ages) * float64(time.Second))
	}
	after := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(after, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, ages) * float64(time.Second))
	}
	if date, err := http.ParseTime(after); err == nil {
		return max(0, time.Until(date))
	}
	return 0
}
