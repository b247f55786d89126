package hub

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/assay/assay/internal/testkit/testenv"
)

func TestARefusalComesBeforeTheWeights(t *testing.T) {
	h := newHub(t)
	_, err := Needs{Check: func(folder string, download bool) error {
		if wantFile(t, filepath.Join(folder, configFile), "{}"); !download {
			t.Error("the weights are said to be here")
		}
		return errors.New("too large")
	}}.Resolve(t.Context(), model, nil)
	if testenv.WantError(t, err, "owner/model: too large"); h.count("model.safetensors") != 0 {
		t.Errorf("the weights were asked for: %q", h.requests)
	}
}

func TestOnlyWhatIsNeededIsFetched(t *testing.T) {
	for _, c := range []struct{ needed, spare []string }{
		{[]string{configFile, "tokenizer.json", "model.safetensors"}, []string{"pytorch_model.bin", "vocab.json"}},
		{[]string{configFile, "vocab.json", "merges.txt", "pytorch_model.bin"}, []string{"tf_model.h5"}},
		{[]string{configFile, "vocab.txt", "pytorch_model.bin.index.json", "1.bin"}, []string{"training_args.bin"}},
		{[]string{adapterFile, "adapter_model.safetensors"}, []string{"adapter_model.bin"}},
	} {
		h, files := newHub(t), map[string]string{}
		for _, name := range append(c.needed, c.spare...) {
			files[name] = `{"weight_map":{"` + name + `":"1.bin"}}`
		}
		h.change(func() { h.commits[firstCommit], h.mirror = files, true })
		folder, err := Resolve(t.Context(), model, nil)
		if entries, _ := os.ReadDir(folder); err != nil || len(entries) != len(c.needed) || holds(folder, c.spare) {
			t.Errorf("fetched %v, %v; want %q", entries, err, c.needed)
		}
		if located, err := Locate(model); located != folder || err != nil {
			t.Errorf("located %q, %v", located, err)
		}
	}
}

func TestATokenizerIsFetchedWithoutTheRest(t *testing.T) {
	for _, c := range []struct{ needed, spare []string }{
		{append([]string{configFile, tokenizerFile}, TokenizerSettings...), []string{"model.safetensors", "vocab.json"}},
		{[]string{configFile, "vocab.json", "merges.txt", "added_tokens.json"}, []string{"modules.json"}},
	} {
		h, files := newHub(t), map[string]string{}
		for _, name := range append(c.needed, c.spare...) {
			files[name] = name
		}
		h.change(func() { h.commits[firstCommit], h.mirror = files, true })
		folder, err := FetchTokenizer(t.Context(), model, nil)
		if entries, _ := os.ReadDir(folder); err != nil || len(entries) != len(c.needed) || holds(folder, c.spare) {
			t.Errorf("fetched %v, %v; want %q", entries, err, c.needed)
		}
	}
}

func TestAMirrorThatRedirectsToTheHub(t *testing.T) {
	h := newHub(t)
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, h.URL+r.URL.Path, http.StatusPermanentRedirect)
	}))
	defer mirror.Close()
	t.Setenv("HF_ENDPOINT", mirror.URL)
	t.Setenv("HF_TOKEN", "made-up")
	h.change(func() {
		h.intercept = func(_ http.ResponseWriter, r *http.Request) bool {
			if r.Header.Get("Authorization") != "" {
				t.Errorf("%s got the mirror's token", r.Host)
			}
			return false
		}
	})
	mustResolve(t)
}

func TestAnExpiredToken(t *testing.T) {
	h := newHub(t)
	t.Setenv("HF_TOKEN", "expired")
	refused := 0
	h.change(func() {
		h.intercept = func(w http.ResponseWriter, r *http.Request) bool {
			if r.Header.Get("Authorization") == "" {
				return false
			}
			refused++
			w.WriteHeader(http.StatusUnauthorized)
			return true
		}
	})
	mustResolve(t)
	h.change(func() {
		if refused != 1 {
			t.Errorf("the token was sent %d times", refused)
		}
	})
	_, err := Resolve(t.Context(), "owner/private", nil)
	testenv.WantError(t, err, "may have expired")
}

// A cache that AutoModel filled has no pooling files, whether or not the model has them.
func TestACacheMustKnowWhatAModelLacks(t *testing.T) {
	for _, mirror := range []bool{false, true} {
		h := newHub(t)
		h.change(func() { h.mirror = mirror })
		needs := Needs{Settled: []string{"modules.json", "1_Pooling/config.json"}}
		folder := mustResolve(t)
		t.Setenv("HF_HUB_OFFLINE", "1")
		if _, err := needs.Resolve(t.Context(), model, nil); err != nil {
			t.Errorf("a file that the model lacks: %v", err)
		}
		if err := os.Remove(filepath.Join(folder, "1_Pooling/config.json")); err != nil {
			t.Fatal(err)
		}
		_, err := needs.Resolve(t.Context(), model, nil)
		testenv.WantError(t, err, "its 1_Pooling/config.json is not in the cache")
		mustResolve(t) // others do not need it
	}
}
