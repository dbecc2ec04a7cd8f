package policy

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/protodiff/protodiff/internal/git"
	"github.com/protodiff/protodiff/internal/text"
)

// maxFileSize is room for some 50,000 accepted breaks.
const maxFileSize = 16 << 20

// Find returns the settings nearest to an input's folder, or else to the working directory.
// Without a protodiff.yaml it reads buf's files, and without those it returns the defaults.
func Find(inputDir string) (*Config, error) {
	var dirs []string
	if inputDir != "" {
		dirs = upward(inputDir)
	}
	for _, dir := range slices.Concat(dirs, upward(".")) {
		for _, name := range []string{FileName, "protodiff.yml"} {
			if path := filepath.Join(dir, name); exists(path) {
				return Read(fromHere(path))
			}
		}
	}
	return findBuf(dirs)
}

// upward lists dir and the folders above it, as far as the top of its repository.
func upward(dir string) []string {
	dirs := []string{absolute(dir)}
	for dir = dirs[0]; !exists(filepath.Join(dir, ".git")) && filepath.Dir(dir) != dir; {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// Read reads one file of settings: ours, or by its name buf's.
func Read(path string) (*Config, error) { return readWith(readFile, path) }

// A Reader returns a file's content, or an error that is fs.ErrNotExist.
type Reader func(path string) ([]byte, error)

// Earlier returns the settings that another revision has in the place of these. Those that cannot be read say nothing.
func (c *Config) Earlier(read Reader) *Config {
	paths := []string{c.File}
	for _, name := range []string{bufWorkFile, bufModuleFile} {
		if path := filepath.Join(c.dir, name); path != c.File {
			paths = append(paths, path)
		}
	}
	for _, path := range paths {
		if earlier, err := readWith(read, path); err == nil {
			return earlier
		}
	}
	return &Config{}
}

func readWith(read Reader, path string) (*Config, error) {
	if name := filepath.Base(path); name == bufModuleFile || name == bufWorkFile {
		return readBuf(read, path)
	}
	data, err := read(path)
	if err != nil {
		return nil, err
	}
	config, err := parse(path, data)
	if err != nil {
		return nil, err
	}
	return config.resolved(), nil
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("%s is larger than the %d MiB that settings may take", path, maxFileSize>>20)
	}
	return data, err
}

// parse reads the content of a protodiff.yaml, and leaves its paths as they are written.
func parse(path string, data []byte) (*Config, error) {
	_, root, err := parseYAML(path, data)
	if err != nil {
		return nil, err
	}
	config := &Config{File: path, dir: filepath.Dir(path)}
	v := &validator{file: path}
	v.check(root, reflect.TypeFor[Config](), "")
	if err := v.err(); err != nil {
		return nil, err
	}
	if err := root.Decode(config); err != nil {
		return nil, yamlError(path, err)
	}
	return config, nil
}

// parseYAML returns a file's text as clean UTF-8, and the top node of its only document.
func parseYAML(path string, data []byte) (string, *yaml.Node, error) {
	decoded, err := text.Decode(data)
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", path, err)
	}
	clean := string(decoded)
	for i, line := range strings.Split(clean, "\n") {
		if strings.HasPrefix(line, "<<<<<<< ") {
			return "", nil, fmt.Errorf("%s:%d: a merge conflict is not resolved", path, i+1)
		}
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(clean)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return clean, &yaml.Node{Kind: yaml.MappingNode, Line: 1}, nil
		case errors.Is(err, io.EOF):
			return clean, root, nil
		case err != nil:
			return "", nil, fmt.Errorf("%w%s", yamlError(path, err), likelyCause(clean))
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case root != nil:
			return "", nil, fmt.Errorf("%s:%d: a second YAML document starts here; put all settings in one", path, document.Line)
		default:
			root = document.Content[0]
			root.HeadComment = strings.TrimSpace(document.HeadComment + "\n" + root.HeadComment)
			root.FootComment = strings.TrimSpace(root.FootComment + "\n" + document.FootComment)
		}
	}
}

func yamlError(path string, err error) error {
	if cause, ok := errors.AsType[*yaml.LoadError](err); ok && cause.Mark.Line > 0 {
		return fmt.Errorf("%s:%d: %s", path, cause.Mark.Line, cause.Message)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// likelyCause points at a character that YAML refuses and that a reader cannot see or would not suspect.
func likelyCause(clean string) string {
	for i, line := range strings.Split(clean, "\n") {
		switch content, _, _ := strings.Cut(line, "#"); {
		case strings.HasPrefix(strings.TrimLeft(content, " "), "\t"):
			return fmt.Sprintf("; line %d is indented with a tab, and YAML takes only spaces", i+1)
		case strings.Contains(content, "\u00a0"):
			return fmt.Sprintf("; line %d has a no-break space, which YAML does not take for a space", i+1)
		case strings.HasPrefix(content, "```"):
			return fmt.Sprintf("; line %d is a Markdown fence, so delete it", i+1)
		}
	}
	return ""
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// resolved returns the settings with paths that open from the working directory.
// Patterns stay as they are: they are matched from the file's folder.
func (c *Config) resolved() *Config {
	r := *c
	r.written = c
	here := func(path string) string { return resolve(c.dir, path) }
	r.Roots, r.Paths, r.Exclude = mapped(c.Roots, here), mapped(c.Paths, here), mapped(c.Exclude, here)
	r.ImportPaths = mapped(c.ImportPaths, func(path string) string {
		if prefix, dir, ok := strings.Cut(path, "="); ok {
			return prefix + "=" + here(dir)
		}
		return here(path)
	})
	r.Input = resolveInput(c.dir, c.Input)
	// A base that is not a file or folder is a git revision.
	if strings.HasPrefix(c.Against, "git:") || exists(here(c.Against)) {
		r.Against = resolveInput(c.dir, c.Against)
	}
	r.OpenAPI.Output, r.OpenAPI.Base = here(c.OpenAPI.Output), here(c.OpenAPI.Base)
	r.JSONSchema.Output = here(c.JSONSchema.Output)
	return &r
}

func resolveInput(dir, input string) string {
	if revision, ok := strings.CutPrefix(input, "git:"); ok {
		if ref, path := git.CutRevision(revision); path != "" {
			return "git:" + ref + ":" + resolve(dir, path)
		}
		return input
	}
	if strings.Contains(input, "://") {
		return input
	}
	return resolve(dir, input)
}

func mapped(list []string, f func(string) string) []string {
	var out []string
	for _, item := range list {
		out = append(out, f(item))
	}
	return out
}
