package partition

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/protodiff/protodiff/load/internal/apifiles"
	"github.com/protodiff/protodiff/load/internal/filegraph"
	"github.com/protodiff/protodiff/load/internal/protoscan"
	"github.com/protodiff/protodiff/load/internal/resolve"
)

// A claim is what a file needs to be true of its module, such as "common.proto is users/common.proto".
// Two claims clash if they give different answers on one subject.
type claim struct {
	subject subject
	answer  answer
}

// A subject is an import path, a file or a set of names in one revision. Only one of those three is set.
type subject struct {
	revision   int
	importPath string
	file       identity
	// names numbers the sets of names that the same files declare, from 1.
	names int
}

// An answer is the file for an import path or for a set of names, or the import path for a file.
type answer struct {
	file       identity
	importPath string
}

// An identity tells files apart. Files outside the API that have the same content are interchangeable.
type identity struct {
	file    *filegraph.File
	content *protoscan.Outline
}

func identityOf(f *filegraph.File) identity {
	if f.InAPI {
		return identity{file: f}
	}
	return identity{content: f.Outline}
}

// A symbol is the hash of a top-level name and its package.
type symbol uint64

func symbolOf(pkg, name protoscan.Name) symbol { return symbol(pkg*31 + name) }

func packageOf(f *filegraph.File) protoscan.Name { return protoscan.NameOf([]byte(f.Outline.Package)) }

// A revision holds the files of an API and all that they import, and the subjects on which they disagree.
type revision struct {
	index  int
	api    *apifiles.API
	survey *resolve.Survey
	files  []*filegraph.File

	// These maps hold only the subjects on which files disagree.
	importPaths map[string]bool
	spellings   map[identity]bool
	declarers   map[symbol][]*filegraph.File

	// assignClaims fills the rest, which most inputs do not need.

	// imports has an element for each import of a file, which is nil if no source file was found.
	imports map[*filegraph.File][]*filegraph.File
	// claims holds a file's own claims on disputed subjects.
	claims map[*filegraph.File][]claim
}

func newRevision(index int, api *apifiles.API, survey *resolve.Survey) *revision {
	r := &revision{
		index: index, api: api, survey: survey, files: slices.Clone(survey.Files),
		importPaths: map[string]bool{}, spellings: map[identity]bool{}, declarers: map[symbol][]*filegraph.File{},
	}
	r.followImports()
	r.findDuplicates()
	return r
}

func (r *revision) hasClash() bool { return len(r.importPaths)+len(r.spellings)+len(r.declarers) > 0 }

// followImports completes r.files, and finds the import paths and the files that are used inconsistently.
func (r *revision) followImports() {
	fileFor, pathFor := make(map[string]*filegraph.File, len(r.files)), make(map[identity]string, len(r.files))
	reached := map[*filegraph.File]bool{}
	for i := 0; i < len(r.files); i++ {
		f := r.files[i]
		for _, imp := range f.Outline.Imports {
			imported := r.survey.Find(f, imp.Path)
			earlier := fileFor[imp.Path]
			if imported == nil || imported == earlier {
				continue
			}
			id := identityOf(imported)
			if earlier != nil && identityOf(earlier) != id {
				r.importPaths[imp.Path] = true
			}
			if earlier, ok := pathFor[id]; ok && earlier != imp.Path {
				r.spellings[id] = true
			}
			fileFor[imp.Path], pathFor[id] = imported, imp.Path
			if !imported.InAPI && !reached[imported] {
				reached[imported], r.files = true, append(r.files, imported)
			}
		}
	}
	// A file that nothing imports may need its path in the input as its import path.
	for i, f := range r.api.Files {
		if other := fileFor[f.Path]; other != nil && other != r.survey.Files[i] {
			r.importPaths[f.Path] = true
		}
	}
}

// findDuplicates finds the names that several files declare.
func (r *revision) findDuplicates() {
	byPackage := map[string][]*filegraph.File{}
	for _, f := range r.files {
		byPackage[f.Outline.Package] = append(byPackage[f.Outline.Package], f)
	}
	for _, files := range byPackage {
		if len(files) > 1 {
			r.findDuplicatesIn(files)
		}
	}
	maps.DeleteFunc(r.declarers, func(_ symbol, files []*filegraph.File) bool {
		return !slices.ContainsFunc(files, func(f *filegraph.File) bool { return identityOf(f) != identityOf(files[0]) })
	})
}

// findDuplicatesIn adds the names that several files of one package declare.
func (r *revision) findDuplicatesIn(files []*filegraph.File) {
	pkg, count := packageOf(files[0]), 0
	for _, f := range files {
		count += len(f.Outline.Declares)
	}
	firstIn := make(map[protoscan.Name]*filegraph.File, count)
	for _, f := range files {
		for _, name := range f.Outline.Declares {
			switch s, first := symbolOf(pkg, name), firstIn[name]; {
			case first == nil:
				firstIn[name] = f
			case first == f:
			case r.declarers[s] == nil:
				r.declarers[s] = []*filegraph.File{first, f}
			default:
				r.declarers[s] = append(r.declarers[s], f)
			}
		}
	}
}

// dropIntroducedDuplicates forgets each name that an edit made two files declare, if the files had no name in common
// in the old revision. That is a mistake rather than a new module, and the compiler reports it. Files in different folders
// are exempt if they have no package, are under different configured roots, or are in folders that already clashed.
func (r *revision) dropIntroducedDuplicates(old *revision, units []*unit) {
	unitOf := make(map[*filegraph.File]*unit, len(units))
	for _, u := range units {
		unitOf[u.files[r.index]] = u
	}
	isMistake := map[[2]*unit]bool{}
	maps.DeleteFunc(r.declarers, func(_ symbol, files []*filegraph.File) bool {
		a, b := unitOf[files[0]], unitOf[files[1]]
		if len(files) > 2 || a == nil || b == nil || a.files[before] == nil || b.files[before] == nil {
			return false
		}
		mistake, known := isMistake[[2]*unit{a, b}]
		if !known {
			areRelated := path.Dir(a.key) == path.Dir(b.key) || files[0].Outline.Package != "" &&
				r.survey.ConfiguredRootOf(files[0]) == r.survey.ConfiguredRootOf(files[1]) && !old.foldersClash(a.files[before], b.files[before])
			mistake = areRelated && !a.files[before].Outline.SharesNameWith(b.files[before].Outline)
			isMistake[[2]*unit{a, b}] = mistake
		}
		return mistake
	})
}

// foldersClash reports whether the folders of two files each have a file that declares the same name.
func (r *revision) foldersClash(a, b *filegraph.File) bool {
	hasNeighbour := func(files []*filegraph.File, of *filegraph.File) bool {
		return slices.ContainsFunc(files, func(f *filegraph.File) bool { return path.Dir(f.Display()) == path.Dir(of.Display()) })
	}
	for _, files := range r.declarers {
		if hasNeighbour(files, a) && hasNeighbour(files, b) {
			return true
		}
	}
	return false
}

// assignClaims fills r.imports and r.claims.
func (r *revision) assignClaims() {
	r.imports, r.claims = map[*filegraph.File][]*filegraph.File{}, map[*filegraph.File][]claim{}
	add := func(f *filegraph.File, s subject, a answer) {
		s.revision = r.index
		r.claims[f] = append(r.claims[f], claim{s, a})
	}
	position := make(map[*filegraph.File]int, len(r.files))
	for i, f := range r.files {
		position[f] = i
		if f.InAPI && r.importPaths[r.api.Files[i].Path] {
			add(f, subject{importPath: r.api.Files[i].Path}, answer{file: identityOf(f)})
		}
		for _, imp := range f.Outline.Imports {
			name, imported := imp.Path, r.survey.Find(f, imp.Path)
			r.imports[f] = append(r.imports[f], imported)
			if imported != nil && r.importPaths[name] {
				add(f, subject{importPath: name}, answer{file: identityOf(imported)})
			}
			if imported != nil && r.spellings[identityOf(imported)] {
				add(f, subject{file: identityOf(imported)}, answer{importPath: name})
			}
		}
	}
	// Copies of a file share many names, and one claim stands for them all.
	seen := map[string]bool{}
	for _, files := range r.declarers {
		var set []byte
		for _, f := range files {
			set = fmt.Append(set, position[f], ",")
		}
		if seen[string(set)] {
			continue
		}
		seen[string(set)] = true
		for _, f := range files {
			add(f, subject{names: len(seen)}, answer{file: identityOf(f)})
		}
	}
}

// addClaims adds the claims of a file and of all that it imports. If those clash with each other,
// no division can help, and resolving or compiling the file reports why.
func (r *revision) addClaims(claims map[subject]answer, file *filegraph.File) {
	seen := map[*filegraph.File]bool{nil: true, file: true}
	for queue := []*filegraph.File{file}; len(queue) > 0; queue = queue[1:] {
		for _, c := range r.claims[queue[0]] {
			if _, ok := claims[c.subject]; !ok {
				claims[c.subject] = c.answer
			}
		}
		for _, imported := range r.imports[queue[0]] {
			if !seen[imported] {
				seen[imported], queue = true, append(queue, imported)
			}
		}
	}
}
