package resolve

import (
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/protodiff/protodiff/load/internal/apifiles"
	"github.com/protodiff/protodiff/load/internal/filegraph"
	"github.com/protodiff/protodiff/load/internal/listing"
	"github.com/protodiff/protodiff/load/internal/protoscan"
	"github.com/protodiff/protodiff/load/internal/source"
	"github.com/protodiff/protodiff/load/internal/vfs"
)

// A Survey finds the file that each import of a revision refers to, without requiring that an import path
// means the same file everywhere. Package partition divides an input into modules with it, and the
// modules then reuse its answers. It is not safe for concurrent use.
type Survey struct {
	// Files holds a node for each file of the API, in the order of API.Files. The nodes have no names or imports.
	Files []*filegraph.File

	finder     *finder
	candidates map[string]*candidates
	// rootsByDir holds the configured roots.
	rootsByDir map[string]root
}

// candidates are the files that one import path may refer to.
type candidates struct {
	// found is the result of finder.search.
	found []match
	// byRoot also holds the files of the input that a match in an earlier place hides. It is nil if there is no choice.
	byRoot map[string]match
	// only is the file that the import path means for every importer but that file itself, if there is one.
	only *filegraph.File
	// isFound holds the files of found.
	isFound map[*filegraph.File]bool
	// below gives, for a folder, the elements of found that are in it. If some are in the API, it has only those.
	below map[string][]match
}

// NewSurvey returns a survey of the source files of api. other is the revision that api is compared with.
func NewSurvey(scanner *source.Scanner, api *apifiles.API, other *listing.Listing, opts Options) (*Survey, error) {
	s := &Survey{Files: make([]*filegraph.File, len(api.Files)), candidates: make(map[string]*candidates, len(api.Files)), rootsByDir: map[string]root{}}
	for i, f := range api.Files {
		s.Files[i] = filegraph.FromSource(f.Source, true)
	}
	var err error
	if s.finder, err = newFinder(scanner, api, other, s.Files, opts); err != nil {
		return nil, err
	}
	for _, r := range s.finder.configuredRoots {
		s.rootsByDir[r.dir] = r
	}
	return s, nil
}

// Find returns the file that an import refers to, or nil if that is built in, missing or ambiguous.
func (s *Survey) Find(importer *filegraph.File, name string) *filegraph.File {
	if only := s.candidatesFor(name).only; only != nil && only != importer {
		return only
	}
	if matches := s.choose(importer, name); len(matches) == 1 {
		return matches[0].file
	}
	return nil
}

// ConfiguredRootOf returns the deepest configured root that contains a source file, or "".
func (s *Survey) ConfiguredRootOf(file *filegraph.File) string {
	for dir := range foldersAbove(file.Source.Path) {
		if _, ok := s.rootsByDir[dir]; ok {
			return dir
		}
	}
	return ""
}

// choose returns the match for an import, or several if the import is ambiguous.
func (s *Survey) choose(importer *filegraph.File, name string) []match {
	c := s.candidatesFor(name)
	if importer.Source == nil {
		return first(c.found)
	}
	if len(c.found) > 0 && c.found[0].root.origin == bufDependency {
		// Each buf.lock may pin its own version.
		return s.finder.inBufCache(name, importer)
	}
	isImporter := func(m match) bool { return m.file.Source.Target == importer.Source.Target }
	if len(c.found) == 1 && isImporter(c.found[0]) {
		return s.finder.search(name, c.found[0].file)
	}
	if c.byRoot == nil {
		return c.found
	}
	var nearest match
	for dir := range foldersAbove(importer.Source.Path) {
		if m, ok := c.byRoot[dir]; ok && !isImporter(m) {
			nearest = m
			break
		}
	}
	if c.isFound[nearest.file] {
		return []match{nearest}
	}
	best := c.closestTo(importer, isImporter)
	if nearest.file != nil && nearest.file.InAPI && (len(best) != 1 || isBetterThan(nearest.file, best[0].file, importer)) {
		return []match{nearest}
	}
	return best
}

func (s *Survey) candidatesFor(name string) *candidates {
	c := s.candidates[name]
	if c != nil {
		return c
	}
	c = &candidates{found: s.finder.search(name, nil)}
	s.candidates[name] = c
	if len(c.found) == 0 {
		return c
	}
	if !s.hasChoice(name, c.found) {
		if c.found = first(c.found); c.found[0].root.origin != bufDependency {
			c.only = c.found[0].file
		}
		return c
	}
	c.byRoot, c.isFound, c.below = map[string]match{}, map[*filegraph.File]bool{}, map[string][]match{}
	for _, m := range append(s.finder.bySuffix(name), c.found...) {
		c.byRoot[m.root.dir] = m
	}
	anyInAPI := slices.ContainsFunc(c.found, func(m match) bool { return m.file.InAPI })
	for _, m := range c.found {
		c.isFound[m.file] = true
		if m.file.InAPI || !anyInAPI {
			for dir := range foldersAbove(m.file.Source.Path) {
				c.below[dir] = append(c.below[dir], m)
			}
		}
	}
	return c
}

// hasChoice reports whether an import path may mean another file than the first one that the search found.
func (s *Survey) hasChoice(name string, found []match) bool {
	file := found[0].file
	return slices.ContainsFunc(found, func(m match) bool { return m.file != file }) ||
		slices.ContainsFunc(s.finder.inputFiles()[path.Base(name)], func(entry *vfs.Entry) bool {
			return endsIn(entry.Path, name) && entry.Target != file.Source.Target
		})
}

// closestTo returns the matches that share the deepest folder with the importer. Of several,
// it keeps those that declare something which the importer uses. Files with the same declarations count as one.
func (c *candidates) closestTo(importer *filegraph.File, isImporter func(match) bool) []match {
	closest := c.found
	for dir := range foldersAbove(importer.Source.Path) {
		if matches := slices.DeleteFunc(slices.Clone(c.below[dir]), isImporter); len(matches) > 0 {
			closest = matches
			break
		}
	}
	if len(closest) == 1 {
		return closest
	}
	mentions := mentionsOf(importer)
	if used := slices.DeleteFunc(slices.Clone(closest), func(m match) bool { return !uses(importer, mentions, m.file) }); len(used) > 0 {
		closest = used
	}
	if slices.ContainsFunc(closest, func(m match) bool { return !m.file.Source.SameMeaning(closest[0].file.Source) }) {
		return closest
	}
	return first(closest)
}

// isBetterThan reports whether an import means the file near its importer, rather than the one that the order of
// the search prefers. It does if the two files are copies of one schema, or if the importer uses only the near one.
func isBetterThan(near, preferred, importer *filegraph.File) bool {
	if near.Outline.SharesNameWith(preferred.Outline) {
		return true
	}
	mentions := mentionsOf(importer)
	return uses(importer, mentions, near) && !uses(importer, mentions, preferred)
}

// uses reports whether an importer, whose identifiers are mentions, may refer to a declaration of a file.
func uses(importer *filegraph.File, mentions map[protoscan.Name]bool, file *filegraph.File) bool {
	pkg := file.Outline.Package
	seesPackage := slices.Contains(filegraph.Scopes(importer.Outline.Package), pkg) ||
		mentions[protoscan.NameOf([]byte(pkg[strings.LastIndexByte(pkg, '.')+1:]))]
	return seesPackage && slices.ContainsFunc(file.Outline.Declares, func(name protoscan.Name) bool { return mentions[name] })
}

// mentionsOf returns the identifiers in a file, apart from each declaration's own name.
// A file that cannot be read or scanned has none.
func mentionsOf(f *filegraph.File) map[protoscan.Name]bool {
	declarations, ok := f.Declarations()
	if !ok {
		return nil
	}
	mentions := map[protoscan.Name]bool{}
	for _, d := range declarations.List {
		for _, name := range d.Mentions {
			mentions[name] = mentions[name] || !slices.Contains(d.Declares, name)
		}
	}
	return mentions
}

// foldersAbove yields the folders that contain an absolute path, the deepest first.
func foldersAbove(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := filepath.Dir(path); dir != path && yield(dir); {
			path, dir = dir, filepath.Dir(dir)
		}
	}
}

// finderFor returns a finder for the files of one module. It has nodes of its own, and shares all indexes.
func (s *Survey) finderFor(apiFiles []*filegraph.File) *finder {
	f := *s.finder
	f.survey, f.byTarget, f.configuredRoots = s, make(map[string]*filegraph.File, len(apiFiles)), nil
	seen := map[string]bool{}
	for _, file := range apiFiles {
		f.byTarget[file.Source.Target] = file
		if len(s.rootsByDir) == 0 {
			continue
		}
		for dir := range foldersAbove(file.Source.Path) {
			if seen[dir] {
				break
			}
			seen[dir] = true
			if r, ok := s.rootsByDir[dir]; ok {
				f.configuredRoots = append(f.configuredRoots, r)
			}
		}
	}
	return &f
}

// dependsOnImporter reports whether the matches for an import path may differ between importers.
// That a file never matches its own import is not counted.
func (s *Survey) dependsOnImporter(name string) bool {
	c := s.candidatesFor(name)
	return len(c.found) > 0 && c.only == nil
}

// surveyed returns the survey's matches for an import, with the nodes of f.
func (f *finder) surveyed(importer *filegraph.File, name string) []match {
	matches := slices.Clone(f.survey.choose(importer, name))
	for i, m := range matches {
		target := m.file.Source.Target
		if f.byTarget[target] == nil {
			f.byTarget[target] = filegraph.FromSource(m.file.Source, false)
		}
		matches[i].file = f.byTarget[target]
	}
	return matches
}
