package load

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/protodiff/protodiff/internal/git"
)

const stdinInput = "-"

// open finds out what an input is. With mayBeEmpty, a missing one is an input with no files.
func (l *loader) open(input string, mayBeEmpty bool) (*revision, error) {
	r := &revision{input: input, files: map[string]*file{}}
	r.finder = &finder{loader: l, tree: diskTree{}, mayBeEmpty: mayBeEmpty}
	var err error
	switch {
	case input == "":
		return nil, errors.New("the input is empty; name a folder, a .proto file or a descriptor set")
	case input == stdinInput:
		stdin := l.opts.Stdin
		if stdin == nil {
			stdin = os.Stdin
		}
		r.input = "standard input"
		err = r.addDescriptorSet(stdin)
	case strings.HasPrefix(input, "grpc://"), strings.HasPrefix(input, "grpcs://"):
		err = l.openServer(r)
	case strings.HasPrefix(input, "git:"):
		ref, path := git.CutRevision(strings.TrimPrefix(input, "git:"))
		path = filepath.Clean(path)
		var absolute string
		if r.finder.tree, absolute, err = l.openCommit(ref, l.absolute(path)); err == nil {
			err = l.openPath(r, path, absolute)
		}
	default:
		err = l.openPath(r, input, l.absolute(input))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.input, err)
	}
	return r, nil
}

func (l *loader) openPath(r *revision, typed, absolute string) error {
	f := r.finder
	isProto := isProtoName(absolute)
	if isOnDisk(f.tree) && !isProto {
		// This comes before links are resolved, which a pipe such as /dev/fd/63 does not survive.
		if info, err := os.Stat(absolute); err == nil && !info.IsDir() {
			return r.addDescriptorFile(f.tree, absolute)
		}
	}
	target, isDir, err := f.tree.resolve(absolute)
	commit, inGit := f.tree.(*commitTree)
	switch {
	case errors.Is(err, fs.ErrNotExist) && f.mayBeEmpty:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("no such file or folder")
	case err != nil:
		return withoutPath(err)
	case inGit && !commit.has(target):
		// The disk's files would be compared with themselves.
		return errors.New("the commit does not have it, since git ignores it or it lies outside the repository; compare with a copy of the old revision instead")
	case isDir:
		f.dir, f.typedDir = target, typed
	case isProto:
		if f.dir, _, err = f.tree.resolve(filepath.Dir(absolute)); err != nil {
			return withoutPath(err)
		}
		f.typedDir = filepath.Dir(typed)
		f.single = &listed{path: filepath.Join(f.dir, filepath.Base(absolute)), target: target}
	default:
		return r.addDescriptorFile(f.tree, target)
	}
	f.workTree = l.workTreeOf(f.dir)
	return nil
}

func isProtoName(name string) bool {
	const extension = ".proto"
	return len(name) >= len(extension) && strings.EqualFold(name[len(name)-len(extension):], extension)
}

// withoutPath keeps the cause of a file error, for a message that names the file as the user knows it.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
