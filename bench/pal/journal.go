package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/assay/assay/internal/durable"
)

type key struct {
	Set    string `json:"set"`
	Method string `json:"method"`
	Index  int    `json:"index"`
}

type result struct {
	key
	Gold    string `json:"gold"`
	Answer  string `json:"answer"`
	Right   bool   `json:"right"`
	Tokens  int    `json:"tokens"`
	CutOff  bool   `json:"cut_off,omitempty"`
	Failure string `json:"failure,omitempty"`
	Text    string `json:"text"`
}

// A journal is a file of JSON Lines: the setup, then a result a line.
type journal struct {
	path    string
	whole   int64 // bytes in whole lines; a crash may have left part of another
	mutex   sync.Mutex
	results map[key]result
}

func openJournal(folder string, s setup) (*journal, error) {
	j := &journal{path: filepath.Join(folder, "results.jsonl"), results: map[key]result{}}
	text, err := os.ReadFile(j.path)
	if errors.Is(err, fs.ErrNotExist) {
		text, _ = json.Marshal(s) // strings and a number cannot fail
		text = append(text, '\n')
		if err = os.MkdirAll(folder, 0o755); err == nil {
			err = durable.Replace(j.path, func(w io.Writer) error { _, err := w.Write(text); return err })
		}
	}
	if err != nil {
		return nil, err
	}
	j.whole = int64(bytes.LastIndexByte(text, '\n') + 1)
	lines := json.NewDecoder(bytes.NewReader(text[:j.whole]))
	var saved setup
	if err := lines.Decode(&saved); err != nil || saved != s {
		return nil, fmt.Errorf("%s is of %+v, not %+v: name another folder", j.path, saved, s)
	}
	for line := 2; lines.More(); line++ {
		var r result
		if err := lines.Decode(&r); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", j.path, line, err)
		}
		j.results[r.key] = r
	}
	return j, nil
}

// add is safe for concurrent use.
func (j *journal) add(r result) error {
	line, err := json.Marshal(r)
	if err != nil {
		return err
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if err := os.Truncate(j.path, j.whole); err != nil {
		return err
	}
	file, err := os.OpenFile(j.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	n, err := file.Write(append(line, '\n'))
	if err = errors.Join(err, file.Close()); err == nil {
		j.results[r.key], j.whole = r, j.whole+int64(n)
	}
	return err
}
