package vfs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/protodiff/protodiff/internal/paths"
)

// GoMod is the name of the file that defines a Go module.
const GoMod = "go.mod"

// An Entry is a file or folder that was reached as Path. Target is Path with symbolic links resolved.
type Entry struct {
	Path, Target string
	// BlobID is git's ID for a file, if a walk found it in a commit. It saves asking [FS.BlobID].
	// An entry that has one must not be used with another FS.
	BlobID string
}

// Contents is what Walk found in a folder.
type Contents struct {
	// Protos is sorted by path. A file that several links lead to is listed once.
	Protos []Entry
	// Aliases holds the links to files and folders that are listed under another path.
	Aliases []Entry
	GoMods  []string
	// HasBufLock reports whether any of the folders has a buf.lock.
	HasBufLock bool
	// YAMLs holds the YAML files, any of which may be a service configuration.
	YAMLs []Entry
	// Skipped holds the files and folders that the walk did not enter.
	Skipped []Skip
}

// A Skip is a file or folder that Walk left out.
type Skip struct {
	Path   string
	Reason SkipReason
	// Err explains a skip that users would not expect. It is nil for the others.
	Err error
}

// A SkipReason says why Walk left something out.
type SkipReason string

// The reasons for a skip.
const (
	Ignored       SkipReason = "ignored"         // git ignores it
	NodeModules   SkipReason = "node-modules"    // a folder of npm packages
	OtherInput    SkipReason = "other-input"     // the folder of the other revision
	OtherCheckout SkipReason = "other-checkout"  // an untracked clone or linked worktree
	NotCheckedOut SkipReason = "not-checked-out" // a submodule that is absent from the disk
	Metadata      SkipReason = "metadata"        // a file such as ._a.proto or .#a.proto
	BadLink       SkipReason = "bad-link"        // a broken or looping link that is not named *.proto
	Unreadable    SkipReason = "unreadable"      // a folder, or a link named *.proto, that cannot be read
)

// A Filter keeps Walk out of some folders and files. The zero value filters nothing.
type Filter struct {
	Ignored map[string]bool
	// OtherInput is the folder of the other revision.
	OtherInput string
	// IsOtherCheckout, if set, is called for each folder that has a .git entry.
	IsOtherCheckout func(dir string) bool
	// IsSubmodule, if set, is called for each empty folder, which is how the disk shows a submodule that is not checked out.
	IsSubmodule func(dir string) bool
}

// Walk lists the .proto, YAML and go.mod files under a resolved folder. It follows symbolic links last,
// so that a file is listed under its real path if that is inside the folder too.
func Walk(fsys FS, dir string, filter Filter) Contents {
	w := &walker{fsys: fsys, filter: filter, visited: map[string]bool{}}
	w.walk(Entry{Path: dir, Target: dir})
	for i := 0; i < len(w.links); i++ {
		w.markFilesVisited()
		w.follow(w.links[i], dir)
	}
	slices.SortFunc(w.found.Protos, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return w.found
}

type walker struct {
	fsys   FS
	filter Filter
	// visited holds the folders, and the first markedProtos and markedYAMLs of the files that were found.
	visited                   map[string]bool
	markedProtos, markedYAMLs int
	links                     []Entry
	found                     Contents
}

// markFilesVisited brings w.visited up to date. Only a link can lead to a file again, and most trees have none.
func (w *walker) markFilesVisited() {
	for _, file := range slices.Concat(w.found.Protos[w.markedProtos:], w.found.YAMLs[w.markedYAMLs:]) {
		w.visited[file.Target] = true
	}
	w.markedProtos, w.markedYAMLs = len(w.found.Protos), len(w.found.YAMLs)
}

func (w *walker) readDir(dir string) ([]DirEntry, error) {
	entries, err := w.fsys.ReadDir(dir)
	if err == nil && len(entries) == 0 && w.filter.IsSubmodule != nil && w.filter.IsSubmodule(dir) {
		return nil, errNotCheckedOut
	}
	return entries, err
}

func (w *walker) skip(entry Entry, reason SkipReason, err error) {
	w.found.Skipped = append(w.found.Skipped, Skip{entry.Path, reason, err})
}

func (w *walker) walk(dir Entry) {
	w.visited[dir.Target] = true
	entries, err := w.readDir(dir.Target)
	if errors.Is(err, errNotCheckedOut) {
		w.skip(dir, NotCheckedOut, err)
	} else if err != nil {
		w.skip(dir, Unreadable, WithoutPath(err))
	}
	isDotGit := func(entry DirEntry) bool { return entry.Name == ".git" }
	if w.filter.IsOtherCheckout != nil && slices.ContainsFunc(entries, isDotGit) && w.filter.IsOtherCheckout(dir.Target) {
		w.skip(dir, OtherCheckout, errors.New("it is another checkout, which git does not track here"))
		return
	}
	for _, entry := range entries {
		w.found.HasBufLock = w.found.HasBufLock || entry.Name == BufLock
		isLink, isProto := entry.Type&fs.ModeSymlink != 0, paths.IsProto(entry.Name)
		isYAML := entry.Type.IsRegular() && paths.IsYAML(entry.Name)
		if !entry.Type.IsDir() && !isLink && !isProto && !isYAML && entry.Name != GoMod {
			continue
		}
		path := paths.Child(dir.Path, entry.Name)
		child := Entry{Path: path, Target: path}
		if dir.Target != dir.Path {
			child.Target = filepath.Join(dir.Target, entry.Name)
		}
		if !isLink {
			child.BlobID = entry.BlobID
		}
		switch {
		case isDotGit(entry) || w.visited[child.Target]:
		case isYAML:
			if !w.filter.Ignored[path] {
				w.found.YAMLs = append(w.found.YAMLs, child)
			}
		case entry.Name == "node_modules":
			w.skip(child, NodeModules, nil)
		case w.filter.Ignored[path]:
			w.skip(child, Ignored, nil)
		case path == w.filter.OtherInput:
			w.skip(child, OtherInput, nil)
		case isProto && (strings.HasPrefix(entry.Name, "._") || strings.HasPrefix(entry.Name, ".#")):
			w.skip(child, Metadata, errors.New("it is a macOS metadata file or an editor's lock file"))
		case isLink:
			w.links = append(w.links, child)
		case entry.Type.IsDir():
			w.walk(child)
		case isProto:
			w.found.Protos = append(w.found.Protos, child)
		default:
			w.found.GoMods = append(w.found.GoMods, child.Target)
		}
	}
}

var fileExtension = regexp.MustCompile(`\w\.[A-Za-z]\w*$`)

// namesOtherFile reports whether a link, or what it points to, has an extension such as .json.
// It then leads to neither a schema nor a folder.
func namesOtherFile(link Entry) bool {
	destination, _ := os.Readlink(link.Target)
	return fileExtension.MatchString(link.Path) || fileExtension.MatchString(filepath.Base(destination)) && !paths.IsProto(destination)
}

// follow adds what a symbolic link leads to. top is the folder at which the walk started.
func (w *walker) follow(link Entry, top string) {
	target, isDir, err := w.fsys.Resolve(link.Target)
	reached := Entry{Path: link.Path, Target: target}
	switch {
	case err != nil && paths.IsProto(link.Path):
		w.skip(link, Unreadable, fmt.Errorf("this link is broken: %w", WithoutPath(err)))
	case err != nil && namesOtherFile(link):
	case errors.Is(err, fs.ErrNotExist):
		// A commit and a sparse checkout omit irrelevant files, so a link to one of them only appears to be broken.
		if w.fsys == Disk {
			w.skip(link, BadLink, errors.New("this link is broken"))
		}
	case err != nil:
		w.skip(link, BadLink, WithoutPath(err))
	case isDir && (paths.Contains(target, top) || paths.Contains(target, link.Target)):
		w.skip(link, BadLink, errors.New("this link loops back to a folder above it"))
	case w.visited[target]:
		w.found.Aliases = append(w.found.Aliases, reached)
	case isDir:
		w.walk(reached)
	case paths.IsProto(link.Path):
		w.found.Protos = append(w.found.Protos, reached)
	case paths.IsYAML(link.Path):
		w.found.YAMLs = append(w.found.YAMLs, reached)
	}
}
