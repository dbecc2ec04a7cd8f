package listing

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"

	"github.com/protodiff/protodiff/internal/input"
	"github.com/protodiff/protodiff/internal/parallel"
	"github.com/protodiff/protodiff/internal/paths"
	"github.com/protodiff/protodiff/load/internal/descset"
	"github.com/protodiff/protodiff/load/internal/diag"
	"github.com/protodiff/protodiff/load/internal/reflection"
	"github.com/protodiff/protodiff/load/internal/vfs"
)

// A Request says how to open one input.
type Request struct {
	Input input.Input
	// MayBeEmpty makes a missing input an input with no files.
	MayBeEmpty bool
	// Stdin is read for the input "-". Nil means os.Stdin.
	Stdin io.Reader
	// Header and TLS apply to a server.
	Header http.Header
	TLS    *tls.Config
}

// Open returns a listing for each request. There is one request, or two for a comparison.
func Open(ctx context.Context, env *vfs.Env, requests []Request) ([]*Listing, error) {
	if len(requests) == 2 && requests[0].Input.Kind == input.Stdin && requests[1].Input.Kind == input.Stdin {
		return nil, errors.New("only one revision can come from standard input")
	}
	opened, err := parallel.TryMap(requests, func(request Request) (*Listing, error) { return open(ctx, env, request) })
	if err != nil {
		return nil, err
	}
	return parallel.TryMap(opened, func(l *Listing) (*Listing, error) { return list(*l, Other(opened, l)) })
}

// Other returns the element of revisions that is not one, or nil if there is only one revision.
func Other[T any](revisions []*T, one *T) *T {
	for _, r := range revisions {
		if r != one {
			return r
		}
	}
	return nil
}

// open finds an input and reads its descriptors, if it has any. It does not list a folder.
func open(ctx context.Context, env *vfs.Env, request Request) (*Listing, error) {
	in := request.Input
	l := &Listing{Name: in.String(), MayBeEmpty: request.MayBeEmpty, Env: env, FS: vfs.Disk}
	var err error
	switch in.Kind {
	case input.Stdin:
		l.Name = "standard input"
		l.Descriptors, err = descset.Read(cmp.Or[io.Reader](request.Stdin, os.Stdin))
	case input.Server:
		if l.Server, err = reflection.Dial(ctx, in, request.Header, request.TLS); err == nil {
			env.OnClose(l.Server.Close)
			l.Descriptors, err = l.Server.ServiceFiles()
		}
	case input.Git:
		err = l.openCommit(in.Ref, filepath.Clean(in.Path))
	case input.Disk:
		err = l.openOnDisk(in.Path)
	}
	if err != nil {
		return nil, diag.FromError(l.Name, err)
	}
	return l, nil
}

func (l *Listing) openCommit(ref, path string) error {
	commit, absolute, err := l.Env.OpenCommit(ref, l.Env.Abs(path))
	if err != nil {
		return err
	}
	l.FS = commit
	return l.openPath(path, absolute)
}

func (l *Listing) openOnDisk(path string) error {
	if path == "" {
		return errors.New("the input is empty; name a folder, a .proto file or a descriptor set")
	}
	absolute := l.Env.Abs(path)
	// A set is opened before links are resolved, since resolving fails for a pipe such as /dev/fd/63.
	if info, err := os.Stat(absolute); err == nil && !info.IsDir() && !paths.IsProto(absolute) {
		l.Descriptors, err = descset.ReadFile(vfs.Disk, absolute)
		return err
	}
	err := l.openPath(path, absolute)
	if err == nil && !l.IsSingleFile {
		// This caches git's answer for list, while the other input is still being opened.
		l.WorkTree.Ignores(l.Dir)
	}
	return err
}

// openPath opens the folder, .proto file or descriptor set at a path of l.FS.
func (l *Listing) openPath(written, absolute string) error {
	target, isDir, err := l.FS.Resolve(absolute)
	commit, isCommit := l.FS.(*vfs.Commit)
	switch {
	case errors.Is(err, fs.ErrNotExist) && l.MayBeEmpty:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("no such file or folder")
	case err != nil:
		return vfs.WithoutPath(err)
	case isCommit && !commit.Has(target):
		// The files on disk would be compared with themselves.
		return errors.New("the commit does not have this path, since git ignores it or it is outside the repository; compare with a copy of the old revision instead")
	case isDir:
		l.Dir, l.DisplayDir = target, written
	case paths.IsProto(absolute):
		if l.Dir, _, err = l.FS.Resolve(filepath.Dir(absolute)); err != nil {
			return vfs.WithoutPath(err)
		}
		l.DisplayDir, l.IsSingleFile = filepath.Dir(written), true
		l.Protos = []vfs.Entry{{Path: filepath.Join(l.Dir, filepath.Base(absolute)), Target: target}}
	default:
		l.Descriptors, err = descset.ReadFile(l.FS, target)
		return err
	}
	l.WorkTree = l.Env.WorkTreeOf(l.Dir)
	return nil
}

// list returns l with the contents of its folder. other is the revision that l is compared with, or nil.
func list(l Listing, other *Listing) (*Listing, error) {
	var filter vfs.Filter
	if other != nil {
		commit, isCommit := other.FS.(*vfs.Commit)
		if isCommit && vfs.IsDisk(l.FS) && l.WorkTree == commit.WorkTree {
			// Otherwise the files that a sparse checkout omits would look removed.
			var err error
			if l.FS, err = l.Env.WithSparseFiles(l.WorkTree); err != nil {
				return nil, err
			}
		}
		if !other.IsSingleFile && other.FS.Revision() == l.FS.Revision() {
			filter.OtherInput = other.Dir
		}
	}
	if l.IsSingleFile || l.Dir == "" {
		return &l, nil
	}
	// An input that git ignores as a whole is read in full.
	if vfs.IsDisk(l.FS) && l.WorkTree != nil && !l.WorkTree.Ignores(l.Dir) {
		var err error
		if filter.Ignored, err = l.WorkTree.Ignored(); err != nil {
			l.Report.Warnf("files that git ignores are read too, since git failed: %v", err)
		}
		filter.IsOtherCheckout = func(dir string) bool { return l.Env.IsUntrackedCheckout(l.WorkTree, dir) }
		filter.IsSubmodule = l.Env.IsSubmodule
	}
	l.Contents = l.Env.Walk(l.FS, l.Dir, filter)
	return &l, nil
}
