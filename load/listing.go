package load

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// A listed file was reached as path, and really is at target.
type listed struct{ path, target string }

// A listing is what a walk of a folder found.
type listing struct {
	protos []listed
	goMods []string
	// skipped is passed over with a warning; unreadable may hide part of the API.
	skipped, unreadable []pathError

	tree tree
	filter
	visited map[string]bool
	links   []listed
}

// A filter keeps a walk out of some places. The zero value keeps it out of none.
type filter struct {
	ignored map[string]bool
	// otherInput is the folder of the other revision.
	otherInput string
	// isForeign is asked about each folder that is a checkout of its own.
	isForeign func(dir string) bool
}

type pathError struct {
	path string
	err  error
}

// list walks a resolved folder. Links come last, so that a file is known by its real place if it has one here.
func list(t tree, dir string, skip filter) *listing {
	l := &listing{tree: t, filter: skip, visited: map[string]bool{}}
	l.walk(listed{dir, dir})
	for i := 0; i < len(l.links); i++ {
		l.follow(l.links[i], dir)
	}
	slices.SortFunc(l.protos, func(a, b listed) int { return strings.Compare(a.path, b.path) })
	return l
}

func (l *listing) walk(dir listed) {
	l.visited[dir.target] = true
	entries, err := l.tree.readDir(dir.target)
	if errors.Is(err, errNotCheckedOut) {
		l.skipped = append(l.skipped, pathError{dir.path, err})
	} else if err != nil {
		l.unreadable = append(l.unreadable, pathError{dir.path, withoutPath(err)})
	}
	if l.isForeign != nil && slices.ContainsFunc(entries, func(e dirEntry) bool { return e.name == ".git" }) && l.isForeign(dir.target) {
		l.skipped = append(l.skipped, pathError{dir.path, errors.New("it is another checkout, which git does not track here")})
		return
	}
	for _, entry := range entries {
		isLink, isProto := entry.kind&fs.ModeSymlink != 0, isProtoName(entry.name)
		if !entry.kind.IsDir() && !isLink && !isProto && entry.name != goModName {
			continue
		}
		child := listed{path: filepath.Join(dir.path, entry.name)}
		if child.target = child.path; dir.target != dir.path {
			child.target = filepath.Join(dir.target, entry.name)
		}
		switch {
		case entry.name == ".git" || entry.name == "node_modules" || l.ignored[child.path] || child.path == l.otherInput || l.visited[child.target]:
		case isProto && (strings.HasPrefix(entry.name, "._") || strings.HasPrefix(entry.name, ".#")):
			l.skipped = append(l.skipped, pathError{child.path, errors.New("it is a helper file of macOS or of an editor")})
		case isLink:
			l.links = append(l.links, child)
		case entry.kind.IsDir():
			l.walk(child)
		case isProto:
			l.addProto(child)
		default:
			l.goMods = append(l.goMods, child.target)
		}
	}
}

func (l *listing) addProto(file listed) {
	l.visited[file.target] = true
	l.protos = append(l.protos, file)
}

func (l *listing) follow(link listed, top string) {
	target, isDir, err := l.tree.resolve(link.target)
	switch {
	case err != nil && isProtoName(link.path):
		l.unreadable = append(l.unreadable, pathError{link.path, fmt.Errorf("this link leads nowhere: %w", withoutPath(err))})
	case errors.Is(err, fs.ErrNotExist):
		// A commit does not tell a broken link from one to a file that is of no interest.
		if isOnDisk(l.tree) {
			l.skipped = append(l.skipped, pathError{link.path, errors.New("this link leads nowhere")})
		}
	case err != nil:
		l.skipped = append(l.skipped, pathError{link.path, withoutPath(err)})
	case isDir && (contains(target, top) || contains(target, link.target)):
		l.skipped = append(l.skipped, pathError{link.path, errors.New("this link loops back to a folder above it")})
	case l.visited[target]:
	case isDir:
		l.walk(listed{link.path, target})
	case isProtoName(link.path):
		l.addProto(listed{link.path, target})
	}
}
