package remote

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/assay/assay/internal/learn/form"
	"github.com/assay/assay/internal/web"
)

// vLLM refuses a text that is too long, unless a request asks it to truncate.
var vllm = dialect{
	concurrency: 64, inspect: (*server).chooseModel, takesChats: true,
	usual: []string{form.Chat, form.Qwen, form.Pair},
	routes: map[string]func(*server) route{
		form.Pair: (*server).vllmScore, form.Chat: (*server).vllmClassify, form.Plain: (*server).vllmClassify,
		form.Qwen: (*server).vllmPooling, form.TRL: (*server).vllmPooling, form.Skywork: (*server).vllmPooling,
		form.RLHFlow: (*server).vllmCompletions, form.Shepherd: (*server).vllmCompletions,
	},
}

func (s *server) vllmScore() route {
	return route{s.batch, func(ctx context.Context, texts []text) ([][]float64, error) {
		var reply struct{ Data []ranked }
		question, replies := pairs(texts)
		if err := s.post(ctx, "/score", web.Fields{"text_1": question, "text_2": replies, "use_activation": false}, &reply); err != nil {
			return nil, err
		}
		return s.logitsOf(reply.Data, len(texts))
	}}
}

// vllmBody asks for the logits of a text, which is sent as tokens if the tokenizer is at hand.
func (s *server) vllmBody(t text) (web.Fields, form.Input, error) {
	if s.encoder == nil {
		return web.Fields{"messages": s.messages(t), "add_generation_prompt": false, "use_activation": false}, form.Input{}, nil
	}
	in, err := s.encode(t)
	return web.Fields{"input": [][]int32{in.IDs}, "add_special_tokens": false, "use_activation": false}, in, err
}

func (s *server) vllmClassify() route {
	type result struct {
		indexed
		Label  string
		Logits []number `json:"probs"`
	}
	return oneByOne(func(ctx context.Context, t text) ([]float64, error) {
		body, _, err := s.vllmBody(t)
		if err != nil {
			return nil, err
		}
		got, err := vllmResult[result](ctx, s, "/classify", body)
		if err != nil {
			return nil, err
		}
		head := s.head
		if len(head.Names) == 0 && s.Label == "" && got.Label != "" && len(got.Logits) > 0 {
			// Only the likeliest label is named, but of two that is enough to tell which means right.
			labels, err := head.Labels(len(got.Logits))
			if err != nil {
				return nil, err
			}
			top := 0
			for i, logit := range got.Logits {
				if orNaN(logit) > orNaN(got.Logits[top]) {
					top = i
				}
			}
			labels[top] = got.Label
			head.Names = maps.Collect(slices.All(labels))
		}
		logit, err := s.logit(got.Logits, head)
		return []float64{logit}, err
	})
}

// A row is a head's outputs at one token. A head with one output may give it bare.
type row []number

func (r *row) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, (*[]number)(r))
	}
	*r = make(row, 1)
	return json.Unmarshal(data, &(*r)[0])
}

// vllmPooling takes a row for each step from a model that knows its marker, and otherwise a row for each token.
func (s *server) vllmPooling() route {
	type result struct {
		indexed
		Rows []row `json:"data"`
	}
	return oneByOne(func(ctx context.Context, t text) ([]float64, error) {
		body, in, err := s.vllmBody(t)
		if err != nil {
			return nil, err
		}
		body["task"] = "token_classify"
		got, err := vllmResult[result](ctx, s, "/pooling", body)
		if err != nil {
			return nil, err
		}
		if _, err := checked(slices.Concat(got.Rows...)); err != nil {
			return nil, err
		}
		byToken := in.IDs != nil && len(got.Rows) == len(in.IDs)
		if !byToken && (s.form.Marker == "" || len(got.Rows) != len(t.Steps)) {
			return nil, nonsense("%d scores for %d steps", len(got.Rows), len(t.Steps))
		}
		logits := make([]float64, len(t.Steps))
		for i := range logits {
			at := i
			if byToken {
				at = in.Reads[i]
			}
			if logits[i], err = s.logit(got.Rows[at], s.head); err != nil {
				return nil, err
			}
		}
		return logits, nil
	})
}

// vllmResult returns the result of a request about one text.
func vllmResult[T interface{ place() *int }](ctx context.Context, s *server, path string, body web.Fields) (result T, _ error) {
	var reply struct{ Data []T }
	if err := s.post(ctx, path, body, &reply); err != nil {
		return result, err
	}
	results, err := byIndex(reply.Data, 1)
	if err != nil {
		return result, err
	}
	return results[0], nil
}

// likeliest is how many next tokens are asked for, which is the most that vLLM gives by default.
const likeliest = 20

func (s *server) vllmCompletions() route {
	type choice struct {
		indexed
		LogProbs struct {
			Top []map[string]number `json:"top_logprobs"`
		}
	}
	return s.predicting(func(ctx context.Context, prompts [][]int32, approves, objects int) (pairs [][2]float64, _ error) {
		var reply struct{ Choices []choice }
		body := web.Fields{"prompt": prompts, "max_tokens": 1, "temperature": 0, "logprobs": likeliest, "return_tokens_as_token_ids": true}
		if err := s.post(ctx, s.client.V1+"/completions", body, &reply); err != nil {
			return nil, err
		}
		choices, err := byIndex(reply.Choices, len(prompts))
		for _, c := range choices {
			if err := checkCount(len(c.LogProbs.Top), 1); err != nil {
				return nil, err
			}
			of := func(id int) float64 { return orNaN(c.LogProbs.Top[0][fmt.Sprint("token_id:", id)]) }
			pairs = append(pairs, [2]float64{of(approves), of(objects)})
		}
		return pairs, err
	})
}
