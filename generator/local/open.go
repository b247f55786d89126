package local

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/learn/folder"
	"github.com/assay/assay/internal/learn/model"
	"github.com/assay/assay/internal/nn/kernel"
	"github.com/assay/assay/internal/nn/transformer"
	"github.com/assay/assay/internal/prompt"
)

// Settings say how a model is loaded and asked.
type Settings struct {
	// Prompt is what the model reads before each question. The default asks for one step a line, with four examples;
	// for a model that Assay trained it is nothing, as in its training.
	Prompt *assay.Prompt

	// Layout is how the prompt is laid out. The default is [Chat] if the model has a chat format, and otherwise [Plain].
	Layout Layout

	// Calculator writes the result whenever the model has written "<<expression=".
	Calculator bool

	// NoThinking keeps a reasoning model from thinking before a whole solution. In a search it never does.
	NoThinking bool

	// Precision is "float32", the default, or "int8", which is faster and not exact.
	// In float32, weights that are stored as BF16 stay so in memory.
	Precision string

	// CacheBytes bounds the memory for keys and values. The default is 1 GiB.
	CacheBytes int64

	// Progress, if set, is told of downloads.
	Progress func(assay.Progress)
}

const (
	defaultCacheBytes = 1 << 30

	exact = kernel.BFloat16 // it loses nothing: other weights stay as they are
)

// Open loads a model, given its folder or its Hugging Face name, such as "HuggingFaceTB/SmolLM2-360M-Instruct".
func Open(ctx context.Context, nameOrFolder string, s Settings) (*Generator, error) {
	precision, err := kernel.ParsePrecision(s.Precision, exact)
	if err != nil {
		return nil, err
	}
	path, err := model.Purpose{Store: &transformer.Store{Frozen: true, Precision: precision}, Check: func(files fs.FS) error {
		_, _, err := readConfig(files)
		return err
	}}.Resolve(ctx, nameOrFolder, s.Progress)
	if err != nil {
		return nil, err
	}
	g, err := OpenFS(folder.Dir(path), s)
	if err != nil {
		return nil, fmt.Errorf("generator %s: %w", nameOrFolder, err)
	}
	return g, nil
}

// OpenFS loads a model from the files of its folder.
func OpenFS(files fs.FS, s Settings) (*Generator, error) {
	precision, err := kernel.ParsePrecision(s.Precision, exact)
	if err != nil {
		return nil, err
	}
	trained, err := model.IsGenerator(files)
	if err != nil {
		return nil, err
	}
	config, ends, err := readConfig(files)
	if err != nil {
		return nil, err
	}
	g := &Generator{files: files, calculator: s.Calculator, noThinking: s.NoThinking, precision: precision}
	g.lending = model.Offer(lender{g})
	if g.vocabulary, err = readVocabulary(files, config.Vocabulary, ends); err != nil {
		return nil, err
	}
	if trained {
		s.Layout = cmp.Or(s.Layout, Plain)
	} else {
		g.prompt = prompt.StepByStep(s.Calculator)
	}
	if s.Prompt != nil {
		g.prompt = *s.Prompt
	}
	if g.layout, err = readLayout(files, s.Layout, g.vocabulary); err != nil {
		return nil, err
	}
	cache, err := newCache(config, cmp.Or(s.CacheBytes, defaultCacheBytes))
	if err != nil {
		return nil, err
	}
	network, err := readNetwork(files, config, precision)
	if err != nil {
		return nil, err
	}
	if g.decoder, err = newDecoder(network, cache); err != nil {
		return nil, err
	}
	return g, nil
}

// readConfig also returns the ids that end a text.
func readConfig(files fs.FS) (config transformer.Config, ends []int32, err error) {
	data, err := fs.ReadFile(files, transformer.ConfigFile)
	if err != nil {
		return config, nil, err
	}
	if config, ends, err = transformer.ParseDecoder(data); err != nil {
		return config, nil, fmt.Errorf("%s: %w", transformer.ConfigFile, err)
	}
	return config, ends, nil
}

func readNetwork(files fs.FS, config transformer.Config, precision kernel.Precision) (*transformer.Network, error) {
	if err := config.CheckRoom(&transformer.Store{Frozen: true, Precision: precision}); err != nil {
		return nil, err
	}
	weights, err := transformer.OpenFiles(files)
	if err != nil {
		return nil, err
	}
	defer weights.Close()
	network, err := transformer.New(config, &transformer.Store{Files: weights, Frozen: true, Precision: precision})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", transformer.WeightsFile, err)
	}
	return network, nil
}
