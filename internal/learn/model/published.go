package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/assay/assay/internal/hub"
	"github.com/assay/assay/internal/learn/folder"
	"github.com/assay/assay/internal/learn/form"
	"github.com/assay/assay/internal/nn/transformer"
	"github.com/assay/assay/steps"
)

// A Choice is what the user says about a published model, where its folder cannot. The zero Choice says nothing.
type Choice struct {
	Form, Label, Separator string
	Splitter               *steps.Splitter
}

// Published is what a manifest says of a model that keeps someone else's head, and the input that it was trained on.
type Published struct {
	Form      string `json:"form"`
	Label     string `json:"label,omitempty"`
	Separator string `json:"separator,omitempty"`

	// Files holds the texts of those of [hub.TokenizerSettings] that it came with.
	Files map[string]string `json:"files,omitempty"`
}

const tokenizerSettingsFile, templateFile = "tokenizer_config.json", "chat_template.jinja"

// Settings returns the tokenizer's settings and the chat template as a folder.
func (p *Published) Settings() fs.FS {
	files := fstest.MapFS{}
	for name, text := range p.Files {
		files[name] = file([]byte(text))
	}
	return files
}

// unsaidForm is the error for a head that scores, of an input that only its user can know.
type unsaidForm string

func (e unsaidForm) Error() string { return string(e) }

// published is a published head at work, with its input.
type published struct {
	classifier
	form    *form.Encoder
	padding *int32 // a decoder's verdict on a whole solution is at the last token that is not this
	typed   bool   // the network is told which text of a pair a token is in
}

// Recognise returns the manifest that a folder of a published model would have. It reads no weights.
func Recognise(files fs.FS, choice Choice) (Manifest, error) {
	p := &Published{Form: choice.Form, Label: choice.Label, Separator: choice.Separator, Files: map[string]string{}}
	for _, name := range hub.TokenizerSettings {
		if text, err := fs.ReadFile(files, name); err == nil {
			p.Files[name] = string(text)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return Manifest{}, err
		}
	}
	network, config, err := readConfigs(files)
	if err != nil {
		return Manifest{}, err
	}
	if p.Form == "" {
		if p.Form, err = p.usualForm(config, network.IsDecoder()); err != nil {
			return Manifest{}, err
		}
	}
	f, _, err := p.resolve(config, network.IsDecoder())
	if err != nil {
		return Manifest{}, err
	}
	m := Manifest{
		Format: folder.Format, Window: network.Window(), Splitter: *cmp.Or(choice.Splitter, &f.Splitter),
		Pretrained: true, Published: p, Calibration: f.Calibration(), input: publishedInput(f, network.IsDecoder()),
	}
	m.Kind, m.Layout = m.input.kind, m.input.layout
	return m, nil
}

func publishedInput(f form.Form, decoder bool) input {
	in, _ := findInput(func(in input) bool { return in.layout.Published() && in.once != f.Stepwise && in.causal == decoder })
	return in
}

func readConfigs(files fs.FS) (network transformer.Config, config classifierConfig, err error) {
	data, err := fs.ReadFile(files, transformer.ConfigFile)
	if errors.Is(err, fs.ErrNotExist) {
		return network, config, fmt.Errorf("%w; nor has it a published model's %s", folder.ErrNoManifest, transformer.ConfigFile)
	} else if err != nil {
		return network, config, err
	}
	if network, err = transformer.ParseConfig(data); err == nil {
		err = json.Unmarshal(data, &config)
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", transformer.ConfigFile, err)
	}
	return network, config, err
}

// usualForm returns the form that the folder implies.
func (p *Published) usualForm(c classifierConfig, decoder bool) (string, error) {
	row, err := findClass(c, decoder, "")
	if err != nil {
		return "", err
	}
	if row.forms[0] != form.Chat {
		return row.forms[0], nil
	}
	switch {
	case !p.hasTemplate():
		return "", unsaidForm("it has no chat template to say what it was trained on, so " + askForm(row.forms[1:]))
	case c.CrossEncoder != nil:
		return "", unsaidForm("it is a cross-encoder that also has a chat template, so " + askForm(row.forms))
	}
	return form.Chat, nil
}

func (p *Published) hasTemplate() bool {
	var settings struct {
		Template any `json:"chat_template"`
	}
	damaged := p.Files[tokenizerSettingsFile] != "" && transformer.ReadJSON(p.Settings(), tokenizerSettingsFile, &settings) != nil
	return p.Files[templateFile] != "" || settings.Template != nil || damaged // which reading the template will report
}

// resolve returns the form, and the head without its weights.
func (p *Published) resolve(c classifierConfig, decoder bool) (f form.Form, h classifier, err error) {
	if f, err = form.Find(p.Form); err != nil {
		return f, h, err
	}
	if p.Separator != "" && !f.Separable {
		return f, h, fmt.Errorf("the form %s takes no separator", f.Name)
	}
	f.Separator = cmp.Or(p.Separator, f.Separator)
	row, err := findClass(c, decoder, f.Name)
	if err == nil {
		h, err = newClassifier(row, c, p.Label)
	}
	return f, h, err
}

// agreesWith reports whether a choice says nothing that the manifest does not.
func (m *Manifest) agreesWith(c Choice) bool {
	p := cmp.Or(m.Published, &Published{})
	return cmp.Or(c.Form, p.Form) == p.Form && cmp.Or(c.Label, p.Label) == p.Label &&
		cmp.Or(c.Separator, p.Separator) == p.Separator && *cmp.Or(c.Splitter, &m.Splitter) == m.Splitter
}

// predicts reports whether a scorer needs its network's output layer.
func (m *Manifest) predicts() bool {
	return m.Published != nil && (m.Published.Form == form.RLHFlow || m.Published.Form == form.Shepherd)
}

// addPublished gives a network the head and the input that its manifest names.
func (m *Model) addPublished(files fs.FS) error {
	_, config, err := readConfigs(files)
	if err != nil {
		return err
	}
	f, head, err := m.Published.resolve(config, m.Network.IsDecoder())
	if err != nil {
		return err
	}
	if in := publishedInput(f, m.Network.IsDecoder()); in.kind != m.Kind || in.layout != m.Layout {
		return fmt.Errorf("%s: the form %s does not go with kind %q and layout %q", folder.ManifestFile, f.Name, m.Kind, m.Layout)
	}
	p := &published{classifier: head, padding: config.Padding}
	if p.form, err = form.NewEncoder(f, m.Tokenizer, m.Published.Settings()); err != nil {
		return err
	}
	if p.typed, err = givesTypes(m.Published.Settings(), config); err != nil {
		return err
	}
	if head.predicts() {
		if !m.Network.Predicts() {
			return fmt.Errorf("the form %s needs a language model's lm_head, and the weights have none", f.Name)
		}
		if p.verdict, err = p.form.Verdict(); err != nil {
			return err
		}
	}
	if err := p.load(m.store, m.Network.Width); err != nil {
		return fmt.Errorf("the weights have no trained head of a %s: %w", config.class(), err)
	}
	m.published, m.pretrained, m.Network.Unlearnt = p, len(m.store.Weights()), config.Padding
	return m.checkWindow()
}

// givesTypes reports whether transformers' tokenizer passes token types to the network, which otherwise takes them for 0.
func givesTypes(settings fs.FS, c classifierConfig) (bool, error) {
	var own struct {
		Class  string   `json:"tokenizer_class"`
		Inputs []string `json:"model_input_names"`
	}
	if err := transformer.ReadJSON(settings, tokenizerSettingsFile, &own); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	if own.Inputs != nil {
		return slices.Contains(own.Inputs, "token_type_ids"), nil
	}
	switch strings.TrimSuffix(own.Class, "Fast") {
	case "PreTrainedTokenizer": // it passed them until transformers 5
		return c.Version < "5", nil
	case "TokenizersBackend", "DistilBertTokenizer", "RobertaTokenizer", "XLMRobertaTokenizer", "GPT2Tokenizer", "MPNetTokenizer":
		return false, nil
	}
	return true, nil
}
