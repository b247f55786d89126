package proxy_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/testkit/testserver"
	"github.com/assay/assay/proxy"
)

func TestMain(m *testing.M) {
	testserver.HideSettings()
	m.Run()
}

const (
	right = "2 + 3 = 5\nThe answer is 5."
	wrong = "2 + 3 = 6\nThe answer is 6."
	asked = `"model":"tiny","messages":[{"role":"user","content":"What is 2 + 3?"}]`
)

// inTurn is a model that writes its texts one after the other, and then the last for ever.
func inTurn(texts ...string) testserver.Model {
	var mu sync.Mutex
	return func(testserver.Turn) string {
		mu.Lock()
		defer mu.Unlock()
		text := texts[0]
		texts = texts[min(1, len(texts)-1):]
		return text
	}
}

// knowing is a scorer that knows the answer.
var knowing = assay.ScorerFunc(func(_ context.Context, _ assay.Problem, solutions []assay.Solution) (scores []assay.Score, _ error) {
	for _, solution := range solutions {
		scores = append(scores, assay.Score{Value: map[bool]float64{true: 0.9, false: 0.01}[strings.HasSuffix(solution.Text, "is 5.")]})
	}
	return scores, nil
})

func open(t *testing.T, c testserver.Config, s proxy.Settings) (*proxy.Handler, *testserver.Server) {
	t.Helper()
	server := testserver.Start(t, c)
	h, err := proxy.Open(t.Context(), server.URL, s)
	if err != nil {
		t.Fatal(err)
	}
	return h, server
}

func call(h http.Handler, method, path, body string) *httptest.ResponseRecorder {
	w, r := httptest.NewRecorder(), httptest.NewRequest(method, path, strings.NewReader(body))
	r.Header.Set("Authorization", "Bearer the-clients-own")
	h.ServeHTTP(w, r)
	return w
}

func post(h http.Handler, fields string) *httptest.ResponseRecorder {
	return call(h, http.MethodPost, "/v1/chat/completions", "{"+fields+"}")
}

// A completion is a reply, or one event of a stream.
type completion struct {
	ID, Object, Model string
	Choices           []struct {
		Message, Delta struct{ Role, Content, Reasoning string }
		Finish         string `json:"finish_reason"`
	}
	Usage struct {
		Prompt     int `json:"prompt_tokens"`
		Completion int `json:"completion_tokens"`
		Total      int `json:"total_tokens"`
		Details    struct {
			Reasoning int `json:"reasoning_tokens"`
		} `json:"completion_tokens_details"`
	}
	Assay *proxy.Report
}

func (c completion) text() string { return c.Choices[0].Message.Content }

func chat(t *testing.T, h http.Handler, fields string) (c completion) {
	t.Helper()
	w := post(h, fields)
	if err := json.Unmarshal(w.Body.Bytes(), &c); err != nil || w.Code != http.StatusOK || len(c.Choices) == 0 {
		t.Fatalf("got %d %s", w.Code, w.Body)
	}
	return c
}

func events(t *testing.T, w *httptest.ResponseRecorder) (all []completion) {
	t.Helper()
	stream, ended := strings.CutSuffix(w.Body.String(), "\n\ndata: [DONE]\n\n")
	if !ended || w.Header().Get("Content-Type") != "text/event-stream" {
		t.Fatalf("got %d %v %s", w.Code, w.Header(), w.Body)
	}
	for event := range strings.SplitSeq(stream, "\n\n") {
		var c completion
		if data, ok := strings.CutPrefix(event, "data: "); !ok || json.Unmarshal([]byte(data), &c) != nil {
			t.Fatalf("an event is %q", event)
		}
		all = append(all, c)
	}
	return all
}

func wantError(t *testing.T, w *httptest.ResponseRecorder, status int, message string) {
	t.Helper()
	var got struct{ Error struct{ Message string } }
	if json.Unmarshal(w.Body.Bytes(), &got) != nil || w.Code != status || !strings.Contains(got.Error.Message, message) {
		t.Errorf("got %d %s, want %d about %q", w.Code, w.Body, status, message)
	}
}
