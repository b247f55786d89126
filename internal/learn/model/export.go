package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/assay/assay/internal/durable"
	"github.com/assay/assay/internal/hub"
	"github.com/assay/assay/internal/learn/folder"
	"github.com/assay/assay/internal/nn/safetensors"
	"github.com/assay/assay/internal/nn/transformer"
)

// An exported folder is one of ours too, so that it scores here to the same bits, with its calibration. Its own head is
// kept in the weights' metadata, where transformers does not take it for a stray tensor.
const headKey = "assay.head"

// An export is a model as transformers wants it.
type export struct {
	fstest.MapFS // all but the weights

	config   map[string]any
	source   map[string]safetensors.Stored // the model's tensors
	tensors  map[string]safetensors.Stored
	metadata map[string]string
}

func (e *export) Open(name string) (fs.File, error) {
	if name == transformer.WeightsFile {
		return streamWeights(func(w io.Writer) error { return safetensors.Copy(w, e.tensors, e.metadata) }), nil
	}
	return e.MapFS.Open(name)
}

// SaveForTransformers writes an opened model as a folder that transformers loads with its head.
func (m *Model) SaveForTransformers(path string) error {
	if err := m.exportable(); err != nil {
		return fmt.Errorf("transformers cannot run this model: %w", err)
	}
	if old, err := ReadManifest(folder.Dir(path)); err == nil && !old.Exported {
		return fmt.Errorf("%s holds a model that was not exported; choose a new or empty folder", path)
	}
	source := m.files
	if a, ok := source.(*adopted); ok {
		source = a.source
	}
	weights, err := transformer.OpenFiles(source)
	if err != nil {
		return err
	}
	defer weights.Close()
	if err := restoreHead(weights); err != nil {
		return err
	}
	e, err := m.export(weights)
	if err != nil {
		return err
	}
	out, err := folder.Claim(path)
	if err != nil {
		return err
	}
	defer out.Release()
	if err := out.Write(e); err != nil {
		return err
	}
	return e.writeBeside(path)
}

func (m *Model) exportable() error {
	const instead = "a step verifier on a decoder, or a path verifier on an encoder, can be exported if it is trained with --no-evidence"
	switch {
	case m.published != nil:
		return nil
	case m.Frozen != nil:
		return errors.New("its head reads several layers of a frozen base, as none of transformers' heads does. Without --freeze, " + instead)
	case m.Kind == Discriminator:
		return errors.New("a discriminator takes the largest of a step's states, as none of transformers' heads does. Instead, " + instead)
	case m.Layout == Tree:
		return errors.New("it reads each step in both directions but never a later one, and an encoder there would see them all. " +
			"Instead, " + instead)
	case m.Kind == Path && m.Network.IsDecoder():
		return errors.New("it runs a decoder in both directions, and its classifier there reads from left to right. Instead, " + instead)
	case m.Evidence != 0:
		return errors.New("it reads arithmetic evidence, which only Assay computes. Train it with --no-evidence, or use assay serve")
	}
	return nil
}

func (m *Model) export(weights *transformer.Files) (e *export, err error) {
	e = &export{MapFS: fstest.MapFS{}, tensors: map[string]safetensors.Stored{}, metadata: maps.Clone(weights.Metadata)}
	e.metadata["format"] = "pt"
	if e.config, err = transformer.ReadConfigFields(m.files); err != nil {
		return nil, err
	}
	tokenizer, err := fs.ReadFile(m.files, transformer.TokenizerFile)
	if err != nil {
		return nil, err
	}
	e.source = weights.Tensors()
	for key, t := range e.source {
		if name, ofNetwork := nameInClassifier(m.Network.Type, key); ofNetwork || m.published != nil {
			e.tensors[name] = t
		}
	}
	e.config["torch_dtype"] = e.storedType() // otherwise transformers would round the weights to the base's precision
	delete(e.config, "dtype")

	if m.published != nil {
		for name, text := range m.Published.Files {
			e.MapFS[name] = file([]byte(text))
		}
	} else if tokenizer, err = m.exportOwn(e, tokenizer); err != nil {
		return nil, err
	}
	e.MapFS[transformer.TokenizerFile] = file(tokenizer)
	if err := cmp.Or(e.addJSON(transformer.ConfigFile, e.config), m.addGuide(e)); err != nil {
		return nil, err
	}
	manifest := m.Manifest
	if manifest.Checksums, err = folder.Sum(e); err != nil {
		return nil, err
	}
	manifest.Exported = true
	e.MapFS[folder.ManifestFile], err = manifest.file()
	return e, err
}

func (e *export) addJSON(name string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	e.MapFS[name] = file(append(data, '\n'))
	return err
}

// storedType is float32 unless all matrices are narrower.
func (e *export) storedType() string {
	types := map[string]bool{}
	for _, t := range e.tensors {
		if len(t.Shape) == 2 && strings.Contains(t.Type, "F") {
			types[t.Type] = true
		}
	}
	narrow := map[string]string{"BF16": "bfloat16", "F16": "float16"}
	return cmp.Or(narrow[strings.Join(slices.Collect(maps.Keys(types)), "")], "float32")
}

// writeBeside writes the files that are not among a model's four, and removes those of an earlier export.
func (e *export) writeBeside(path string) error {
	for _, name := range append(slices.Clone(hub.TokenizerSettings), guideFile) {
		var err error
		if f := e.MapFS[name]; f == nil {
			err = os.Remove(filepath.Join(path, name))
		} else {
			err = durable.Replace(filepath.Join(path, name), func(w io.Writer) error {
				_, err := w.Write(f.Data)
				return err
			})
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// restoreHead puts an exported model's own head back among its tensors.
func restoreHead(weights *transformer.Files) error {
	var head []safetensors.Tensor
	if text := weights.Metadata[headKey]; text != "" {
		if err := json.Unmarshal([]byte(text), &head); err != nil {
			return fmt.Errorf("%s: %s: %w", transformer.WeightsFile, headKey, err)
		}
	}
	for _, t := range head {
		weights.Put(t.Name, t.Stored())
	}
	return nil
}
