// Package testserver stands in for model servers in tests, each with the quirks of the real one, and finds the real
// llama-server and Ollama that .ci/servers starts.
package testserver

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// A Kind is a make of server.
type Kind string

// The kinds.
const (
	OpenAI   Kind = "openai"
	VLLM     Kind = "vllm"
	LlamaCpp Kind = "llamacpp"
	Ollama   Kind = "ollama"
	SGLang   Kind = "sglang"
	Mistral  Kind = "mistral"
)

// Real returns the address of the real server of a kind, or skips the test. With ASSAY_TEST_FULL set, it fails instead.
func Real(t testing.TB, kind Kind) string {
	t.Helper()
	variable := "ASSAY_TEST_" + strings.ToUpper(string(kind))
	address := os.Getenv(variable)
	if address == "" && os.Getenv("ASSAY_TEST_FULL") != "" {
		t.Fatalf("%s is not set: run the tests through .ci/servers", variable)
	}
	if address == "" {
		t.Skipf("needs a real server in %s: run the tests through .ci/servers", variable)
	}
	return address
}

// Config describes a stand-in. The zero Config is an OpenAI with one model, which solves "2 + 3".
type Config struct {
	Kind   Kind
	Model  Model
	Names  []string // of its models; the default is "tiny"
	Key    string   // required, if set
	Window int      // in tokens; the default is 4096

	// Thoughts are written before each solution in a chat, unless thinking is switched off.
	// An OpenAI with thoughts hides them, and refuses what the o-series refuses.
	Thoughts string
	Format   Format
	NoParser bool // thoughts stay in the text, as they do by default on vLLM and SGLang

	Front Front

	IgnoresN   bool // as many services that imitate OpenAI do
	NoLogProbs bool
	Trims      bool // the chat format trims a final message
	NoRender   bool // it cannot show a chat as text, as an old version or one behind a gateway

	// Intercept sees each request first, and reports whether it has answered it.
	Intercept func(w http.ResponseWriter, r Request) bool
}

// A Request is one that a stand-in received.
type Request struct {
	*http.Request
	Fields map[string]any
}

// Writes reports whether the request has the model write, rather than asking about the server.
func (r Request) Writes() bool {
	path := r.URL.Path
	return strings.Contains(path, "/completion") ||
		(path == "/api/chat" || path == "/api/generate") && r.Fields["_debug_render_only"] == nil
}

// A Server is a stand-in on a loopback port. It is safe for concurrent use.
type Server struct {
	Config
	URL string

	mu         sync.Mutex
	requests   []Request
	vocabulary []string
	unseeded   atomic.Int64
}

// New returns a stand-in that is not listening, for use as an [http.Handler].
func New(c Config) *Server {
	c.Kind, c.Window = cmp.Or(c.Kind, OpenAI), cmp.Or(c.Window, 4096)
	if c.Names == nil {
		c.Names = []string{"tiny"}
	}
	if c.Model == nil {
		c.Model = Solutions("2 + 3 = 5\nThe answer is 5.")
	}
	return &Server{Config: c}
}

// Start runs a stand-in until the test ends.
func Start(t testing.TB, c Config) *Server {
	s := New(c)
	s.URL = listen(t, s)
	return s
}

// listen serves until the test ends, and returns the URL.
func listen(t testing.TB, handler http.Handler) string {
	listening := httptest.NewServer(handler)
	t.Cleanup(listening.Close)
	return listening.URL
}

// HideSettings keeps the developer's own keys and server from the clients under test. It is for TestMain.
func HideSettings() {
	for _, name := range []string{"ASSAY_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL"} {
		_ = os.Unsetenv(name)
	}
}

// Written returns the requests that had the model write, in their order of arrival.
func (s *Server) Written() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return !r.Writes() })
}

type object = map[string]any

// A fault is an error that a route answers with.
type fault struct {
	status               int
	message, code, param string
}

func invalid(message string) *fault { return &fault{status: http.StatusBadRequest, message: message} }

// events are a stream as OpenAI sends it.
type events []object

// A route returns a reply, a stream of them ([]object or events), or a *fault.
type route func(b *body) any

func (s *Server) routes() map[string]route {
	routes := map[string]route{"/v1/models": s.models, "/v1/completions": s.openAI, "/v1/chat/completions": s.openAI}
	switch s.Kind {
	case VLLM:
		routes["/tokenize"], routes["/detokenize"] = s.tokenize, s.detokenize
	case LlamaCpp:
		routes["/props"], routes["/apply-template"], routes["/completion"] = s.props, s.applyTemplate, s.llamaCpp
	case Ollama:
		routes["/api/version"] = func(*body) any { return object{"version": "0.24.0"} }
		routes["/api/show"] = s.show
		routes["/api/generate"], routes["/api/chat"] = s.ollama, s.ollama
	}
	if s.NoRender {
		delete(routes, "/tokenize")
		delete(routes, "/apply-template")
	}
	return routes
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body)
	request := Request{Request: r}
	_ = json.Unmarshal(data, &request.Fields) // a GET has none
	s.mu.Lock()
	s.requests = append(s.requests, request)
	s.mu.Unlock()
	if s.Intercept != nil && s.Intercept(w, request) {
		return
	}

	path, reply := s.pass(request)
	b := &body{fields: request.Fields}
	switch answer := s.routes()[path]; {
	case reply != nil:
	case s.Key != "" && s.Front != Azure && r.Header.Get("Authorization") != "Bearer "+s.Key:
		reply = &fault{status: http.StatusUnauthorized, message: "Incorrect API key provided: " + r.Header.Get("Authorization")}
	case answer == nil:
		reply = &fault{status: http.StatusNotFound, message: "Not Found"}
	case len(data) > 0 && json.NewDecoder(bytes.NewReader(data)).Decode(b) != nil:
		reply = invalid("the body is malformed")
	case len(data) > 0 && s.Kind != LlamaCpp && s.Front != Azure && !slices.Contains(s.Names, b.Model):
		reply = &fault{status: http.StatusNotFound, message: "model '" + b.Model + "' not found"}
	default:
		reply = answer(b)
	}
	s.send(w, reply)
}

func (s *Server) send(w http.ResponseWriter, reply any) {
	out := json.NewEncoder(w)
	switch reply := reply.(type) {
	case *fault:
		w.WriteHeader(reply.status)
		if s.Kind == Ollama {
			_ = out.Encode(object{"error": reply.message})
			return
		}
		_ = out.Encode(object{"error": object{"message": reply.message, "code": reply.code, "param": reply.param}})
	case events:
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range reply {
			data, _ := json.Marshal(event)
			_, _ = fmt.Fprintf(w, "data: %s\n\n", data)
		}
		_, _ = io.WriteString(w, "data: [DONE]\n\n")
	case []object:
		for _, line := range reply {
			_ = out.Encode(line)
		}
	default:
		_ = out.Encode(reply)
	}
}

func (s *Server) models(*body) any {
	owner := map[Kind]string{OpenAI: "system", VLLM: "vllm", LlamaCpp: "llamacpp", Ollama: "library"}[s.Kind]
	owner = cmp.Or(owner, string(s.Kind))
	data := []object{}
	for _, name := range s.Names {
		data = append(data, object{"id": name, "owned_by": owner})
	}
	return object{"object": "list", "data": data}
}
