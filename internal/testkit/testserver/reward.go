package testserver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/assay/assay/tokenize"
)

// More kinds, which only score.
const (
	TEI      Kind = "tei"
	Reranker Kind = "reranker" // the real llama-server that has a cross-encoder
)

// A Head is what a reward model gives.
type Head int

// The heads.
const (
	PairHead  Head = iota // logits for two texts; the model has no chat template
	ChatHead              // logits for one text
	StepHead              // logits at each <extra_0>
	TokenHead             // logits at each token
	NextToken             // a language model, whose likely tokens are + and -
)

// RewardConfig describes a stand-in for a server of reward models. Its model finds a text right, with a logit of 2, unless the
// text so far holds "plums", which makes that -2.
type RewardConfig struct {
	Kind   Kind
	Head   Head
	Labels []string // the last means right, unless Good is set; the default is one label
	Good   string
	Files  string // the folder of its tokenizer, which is also its name
	Key    string
	Window int // in bytes; the default is 4096

	Truncates bool // SGLang was started with --allow-auto-truncate

	// Tamper may change the body of a reply that has scores.
	Tamper func(reply string) string
}

// A RewardServer is a stand-in on a loopback port.
type RewardServer struct {
	RewardConfig
	URL string

	tokenizer *tokenize.Tokenizer
	mu        sync.Mutex
	read      []string
}

// StartRewards runs a stand-in until the test ends.
func StartRewards(t testing.TB, c RewardConfig) *RewardServer {
	t.Helper()
	if c.Window = cmp.Or(c.Window, 4096); c.Labels == nil {
		c.Labels = []string{"LABEL_0"}
	}
	s := &RewardServer{RewardConfig: c}
	if c.Files != "" {
		data, err := tokenize.ReadFolder(os.DirFS(c.Files))
		if err == nil {
			s.tokenizer, err = tokenize.Parse(data)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	s.URL = listen(t, s)
	return s
}

// Read returns the texts that the model has read.
func (s *RewardServer) Read() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.read)
}

// rewardBody holds the fields of every route's request.
type rewardBody struct {
	Model    string
	Messages []struct{ Role, Content string }
	Input    [][]int32
	InputIDs []int32 `json:"input_ids"`
	Inputs   [][]string
	Query    json.RawMessage
	Prompt   json.RawMessage
	Items    [][]int32
	First    string   `json:"text_1"`
	Seconds  []string `json:"text_2"`

	Documents, Texts []string

	Task       string
	Activation *bool      `json:"use_activation"`
	Raw        bool       `json:"raw_scores"`
	Truncate   *bool      `json:"truncate"`
	Labels     []int32    `json:"label_token_ids"`
	Bias       [][2]int32 `json:"logit_bias"`
	AsIDs      bool       `json:"return_tokens_as_token_ids"`
}

func (s *RewardServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var b rewardBody
	var reply any
	switch answer := s.rewardRoutes()[r.URL.Path]; {
	case s.Key != "" && r.Header.Get("Authorization") != "Bearer "+s.Key:
		reply = &fault{status: http.StatusUnauthorized, message: "Invalid key: " + r.Header.Get("Authorization")}
	case answer == nil:
		reply = &fault{status: http.StatusNotFound, message: "Not Found"}
	case r.Method == http.MethodPost && json.NewDecoder(r.Body).Decode(&b) != nil:
		reply = invalid("the body is malformed")
	case s.Kind == VLLM && b.Model != "" && b.Model != s.name():
		reply = &fault{status: http.StatusNotFound, message: "The model `" + b.Model + "` does not exist."}
	default:
		reply = answer(&b)
	}
	failure, failed := reply.(*fault)
	if failed {
		w.WriteHeader(failure.status)
		if reply = (object{"error": object{"message": failure.message}}); s.Kind == TEI {
			reply = object{"error": failure.message, "error_type": "Validation"}
		}
	}
	data, _ := json.Marshal(reply)
	if s.Tamper != nil && !failed && r.Method == http.MethodPost {
		data = []byte(s.Tamper(string(data)))
	}
	_, _ = w.Write(data)
}

func (s *RewardServer) name() string { return cmp.Or(s.Files, "tiny") }

// take has the model read a text, unless it is too long.
func (s *RewardServer) take(text string) *fault {
	if len(text) > s.Window {
		return map[Kind]*fault{
			VLLM:   invalid(fmt.Sprintf("This model's maximum context length is %d tokens. However, your request has more.", s.Window)),
			SGLang: invalid(fmt.Sprintf("The input (%d tokens) is longer than the model's context length (%d tokens).", len(text), s.Window)),
			TEI:    {status: http.StatusUnprocessableEntity, message: fmt.Sprintf("`inputs` must have less than %d tokens.", s.Window)},
			LlamaCpp: {
				status: http.StatusInternalServerError, message: "input is too large to process. increase the physical batch size",
			},
		}[s.Kind]
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.read = append(s.read, text)
	return nil
}

func rewardOf(text string) float64 {
	if strings.Contains(text, "plums") {
		return -2
	}
	return 2
}

// outputs returns the head's logits, or else their sigmoid or softmax.
func (s *RewardServer) outputs(text string, raw bool) []float64 {
	outputs, good := make([]float64, len(s.Labels)), len(s.Labels)-1
	if s.Good != "" {
		good = slices.Index(s.Labels, s.Good)
	}
	if outputs[good] = rewardOf(text); raw {
		return outputs
	}
	sum := math.Exp(outputs[good]) + float64(max(len(outputs)-1, 1))
	for i, logit := range outputs {
		outputs[i] = math.Exp(logit) / sum
	}
	return outputs
}

// verdicts returns the log-probabilities with which a language model goes on with + and with -, by their tokens.
func (s *RewardServer) verdicts(text string) map[int32]float64 {
	logProbs := map[int32]float64{}
	for sign, logit := range map[string]float64{"+": rewardOf(text), "-": -rewardOf(text)} {
		for _, spelling := range []string{sign, " " + sign} {
			tokens := s.tokenizer.EncodeLiteral(spelling)
			logProbs[tokens[len(tokens)-1].ID] = -math.Log1p(math.Exp(-logit)) - 1
		}
	}
	return logProbs
}

// choice returns the chances of two tokens, if no other may come.
func (s *RewardServer) choice(text string, a, b int32) []float64 {
	first, second := math.Exp(s.verdicts(text)[a]), math.Exp(s.verdicts(text)[b])
	return []float64{first / (first + second), second / (first + second)}
}

func (s *RewardServer) decode(ids []int32) string { return s.tokenizer.Decode(ids) }
