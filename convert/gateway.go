package convert

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	gateway "github.com/grpc-ecosystem/grpc-gateway/v2/protoc-gen-openapiv2/options"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/convert/internal/tree"
	"github.com/protodiff/protodiff/internal/schema"
)

func gatewayFile(file protoreflect.FileDescriptor) *gateway.Swagger {
	return schema.Option[*gateway.Swagger](file, gateway.E_Openapiv2Swagger)
}

// readGatewayFiles applies grpc-gateway's file options. Where files disagree the first wins, and
// those with a selected service come first.
func (a *api) readGatewayFiles(services []protoreflect.ServiceDescriptor) {
	files := append(mapSlice(services, protoreflect.ServiceDescriptor.ParentFile), a.files...)
	for _, file := range files {
		option := gatewayFile(file)
		if option == nil {
			continue
		}
		a.readGatewayInfo(option.GetInfo())
		a.doc.ExternalDocs = cmp.Or(a.doc.ExternalDocs, externalDocs(option.GetExternalDocs()))
		if a.doc.Servers == nil {
			a.doc.Servers = gatewayServers(option)
		}
		for name, scheme := range option.GetSecurityDefinitions().GetSecurity() {
			a.securityScheme(schemeName(name), gatewayScheme(scheme))
		}
		for _, declared := range option.GetTags() {
			tag := a.tagNamed(declared.GetName())
			tag.Description = cmp.Or(tag.Description, declared.GetDescription())
			tag.ExternalDocs = cmp.Or(tag.ExternalDocs, externalDocs(declared.GetExternalDocs()))
		}
	}
	// A requirement may name another file's scheme.
	for _, file := range files {
		if a.doc.Security == nil {
			a.doc.Security = a.gatewaySecurity(gatewayFile(file).GetSecurity())
		}
	}
}

func (a *api) readGatewayInfo(from *gateway.Info) {
	info := a.doc.Info
	info.Title = cmp.Or(info.Title, from.GetTitle())
	info.Description = cmp.Or(info.Description, from.GetDescription())
	info.Version = cmp.Or(info.Version, from.GetVersion())
	info.TermsOfService = cmp.Or(info.TermsOfService, from.GetTermsOfService())
	if contact := from.GetContact(); contact != nil && info.Contact == nil {
		info.Contact = &openapi3.Contact{Name: contact.GetName(), URL: contact.GetUrl(), Email: contact.GetEmail()}
	}
	if license := from.GetLicense(); license.GetName() != "" && info.License == nil {
		info.License = &openapi3.License{Name: license.GetName(), URL: license.GetUrl()}
	}
}

func externalDocs(docs *gateway.ExternalDocumentation) *openapi3.ExternalDocs {
	if docs.GetUrl() == "" {
		return nil
	}
	return &openapi3.ExternalDocs{URL: docs.GetUrl(), Description: docs.GetDescription()}
}

func gatewayServers(option *gateway.Swagger) openapi3.Servers {
	if option.GetHost() == "" {
		if option.GetBasePath() == "" {
			return nil
		}
		return serversAt(option.GetBasePath())
	}
	schemes := option.GetSchemes()
	if len(schemes) == 0 {
		schemes = []gateway.Scheme{gateway.Scheme_HTTPS}
	}
	return serversAt(mapSlice(schemes, func(scheme gateway.Scheme) string {
		return strings.ToLower(scheme.String()) + "://" + option.GetHost() + strings.TrimSuffix(option.GetBasePath(), "/")
	})...)
}

// schemeName replaces what OpenAPI 2 allowed in a name and OpenAPI 3 does not.
func schemeName(name string) string { return identifier(name, ".-") }

func (a *api) gatewaySecurity(requirements []*gateway.SecurityRequirement) openapi3.SecurityRequirements {
	return mapSlice(requirements, func(from *gateway.SecurityRequirement) openapi3.SecurityRequirement {
		requirement := openapi3.SecurityRequirement{}
		for _, written := range slices.Sorted(maps.Keys(from.GetSecurityRequirement())) {
			name := schemeName(written)
			requirement[name] = append([]string{}, from.GetSecurityRequirement()[written].GetScope()...) // nil would be null
			if a.doc.Components.SecuritySchemes[name] == nil && objectAt(a.base, "components", "securitySchemes").Get(name) == nil {
				a.warnf("the security scheme %q is used but not defined, so a bearer token is assumed", written)
				a.securityScheme(name, &openapi3.SecurityScheme{Type: "http", Scheme: "bearer"})
			}
		}
		return requirement
	})
}

func gatewayScheme(from *gateway.SecurityScheme) *openapi3.SecurityScheme {
	scheme := &openapi3.SecurityScheme{Description: from.GetDescription()}
	switch from.GetType() {
	case gateway.SecurityScheme_TYPE_BASIC:
		scheme.Type, scheme.Scheme = "http", "basic"
	case gateway.SecurityScheme_TYPE_OAUTH2:
		scheme.Type, scheme.Flows = "oauth2", gatewayFlows(from)
	default:
		scheme.Type, scheme.Name, scheme.In = "apiKey", cmp.Or(from.GetName(), "Authorization"), openapi3.ParameterInHeader
		if from.GetIn() == gateway.SecurityScheme_IN_QUERY {
			scheme.In = openapi3.ParameterInQuery
		}
	}
	return scheme
}

func gatewayFlows(from *gateway.SecurityScheme) *openapi3.OAuthFlows {
	flow := &openapi3.OAuthFlow{TokenURL: from.GetTokenUrl(), Scopes: map[string]string{}}
	maps.Copy(flow.Scopes, from.GetScopes().GetScope())
	switch from.GetFlow() {
	case gateway.SecurityScheme_FLOW_IMPLICIT:
		flow.AuthorizationURL, flow.TokenURL = from.GetAuthorizationUrl(), ""
		return &openapi3.OAuthFlows{Implicit: flow}
	case gateway.SecurityScheme_FLOW_PASSWORD:
		return &openapi3.OAuthFlows{Password: flow}
	case gateway.SecurityScheme_FLOW_APPLICATION:
		return &openapi3.OAuthFlows{ClientCredentials: flow}
	default:
		flow.AuthorizationURL = from.GetAuthorizationUrl()
		return &openapi3.OAuthFlows{AuthorizationCode: flow}
	}
}

func (a *api) applyGatewayOperation(operation *openapi3.Operation, rpc protoreflect.MethodDescriptor, option *gateway.Operation) {
	file := gatewayFile(rpc.ParentFile())
	operation.OperationID = cmp.Or(option.GetOperationId(), operation.OperationID)
	operation.Summary = cmp.Or(option.GetSummary(), operation.Summary)
	operation.Description = cmp.Or(option.GetDescription(), operation.Description)
	operation.Deprecated = operation.Deprecated || option.GetDeprecated()
	operation.ExternalDocs = externalDocs(option.GetExternalDocs())
	if tags := option.GetTags(); len(tags) > 0 {
		operation.Tags = mapSlice(tags, func(name string) string { return a.tagNamed(name).Name })
	}

	if security := a.gatewaySecurity(option.GetSecurity()); len(security) > 0 {
		// One empty requirement is grpc-gateway's way to say that none is needed.
		operation.Security = new(slices.DeleteFunc(security, func(r openapi3.SecurityRequirement) bool { return len(security) == 1 && len(r) == 0 }))
	} else if security := a.gatewaySecurity(file.GetSecurity()); len(security) > 0 && a.base.Get("security") == nil && !reflect.DeepEqual(security, a.doc.Security) {
		operation.Security = &security
	}

	for _, header := range option.GetParameters().GetHeaders() {
		value := formatted(header.GetFormat())
		if header.GetType() != gateway.HeaderParameter_UNKNOWN {
			value.Type = types{strings.ToLower(header.GetType().String())}
		}
		operation.AddParameter(&openapi3.Parameter{
			Name: header.GetName(), In: openapi3.ParameterInHeader, Description: header.GetDescription(),
			Required: header.GetRequired(), Extensions: withSchema(value),
		})
	}
	for _, responses := range []map[string]*gateway.Response{file.GetResponses(), option.GetResponses()} {
		for _, status := range slices.Sorted(maps.Keys(responses)) {
			a.applyGatewayResponse(operation.Responses, status, responses[status], rpc)
		}
	}
}

func (a *api) applyGatewayResponse(responses *openapi3.Responses, status string, from *gateway.Response, rpc protoreflect.MethodDescriptor) {
	if responses.Value(status) == nil {
		responses.Set(status, &openapi3.ResponseRef{Value: openapi3.NewResponse().WithDescription("")})
	}
	response := responses.Value(status).Value
	response.WithDescription(cmp.Or(from.GetDescription(), *response.Description))
	if name := from.GetSchema().GetJsonSchema().GetRef(); name != "" {
		if target := a.typeNamed(name); target != nil {
			response.Content = jsonContent(a.ref(target))
		} else {
			a.warnf("%s: response %s has no schema, as there is no type %s", rpc.FullName(), status, name)
		}
	}
	if text, ok := from.GetExamples()[jsonMediaType]; ok {
		example, err := tree.ParseJSON([]byte(text))
		if err != nil {
			a.warnf("%s: the example of response %s is left out: it is not JSON: %v", rpc.FullName(), status, err)
			return
		}
		if response.Content[jsonMediaType] == nil {
			response.Content = jsonContent(&node{})
		}
		response.Content[jsonMediaType].Example = example
	}
}

func (a *api) typeNamed(name string) protoreflect.Descriptor {
	if a.types == nil {
		a.types = map[protoreflect.FullName]protoreflect.Descriptor{a.errorMessage().FullName(): a.errorMessage()}
		for d := range schema.Declarations(schema.WithImports(a.files)) {
			if _, isExtension := d.(protoreflect.FieldDescriptor); !isExtension {
				a.types[d.FullName()] = d
			}
		}
	}
	return a.types[protoreflect.FullName(strings.TrimPrefix(name, "."))]
}
