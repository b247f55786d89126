package hub

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
)

// Whatever a caller or a server gives us is checked here before it becomes part of a path.

// A repo is a model's name, such as "google/flan-t5-small", and a branch, tag or commit of it.
type repo struct{ name, revision string }

func parseRepo(text string) (repo, error) {
	name, revision, pinned := strings.Cut(text, "@")
	if !pinned {
		revision = "main"
	}
	owner, model, owned := strings.Cut(name, "/")
	if !validName(owner) || owned && !validName(model) || strings.Contains(name, "--") {
		return repo{}, errors.New("it is not a Hugging Face name, which looks like owner/model or owner/model@revision")
	}
	if !validPath(revision) {
		return repo{}, fmt.Errorf("%q is not a branch, a tag or a commit", revision)
	}
	return repo{name, revision}, nil
}

const (
	hexDigits      = "0123456789abcdef"
	nameCharacters = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-."
)

func only(text, characters string) bool { return strings.Trim(text, characters) == "" }

// validName holds for either half of a model's name, and for an ETag.
func validName(name string) bool {
	return name != "" && len(name) <= 96 && only(name, nameCharacters) &&
		strings.Trim(name, "-.") == name && !strings.Contains(name, "..")
}

// validPath holds for a name that stays inside its folder on every system.
func validPath(name string) bool {
	return fs.ValidPath(name) && name != "." && !strings.ContainsAny(name, "\\:\x00") && filepath.IsLocal(name)
}

func isCommit(text string) bool { return len(text) == 40 && only(text, hexDigits) }
