package routefiles

import (
	"context"
	"sync"

	"github.com/protodiff/protodiff/internal/parallel"
	"github.com/protodiff/protodiff/internal/serviceconfig"
	"github.com/protodiff/protodiff/load/internal/diag"
	"github.com/protodiff/protodiff/load/internal/source"
	"github.com/protodiff/protodiff/load/internal/vfs"
)

// A content is the result of reading some bytes. Files with equal bytes share one.
type content struct {
	once sync.Once
	// config is nil if the file could not be read, or if it plainly is other YAML.
	config *serviceconfig.Config
	// text is kept for the excerpt of a problem.
	text []byte
	err  error
}

func (f *file) isServiceConfig() bool { return f.config != nil && (f.isNamed || f.config.HasType) }

// problem returns the reason why a file cannot be read, or why it is an invalid service configuration.
func (f *file) problem() (problem diag.Problem, found bool) {
	if f.err != nil {
		return f.ReadProblem(f.err), true
	}
	if !f.isServiceConfig() || f.config.ProblemIfNamed() == nil {
		return diag.Problem{}, false
	}
	cause := f.config.ProblemIfNamed()
	if problem = f.Problem(cause.Message); cause.Line > 0 {
		problem = problem.At(f.text, cause.Line, 1)
	}
	return problem, true
}

// A reader reads files, and caches the results by content. It is safe for concurrent use.
type reader struct {
	scanner *source.Scanner

	mu       sync.Mutex
	contents map[contentKey]*content
}

type contentKey struct {
	id source.ID
	// isNamed is a part of the key because a named file is parsed even if it lacks the type.
	isNamed bool
}

// readAll sets the content of each file.
func readAll(ctx context.Context, scanner *source.Scanner, files []*file) error {
	r := &reader{scanner: scanner, contents: map[contentKey]*content{}}
	var onDisk, inGit []*file
	for _, f := range files {
		if f.FS.BlobID(f.Target) == "" {
			onDisk = append(onDisk, f)
		} else {
			inGit = append(inGit, f)
		}
	}
	read := func(f *file) {
		if ctx.Err() == nil {
			r.read(f)
		}
	}
	// The disk goes first, so that git is asked only for the blobs that differ from it.
	parallel.Each(onDisk, read)
	wanted := map[*vfs.Commit][]string{}
	for _, f := range inGit {
		id, _ := scanner.Identify(f.Location)
		if commit, ok := f.FS.(*vfs.Commit); ok && r.contents[contentKey{id, f.isNamed}] == nil {
			wanted[commit] = append(wanted[commit], f.Target)
		}
	}
	for commit, targets := range wanted {
		commit.Prefetch(targets)
	}
	parallel.Each(inGit, read)
	return ctx.Err()
}

func (r *reader) read(f *file) {
	id, readText := r.scanner.Identify(f.Location)
	f.content = r.contentOf(contentKey{id, f.isNamed})
	f.once.Do(func() {
		var text []byte
		if text, f.err = readText(); f.err != nil || !f.isNamed && !serviceconfig.MayHaveType(text) {
			return
		}
		if f.config = serviceconfig.Parse(text); f.config.Problem != nil {
			f.text = text
		}
	})
}

func (r *reader) contentOf(key contentKey) *content {
	if key.id == (source.ID{}) {
		return new(content)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.contents[key] == nil {
		r.contents[key] = new(content)
	}
	return r.contents[key]
}
