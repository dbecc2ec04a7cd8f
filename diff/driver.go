package diff

import (
	"context"
	"runtime"

	"github.com/protodiff/protodiff/diff/internal/match"
	"github.com/protodiff/protodiff/internal/parallel"
)

// A driver has all matched pairs checked, and collects the changes.
type driver struct {
	c       *comparison
	builder *builder
	changes []Change

	// imports queues the types from outside the API that it uses. queued holds their names.
	imports []match.AnyPair
	queued  map[fullName]bool
	// typeFindings caches the differences between a type and another type that replaced it.
	typeFindings map[match.AnyPair][]finding
	replacements replacementGraph
}

func (d *driver) run(ctx context.Context) error {
	for _, p := range d.c.Packages() {
		d.report(packageRules.apply(nil, d.c, p))
	}
	for _, file := range d.checkFiles(ctx) {
		if err := ctx.Err(); err != nil {
			return err
		}
		d.queue(file.imports)
		d.report(file.findings)
	}
	for rpc := range d.c.UnchangedRPCs() {
		d.queue(d.c.ImportedTypes(rpc))
	}
	// Checking an imported type may queue more.
	k := checker{c: d.c}
	for i := 0; i < len(d.imports); i++ {
		findings := k.checkDeclaration(nil, d.imports[i])
		d.queue(k.takeImports())
		d.report(findings)
	}
	return ctx.Err()
}

type checkedFile struct {
	findings []finding
	imports  []match.AnyPair
}

// checkFiles checks the files concurrently. The result is incomplete if ctx is done.
func (d *driver) checkFiles(ctx context.Context) []checkedFile {
	// Each checker fills caches of its own, so more of them would mostly repeat that work.
	const maxCheckers = 4
	idle := make(chan *checker, min(runtime.GOMAXPROCS(0), maxCheckers))
	idle <- &checker{c: d.c}
	for len(idle) < cap(idle) {
		idle <- &checker{c: d.c.withOwnCaches()}
	}
	return parallel.Map(d.c.Files(), func(file match.File) checkedFile {
		if ctx.Err() != nil {
			return checkedFile{}
		}
		k := <-idle
		defer func() { idle <- k }()
		findings := k.checkFile(file)
		return checkedFile{findings, k.takeImports()}
	})
}

// report turns the findings of one package, file or imported type into changes.
func (d *driver) report(findings []finding) {
	for i := range findings {
		compareReplacedTypes(&findings[i], &d.replacements)
	}
	d.changes = d.builder.appendChanges(d.changes, findings)
}

// checkReplacedType returns the differences between a type and another type that replaced it.
// Only those that affect data matter, so options and comments are not compared.
func (d *driver) checkReplacedType(types match.AnyPair) []finding {
	findings, cached := d.typeFindings[types]
	if !cached {
		k := checker{c: d.c}
		findings = k.checkContents(checkReplacedExtensions(types), types, dataRules)
		d.queue(k.imports)
		d.typeFindings[types] = findings
	}
	return findings
}

func (d *driver) queue(imports []match.AnyPair) {
	for _, imported := range imports {
		if name := imported.Old.FullName(); !d.queued[name] {
			d.queued[name], d.imports = true, append(d.imports, imported)
		}
	}
}
