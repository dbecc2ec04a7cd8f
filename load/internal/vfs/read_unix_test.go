//go:build unix

package vfs_test

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/protodiff/protodiff/internal/prototest"
	"github.com/protodiff/protodiff/load/internal/vfs"
)

func TestReadFile(t *testing.T) {
	const limit = 1 << 20
	dir := t.TempDir()
	texts := map[string]string{"empty": "", "small": "package a;", "full": strings.Repeat("a", limit)}
	for name, text := range texts {
		prototest.Write(t, filepath.Join(dir, name), text)
		if got, err := vfs.Disk.ReadFile(filepath.Join(dir, name), limit, []byte("the previous file")); err != nil || string(got) != text {
			t.Errorf("%s: got %d bytes and the error %v, want its %d bytes", name, len(got), err, len(text))
		}
	}

	prototest.Write(t, filepath.Join(dir, "large"), texts["full"]+"a")
	if err := syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"large": "larger than 1 MiB", "pipe": "not a regular file", ".": "not a regular file", "missing": "no such file",
	} {
		if _, err := vfs.Disk.ReadFile(filepath.Join(dir, name), limit, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got the error %v, want %q", name, err, want)
		}
	}
}
