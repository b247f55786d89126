package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/hub"
	"github.com/assay/assay/internal/learn/form"
	"github.com/assay/assay/tokenize"
)

const configFile = "config.json"

// unsuitedFiles are those of a model that cannot have the form, such as one without a chat template.
type unsuitedFiles struct{ error }

// readFiles reads all of the model but its weights.
func (s *server) readFiles(ctx context.Context) error {
	name := cmp.Or(s.Files, s.source, s.Model)
	files, err := s.find(ctx, name)
	if err == nil {
		err = s.readConfig(files)
	}
	if err == nil && s.form.Name != form.Pair {
		err = s.readTokenizer(files)
	}
	switch {
	case err == nil:
		return nil
	case s.Files == "": // the name is the server's, and may hold anything
		return fmt.Errorf("the form %s needs the model's tokenizer, so give its Hugging Face name or its folder with "+
			"--model-files (Settings.Files): %s", s.form.Name, s.client.Quote(err.Error()))
	}
	return fmt.Errorf("%s: %w", name, err)
}

func (s *server) find(ctx context.Context, name string) (fs.FS, error) {
	if name == "" {
		return nil, errors.New("the server does not name it")
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return os.DirFS(name), nil
	}
	folder, err := hub.FetchTokenizer(ctx, name, func(file string, done, total int64) {
		if s.Progress != nil {
			s.Progress(assay.Progress{Stage: "downloading " + file, Done: float64(done) / float64(max(1, done, total))})
		}
	})
	return os.DirFS(folder), err
}

func (s *server) readConfig(files fs.FS) error {
	var config struct {
		form.Head

		Padding *int32 `json:"pad_token_id"`
	}
	data, err := fs.ReadFile(files, configFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err = cmp.Or(err, json.Unmarshal(data, &config)); err != nil {
		return fmt.Errorf("%s: %w", configFile, err)
	}
	if len(s.head.Names) > 0 { // the server's own, by which it labels its results
		config.Names = s.head.Names
	}
	s.head, s.padding = config.Head, config.Padding
	return nil
}

func (s *server) readTokenizer(files fs.FS) error {
	data, err := tokenize.ReadFolder(files)
	if err != nil {
		return err
	}
	tokenizer, err := tokenize.Parse(data)
	if err != nil {
		return err
	}
	if s.encoder, err = form.NewEncoder(s.form, tokenizer, files); err != nil {
		return unsuitedFiles{err}
	}
	return nil
}

// encode returns a text's tokens. A server reads a whole solution's verdict at the last of them, where transformers passes
// over padding, which is often also the end-of-text token.
func (s *server) encode(t text) (form.Input, error) {
	in, err := s.encoder.Encode(t.Text)
	for !s.form.Stepwise && s.padding != nil && len(in.IDs) > 1 && in.IDs[len(in.IDs)-1] == *s.padding {
		in.IDs = in.IDs[:len(in.IDs)-1]
	}
	return in, err
}

// predicting returns the route of a language model that gives its verdict on a step by the next token. The function ask gets
// the tokens up to each step's end, and returns for each the log-probabilities of the token that approves and of the one that
// objects.
func (s *server) predicting(ask func(ctx context.Context, prompts [][]int32, approves, objects int) ([][2]float64, error)) route {
	return oneByOne(func(ctx context.Context, t text) (logits []float64, _ error) {
		verdict, unfit := s.encoder.Verdict()
		in, err := s.encode(t)
		if err = cmp.Or(unfit, err); err != nil {
			return nil, err
		}
		prompts := make([][]int32, len(in.Reads))
		for i, read := range in.Reads {
			prompts[i] = in.IDs[:read+1]
		}
		pairs, err := ask(ctx, prompts, verdict.For[0], verdict.Against[0])
		for _, pair := range pairs {
			logit, unusable := oddsOf(pair)
			logits, err = append(logits, logit), cmp.Or(err, unusable)
		}
		return logits, err
	})
}
