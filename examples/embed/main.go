// Embed scores solutions inside a plain HTTP handler, as part of a service of your own would.
//
//	go run ./examples/embed
//	curl 127.0.0.1:8080/check -d '{"question": "What is 16 - 3 - 4?", "solutions": ["16 - 3 - 4 = 8. The answer is 8."]}'
package main

import (
	"encoding/json"
	"flag"
	"log"
	"net/http"
	"time"

	"github.com/assay/assay"
	"github.com/assay/assay/verifier"
)

func main() {
	address := flag.String("addr", "127.0.0.1:8080", "where to listen")
	flag.Parse()

	// One model serves every request: it is safe for concurrent use, and bounds its own memory.
	http.Handle("POST /check", check(verifier.Default()))
	server := &http.Server{Addr: *address, ReadTimeout: 30 * time.Second}
	log.Print("listening on ", *address)
	log.Fatal(server.ListenAndServe())
}

type request struct {
	Question  string   `json:"question"`
	Solutions []string `json:"solutions"`
}

type verdict struct {
	Score     float64  `json:"score"`
	WrongStep string   `json:"wrong_step,omitempty"`
	Faults    []string `json:"faults,omitempty"`
}

func check(scorer assay.Scorer) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var in request
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<20)).Decode(&in); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		solutions := make([]assay.Solution, len(in.Solutions))
		for i, text := range in.Solutions {
			solutions[i].Text = text
		}

		// With the request's context, scoring stops when the client leaves.
		scores, err := scorer.Score(r.Context(), assay.Problem{Question: in.Question}, solutions)
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}

		verdicts := make([]verdict, len(scores))
		for i, score := range scores {
			verdicts[i].Score = score.Value
			if first := score.FirstError(); first >= 0 {
				verdicts[i].WrongStep, verdicts[i].Faults = score.Steps[first].Text, score.Steps[first].Faults
			}
		}
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(verdicts); err != nil {
			log.Print(err)
		}
	}
}
