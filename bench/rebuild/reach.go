package main

import (
	"encoding/json"
	"io/fs"
	"maps"
	"testing/fstest"

	"github.com/assay/assay/internal/learn/folder"
	"github.com/assay/assay/internal/learn/model"
	"github.com/assay/assay/internal/nn/transformer"
)

// window holds a question and a solution of 2,000 tokens as a large model counts them. Our small vocabulary needs more.
const window = 4096

// reach changes no weight, as positions are rotations. The first layer runs at every token and makes no use of distant ones,
// so it slides, which Llama's format cannot say but Mistral's can. The last layer sees the whole text.
var reach = map[string]any{
	"max_position_embeddings": window,
	"model_type":              "mistral", "num_key_value_heads": 2,
	"sliding_window": 128, "layer_types": []string{"sliding_attention", "full_attention"},
}

// withReach returns the first release's folder with those settings.
func withReach(files fs.FS) (fs.FS, error) {
	manifest, err := model.ReadManifest(files)
	if err != nil {
		return nil, err
	}
	changed := fstest.MapFS{}
	for name := range manifest.Checksums {
		changed[name] = &fstest.MapFile{}
		if changed[name].Data, err = fs.ReadFile(files, name); err != nil {
			return nil, err
		}
	}
	var config map[string]any
	if err := json.Unmarshal(changed[transformer.ConfigFile].Data, &config); err != nil {
		return nil, err
	}
	maps.Copy(config, reach)
	manifest.Window = window
	if changed[transformer.ConfigFile].Data, err = json.Marshal(config); err != nil {
		return nil, err
	}
	if manifest.Checksums, err = folder.Sum(changed); err != nil {
		return nil, err
	}
	data, err := json.Marshal(manifest)
	changed[folder.ManifestFile] = &fstest.MapFile{Data: data}
	return changed, err
}
