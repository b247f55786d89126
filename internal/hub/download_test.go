package hub

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/assay/assay/internal/testkit/testenv"
)

var weightsBlob = "blobs/" + etagOf("model.safetensors", weights)

// sendPart promises the rest of the weights and sends a thousand bytes.
func sendPart(w http.ResponseWriter, r *http.Request) {
	from := 0
	if _, err := fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-", &from); err == nil {
		w.Header().Set("Content-Range", fmt.Sprintf("bytes %d-%d/%d", from, len(weights)-1, len(weights)))
		w.WriteHeader(http.StatusPartialContent)
	}
	fmt.Fprint(w, weights[from:from+1000])
	_ = http.NewResponseController(w).Flush()
}

func TestBrokenDownloadsGoOn(t *testing.T) {
	h := newHub(t)
	h.onWeights(2*attempts, sendPart) // more breaks than attempts: each one advances
	var last int64
	folder, err := resolve(t, func(file string, done, total int64) {
		if file == "model.safetensors" {
			if done < last || total != int64(len(weights)) {
				t.Errorf("progress went from %d to %d of %d", last, done, total)
			}
			last = done
		}
	})
	if err != nil || last != int64(len(weights)) || h.count("bytes=8000-") == 0 {
		t.Fatalf("%v after %d bytes and %q", err, last, h.requests)
	}
	wantFile(t, filepath.Join(folder, "model.safetensors"), weights)
}

func TestPartialFiles(t *testing.T) {
	whole := func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, weights) }
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	for name, c := range map[string]struct {
		partial   string
		first     http.HandlerFunc
		downloads int
	}{
		"sound":          {weights[:4000], nil, 1},
		"whole":          {weights, nil, 0},
		"damaged":        {"wrong", nil, 2},
		"too long":       {weights + "!", nil, 1},
		"range ignored":  {weights[:4000], whole, 1},
		"range refused":  {weights[:4000], status(http.StatusRequestedRangeNotSatisfiable), 2},
		"another range":  {weights[:4000], status(http.StatusPartialContent), 2},
		"storage is ill": {"", status(http.StatusServiceUnavailable), 2},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHub(t)
			writeFile(t, h.path(weightsBlob+".incomplete"), c.partial)
			if c.first != nil {
				h.onWeights(1, c.first)
			}
			mustResolve(t)
			// A download is two requests, one to each server.
			if got := h.count("GET /"+model+"/resolve/"+firstCommit+"/model.safetensors") / 2; got != c.downloads {
				t.Errorf("%d downloads, want %d", got, c.downloads)
			}
		})
	}
}

func TestWrongBytesAreNeverKept(t *testing.T) {
	h := newHub(t)
	h.onWeights(-1, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "x"+weights[1:]) })
	_, err := resolve(t, nil)
	testenv.WantError(t, err, "model.safetensors: the download does not match its checksum")
	for _, name := range []string{weightsBlob, weightsBlob + ".incomplete", "refs/main"} {
		if _, err := os.Stat(h.path(name)); err == nil {
			t.Errorf("%s exists", name)
		}
	}
}

func TestServerThatNeverFinishes(t *testing.T) {
	h := newHub(t)
	h.onWeights(-1, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, weights[:1000]) })
	_, err := resolve(t, nil)
	testenv.WantError(t, err, "broken off after 1000 of 10000 bytes")
}

func stall(w http.ResponseWriter, r *http.Request) {
	sendPart(w, r)
	<-r.Context().Done()
}

func TestStalledDownloadGoesOn(t *testing.T) {
	h := newHub(t)
	t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "0.5")
	h.onWeights(1, stall)
	mustResolve(t)
}

func TestCancellingKeepsWhatArrived(t *testing.T) {
	h := newHub(t)
	h.onWeights(1, stall)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Resolve(ctx, model, func(_ string, done, _ int64) {
		if done == 1000 {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v", err)
	}
	wantFile(t, h.path(weightsBlob+".incomplete"), weights[:1000])
	mustResolve(t)
}

func TestConcurrentCallersDownloadOnce(t *testing.T) {
	h := newHub(t)
	var group sync.WaitGroup
	for range 6 {
		group.Go(func() {
			folder, err := resolve(t, nil)
			if err != nil {
				t.Error(err)
			}
			wantFile(t, filepath.Join(folder, "model.safetensors"), weights)
		})
	}
	group.Wait()
	if got := h.count("GET"); got != 5 { // four files and one redirect
		t.Errorf("%d requests for contents, want 5", got)
	}
}
