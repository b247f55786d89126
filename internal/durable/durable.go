// Package durable writes files so that a crash or a full disk leaves the old contents or the new, never a mixture.
package durable

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Replace writes a file aside and renames it into place. Two writers must not replace one path at once.
func Replace(path string, write func(io.Writer) error) error {
	aside := path + ".partial"
	err := Create(aside, write)
	if err == nil {
		err = Rename(aside, path)
	}
	if err != nil {
		_ = os.Remove(aside) // the first error is the one to report
	}
	return err
}

// Create writes a file and waits until it is on the disk.
func Create(path string, write func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriterSize(file, 1<<20)
	if err = write(buffer); err == nil {
		err = buffer.Flush()
	}
	if err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// Rename renames a file or folder and, where the system can, waits until the new name is on the disk.
func Rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(to)); err == nil {
		_, _ = folder.Sync(), folder.Close() // Windows cannot sync a folder
	}
	return nil
}
