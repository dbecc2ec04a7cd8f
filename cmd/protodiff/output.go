package main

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
	"syscall"

	"github.com/spf13/pflag"
	"golang.org/x/term"
)

// errClosedPipe tells that whoever read the output has gone.
var errClosedPipe = errors.New("the output was closed")

// documentFlags say where a generated document goes.
type documentFlags struct {
	// path is empty for standard output.
	path  string
	check bool
}

func addDocumentFlags(flags *pflag.FlagSet) *documentFlags {
	d := &documentFlags{}
	flags.StringVarP(&d.path, "output", "o", "", "write to `FILE` instead of standard output")
	flags.BoolVar(&d.check, "check", false, "write nothing, and exit 1 if the output file is out of date")
	return d
}

// deliver writes the document, or under --check compares it with the file.
func (d *documentFlags) deliver(c *console, document []byte) error {
	if !d.check {
		return c.write(d.path, document)
	}
	if isStdout(d.path) {
		return errors.New("--check needs the file to compare with: add -o FILE")
	}
	committed, err := os.ReadFile(d.path)
	if errors.Is(err, fs.ErrNotExist) {
		c.notef("%s does not exist; run this command without --check to write it", d.path)
		return errFailed
	}
	if err != nil {
		return err
	}
	// Git on Windows checks text files out with CRLF.
	if line := firstDifference(withLF(committed), withLF(document)); line > 0 {
		c.notef("%s is out of date from line %d; run this command without --check to update it", d.path, line)
		return errFailed
	}
	return nil
}

// checkOutput refuses an output that would replace what it is made from.
func checkOutput(output string, inputs ...string) error {
	switch {
	case slices.ContainsFunc(inputs, func(input string) bool { return sameFile(input, output) }):
		return fmt.Errorf("%s is both an input and the output, which would overwrite it", output)
	case strings.EqualFold(filepath.Ext(output), ".proto"):
		return fmt.Errorf("the output %s is named like a source file; give it another ending", output)
	}
	return nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func withLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

// firstDifference returns the number of the first line that differs, or 0.
func firstDifference(a, b []byte) int {
	if bytes.Equal(a, b) {
		return 0
	}
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return bytes.Count(a[:same], []byte("\n")) + 1
}

func isStdout(path string) bool {
	return path == "" || path == "-" || path == "/dev/stdout" || path == "/dev/fd/1"
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// print writes a result to standard output.
func (c *console) print(data []byte) error {
	_, err := c.stdout.Write(data)
	if errors.Is(err, syscall.EPIPE) {
		return errClosedPipe
	}
	return err
}

// write sends a result to a file, or to standard output if path is empty.
func (c *console) write(path string, data []byte) error {
	if isStdout(path) {
		return c.print(data)
	}
	// Either stream may be redirected to a file, which is then not ours to replace.
	if path == "/dev/stderr" || path == "/dev/fd/2" {
		_, err := c.stderr.Write(data)
		return err
	}
	err := replaceFile(path, data)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err // Its path may be that of the temporary file.
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// replaceFile gives path new contents in one step, so that a failed run leaves the old ones.
// It keeps the file's permissions, and writes through symbolic links, devices and pipes.
func replaceFile(path string, data []byte) error {
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if old != nil && !old.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666)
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
	if _, err := file.Write(data); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

// followLinks returns where path leads, even if nothing is there yet, and makes the folder for it.
// The caller's os.Stat has ruled out a loop.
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
