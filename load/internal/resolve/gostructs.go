package resolve

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/protodiff/protodiff/internal/kubernetes"
	"github.com/protodiff/protodiff/internal/parallel"
	"github.com/protodiff/protodiff/load/internal/diag"
	"github.com/protodiff/protodiff/load/internal/filegraph"
	"github.com/protodiff/protodiff/load/internal/gostruct"
	"github.com/protodiff/protodiff/load/internal/source"
)

// readGoTypes reads the Go files beside each Kubernetes generated.proto among files.
func (r *resolver) readGoTypes(files []*filegraph.File) {
	var generated []*filegraph.File
	for _, f := range files {
		if f.Source != nil && gostruct.IsGenerated(f.Source.Location) {
			generated = append(generated, f)
		}
	}
	slices.SortFunc(generated, func(a, b *filegraph.File) int { return strings.Compare(a.Name, b.Name) })

	// finding guards packages and the finder, which also reads the files.
	var finding sync.Mutex
	packages := make(map[*filegraph.File]gostruct.Package, len(generated))
	reports := parallel.Map(generated, func(f *filegraph.File) diag.Report {
		types, report := gostruct.Read(f.Source.Location, func(importPath string) (source.Location, bool) {
			finding.Lock()
			defer finding.Unlock()
			return r.findGenerated(importPath, f)
		})
		finding.Lock()
		defer finding.Unlock()
		packages[f] = types
		return report
	})
	for i, f := range generated {
		f.GoTypes, r.report = packages[f], diag.Join(r.report, reports[i])
	}
}

// findGenerated returns the generated.proto of a Go package, as if importer imported it.
func (r *resolver) findGenerated(importPath string, importer *filegraph.File) (source.Location, bool) {
	matches := r.finder.search(path.Join(importPath, kubernetes.GeneratedFile), importer)
	if len(matches) == 0 {
		return source.Location{}, false
	}
	found := bestMatches(matches, importer)[0].file.Source
	if found == nil {
		return source.Location{}, false
	}
	return found.Location, true
}
