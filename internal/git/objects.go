package git

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"path"
	"strconv"
	"strings"
	"sync"
)

// An EntryKind is the type of an entry of a commit.
type EntryKind int

// The kinds of entry.
const (
	File EntryKind = iota
	Symlink
	Submodule
)

// An Entry is one path of a commit.
type Entry struct {
	// Path is relative to the repository's root, with forward slashes.
	Path string
	Kind EntryKind
	ID   string
}

// Entries returns the files, links and submodules of a commit. It reads no file's content.
func (r *Repository) Entries(ctx context.Context, commit string) ([]Entry, error) {
	out, err := r.runCached(ctx, "entries", "ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, 0, bytes.Count(out, []byte{0}))
	for _, record := range splitRecords(out) {
		head, path, _ := strings.Cut(record, "\t")
		entries = append(entries, Entry{Path: path, Kind: kindOf(head), ID: head[strings.LastIndexByte(head, ' ')+1:]})
	}
	return entries, nil
}

// DirsWithFile returns the folders, such as "api/v1" or ".", that hold an entry with a name.
func DirsWithFile(entries []Entry, name string) map[string]bool {
	dirs := map[string]bool{}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Path, name) && path.Base(entry.Path) == name {
			dirs[path.Dir(entry.Path)] = true
		}
	}
	return dirs
}

func kindOf(mode string) EntryKind {
	switch {
	case strings.HasPrefix(mode, "120000"):
		return Symlink
	case strings.HasPrefix(mode, "160000"):
		return Submodule
	}
	return File
}

// SparseEntries returns the entries that a sparse checkout keeps only in the index.
func (r *Repository) SparseEntries(ctx context.Context) ([]Entry, error) {
	if out, err := r.runCached(ctx, "sparse", "config", "--type=bool", "--default=false", "core.sparseCheckout"); string(out) != "true\n" {
		return nil, err
	}
	out, err := r.run(ctx, "ls-files", "-z", "-t", "--stage")
	var entries []Entry
	for _, record := range splitRecords(out) {
		head, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(head); fields[0] == "S" {
			entries = append(entries, Entry{Path: path, Kind: kindOf(fields[1]), ID: fields[2]})
		}
	}
	return entries, err
}

// Tracks reports whether the index has an entry at or under path, which is relative to the root.
func (r *Repository) Tracks(ctx context.Context, path string) (bool, error) {
	out, err := r.run(ctx, "ls-files", "-z", "--", path)
	return len(out) > 0, err
}

// Blob returns the content of the file with an ID.
func (r *Repository) Blob(ctx context.Context, id string) ([]byte, error) {
	return r.run(ctx, "cat-file", "blob", id)
}

// Ignored returns the untracked files and folders that git ignores, relative to the root.
func (r *Repository) Ignored(ctx context.Context) ([]string, error) {
	out, err := r.runCached(ctx, "ignored", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return splitRecords(out), err
}

// StartIgnored starts the work of [Repository.Ignored] in the background, if ctx has a cache to keep the result.
func (r *Repository) StartIgnored(ctx context.Context) {
	if ctx.Value(cacheKey{}) != nil {
		go func() { _, _ = r.Ignored(ctx) }()
	}
}

func splitRecords(out []byte) []string {
	if len(out) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}

// Prefetch downloads blobs from a partial clone's remote in one request, instead of one request for each.
// It ignores errors: reading a blob later fetches it, or reports why it cannot.
func (r *Repository) Prefetch(ctx context.Context, ids []string) {
	out, err := r.run(ctx, "config", "--get-regexp", `^remote\..*\.promisor$`, "true")
	if err != nil {
		return
	}
	remote, _, _ := strings.Cut(strings.TrimPrefix(string(out), "remote."), ".promisor ")
	cmd := r.command(ctx, "-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags", "--no-write-fetch-head",
		"--no-auto-gc", "--recurse-submodules=no", "--filter=blob:none", "--stdin", "--end-of-options", remote)
	cmd.Stdin = strings.NewReader(strings.Join(ids, "\n") + "\n")
	_ = cmd.Run()
}

// Blobs reads file contents from the object store through one git process. It is safe for concurrent use.
type Blobs struct {
	mu       sync.Mutex
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	stderr   bytes.Buffer
	// broken is set once replies can no longer be matched to requests.
	broken error
}

// Blobs starts a reader. The caller must close it.
func (r *Repository) Blobs(ctx context.Context) (*Blobs, error) {
	b := &Blobs{cmd: r.command(ctx, "cat-file", "--batch")}
	b.cmd.Stderr = &b.stderr
	var err error
	if b.requests, err = b.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	replies, err := b.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	b.replies = bufio.NewReaderSize(replies, 64<<10)
	return b, b.cmd.Start()
}

// Read returns a blob's content, or only its size if that is over the limit.
func (b *Blobs) Read(id string, limit int64) (content []byte, size int64, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.broken != nil {
		return nil, 0, b.broken
	}
	if _, err := io.WriteString(b.requests, id+"\n"); err != nil {
		return nil, 0, b.fail(err)
	}
	header, err := b.replies.ReadString('\n')
	if err != nil {
		return nil, 0, b.fail(err)
	}
	fields := strings.Fields(header)
	if len(fields) != 3 {
		return nil, 0, fmt.Errorf("git lacks the object %s; fetch it", id)
	}
	if size, err = strconv.ParseInt(fields[2], 10, 64); err != nil {
		return nil, 0, b.fail(err)
	}
	if size > limit {
		_, err = io.CopyN(io.Discard, b.replies, size+1)
	} else {
		content = make([]byte, size+1)
		_, err = io.ReadFull(b.replies, content)
		content = content[:size]
	}
	if err != nil {
		return nil, 0, b.fail(err)
	}
	return content, size, nil
}

func (b *Blobs) fail(err error) error {
	b.stop()
	b.broken = fmt.Errorf("git cat-file: %s (%w)", strings.TrimSpace(b.stderr.String()), err)
	return b.broken
}

// Close ends the git process.
func (b *Blobs) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.broken == nil {
		b.stop()
		b.broken = io.ErrClosedPipe
	}
}

// stop ends the git process. It ignores errors, since each reply was checked when it was read.
func (b *Blobs) stop() {
	_ = b.requests.Close()
	_, _ = io.Copy(io.Discard, b.replies)
	_ = b.cmd.Wait()
}
