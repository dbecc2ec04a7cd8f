// Package prototest compiles the schemas that tests are written with.
package prototest

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/protodiff/protodiff/load"
)

// Unpack writes the files of a txtar archive into a temporary folder and returns it.
func Unpack(t testing.TB, archive string) string {
	t.Helper()
	dir := t.TempDir()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		Write(t, filepath.Join(dir, file.Name), string(file.Data))
	}
	return dir
}

// Write creates a file and the folders above it.
func Write(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// Compile loads the .proto files of a txtar archive.
func Compile(t testing.TB, archive string) *load.Schema {
	t.Helper()
	schema, err := load.Input(t.Context(), Unpack(t, archive), load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return schema
}
