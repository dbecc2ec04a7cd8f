package convert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/internal/schema"
)

func (a *api) pathParameters(route schema.Route, p *path) []*openapi3.Parameter {
	var parameters []*openapi3.Parameter
	for i, name := range p.names {
		if name == "" {
			continue
		}
		parameter := &openapi3.Parameter{Extensions: withSchema(typed(typeString))}
		if at := slices.IndexFunc(route.Template.Variables, func(v schema.Variable) bool { return v.Start <= i && i < v.End }); at >= 0 {
			v := route.Template.Variables[at]
			fields, err := schema.FindField(route.RPC.Input(), v.Field)
			if v.End-v.Start > 1 {
				whole := strings.Join(p.spell(route.Template, v.Start, v.End), "/")
				parameter.Description = fmt.Sprintf("Part of %s, which is %s.", code(a.spellField(v.Field)), code(whole))
				if err == nil && !slices.ContainsFunc(p.names[i+1:v.End], func(later string) bool { return later != "" }) {
					parameter.Description = paragraphs(parameter.Description, a.describeField(fields.Leaf(), nil))
				}
				parameter.Extensions["x-protobuf-pattern"] = whole
			} else if err == nil {
				parameter = a.parameter(fields)
			}
			parameter.Extensions["x-protobuf-field"] = v.Field
		}
		if route.Template.Segments[i] == schema.AnySegments {
			parameter.Description = paragraphs(parameter.Description, "May be several segments, with the slashes between them not escaped.")
			parameter.Extensions["x-protobuf-multi-segment"] = true
		}
		parameter.Name, parameter.In, parameter.Required = name, openapi3.ParameterInPath, true
		parameters = append(parameters, parameter)
	}
	return parameters
}

func (a *api) queryParameters(route schema.Route) []*openapi3.Parameter {
	all, complete := route.Query()
	if !complete {
		a.warnf("%s: %s has more than %d fields in nested messages; the deepest are not listed as query parameters",
			route.RPC.FullName(), route, schema.MaxNestedQueryFields)
	}
	var parameters []*openapi3.Parameter
	seen := map[string]bool{}
	for _, fields := range all {
		if name := fields.Join(a.keyOf); !seen[name] && !slices.ContainsFunc(fields, readOnly) {
			seen[name] = true
			parameter := a.parameter(fields)
			parameter.Name, parameter.In = name, openapi3.ParameterInQuery
			parameters = append(parameters, parameter)
		}
	}
	return parameters
}

// parameter describes a field that travels in the URL. It is required if all that lead to it are.
func (a *api) parameter(fields schema.FieldPath) *openapi3.Parameter {
	field := fields.Leaf()
	value, required := a.field(field, false)
	if a.addSamples(value.schema, field); value.schema.Default != nil || value.schema.Example != nil || value.schema.Examples != nil {
		value.schema.wrapRef()
	}
	optional := func(f protoreflect.FieldDescriptor) bool {
		rules, _ := schema.FieldRules(f)
		return !rules.Required && !declaredRequired(f) && f.Cardinality() != protoreflect.Required
	}
	parameter := &openapi3.Parameter{
		Description: a.describeField(field, value.notes),
		Required:    (required || !optional(field)) && !slices.ContainsFunc(fields[:len(fields)-1], optional),
		Deprecated:  slices.ContainsFunc(fields, func(f protoreflect.FieldDescriptor) bool { return schema.Deprecated(f) }),
		Extensions:  withSchema(value.schema),
	}
	parameter.Extensions["x-protobuf-field"], parameter.Extensions["x-protobuf-type"] = fields.String(), protoType(field)
	return parameter
}
