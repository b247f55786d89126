package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/internal/learn/form"
	"github.com/assay/assay/internal/learn/steptext"
	"github.com/assay/assay/internal/web"
)

// A dialect is what is known of a make of server.
type dialect struct {
	concurrency int
	inspect     func(*server, context.Context) error // finds out about the model
	routes      map[string]func(*server) route       // by form
	usual       []string                             // the forms that are tried in turn, if none is named
	takesChats  bool                                 // it applies the model's chat template itself
}

var dialects = map[API]dialect{VLLM: vllm, SGLang: sglang, LlamaCpp: llamaCpp, TEI: tei}

// A server is a model on a server, bound to one form.
type server struct {
	Settings
	client *web.Client
	head   form.Head // as far as it is known
	batch  int       // the most texts in a request
	source string    // where the server says that the model's files are

	encoder *form.Encoder // nil if the server is sent text
	form    form.Form
	padding *int32
}

// Open asks the server at baseURL about its model, and has it score a small example, so that a server that cannot score
// says so at once.
func Open(ctx context.Context, baseURL string, s Settings) (*Scorer, error) {
	d, known := dialects[s.API]
	switch {
	case !known:
		return nil, fmt.Errorf("the API is %q, but must be one of %q", s.API, slices.Sorted(maps.Keys(dialects)))
	case s.Concurrency < 0 || s.Timeout < 0:
		return nil, errors.New("the concurrency and the timeout cannot be negative")
	case s.Form != "" && d.routes[s.Form] == nil:
		if _, err := form.Find(s.Form); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("%w: the %s API cannot serve the form %s, only %s",
			errors.ErrUnsupported, s.API, s.Form, strings.Join(slices.Sorted(maps.Keys(d.routes)), ", "))
	}
	client, err := web.NewClient(baseURL, web.Settings{Timeout: s.Timeout, Retries: s.Retries, Transport: s.Transport})
	if err != nil {
		return nil, err
	}
	client.SetConcurrency(cmp.Or(s.Concurrency, d.concurrency))
	name := fmt.Sprint("reward server ", client)
	scorer, err := d.open(ctx, server{Settings: s, client: client, batch: 32})
	if err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%s: %w", name, err))
	}
	scorer.name = name
	return scorer, nil
}

func (d dialect) open(ctx context.Context, s server) (*Scorer, error) {
	if err := d.inspect(&s, ctx); err != nil {
		return nil, err
	}
	if s.client.HoldsKey(s.Model + s.source) {
		return nil, web.Nonsense("a copy of the key")
	}
	if s.Form != "" || len(d.usual) == 1 {
		return d.bind(ctx, s, cmp.Or(s.Form, d.usual[0]))
	}
	var refusals []error
	for _, name := range d.usual {
		scorer, err := d.bind(ctx, s, name)
		if !notThisForm(err) {
			return scorer, err
		}
		refusals = append(refusals, fmt.Errorf("  as %s: %w", name, err))
	}
	return nil, fmt.Errorf("its model scores in none of the usual forms; if it has another, name that with --model-form "+
		"(Settings.Form):\n%w", errors.Join(refusals...))
}

// notThisForm reports a failure that another form might not have, as a wrong key or an overloaded server would.
func notThisForm(err error) bool {
	refusal, refused := errors.AsType[*web.Refusal](err)
	_, unsuited := errors.AsType[unsuitedFiles](err)
	return web.Absent(err) || unsuited || refused && (refusal.Status() == 400 || refusal.Status() == 422)
}

// bind returns a scorer that asks in one form, once that has worked.
func (d dialect) bind(ctx context.Context, s server, name string) (_ *Scorer, err error) {
	if s.form, err = form.Find(name); err != nil {
		return nil, err
	}
	if s.Separator != "" && !s.form.Separable {
		return nil, fmt.Errorf("the form %s takes no separator", name)
	}
	s.form.Separator = cmp.Or(s.Separator, s.form.Separator)
	asText := name == form.Pair || d.takesChats && (name == form.Chat || name == form.Qwen)
	if s.Files != "" || !asText {
		if err := s.readFiles(ctx); err != nil {
			return nil, err
		}
	}
	scorer := &Scorer{
		form: s.form, route: d.routes[name](&s), model: s.Model,
		reader: steptext.Reader{Splitter: *cmp.Or(s.Splitter, &s.form.Splitter), Thoughts: s.Thoughts},
	}
	steps := []string{"1 + 1 = 2.", "The answer is 2."}
	_, err = scorer.ask(ctx, []text{{Text: form.Text{Question: "What is 1 + 1?", Reply: strings.Join(steps, "\n"), Steps: steps}}})
	return scorer, err
}

// chooseModel settles which of the server's models is meant. One that lists none may still have one.
func (s *server) chooseModel(ctx context.Context) error {
	models, err := s.client.Models(ctx)
	if err != nil && !web.Absent(err) {
		return err
	}
	var names []string
	for _, m := range models {
		if m.ID == s.Model || slices.Contains(m.Aliases, s.Model) || s.Model == "" && len(models) == 1 {
			s.Model = cmp.Or(s.Model, m.ID)
			return nil
		}
		names = append(names, m.ID)
	}
	switch listed := s.client.Quote(strings.Join(names, ", ")); {
	case len(models) == 0:
		return nil
	case s.Model == "":
		return fmt.Errorf("it has %d models, so name one with --model-name (Settings.Model): %s", len(models), listed)
	default:
		return fmt.Errorf("it has no model %q, only %s", s.client.Quote(s.Model), listed)
	}
}

// post asks about the model.
func (s *server) post(ctx context.Context, path string, body web.Fields, reply any) error {
	if s.Model != "" {
		body["model"] = s.Model
	}
	return s.client.Ask(ctx, path, body, reply)
}
