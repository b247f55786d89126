// Package hub fetches models from the Hugging Face Hub into the cache that Python's huggingface_hub keeps, so that
// neither downloads what the other already has. It obeys the same environment variables, read at each call.
// Its functions are safe for concurrent use, also by several processes.
package hub

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
)

// Progress is told, on the caller's goroutine, how many bytes of a file have arrived. It may be nil.
// It hears nothing of files that are already in the cache.
type Progress func(file string, done, total int64)

// Resolve is [Needs.Resolve] for any model.
func Resolve(ctx context.Context, nameOrFolder string, progress Progress) (folder string, err error) {
	return Needs{}.Resolve(ctx, nameOrFolder, progress)
}

// Resolve returns the folder of a model. An existing folder is returned as it is. A Hub name, or name@revision, gives
// a folder in the cache with the model's settings, tokenizer and weights, all from one commit.
// If the model is nowhere to be found, the error matches [fs.ErrNotExist].
func (n Needs) Resolve(ctx context.Context, nameOrFolder string, progress Progress) (folder string, err error) {
	info, statErr := os.Stat(nameOrFolder)
	switch {
	case statErr == nil && info.IsDir():
		return nameOrFolder, nil
	case statErr == nil:
		return "", fmt.Errorf("%s is a file: a model is a folder or a Hugging Face name", nameOrFolder)
	case errors.Is(statErr, fs.ErrPermission):
		return "", statErr
	}
	if _, err := parseRepo(nameOrFolder); err != nil {
		return "", absent(fmt.Sprintf("there is no folder %q, and %v", nameOrFolder, err))
	}
	folder, err = fetch(ctx, nameOrFolder, n.model, progress)
	if unknown, ok := errors.AsType[*unknownError](err); ok {
		return "", fmt.Errorf("there is no folder %q, and as a Hugging Face model: %w", nameOrFolder, unknown.cause)
	}
	return folder, err
}

// Fetch returns a folder in the cache that holds the required files of a Hub model, and those of the optional ones
// that it has, all from one commit. File names use forward slashes.
func Fetch(ctx context.Context, name string, required, optional []string, progress Progress) (folder string, err error) {
	if len(required)+len(optional) == 0 {
		return "", fmt.Errorf("%s: no file was asked for", name)
	}
	return fetch(ctx, name, func(s source) error { return gather(s, required, optional) }, progress)
}

// FetchTokenizer is [Fetch] for a model's config.json and whichever files hold its tokenizer.
func FetchTokenizer(ctx context.Context, name string, progress Progress) (folder string, err error) {
	return fetch(ctx, name, func(s source) error {
		if _, err := s.get(configFile); err != nil {
			return err
		}
		return gatherTokenizer(s)
	}, progress)
}

// A source is one commit of a model, on the Hub or in the cache.
type source interface {
	// get returns the local path of a file, or a missingFile error if the source lacks it.
	get(file string) (path string, err error)
}

// A plan gets the files that a caller needs.
type plan func(source) error

func gather(s source, required, optional []string) error {
	for i, file := range slices.Concat(required, optional) {
		if !validPath(file) {
			return fmt.Errorf("%q is not a safe file name", file)
		}
		if _, err := s.get(file); err != nil && (i < len(required) || !isMissingFile(err)) {
			return err
		}
	}
	return nil
}

func fetch(ctx context.Context, name string, files plan, progress Progress) (string, error) {
	r, err := parseRepo(name)
	if err != nil {
		return "", fmt.Errorf("%q: %w", name, err)
	}
	c, err := newClient()
	if err != nil {
		return "", err
	}
	folder, err := c.fetch(ctx, r, files, progress)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return folder, nil
}

func (c *client) fetch(ctx context.Context, r repo, files plan, progress Progress) (string, error) {
	cache := c.cacheOf(r)
	old, lacking := cache.snapshotOf(r.revision)
	if lacking == nil {
		lacking = files(old)
	}
	if c.offline && lacking != nil {
		return "", &unknownError{fmt.Errorf("offline mode is on (HF_HUB_OFFLINE or TRANSFORMERS_OFFLINE), and %w", lacking)}
	} else if c.offline {
		return old.folder(), nil
	}
	s := &session{ctx: ctx, client: c, repo: r, cache: cache, progress: progress, hasFallback: lacking == nil}
	if isCommit(r.revision) {
		s.commit = r.revision
	}
	err := files(s)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil && s.hasFallback:
		return old.folder(), nil
	case err != nil && !s.answered && !isMissingFile(err):
		return "", &unknownError{err}
	case err != nil:
		return "", err
	case s.commit == "":
		return "", absent("it has none of the files that were asked for")
	}
	// The name moves to the new commit only now, so an update that fails leaves the old one usable.
	return cache.snapshot(s.commit).folder(), cache.setRef(r.revision, s.commit)
}

// An unknownError means that the model was never seen, so its name may well be a mistyped folder.
type unknownError struct{ cause error }

func (e *unknownError) Error() string { return e.cause.Error() }
func (e *unknownError) Unwrap() error { return e.cause }

// absent says that something does not exist.
type absent string

func (e absent) Error() string      { return string(e) }
func (absent) Is(target error) bool { return target == fs.ErrNotExist }

// A missingFile is a file that a source does not have, as against one that could not be fetched.
type missingFile struct{ absent }

func isMissingFile(err error) bool { return errors.As(err, new(missingFile)) }
