package config

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/protodiff/protodiff/internal/dirs"
	"github.com/protodiff/protodiff/internal/git"
)

// maxFileSize is the limit for a settings file. It leaves room for about 50,000 accepted breaks.
const maxFileSize = 16 << 20

// Files are the files of one revision. Paths are absolute or start at the working directory.
type Files interface {
	// ReadFile returns the content of a file, or an error that wraps fs.ErrNotExist.
	ReadFile(path string) ([]byte, error)
	// Exists reports whether there is a file or directory at path.
	Exists(path string) bool
	// List returns the files at any depth below dir that git does not ignore, relative to dir and with forward slashes.
	// It may include files that were deleted from the work tree.
	List(dir string) []string
}

// Disk is the work tree.
var Disk = DiskIn(context.Background())

// DiskIn returns the work tree for the operation that ctx belongs to.
func DiskIn(ctx context.Context) Files {
	return disk{func(dir string) []string { return list(ctx, dir) }}
}

type disk struct{ list func(dir string) []string }

func (disk) ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, tooLarge(path)
	}
	return data, err
}

func tooLarge(path string) error {
	return fmt.Errorf("%s exceeds the limit of %d MiB for a settings file", path, maxFileSize>>20)
}

func (disk) Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (d disk) List(dir string) []string { return d.list(dir) }

// list ignores errors, because loading the input reports them.
func list(ctx context.Context, dir string) []string {
	if names, _ := git.WorkTreeFiles(ctx, dir); len(names) > 0 {
		return names
	}
	// The directory is outside a repository, or git ignores it as a whole.
	return dirs.Files(ctx, absolute(dir), ".git", "node_modules")
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }
