package remote

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/assay/assay/internal/learn/form"
	"github.com/assay/assay/internal/web"
)

// Text Embeddings Inference drops the end of a long text, unless each request tells it not to.
var tei = dialect{
	concurrency: 4, inspect: (*server).inspectTEI,
	usual:  []string{form.Pair},
	routes: map[string]func(*server) route{form.Pair: (*server).teiRoute},
}

func (s *server) inspectTEI(ctx context.Context) error {
	var info struct {
		Model string `json:"model_id"`
		Batch int    `json:"max_client_batch_size"`
		Type  struct {
			Classifier, Reranker *form.Head
			Embedding            any
		} `json:"model_type"`
	}
	switch err := s.client.Ask(ctx, "/info", nil, &info); {
	case err != nil && !web.Absent(err):
		return err
	case info.Type.Embedding != nil:
		return errors.New("its model gives embeddings, and is no classifier or reranker")
	}
	s.Model, s.head = cmp.Or(info.Model, s.Model), *cmp.Or(info.Type.Classifier, info.Type.Reranker, &form.Head{})
	if info.Batch > 0 {
		s.batch = min(s.batch, info.Batch)
	}
	return nil
}

func (s *server) teiRoute() route {
	if len(s.head.Names) > 1 {
		return route{s.batch, s.teiPredict}
	}
	return route{s.batch, s.teiRerank}
}

func (s *server) teiRerank(ctx context.Context, texts []text) ([][]float64, error) {
	var results []ranked
	question, replies := pairs(texts)
	body := web.Fields{"query": question, "texts": replies, "raw_scores": true, "truncate": false}
	if err := s.client.Ask(ctx, "/rerank", body, &results); err != nil {
		return nil, err
	}
	return s.logitsOf(results, len(texts))
}

// teiPredict gets its results in the order of the texts, but the labels of each in the order of their scores.
func (s *server) teiPredict(ctx context.Context, texts []text) (logits [][]float64, _ error) {
	var inputs [][2]string
	question, replies := pairs(texts)
	for _, reply := range replies {
		inputs = append(inputs, [2]string{question, reply})
	}
	var results [][]struct {
		Label string
		Score number
	}
	if err := s.client.Ask(ctx, "/predict", web.Fields{"inputs": inputs, "raw_scores": true, "truncate": false}, &results); err != nil {
		return nil, err
	}
	labels, err := s.head.Labels(s.head.Outputs())
	if err != nil {
		return nil, err
	}
	for _, scores := range results {
		outputs := make([]number, len(labels))
		for _, score := range scores {
			if i := slices.Index(labels, score.Label); i >= 0 {
				outputs[i] = score.Score
			}
		}
		logit, err := s.logit(outputs, s.head)
		if err = cmp.Or(checkCount(len(scores), len(outputs)), err); err != nil {
			return nil, err
		}
		logits = append(logits, []float64{logit})
	}
	return logits, checkCount(len(logits), len(texts))
}
