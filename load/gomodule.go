package load

import (
	"cmp"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

const goModName = "go.mod"

// A goModule is a go.mod in or above the input. Go projects import .proto files by module path.
type goModule struct {
	dir  string
	file *modfile.File
}

func (f *finder) goModules() []*goModule {
	if f.modules != nil {
		return f.modules
	}
	f.modules = []*goModule{}
	paths := slices.Clone(f.listing.goMods)
	for _, dir := range f.ancestors() {
		if target, isDir, err := f.tree.resolve(filepath.Join(dir, goModName)); err == nil && !isDir && !slices.Contains(paths, target) {
			paths = append(paths, target)
		}
	}
	for _, path := range paths {
		// A go.mod that cannot be read finds nothing, and the import is then reported as missing.
		data, err := f.tree.read(path, maxSourceBytes, nil)
		if err != nil {
			continue
		}
		parsed, err := modfile.Parse(path, data, nil)
		if err != nil {
			parsed, err = modfile.ParseLax(path, data, nil)
		}
		if err == nil && parsed.Module != nil {
			f.modules = append(f.modules, &goModule{filepath.Dir(path), parsed})
		}
	}
	return f.modules
}

func (f *finder) inOwnModules(name string) []match {
	var roots []root
	for _, m := range f.goModules() {
		roots = append(roots, root{tree: f.tree, prefix: m.file.Module.Mod.Path, dir: m.dir, reason: "the Go module"})
	}
	return slices.DeleteFunc(f.under(name, roots...), f.inAnotherCopy)
}

// inDependencies looks in replaced modules and in the module cache. It downloads nothing.
func (f *finder) inDependencies(name string) []match {
	for _, m := range f.goModules() {
		for _, required := range m.providersOf(name) {
			found := root{tree: f.tree, prefix: required.Path, dir: m.folderOf(required), reason: "a Go dependency"}
			if found.dir == "" {
				continue
			}
			if matches := f.under(name, found); len(matches) > 0 {
				return matches
			}
		}
	}
	return nil
}

// requiredModule returns the module that should hold an import, if a go.mod requires one.
func (f *finder) requiredModule(name string) (module.Version, bool) {
	for _, m := range f.goModules() {
		if providers := m.providersOf(name); len(providers) > 0 {
			return providers[0], true
		}
	}
	return module.Version{}, false
}

// providersOf returns the required modules whose path starts an import path, the longest first.
func (m *goModule) providersOf(name string) []module.Version {
	var providers []module.Version
	for _, required := range m.file.Require {
		if isUnder(required.Mod.Path, name) {
			providers = append(providers, required.Mod)
		}
	}
	slices.SortFunc(providers, func(a, b module.Version) int { return len(b.Path) - len(a.Path) })
	return providers
}

func (m *goModule) folderOf(required module.Version) string {
	actual := required
	for _, replace := range m.file.Replace {
		if replace.Old == required || replace.Old == (module.Version{Path: required.Path}) && actual == required {
			actual = replace.New
		}
	}
	switch {
	case actual.Version == "" && filepath.IsAbs(actual.Path):
		return filepath.Clean(actual.Path)
	case actual.Version == "":
		return filepath.Join(m.dir, actual.Path)
	}
	path, pathErr := module.EscapePath(actual.Path)
	version, versionErr := module.EscapeVersion(actual.Version)
	if cmp.Or(pathErr, versionErr) != nil {
		return ""
	}
	return filepath.Join(moduleCache(), path+"@"+version)
}

func moduleCache() string {
	if dir := os.Getenv("GOMODCACHE"); dir != "" {
		return dir
	}
	return configuredModuleCache()
}

// configuredModuleCache asks the go command, which also knows what `go env -w` has set.
var configuredModuleCache = sync.OnceValue(func() string {
	cmd := exec.Command("go", "env", "GOMODCACHE")
	cmd.Env = append(os.Environ(), "GOTOOLCHAIN=local")
	if out, err := cmd.Output(); err == nil {
		return strings.TrimSpace(string(out))
	}
	gopath, _, _ := strings.Cut(build.Default.GOPATH, string(filepath.ListSeparator))
	return filepath.Join(gopath, "pkg", "mod")
})
