package remote

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/assay/assay/internal/learn/form"
	"github.com/assay/assay/internal/web"
)

var sglang = dialect{
	concurrency: 64, inspect: (*server).inspectSGLang,
	usual: []string{form.Chat},
	routes: map[string]func(*server) route{
		form.Chat: (*server).sglangClassify, form.Plain: (*server).sglangClassify,
		form.RLHFlow: (*server).sglangScore, form.Shepherd: (*server).sglangScore,
	},
}

func (s *server) inspectSGLang(ctx context.Context) error {
	if err := s.chooseModel(ctx); err != nil {
		return err
	}
	var info struct {
		Model     string `json:"model_path"`
		Tokenizer string `json:"tokenizer_path"`
		Truncates bool   `json:"allow_auto_truncate"`
	}
	err := s.client.Ask(ctx, "/server_info", nil, &info)
	if web.Absent(err) { // its name in older versions
		err = s.client.Ask(ctx, "/get_server_info", nil, &info)
	}
	switch s.source = cmp.Or(info.Tokenizer, info.Model); {
	case info.Truncates:
		return errors.New("it was started with --allow-auto-truncate, so it would score long solutions without their ends")
	case web.Absent(err):
		return nil
	}
	return err
}

// sglangClassify does not use /v1/classify, whose softmax makes every lone reward 1.
func (s *server) sglangClassify() route {
	return oneByOne(func(ctx context.Context, t text) ([]float64, error) {
		var reply struct {
			Logits row `json:"embedding"`
			Meta   struct {
				Tokens int `json:"prompt_tokens"`
			} `json:"meta_info"`
		}
		in, err := s.encode(t)
		if err == nil {
			err = s.client.Ask(ctx, "/classify", web.Fields{"input_ids": in.IDs}, &reply)
		}
		if err != nil {
			return nil, err
		}
		if read := reply.Meta.Tokens; read > 0 && read < len(in.IDs) {
			return nil, nonsense("about %d of the text's %d tokens", read, len(in.IDs))
		}
		logit, err := s.logit(reply.Logits, s.head)
		return []float64{logit}, err
	})
}

func (s *server) sglangScore() route {
	return s.predicting(func(ctx context.Context, prompts [][]int32, approves, objects int) (pairs [][2]float64, _ error) {
		items := make([][]int32, len(prompts))
		for i, prompt := range prompts {
			items[i] = prompt[1:] // the server puts the query before each
		}
		var reply struct{ Scores [][]number }
		body := web.Fields{"query": prompts[0][:1], "items": items, "label_token_ids": []int{approves, objects}, "apply_softmax": true}
		if err := s.post(ctx, s.client.V1+"/score", body, &reply); err != nil {
			return nil, err
		}
		for _, chances := range reply.Scores {
			if len(chances) != 2 || !(orNaN(chances[0]) >= 0 && orNaN(chances[1]) >= 0) {
				return nil, nonsense("not the chances of two tokens")
			}
			pairs = append(pairs, [2]float64{math.Log(*chances[0]), math.Log(*chances[1])})
		}
		return pairs, checkCount(len(pairs), len(prompts))
	})
}
