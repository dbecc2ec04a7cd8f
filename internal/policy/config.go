// Package policy decides what fails the gate: it reads protodiff.yaml or buf.yaml, and applies it to changes.
package policy

import (
	"fmt"
	"slices"

	"github.com/protodiff/protodiff/diff"
	"github.com/protodiff/protodiff/internal/suggest"
)

// FileName is the name under which settings are found.
const FileName = "protodiff.yaml"

// A Config is the content of protodiff.yaml. The zero value is the default policy.
// In the file, paths start at its folder; once it is read, they open from the working directory.
type Config struct {
	Version             int      `yaml:"version"`
	Input               string   `yaml:"input,omitempty"`
	Roots               []string `yaml:"roots,omitempty"`
	Paths               []string `yaml:"paths,omitempty"`
	Exclude             []string `yaml:"exclude,omitempty"`
	ImportPaths         []string `yaml:"import-paths,omitempty"`
	AllowMissingImports bool     `yaml:"allow-missing-imports,omitempty"`
	Dialect             string   `yaml:"dialect,omitempty"`

	Against   string `yaml:"against,omitempty"`
	Gate      `yaml:",inline"`
	Ignore    Ignore       `yaml:"ignore,omitempty"`
	Overrides []Override   `yaml:"overrides,omitempty"`
	History   History      `yaml:"history,omitempty"`
	Accepted  []Acceptance `yaml:"accepted,omitempty"`

	OpenAPI    OpenAPI    `yaml:"openapi,omitempty"`
	JSONSchema JSONSchema `yaml:"jsonschema,omitempty"`

	// File is where the settings come from, or "" for the defaults.
	File string `yaml:"-"`
	// FromBuf tells that File is buf's.
	FromBuf bool `yaml:"-"`
	// Notes say which of buf's settings could not be carried over.
	Notes []string `yaml:"-"`

	dir    string
	forced Gate
	// inWorkTree is nil if the old revision is laid out like the work tree.
	inWorkTree func(oldFile string) string
	// written is the same settings with their paths as the file has them.
	written *Config
}

// A Gate says what fails. What it leaves unset is inherited.
type Gate struct {
	Surfaces []diff.Surface `yaml:"surfaces,omitempty,flow"`
	FailOn   FailLevel      `yaml:"fail-on,omitempty"`
	// AllowUnstable lets alpha, beta and test packages break.
	AllowUnstable *bool `yaml:"allow-unstable,omitempty"`
	// AllowDeprecatedRemoval lets go what the base had deprecated.
	AllowDeprecatedRemoval *bool `yaml:"allow-deprecated-removal,omitempty"`
}

// Ignore lists what never fails the gate.
type Ignore struct {
	Paths    []string `yaml:"paths,omitempty"`
	Packages []string `yaml:"packages,omitempty"`
	Rules    []string `yaml:"rules,omitempty"`
}

// An Override is another gate for some packages or paths. If it names both, both must match.
type Override struct {
	Packages    []string `yaml:"packages,omitempty"`
	Paths       []string `yaml:"paths,omitempty"`
	Gate        `yaml:",inline"`
	IgnoreRules []string `yaml:"ignore-rules,omitempty"`
}

// History holds the settings of the history command and of check --history.
type History struct {
	Check bool   `yaml:"check,omitempty"`
	Tags  string `yaml:"tags,omitempty"`
	Since string `yaml:"since,omitempty"`
}

// An Acceptance records one intended break.
type Acceptance struct {
	Rule    string `yaml:"rule" json:"rule"`
	Subject string `yaml:"subject" json:"subject"`
	From    string `yaml:"from,omitempty" json:"from"`
	To      string `yaml:"to,omitempty" json:"to"`
	// Breaks lists, with commas, the surfaces that the change broke when it was accepted, or is "nothing". Empty allows any.
	Breaks string `yaml:"breaks,omitempty" json:"breaks,omitempty"`
	Reason string `yaml:"reason" json:"reason"`
	// Expires is the last day on which it holds, in UTC, as YYYY-MM-DD.
	Expires string `yaml:"expires,omitempty" json:"expires,omitempty"`
}

// OpenAPI holds the settings of the openapi command. Each key is named after its flag.
type OpenAPI struct {
	Output        string   `yaml:"output,omitempty"`
	Format        string   `yaml:"format,omitempty"`
	Version       string   `yaml:"openapi-version,omitempty"`
	Title         string   `yaml:"title,omitempty"`
	APIVersion    string   `yaml:"api-version,omitempty"`
	Servers       []string `yaml:"servers,omitempty"`
	Services      []string `yaml:"services,omitempty"`
	Base          string   `yaml:"base,omitempty"`
	ProtoNames    bool     `yaml:"proto-names,omitempty"`
	AnnotatedOnly bool     `yaml:"annotated-only,omitempty"`
}

// JSONSchema holds the settings of the jsonschema command. Each key is named after its flag.
type JSONSchema struct {
	Output       string `yaml:"output,omitempty"`
	Message      string `yaml:"message,omitempty"`
	Mode         string `yaml:"mode,omitempty"`
	ProtoNames   bool   `yaml:"proto-names,omitempty"`
	AllowUnknown bool   `yaml:"allow-unknown,omitempty"`
}

// A FailLevel is the least level that fails the gate.
type FailLevel string

// The fail levels.
const (
	OnBreaking FailLevel = "breaking"
	OnRisky    FailLevel = "risky"
	Never      FailLevel = "never"
)

// The words that some settings and their flags choose from.
var (
	FailLevels = []string{string(OnBreaking), string(OnRisky), string(Never)}
	Dialects   = []string{"auto", "protojson", "kubernetes"}
)

// SurfaceNames returns the name of every surface.
func SurfaceNames() []string {
	var names []string
	for _, surface := range diff.Surfaces() {
		names = append(names, string(surface))
	}
	return names
}

// ParseSurface returns the surface of that name.
func ParseSurface(name string) (diff.Surface, error) {
	if !slices.Contains(SurfaceNames(), name) {
		return "", fmt.Errorf("unknown surface %q; %s", name, suggest.Hint(name, SurfaceNames()))
	}
	return diff.Surface(name), nil
}

// Force sets what the flags say, which wins over the file and its overrides. Empty values force nothing.
func (c *Config) Force(surfaces []diff.Surface, failOn FailLevel) {
	c.forced = Gate{Surfaces: surfaces, FailOn: failOn}
}
