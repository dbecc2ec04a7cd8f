// Package outfile writes output files safely, and checks whether they are up to date.
package outfile

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/protodiff/protodiff/internal/config"
	"github.com/protodiff/protodiff/internal/dirs"
)

// CheckPath returns an error if writing to output would overwrite one of the inputs, a .proto file or a settings file.
func CheckPath(output string, inputs ...string) error {
	switch {
	case slices.ContainsFunc(inputs, func(input string) bool { return sameFile(input, output) }):
		return fmt.Errorf("%s is both an input and the output, so it would be overwritten", output)
	case strings.EqualFold(filepath.Ext(output), ".proto"):
		return fmt.Errorf("the output %s is named like a source file; use another extension", output)
	case config.IsFileName(filepath.Base(output)), config.IsFileName(filepath.Base(linkTarget(output))):
		return fmt.Errorf("the output %s is named like a settings file; use another name", output)
	}
	return nil
}

// IsDir reports whether path names a directory: one that exists, or one that ends in a slash.
func IsDir(path string) bool {
	return dirs.Exists(path) || strings.HasSuffix(filepath.ToSlash(path), "/")
}

// linkTarget returns the file that path resolves to, or else path itself.
func linkTarget(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// FirstDifference returns the number of the first line in which the file differs from data, or 0 if
// they are equal. CRLF and LF are equal, because git on Windows checks out text files with CRLF.
func FirstDifference(path string, data []byte) (line int, err error) {
	current, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	a, b := withLF(current), withLF(data)
	if bytes.Equal(a, b) {
		return 0, nil
	}
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return bytes.Count(a[:same], []byte("\n")) + 1, nil
}

func withLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

// Write replaces the file's contents atomically, so a failed run leaves the old contents. It keeps
// the file's permissions, follows symbolic links, and creates missing directories. Devices and
// pipes are written to directly.
func Write(path string, data []byte) error {
	return Stream(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Stream is like Write for contents that a function produces.
func Stream(path string, write func(io.Writer) error) error {
	err := replace(path, write)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err // The error's path may be that of the temporary file.
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func replace(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if old != nil && !old.Mode().IsRegular() {
		device, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(device), device.Close())
	}
	if path, err = followLinks(path); err != nil {
		return err
	}
	temporary := filepath.Join(filepath.Dir(path), ".protodiff-"+rand.Text())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	defer file.Close()
	if old != nil {
		if err := file.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	if err := write(file); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

// followLinks returns the file that path resolves to, which need not exist, and creates its directory.
// The caller must have ruled out a loop of links, as os.Stat does.
func followLinks(path string) (string, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	dir, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	if target, err := os.Readlink(path); err == nil {
		if !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		return followLinks(target)
	}
	return filepath.Join(dir, filepath.Base(path)), nil
}
