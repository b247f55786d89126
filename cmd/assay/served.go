package main

import (
	"cmp"
	"errors"

	"github.com/spf13/pflag"

	"github.com/assay/assay/cmd/assay/internal/run"
)

// scorerFlags declares all that describes a scorer but its name, wherever it runs, and returns their check.
func scorerFlags(f *pflag.FlagSet, m *run.Model) (check func() error) {
	checkForm, s := formFlags(f, m), &m.Server
	f.StringVar(&m.StateCache, "state-cache", "", "a `folder` in which a model on a frozen base keeps and finds that base's states")
	f.StringVar((*string)(&s.API), "model-api", "", "the `API` of a scorer at a URL: vllm, sglang, llamacpp or tei;\n"+
		"or judge, to ask any chat model, there or here, for the first wrong step")
	var retries *int
	forServer := declared(f, func() {
		f.StringVar(&s.Model, "model-name", "", "the server's `name` for the scorer (default: its only one)")
		f.StringVar(&s.Files, "model-files", "", "the Hugging Face `name` or the folder of a served scorer, for its tokenizer and config")
		f.IntVar(&s.Concurrency, "model-concurrency", 0, "requests to the scorer's server at once (default: by the server)")
		f.DurationVar(&s.Timeout, "model-timeout", 0, "give up on a request to the scorer's server after this long (default 10m)")
		retries = f.Int("model-retries", 2, "further tries of a request to the scorer's server")
	})
	forJudge := declared(f, func() {
		f.IntVar(&m.Judge.Votes, "judge-votes", 1, "reviews of each solution by a judge; a score is the share that find no error")
		f.IntVar(&m.Judge.MaxTokens, "judge-tokens", 1024, "the most tokens of a judge's review")
	})
	return func() error {
		s.Retries = cmp.Or(*retries, -1) // the library's 0 means its default
		var forPlace error
		switch onServer := run.IsURL(m.Name); {
		case *retries < 0:
			return errors.New("--model-retries cannot be negative")
		case onServer && s.API == "":
			return errors.New("a scorer at a URL needs --model-api: vllm, sglang, llamacpp, tei or judge")
		case s.API == run.JudgeAPI && (m.Name == "" || m.Name == run.BuiltIn):
			return errors.New("--model-api judge needs a chat model: a server's URL, a Hugging Face name or a folder")
		case onServer && !f.Changed("generator"):
			forPlace = refuse(f, "is for a model in this process, not a server", "precision")
		case !onServer && s.API != run.JudgeAPI:
			forServer = append(forServer, "model-api")
			fallthrough
		case !onServer:
			forPlace = refuse(f, "needs a server: name the scorer by a URL that starts with http:// or https://", forServer...)
		}
		forKind := refuse(f, "needs --model-api judge", forJudge...)
		if s.API == run.JudgeAPI {
			forKind = refuse(f, "is for a reward model, not a judge", "model-form", "model-label", "model-separator", "model-files")
		}
		return cmp.Or(oneOf("model-api", string(s.API), "vllm", "sglang", "llamacpp", "tei", run.JudgeAPI), forPlace, forKind,
			checkForm(), positive(f, "model-concurrency", "model-timeout", "judge-votes", "judge-tokens"))
	}
}
