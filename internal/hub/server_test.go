package hub

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

const model = "owner/model"

var (
	firstCommit  = strings.Repeat("a", 40)
	secondCommit = strings.Repeat("b", 40)
	weights      = strings.Repeat("0123456789", 1000)
)

// A fakeHub serves one model on loopback. Like the Hub, it sends weights from a second server.
type fakeHub struct {
	*httptest.Server
	storage *httptest.Server
	cache   string

	mu       sync.Mutex
	head     string
	commits  map[string]map[string]string
	mirror   bool // no redirects and no error codes
	requests []string
	// intercept sees each request first, and reports whether it has answered it.
	intercept func(w http.ResponseWriter, r *http.Request) bool
}

// newHub also points the environment at the fake, with an empty cache and no token.
func newHub(t *testing.T) *fakeHub {
	h := &fakeHub{head: firstCommit, cache: t.TempDir(), commits: map[string]map[string]string{firstCommit: {
		"config.json": "{}", "tokenizer.json": "tokens", "1_Pooling/config.json": "mean", "model.safetensors": weights,
	}}}
	h.Server, h.storage = httptest.NewServer(h), httptest.NewServer(h)
	t.Cleanup(h.Close)
	t.Cleanup(h.storage.Close)
	clearEnvironment(t)
	t.Setenv("HF_ENDPOINT", h.URL+"/")
	t.Setenv("HF_HOME", t.TempDir())
	t.Setenv("HF_HUB_CACHE", h.cache)
	return h
}

func clearEnvironment(t *testing.T) {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "HF_") || strings.HasPrefix(name, "HUGGING") || name == "TRANSFORMERS_OFFLINE" ||
			name == "XDG_CACHE_HOME" {
			t.Setenv(name, "")
		}
	}
}

func etagOf(file, content string) string {
	if strings.HasSuffix(file, ".safetensors") {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	}
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content)))
}

func (h *fakeHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.requests = append(h.requests, strings.TrimSpace(r.Method+" "+r.URL.EscapedPath()+" "+r.Header.Get("Range")))
	if h.intercept != nil && h.intercept(w, r) {
		return
	}
	rest, known := strings.CutPrefix(r.URL.EscapedPath(), "/"+model+"/resolve/")
	commit, file, _ := strings.Cut(rest, "/")
	if commit == "main" || commit == "refs%2Fpr%2F1" {
		commit = h.head
	}
	content, exists := h.commits[commit][file]
	w.Header().Set("X-Repo-Commit", commit)
	switch {
	case !known:
		h.refuse(w, "RepoNotFound", http.StatusUnauthorized)
	case h.commits[commit] == nil:
		h.refuse(w, "RevisionNotFound", http.StatusNotFound)
	case !exists:
		h.refuse(w, "EntryNotFound", http.StatusNotFound)
	case strings.HasSuffix(file, ".safetensors") && !h.mirror && !h.isStorage(r):
		w.Header().Set("X-Linked-Etag", `"`+etagOf(file, content)+`"`)
		w.Header().Set("X-Linked-Size", fmt.Sprint(len(content)))
		http.Redirect(w, r, h.storage.URL+r.URL.Path, http.StatusFound)
	default:
		w.Header().Set("ETag", `W/"`+etagOf(file, content)+`"`)
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader([]byte(content)))
	}
}

func (h *fakeHub) isStorage(r *http.Request) bool { return "http://"+r.Host == h.storage.URL }

func (h *fakeHub) refuse(w http.ResponseWriter, code string, status int) {
	if !h.mirror {
		w.Header().Set("X-Error-Code", code)
	}
	w.WriteHeader(status)
}

// change alters the fake between calls, and forgets the requests so far.
func (h *fakeHub) change(f func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.requests = nil
	f()
}

// onWeights answers the first few downloads of the weights with f.
func (h *fakeHub) onWeights(times int, f http.HandlerFunc) {
	h.change(func() {
		h.intercept = func(w http.ResponseWriter, r *http.Request) bool {
			if !h.isStorage(r) || times == 0 {
				return false
			}
			times--
			f(w, r)
			return true
		}
	})
}

func (h *fakeHub) count(part string) int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return strings.Count(strings.Join(h.requests, "\n"), part)
}

func (h *fakeHub) path(name string) string {
	return filepath.Join(h.cache, "models--owner--model", name)
}

// resolve is Resolve without the waits between attempts.
func resolve(t *testing.T, progress Progress) (string, error) {
	c, err := newClient()
	if err != nil {
		return "", err
	}
	c.firstWait = time.Millisecond
	return c.fetch(t.Context(), repo{model, "main"}, Needs{}.model, progress)
}

func mustResolve(t *testing.T) string {
	t.Helper()
	folder, err := resolve(t, nil)
	if err != nil {
		t.Fatal(err)
	}
	wantFile(t, filepath.Join(folder, "model.safetensors"), weights)
	return folder
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %.20q, %v; want %.20q", path, got, err, want)
	}
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := replace(path, func(aside string) error { return os.WriteFile(aside, []byte(content), 0o666) }); err != nil {
		t.Fatal(err)
	}
}
