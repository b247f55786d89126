package hub

import (
	"errors"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit/testenv"
)

func TestCacheLayoutIsPythons(t *testing.T) {
	h := newHub(t)
	folder := mustResolve(t)
	if want := h.path("snapshots/" + firstCommit); folder != want {
		t.Errorf("folder %s, want %s", folder, want)
	}
	wantFile(t, h.path("refs/main"), firstCommit)
	wantFile(t, h.path("blobs/"+etagOf("model.safetensors", weights)), weights)
	wantFile(t, h.path(".no_exist/"+firstCommit+"/modules.json"), "")
	link, err := os.Readlink(filepath.Join(folder, "1_Pooling/config.json"))
	if runtime.GOOS != "windows" && link != "../../../blobs/"+etagOf("", "mean") {
		t.Errorf("link to %q, %v", link, err)
	}
	h.change(func() {})
	if mustResolve(t); h.count("HEAD") != 1 || h.count("GET") != 0 {
		t.Errorf("a cached model took %q", h.requests)
	}
	h.change(func() {})
	if _, err := Resolve(t.Context(), model+"@"+firstCommit, nil); err != nil || h.count("/resolve") != 0 {
		t.Errorf("a cached commit took %q, %v", h.requests, err)
	}
}

func TestMirror(t *testing.T) {
	h := newHub(t)
	h.change(func() { h.mirror = true })
	mustResolve(t)
	if _, err := os.Stat(h.path(".no_exist")); err == nil {
		t.Error("a mirror's bare 404 was recorded as the Hub's word")
	}
}

func TestCacheServesWhenTheHubCannot(t *testing.T) {
	h := newHub(t)
	t.Setenv("HF_HUB_OFFLINE", "Yes")
	_, err := Resolve(t.Context(), model, nil)
	if testenv.WantError(t, err, "offline mode is on"); h.count("/resolve") != 0 {
		t.Error("offline mode made a request")
	}
	t.Setenv("HF_HUB_OFFLINE", "0")
	mustResolve(t)
	h.change(func() {
		h.intercept = func(w http.ResponseWriter, _ *http.Request) bool {
			w.WriteHeader(http.StatusBadGateway)
			return true
		}
	})
	mustResolve(t)
	t.Setenv("TRANSFORMERS_OFFLINE", "1")
	if mustResolve(t); h.count("/resolve") != 1 {
		t.Errorf("want one failed request and no retry, got %q", h.requests)
	}
	t.Setenv("TRANSFORMERS_OFFLINE", "")
	h.change(func() {
		h.intercept = func(http.ResponseWriter, *http.Request) bool { panic(http.ErrAbortHandler) }
	})
	mustResolve(t)
	if err := os.Remove(h.path("blobs/" + etagOf("", "tokens"))); err != nil {
		t.Fatal(err)
	}
	_, err = resolve(t, nil)
	testenv.WantError(t, err, "cannot reach")
}

func TestOneCommitForAllFiles(t *testing.T) {
	h := newHub(t)
	h.change(func() {
		h.commits[secondCommit] = maps.Clone(h.commits[firstCommit])
		h.commits[secondCommit]["tokenizer.json"] = "newer"
		h.intercept = func(_ http.ResponseWriter, r *http.Request) bool {
			if r.Method == http.MethodGet {
				h.head = secondCommit // someone pushes during our download
			}
			return false
		}
	})
	wantFile(t, filepath.Join(mustResolve(t), "tokenizer.json"), "tokens")
	h.change(func() {})
	wantFile(t, filepath.Join(mustResolve(t), "tokenizer.json"), "newer")
	if wantFile(t, h.path("refs/main"), secondCommit); h.count("GET") != 1 {
		t.Errorf("only the changed file should be fetched, got %q", h.requests)
	}
	if _, err := Resolve(t.Context(), model+"@refs/pr/1", nil); err != nil {
		t.Error(err)
	}
	wantFile(t, h.path("refs/refs/pr/1"), secondCommit)
}

func TestShards(t *testing.T) {
	h := newHub(t)
	files := h.commits[firstCommit]
	h.change(func() {
		delete(files, "model.safetensors")
		files["model.safetensors.index.json"] = `{"weight_map":{"a":"1.safetensors","b":"2.safetensors","c":"1.safetensors"}}`
		files["1.safetensors"], files["2.safetensors"] = "one", "two"
	})
	folder, err := Resolve(t.Context(), model, nil)
	if err != nil {
		t.Fatal(err)
	}
	wantFile(t, filepath.Join(folder, "1.safetensors"), "one")
	wantFile(t, filepath.Join(folder, "2.safetensors"), "two")
	writeFile(t, filepath.Join(folder, "model.safetensors.index.json"), `{"weight_map":{"a":"../outside"}}`)
	_, err = Resolve(t.Context(), model, nil)
	testenv.WantError(t, err, "not a safe file name")
}

func TestWhatIsMissingIsNamed(t *testing.T) {
	h := newHub(t)
	h.change(func() { delete(h.commits[firstCommit], "model.safetensors") })
	t.Chdir(t.TempDir())
	for name, want := range map[string]string{
		"./models/mine":    `there is no folder "./models/mine", and it is not a Hugging Face name`,
		"a/b/c":            "there is no folder",
		"":                 "there is no folder",
		model + "@../main": "not a branch",
		"models/mine":      `there is no folder "models/mine", and as a Hugging Face model: 127.0.0.1`,
		model + "@v9":      `no revision "v9"`,
		model:              "owner/model: it has no model.safetensors (only safetensors",
	} {
		_, err := Resolve(t.Context(), name, nil)
		if testenv.WantError(t, err, want); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%q: %v does not match fs.ErrNotExist", name, err)
		}
	}
	writeFile(t, "owner/model/config.json", "{}")
	if folder, err := Resolve(t.Context(), model, nil); folder != model || err != nil {
		t.Errorf("an existing folder gave %q, %v", folder, err)
	}
	_, err := Resolve(t.Context(), "owner/model/config.json", nil)
	testenv.WantError(t, err, "is a file")
}

func TestBadDescriptions(t *testing.T) {
	for _, c := range []struct {
		header, value string
		status        int
		want          string
	}{
		{"X-Repo-Commit", "../up", http.StatusOK, "not a commit"},
		{"ETag", `"../up"`, http.StatusOK, "not a usable ETag"},
		{"X-Linked-Size", "-1", http.StatusOK, "no size"},
		{"X-Error-Code", "GatedRepo", http.StatusForbidden, "accept its terms"},
		{"Retry-After", "3600", http.StatusTooManyRequests, "a wait of 1h"},
		{"RateLimit", `"resolvers";r=0;t=240`, http.StatusTooManyRequests, "a wait of 4m"},
		{"RateLimit", `"resolvers";r=9;t=240`, http.StatusServiceUnavailable, "after 4 tries"},
		{"Location", "/again", http.StatusFound, "too many redirects"},
	} {
		h := newHub(t)
		h.change(func() {
			h.intercept = func(w http.ResponseWriter, _ *http.Request) bool {
				maps.Copy(w.Header(), http.Header{"X-Repo-Commit": {firstCommit}, "Etag": {`"1"`}, "Content-Length": {"2"}})
				w.Header().Set(c.header, c.value)
				w.WriteHeader(c.status)
				return true
			}
		})
		_, err := resolve(t, nil)
		testenv.WantError(t, err, c.want)
		if made, _ := os.ReadDir(h.cache); len(made) > 0 {
			t.Errorf("%s: %s left %v in the cache", c.header, c.value, made)
		}
	}
}

func TestRenamedModel(t *testing.T) {
	h := newHub(t)
	h.change(func() {
		h.intercept = func(w http.ResponseWriter, r *http.Request) bool {
			rest, old := strings.CutPrefix(r.URL.Path, "/former/")
			if old {
				http.Redirect(w, r, "/"+model+"/"+rest, http.StatusTemporaryRedirect)
			}
			return old
		}
	})
	folder, err := Fetch(t.Context(), "former", nil, []string{"absent.txt", "model.safetensors"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	wantFile(t, filepath.Join(folder, "model.safetensors"), weights)
}

func TestTokenGoesOnlyToTheHub(t *testing.T) {
	h := newHub(t)
	writeFile(t, filepath.Join(os.Getenv("HF_HOME"), "token"), "made-up\n")
	h.change(func() {
		h.intercept = func(_ http.ResponseWriter, r *http.Request) bool {
			if got := r.Header.Get("Authorization"); h.isStorage(r) && got != "" || !h.isStorage(r) && got != "Bearer made-up" {
				t.Errorf("%s%s got authorisation %q", r.Host, r.URL, got)
			}
			return false
		}
	})
	mustResolve(t)
}

func TestEnvironment(t *testing.T) {
	clearEnvironment(t)
	home := t.TempDir()
	t.Setenv("HOME", "")
	t.Setenv("USERPROFILE", "")
	_, err := newClient()
	testenv.WantError(t, err, "set HF_HOME")
	t.Setenv("USERPROFILE", home)
	for _, c := range []struct{ name, value, want string }{ // each overrides those before it
		{"HOME", home, ".cache/huggingface/hub"},
		{"XDG_CACHE_HOME", home + "/x", "x/huggingface/hub"},
		{"HF_HOME", "~/h", "h/hub"},
		{"HUGGINGFACE_HUB_CACHE", "$HOME/old", "old"},
		{"HF_HUB_CACHE", home + "/new", "new"},
	} {
		t.Setenv(c.name, c.value)
		if got, err := newClient(); err != nil || filepath.Clean(got.root) != filepath.Join(home, c.want) {
			t.Errorf("with %s: %+v, %v", c.name, got, err)
		}
	}
	t.Setenv("HF_ENDPOINT", "no-scheme")
	_, err = newClient()
	testenv.WantError(t, err, "HF_ENDPOINT")
}

func FuzzParseRepo(f *testing.F) {
	for _, seed := range []string{"gpt2", model + "@refs/pr/1", "../a", "a/b@..", `a\b`, "a--b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if r, err := parseRepo(text); err == nil && (!filepath.IsLocal(r.revision) || !filepath.IsLocal("x"+r.name)) {
			t.Errorf("%q gave %+v", text, r)
		}
	})
}
