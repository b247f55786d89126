package hub

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Needs are what a caller asks of a model before its weights are downloaded.
type Needs struct {
	// Check may refuse a model from the Hub, once its folder has all but the weights. It is told whether those are still
	// to be downloaded.
	Check func(folder string, download bool) error

	// Settled lists optional files whose absence changes the results. A cache that lacks one serves only if the model
	// is known not to have it.
	Settled []string
}

const configFile, adapterFile, tokenizerFile = "config.json", "adapter_config.json", "tokenizer.json"

// TokenizerSettings lists the files that stand beside a tokenizer: its settings, its special tokens and the chat template.
var TokenizerSettings = []string{"tokenizer_config.json", "special_tokens_map.json", "chat_template.jinja"}

var (
	settingsFiles   = []string{"assay.json", "modules.json", "1_Pooling/config.json", "sentence_bert_config.json"}
	vocabularyFiles = []string{"vocab.json", "merges.txt", "vocab.txt", "added_tokens.json"}

	// Of these, only the first that a model has is fetched.
	modelWeights   = []string{"model.safetensors", "model.safetensors.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json"}
	adapterWeights = []string{"adapter_model.safetensors", "adapter_model.bin"}
)

// model takes the weights last, so that a model that cannot be used fails before the long download. Of a LoRA adapter it
// takes only the adapter's own files.
func (n Needs) model(s source) error {
	config, noConfig := s.get(configFile)
	if noConfig != nil && !isMissingFile(noConfig) {
		return noConfig
	}
	adapter, noAdapter := s.get(adapterFile)
	switch {
	case noConfig != nil && noAdapter != nil:
		return noConfig
	case noAdapter != nil && !isMissingFile(noAdapter):
		return noAdapter
	}
	if err := n.smallFiles(s); err != nil {
		return err
	}
	folder := filepath.Dir(cmp.Or(config, adapter))
	if n.Check != nil {
		if err := n.Check(folder, !holds(folder, slices.Concat(modelWeights, adapterWeights))); err != nil {
			return err
		}
	}
	if noAdapter == nil {
		if err := firstWeights(s, adapterWeights); err != nil {
			return err
		}
	} else if !holds(folder, append(vocabularyFiles[:3:3], tokenizerFile)) {
		_, err := s.get(tokenizerFile)
		return err
	}
	err := firstWeights(s, modelWeights)
	if noAdapter == nil && isMissingFile(err) {
		return nil
	}
	return err
}

func (n Needs) smallFiles(s source) error {
	for _, file := range n.Settled {
		_, err := s.get(file)
		if cached, ok := s.(snapshot); ok && err != nil && !cached.seenToLack(file) || err != nil && !isMissingFile(err) {
			return err
		}
	}
	if err := gatherTokenizer(s); err != nil {
		return err
	}
	return gather(s, nil, settingsFiles)
}

// gatherTokenizer takes a vocabulary's own files only if there is no tokenizer.json.
func gatherTokenizer(s source) error {
	_, err := s.get(tokenizerFile)
	if isMissingFile(err) {
		err = gather(s, nil, vocabularyFiles)
	}
	if err != nil {
		return err
	}
	return gather(s, nil, TokenizerSettings)
}

func holds(folder string, anyOf []string) bool {
	return slices.ContainsFunc(anyOf, func(file string) bool {
		_, err := os.Stat(filepath.Join(folder, file))
		return err == nil
	})
}

func firstWeights(s source, choices []string) error {
	var first error
	for _, file := range choices {
		path, err := s.get(file)
		switch {
		case isMissingFile(err):
			first = cmp.Or(first, err)
		case err != nil || !strings.HasSuffix(file, ".index.json"):
			return err
		default:
			return gatherShards(s, path)
		}
	}
	return fmt.Errorf("%w (only safetensors and PyTorch weights can be read)", first)
}

func gatherShards(s source, path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var index struct {
		Shards map[string]string `json:"weight_map"`
	}
	if err := json.Unmarshal(data, &index); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if len(index.Shards) == 0 {
		return fmt.Errorf("%s lists no weights", path)
	}
	return gather(s, slices.Compact(slices.Sorted(maps.Values(index.Shards))), nil)
}

// Locate is [Resolve] for a model that is on this machine already. It asks no server.
func Locate(nameOrFolder string) (folder string, err error) {
	if info, err := os.Stat(nameOrFolder); err == nil && info.IsDir() {
		return nameOrFolder, nil
	}
	r, err := parseRepo(nameOrFolder)
	if err != nil {
		return "", absent(fmt.Sprintf("there is no folder %q", nameOrFolder))
	}
	c, err := newClient()
	if err != nil {
		return "", err
	}
	s, err := c.cacheOf(r).snapshotOf(r.revision)
	return s.folder(), err
}
