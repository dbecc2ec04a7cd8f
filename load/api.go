package load

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// chooseAPI reads the files that the user selected, and tells the API from vendored code among them.
func (l *loader) chooseAPI(revisions []*revision) error {
	selection, err := l.selectPaths(revisions)
	if err != nil {
		return err
	}
	candidates := make([][]*file, len(revisions))
	var onDisk, inCommits []*source
	for i, r := range revisions {
		for _, entry := range r.finder.listing.protos {
			if _, ok := selection.holds(r.finder.relative(entry.path)); !ok {
				continue
			}
			f := r.finder.fileAt(entry)
			candidates[i] = append(candidates[i], f)
			if r.finder.tree.objectID(entry.target) == "" {
				onDisk = append(onDisk, f.source)
			} else {
				inCommits = append(inCommits, f.source)
			}
		}
	}
	// The disk goes first, so that git is only asked for the files that differ from it.
	if err := l.contents.scanAll(l.ctx, slices.Concat(onDisk, inCommits)); err != nil {
		return err
	}
	for i, r := range revisions {
		if r.isDescriptors {
			r.keepSelected(selection)
		} else {
			r.adopt(candidates[i], selection)
		}
	}
	return l.checkNotEmpty(revisions)
}

// checkNotEmpty lets one of two revisions have nothing under --path, as when a folder is new.
func (l *loader) checkNotEmpty(revisions []*revision) error {
	anyAPI := slices.ContainsFunc(revisions, func(r *revision) bool { return len(r.api) > 0 || len(r.problems) > 0 })
	for _, r := range slices.Backward(revisions) {
		hasFiles := len(r.files) > 0 || len(r.finder.listing.protos) > 0
		switch {
		case len(r.api) > 0 || len(r.problems) > 0, anyAPI && (r.finder.mayBeEmpty || hasFiles && len(l.opts.Paths) > 0):
		case hasFiles:
			return fmt.Errorf("%s: every .proto file is vendored or left out; name the API's folder as the input, or with --path", r.input)
		default:
			return fmt.Errorf("%s: there is no .proto file here", r.input)
		}
	}
	return nil
}

func (r *revision) keepSelected(selection selection) {
	r.api = slices.DeleteFunc(r.api, func(f *file) bool {
		_, f.own = selection.holds(f.name)
		return !f.own
	})
	r.dropCommonCopies()
}

func (r *revision) adopt(candidates []*file, selection selection) {
	vendorFolder := func(f *file) string {
		inside, _ := selection.holds(r.finder.relative(f.source.path))
		return vendorFolderOf(inside)
	}
	ownPackages := map[string]bool{}
	for _, f := range candidates {
		f.outline = f.source.content.outline
		if vendorFolder(f) == "" && f.outline.Package != "" {
			ownPackages[f.outline.Package] = true
		}
	}
	vendored := 0
	for _, f := range candidates {
		// An API may be about vendors, and then its package says so.
		folder, pkg := vendorFolder(f), f.outline.Package
		if f.own = folder == "" || ownPackages[pkg] || slices.Contains(strings.Split(pkg, "."), folder); f.own {
			r.api = append(r.api, f)
		} else {
			vendored++
		}
	}
	if vendored += r.dropCommonCopies(); vendored > 0 {
		r.notes = append(r.notes, fmt.Sprintf("vendored, so only imported: %d of %d files", vendored, len(candidates)))
	}
	for _, entry := range r.finder.listing.unreadable {
		relative := r.finder.relative(entry.path)
		p := problem{path: r.finder.show(entry.path), revision: r.finder.tree.label(), message: "cannot be read: " + entry.err.Error()}
		if inside, selected := selection.holds(relative); selected && vendorFolderOf(inside) == "" || selection.liesUnder(relative) {
			r.problems = append(r.problems, p)
		} else {
			r.warnf("%s", p.heading())
		}
	}
}

func vendorFolderOf(relative string) string {
	for folder := range strings.SplitSeq(path.Dir(relative), "/") {
		switch folder {
		case "vendor", "third_party", "third-party", "thirdparty":
			return folder
		}
	}
	return ""
}

// dropCommonCopies takes copies of google/api and the like out of the API, and counts them.
// They stay where they are at home: alone, or beside Google's other packages.
func (r *revision) dropCommonCopies() int {
	var rest []*file
	for _, f := range r.api {
		if isCommonPackage(f.outline.Package, path.Base(f.shown())) {
			continue
		}
		if strings.HasPrefix(f.outline.Package, "google.") {
			return 0
		}
		rest = append(rest, f)
	}
	if len(rest) == 0 {
		return 0
	}
	for _, f := range r.api {
		f.own = false
	}
	for _, f := range rest {
		f.own = true
	}
	dropped := len(r.api) - len(rest)
	r.api = rest
	return dropped
}

// A selection is --path and --exclude, relative to the input.
type selection struct{ paths, excluded []string }

func (l *loader) selectPaths(revisions []*revision) (selection, error) {
	var s selection
	for _, typed := range l.opts.Paths {
		relative, found := l.inInput(typed, revisions)
		if !found {
			return s, fmt.Errorf("--path %s: the input has no .proto file there", typed)
		}
		s.paths = append(s.paths, relative)
	}
	for _, typed := range l.opts.Exclude {
		relative, _ := l.inInput(typed, revisions)
		s.excluded = append(s.excluded, relative)
	}
	return s, nil
}

// inInput reads a path as relative to the input or, failing that, to the working directory.
func (l *loader) inInput(typed string, revisions []*revision) (relative string, found bool) {
	readings := []string{path.Clean(filepath.ToSlash(typed))}
	for _, r := range revisions {
		for _, dir := range []string{r.finder.dir, l.absolute(r.finder.typedDir)} {
			if relative, ok := below(dir, l.absolute(typed)); ok {
				readings = append(readings, relative)
			}
		}
	}
	for _, reading := range readings {
		for _, r := range revisions {
			if slices.ContainsFunc(r.finder.listing.protos, func(e listed) bool { return isUnder(reading, r.finder.relative(e.path)) }) ||
				slices.ContainsFunc(r.api, func(f *file) bool { return isUnder(reading, f.name) }) {
				return reading, true
			}
		}
	}
	return readings[0], false
}

// holds reports whether a file is selected, and returns the part of its path below what selected it.
func (s selection) holds(relative string) (inside string, ok bool) {
	if slices.ContainsFunc(s.excluded, func(dir string) bool { return isUnder(dir, relative) }) {
		return "", false
	}
	inside, ok = relative, len(s.paths) == 0
	for _, dir := range s.paths {
		if isUnder(dir, relative) {
			ok = true
			if dir != "." && len(relative)-len(dir) < len(inside) {
				inside = relative[len(dir):]
			}
		}
	}
	return inside, ok
}

// liesUnder reports whether something selected is inside a folder.
func (s selection) liesUnder(dir string) bool {
	return slices.ContainsFunc(s.paths, func(selected string) bool { return isUnder(dir, selected) })
}

// isUnder compares relative paths with forward slashes.
func isUnder(dir, name string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}
