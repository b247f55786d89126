package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/verifier"
)

func post(body string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	check(verifier.Default())(w, httptest.NewRequest(http.MethodPost, "/check", strings.NewReader(body)))
	return w
}

func TestCheck(t *testing.T) {
	w := post(`{"question": "Jo has 16 eggs. She eats 3 and sells 4. How many are left?",
		"solutions": ["16 - 3 - 4 = 8. The answer is 8.", "16 - 3 - 4 = 9. The answer is 9."]}`)
	var got []verdict
	if err := json.Unmarshal(w.Body.Bytes(), &got); err != nil || len(got) != 2 {
		t.Fatalf("%v: %s", err, w.Body)
	}
	if got[0].Score >= got[1].Score || !slices.Equal(got[0].Faults, []string{"16 - 3 - 4 is 9, not 8"}) {
		t.Errorf("%+v", got)
	}
	if w := post("{"); w.Code != http.StatusBadRequest {
		t.Errorf("broken JSON got %d", w.Code)
	}
}
