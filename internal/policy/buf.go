package policy

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/protodiff/protodiff/diff"
)

const (
	bufModuleFile = "buf.yaml"
	bufWorkFile   = "buf.work.yaml"
)

// A bufFile is what matters to us of a buf.yaml, in any version, or of a buf.work.yaml.
type bufFile struct {
	Version     string
	Directories []string
	Modules     []bufModule
	Build       struct{ Roots, Excludes []string }
	Breaking    *bufBreaking
	Deps        []string
	Plugins     []struct{}
	Policies    []struct{}
}

type bufModule struct {
	Path               string
	Includes, Excludes []string
	Breaking           *bufBreaking
}

type bufBreaking struct {
	Use, Except, Ignore []string
	IgnoreOnly          map[string][]string `yaml:"ignore_only"`
	IgnoreUnstable      bool                `yaml:"ignore_unstable_packages"`
	Other               map[string]any      `yaml:",inline"`
}

// builtInDeps are the modules of buf's registry whose common files need no download here.
var builtInDeps = []string{
	"bufbuild/protovalidate", "envoyproxy/protoc-gen-validate", "gogo/protobuf",
	"googleapis/googleapis", "grpc-ecosystem/grpc-gateway", "protocolbuffers/wellknowntypes",
}

// findBuf reads the buf settings that govern dirs[0], whose parents are the rest of dirs.
func findBuf(dirs []string) (*Config, error) {
	if len(dirs) == 0 {
		return &Config{}, nil
	}
	for _, name := range []string{bufWorkFile, bufModuleFile} {
		for _, dir := range dirs {
			if file := filepath.Join(dir, name); exists(file) {
				return readBuf(readFile, fromHere(file))
			}
		}
	}
	return readBufBelow(fromHere(dirs[0]))
}

// readBufBelow serves a repository that keeps its buf.yaml in a folder such as proto/.
// Files outside that folder stay in the API, under the default policy.
func readBufBelow(dir string) (*Config, error) {
	m := &migration{Config: &Config{dir: dir, FromBuf: true}, read: readFile}
	for _, sub := range subfolders(dir) {
		if ours := filepath.Join(dir, sub, FileName); exists(ours) {
			m.notef(ours, "is read only for an input in its folder")
		} else if file := filepath.Join(dir, sub, bufModuleFile); exists(file) && !slices.Contains(notTheAPI, sub) {
			m.File = cmp.Or(m.File, file)
			if err := m.addFile(sub, bufModuleFile); err != nil {
				return nil, err
			}
		}
	}
	m.Paths, m.FromBuf = nil, m.File != ""
	return m.resolved(), nil
}

var notTheAPI = []string{"vendor", "third_party", "node_modules", "testdata"}

func readBuf(read Reader, file string) (*Config, error) {
	m := &migration{Config: &Config{File: file, dir: filepath.Dir(file), FromBuf: true}, read: read}
	if err := m.addFile(".", filepath.Base(file)); err != nil {
		return nil, err
	}
	m.simplify()
	return m.resolved(), nil
}

// A migration builds our settings from buf's.
type migration struct {
	*Config
	read Reader
	// file is the one being read.
	file string
}

func (m *migration) notef(file, format string, args ...any) {
	if note := file + " " + fmt.Sprintf(format, args...); !slices.Contains(m.Notes, note) {
		m.Notes = append(m.Notes, note)
	}
}

// addFile carries over the file of that name in dir, which starts at the folder of the settings.
func (m *migration) addFile(dir, name string) error {
	m.file = filepath.Join(m.dir, dir, name)
	file, err := parseBuf(m.read, m.file)
	if err != nil {
		return err
	}
	m.noteExtras(file)
	for _, sub := range file.Directories {
		sub = path.Join(dir, sub)
		if err := m.addFile(sub, bufModuleFile); errors.Is(err, fs.ErrNotExist) {
			m.addModule(sub, bufModule{}, nil)
		} else if err != nil {
			return err
		}
	}
	switch {
	case name == bufWorkFile:
	case len(file.Modules) > 0:
		for _, module := range file.Modules {
			m.addModule(dir, module, file.Breaking)
		}
	case len(file.Build.Roots) > 0:
		// In v1beta1, excludes start at the file but ignored paths at each root.
		m.Exclude = append(m.Exclude, under(dir, file.Build.Excludes)...)
		for _, root := range under(dir, file.Build.Roots) {
			m.addModule(root, bufModule{}, file.Breaking)
		}
	default:
		m.addModule(dir, bufModule{Excludes: file.Build.Excludes}, file.Breaking)
	}
	return nil
}

func parseBuf(read Reader, path string) (*bufFile, error) {
	data, err := read(path)
	if err != nil {
		return nil, err
	}
	_, root, err := parseYAML(path, data)
	if err != nil {
		return nil, err
	}
	file := &bufFile{}
	if err := root.Decode(file); err != nil {
		return nil, yamlError(path, err)
	}
	if !slices.Contains([]string{"", "v1beta1", "v1", "v2"}, file.Version) {
		return nil, fmt.Errorf("%s: version %q is not one that protodiff reads; write a %s instead", path, file.Version, FileName)
	}
	if filepath.Base(path) != bufWorkFile {
		file.Directories = nil
	}
	return file, nil
}

func (m *migration) noteExtras(file *bufFile) {
	for _, dep := range file.Deps {
		name, _, _ := strings.Cut(strings.TrimPrefix(dep, "buf.build/"), ":")
		if !slices.Contains(builtInDeps, name) {
			m.notef(m.file, "depends on %s, which protodiff does not download; put it in a folder with 'buf export', and name that with -I", dep)
		}
	}
	if len(file.Plugins)+len(file.Policies) > 0 {
		m.notef(m.file, "has plugins or policies, which protodiff does not run")
	}
}

// addModule carries over one module, whose paths start at dir.
func (m *migration) addModule(dir string, module bufModule, inherited *bufBreaking) {
	root := path.Join(dir, module.Path)
	api := under(dir, module.Includes)
	if len(api) == 0 {
		api = []string{root}
	}
	if !slices.Contains(m.Roots, root) {
		m.Roots = append(m.Roots, root)
	}
	m.Paths = append(m.Paths, api...)
	m.Exclude = append(m.Exclude, under(dir, module.Excludes)...)

	breaking := cmp.Or(module.Breaking, inherited)
	if breaking == nil {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(breaking.Other)) {
		m.notef(m.file, "sets breaking.%s, which is not carried over", key)
	}
	used := m.expand(breaking.Use)
	if len(breaking.Use) == 0 {
		used = m.expand([]string{"FILE"})
	}
	override := Override{Paths: api}
	override.Surfaces, override.IgnoreRules = m.carryUse(breaking.Use, used)
	override.IgnoreRules = append(override.IgnoreRules, m.carryExcept(used, m.expand(breaking.Except))...)
	if breaking.IgnoreUnstable {
		override.AllowUnstable = new(true)
	}
	if len(override.Surfaces)+len(override.IgnoreRules) > 0 || breaking.IgnoreUnstable {
		m.Overrides = append(m.Overrides, override)
	}
	m.Ignore.Paths = append(m.Ignore.Paths, narrowed(under(dir, breaking.Ignore), root)...)
	m.carryIgnoreOnly(dir, root, breaking, used)
}

// carryIgnoreOnly makes an override for each path, from all the rules that buf ignores there.
func (m *migration) carryIgnoreOnly(dir, root string, breaking *bufBreaking, used []bufRule) {
	ignored := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(breaking.IgnoreOnly)) {
		for _, p := range narrowed(under(dir, breaking.IgnoreOnly[name]), root) {
			ignored[p] = append(ignored[p], name)
		}
	}
	for _, p := range slices.Sorted(maps.Keys(ignored)) {
		if rules := m.carryExcept(used, m.expand(slices.Concat(ignored[p], breaking.Except))); len(rules) > 0 {
			m.Overrides = append(m.Overrides, Override{Paths: []string{p}, IgnoreRules: rules})
		}
	}
}

// expand returns the rules that a list of rules and categories names.
func (m *migration) expand(names []string) []bufRule {
	var rules []bufRule
	for _, name := range names {
		before := len(rules)
		for _, rule := range bufRules {
			if rule.id == name || slices.Contains(strings.Fields(rule.categories), name) || slices.Contains(bufSuccessors[name], rule.id) {
				rules = append(rules, rule)
			}
		}
		if _, retired := bufSuccessors[name]; len(rules) == before && !retired {
			m.notef(m.file, "names %s, which is not a breaking rule that protodiff knows", name)
		}
	}
	return rules
}

// carryUse turns buf's categories into surfaces. A list of single rules turns off our counterparts of the others.
func (m *migration) carryUse(use []string, used []bufRule) (surfaces []diff.Surface, ignored []string) {
	var category string
	switch has := func(name string) bool { return slices.Contains(use, name) }; {
	case len(use) == 0 || len(used) == 0 || has("FILE"):
		return nil, nil
	case has("PACKAGE") && !hasBufRule(used, "FILE_NO_DELETE"):
		return nil, slices.Clone(movesWithinPackage)
	case has("PACKAGE") || has("CSR"):
		return nil, nil
	case has("WIRE_JSON"):
		category, surfaces = "WIRE_JSON", []diff.Surface{diff.Wire, diff.JSON}
	case has("WIRE"):
		category, surfaces = "WIRE", []diff.Surface{diff.Wire}
	default:
		kept := counterparts(used)
		return nil, slices.DeleteFunc(counterparts(bufRules), func(id string) bool { return slices.Contains(kept, id) })
	}
	for _, name := range use {
		if rule, ok := bufRuleNamed(name); ok && !hasBufRule(m.expand([]string{category}), rule.id) {
			m.notef(m.file, "uses %s beside %s; it counts only on the surfaces of %[2]s", name, category)
		}
	}
	return surfaces, nil
}

// carryExcept returns our rules that can be turned off. One that also stands for a rule
// of buf's that is still in use stays on, so that the gate never gets looser than it was.
func (m *migration) carryExcept(used, excepted []bufRule) []string {
	needed := counterparts(slices.DeleteFunc(slices.Clone(used), func(rule bufRule) bool { return hasBufRule(excepted, rule.id) }))
	var off []bufRule
	for _, rule := range excepted {
		if !hasBufRule(used, rule.id) {
			continue
		}
		off = append(off, rule)
		if i := slices.IndexFunc(rule.ours, func(id string) bool { return slices.Contains(needed, id) }); i >= 0 {
			m.notef(m.file, "turns off %s, but %s covers more than that and stays on", rule.id, rule.ours[i])
		}
	}
	return slices.DeleteFunc(counterparts(off), func(id string) bool { return slices.Contains(needed, id) })
}

// simplify says at the top what holds for the whole API.
func (m *migration) simplify() {
	if len(m.Overrides) > 0 && slices.Equal(m.Overrides[0].Paths, m.Paths) {
		m.Gate, m.Ignore.Rules = m.Overrides[0].Gate, m.Overrides[0].IgnoreRules
		m.Overrides = m.Overrides[1:]
	}
	if slices.Equal(m.Paths, []string{"."}) {
		m.Paths = nil
	}
	if slices.Equal(m.Roots, []string{"."}) {
		m.Roots = nil
	}
}

func under(dir string, paths []string) []string {
	return mapped(paths, func(p string) string { return path.Join(dir, p) })
}

// narrowed keeps of paths what lies in root, since a module's settings reach no further.
func narrowed(paths []string, root string) []string {
	var kept []string
	for _, p := range paths {
		if _, ok := Within(root, p); ok {
			kept = append(kept, p)
		} else if _, ok := Within(p, root); ok {
			kept = append(kept, root)
		}
	}
	return kept
}
