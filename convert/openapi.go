package convert

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/convert/internal/tree"
	"github.com/protodiff/protodiff/internal/schema"
)

// A Version is a release of the OpenAPI specification.
type Version string

// The versions. The zero value means OpenAPI31.
const (
	OpenAPI30 Version = "3.0"
	OpenAPI31 Version = "3.1"
)

// A Format is the syntax of an OpenAPI document.
type Format string

// The formats. The zero value means YAML.
const (
	YAML Format = "yaml"
	JSON Format = "json"
)

// OpenAPIOptions tune [OpenAPI]. The zero value gives a valid document.
type OpenAPIOptions struct {
	Version Version
	Format  Format
	Dialect Dialect

	// Title, APIVersion and Servers win over Base, and over what the schema's options say.
	Title      string
	APIVersion string
	Servers    []string
	// Services keeps only these services, by full or short name, and the types that they reach.
	Services []string
	// AnnotatedOnly leaves out the rpcs that have no google.api.http option.
	AnnotatedOnly bool
	// ProtoNames uses proto field names instead of JSON names.
	ProtoNames bool
	// Base is a partial OpenAPI document, in YAML or JSON, that is laid over the generated one.
	Base []byte
}

// keyOrder is the order in which people expect to read a document.
var keyOrder = tree.KeyOrder{
	"openapi", "info", "operationId", "name", "in", "type", "url", "title", "version", "summary", "description",
	"servers", "security", "tags", "deprecated", "required", "parameters", "requestBody", "paths", "components",
	"get", "head", "post", "put", "patch", "delete",
}

// An api is an OpenAPI document in the making.
type api struct {
	*walker
	opts OpenAPIOptions
	base tree.Object
	doc  *openapi3.T

	paths        map[string]*path // by shape
	tags         map[string]*openapi3.Tag
	operationIDs map[string]bool
	status       protoreflect.Descriptor
	types        map[protoreflect.FullName]protoreflect.Descriptor // filled on first use
}

// OpenAPI returns one document with an operation for each HTTP binding of the files' services, and
// a schema for each of their messages and enums and for all that those reach. Warnings name each
// binding that it cannot hold.
func OpenAPI(files []protoreflect.FileDescriptor, opts OpenAPIOptions) (document []byte, warnings []string, err error) {
	if err := cmp.Or(checkChoice("OpenAPI version", opts.Version, OpenAPI30, OpenAPI31),
		checkChoice("format", opts.Format, YAML, JSON), opts.Dialect.validate(), checkServers(opts.Servers)); err != nil {
		return nil, nil, err
	}
	services, err := selectServices(files, opts.Services)
	if err != nil {
		return nil, nil, err
	}
	a := newAPI(files, opts)
	if a.base, err = parseBase(opts.Base); err != nil {
		return nil, nil, err
	}
	root, err := a.applyBase(a.build(services))
	if err != nil {
		return nil, nil, err
	}
	if opts.Format == JSON {
		return tree.JSON(root), a.warnings, nil
	}
	return tree.YAML(root), a.warnings, nil
}

func checkServers(urls []string) error {
	for _, url := range urls {
		if url == "" || strings.ContainsAny(url, "{} ") {
			return fmt.Errorf("the server %q is not a URL; one with variables belongs in the base document", url)
		}
		// Clients would take a bare host for a path beside the document.
		if !strings.Contains(url, "://") && url[0] != '/' && url[0] != '.' {
			return fmt.Errorf("the server %q has no scheme; write https://%[1]s, or start a path with a slash", url)
		}
	}
	return nil
}

func newAPI(files []protoreflect.FileDescriptor, opts OpenAPIOptions) *api {
	a := &api{
		walker: &walker{style: openAPI31, dialect: opts.Dialect, protoNames: opts.ProtoNames},
		opts:   opts,
		doc: &openapi3.T{
			OpenAPI: "3.1.0", Info: &openapi3.Info{}, Paths: openapi3.NewPaths(),
			Components: &openapi3.Components{SecuritySchemes: openapi3.SecuritySchemes{}},
		},
		paths: map[string]*path{}, tags: map[string]*openapi3.Tag{}, operationIDs: map[string]bool{},
	}
	if opts.Version == OpenAPI30 {
		a.style, a.doc.OpenAPI = openAPI30, "3.0.3"
	}
	a.start(files)
	return a
}

func (a *api) build(selected []protoreflect.ServiceDescriptor) tree.Object {
	if len(a.opts.Services) == 0 {
		a.requestAll(a.files)
	}
	a.readGatewayFiles(selected)
	services := a.describeServices(selected)
	a.addOperations(services)

	info := a.doc.Info
	packages := mapSlice(a.files, protoreflect.FileDescriptor.Package)
	if len(services) > 0 {
		packages = mapSlice(services, func(s *service) protoreflect.FullName { return s.ParentFile().Package() })
	}
	common := commonPackage(packages)
	if len(services) == 1 {
		info.Title = cmp.Or(info.Title, string(services[0].Name()))
	}
	info.Title = cmp.Or(a.opts.Title, info.Title, string(common), "API")
	info.Version = cmp.Or(a.opts.APIVersion, info.Version, versionSuffix.FindString(string(common.Name())), "unversioned")
	if len(a.opts.Servers) > 0 {
		a.doc.Servers = serversAt(a.opts.Servers...)
	}

	a.doc.Components.Extensions = map[string]any{"schemas": a.finish()}
	root, _ := tree.From(a.doc, keyOrder).(tree.Object)
	return root
}

// withSchema puts one of our schemas where kin-openapi would write its own.
func withSchema(n *node) map[string]any { return map[string]any{"schema": n} }

var versionSuffix = regexp.MustCompile(`^v[0-9]\w*$`)

func commonPackage(packages []protoreflect.FullName) protoreflect.FullName {
	if len(packages) == 0 {
		return ""
	}
	common := packages[0]
	for _, other := range packages[1:] {
		for common != other {
			if len(common) > len(other) {
				common = common.Parent()
			} else {
				other = other.Parent()
			}
		}
	}
	return common
}

func selectServices(files []protoreflect.FileDescriptor, names []string) ([]protoreflect.ServiceDescriptor, error) {
	var all []protoreflect.ServiceDescriptor
	for _, file := range files {
		all = slices.AppendSeq(all, schema.Each(file.Services()))
	}
	if len(names) == 0 {
		return all, nil
	}
	wanted := map[protoreflect.FullName]bool{}
	for _, name := range names {
		found, err := find("service", name, all)
		if err != nil {
			return nil, err
		}
		wanted[found.FullName()] = true
	}
	return slices.DeleteFunc(all, func(s protoreflect.ServiceDescriptor) bool { return !wanted[s.FullName()] }), nil
}

// unique returns name, or the first of name2, name3 and so on that is not taken.
func unique(name string, taken func(string) bool) string {
	candidate := name
	if strings.TrimRight(name, "0123456789") != name {
		name += "_"
	}
	for i := 2; taken(candidate); i++ {
		candidate = fmt.Sprint(name, i)
	}
	return candidate
}
