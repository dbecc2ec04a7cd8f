package convert

import (
	"cmp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	gateway "github.com/grpc-ecosystem/grpc-gateway/v2/protoc-gen-openapiv2/options"
	"google.golang.org/genproto/googleapis/api/annotations"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/internal/schema"
)

// A service holds what its operations share.
type service struct {
	protoreflect.ServiceDescriptor
	routes   []schema.Route
	label    string // its name, in full if another service has it too
	tag      string
	servers  *openapi3.Servers
	scopes   []string
	security *openapi3.SecurityRequirements
}

// describeServices adds tags, servers and security, and drops the services that have no route.
func (a *api) describeServices(selected []protoreflect.ServiceDescriptor) []*service {
	var services []*service
	named := map[protoreflect.Name]int{}
	for _, d := range selected {
		s := &service{ServiceDescriptor: d}
		for rpc := range schema.Each(d.Methods()) {
			routes := schema.Routes(rpc)
			if routes == nil && !a.opts.AnnotatedOnly {
				routes = []schema.Route{schema.DefaultRoute(rpc)}
			}
			s.routes = append(s.routes, routes...)
		}
		if s.routes != nil {
			services = append(services, s)
			named[d.Name()]++
		}
	}
	for _, s := range services {
		if s.label = string(s.Name()); named[s.Name()] > 1 {
			s.label = string(s.FullName())
		}
		a.addTag(s)
		a.addScopes(s)
	}
	a.addHosts(services)
	return services
}

func (a *api) addTag(s *service) {
	option := schema.Option[*gateway.Tag](s, gateway.E_Openapiv2Tag)
	s.tag = cmp.Or(option.GetName(), s.label)
	tag := a.tagNamed(s.tag)
	tag.Description = cmp.Or(option.GetDescription(), tag.Description, a.describe(s.ServiceDescriptor))
	tag.ExternalDocs = cmp.Or(externalDocs(option.GetExternalDocs()), tag.ExternalDocs)
	if tag.Extensions == nil {
		tag.Extensions = map[string]any{"x-protobuf-name": s.FullName(), "x-protobuf-package": s.ParentFile().Package()}
	}
}

func (a *api) tagNamed(name string) *openapi3.Tag {
	tag := a.tags[name]
	if tag == nil {
		tag = &openapi3.Tag{Name: name}
		a.tags[name], a.doc.Tags = tag, append(a.doc.Tags, tag)
	}
	return tag
}

// addHosts names the services' default host once if they share it, and else on each operation.
func (a *api) addHosts(services []*service) {
	if len(a.opts.Servers) > 0 || a.doc.Servers != nil || a.base.Get("servers") != nil {
		return
	}
	hosts := mapSlice(services, func(s *service) string { return schema.Option[string](s, annotations.E_DefaultHost) })
	shared := len(slices.Compact(slices.Clone(hosts))) == 1
	for i, host := range hosts {
		if host == "" {
			continue
		}
		if !strings.Contains(host, "://") {
			host = "https://" + strings.TrimSuffix(host, ":443")
		}
		if shared {
			a.doc.Servers = serversAt(host)
		} else {
			services[i].servers = new(serversAt(host))
		}
	}
}

func serversAt(urls ...string) openapi3.Servers {
	return mapSlice(urls, func(url string) *openapi3.Server { return &openapi3.Server{URL: url} })
}

// addScopes reads google.api.oauth_scopes, of which any one is enough. The option names no
// authorization server, so only Google's own scopes can become an OAuth flow.
func (a *api) addScopes(s *service) {
	s.scopes = strings.Fields(strings.ReplaceAll(schema.Option[string](s, annotations.E_OauthScopes), ",", " "))
	if len(s.scopes) == 0 || a.doc.Security != nil || a.base.Get("security") != nil {
		return
	}
	s.security = openapi3.NewSecurityRequirements()
	if !slices.ContainsFunc(s.scopes, func(scope string) bool { return strings.HasPrefix(scope, "https://www.googleapis.com/auth/") }) {
		a.securityScheme("BearerToken", &openapi3.SecurityScheme{Type: "http", Scheme: "bearer", Description: "An OAuth 2.0 access token."})
		s.security.With(openapi3.SecurityRequirement{"BearerToken": {}})
		return
	}
	google := a.securityScheme("GoogleOAuth2", &openapi3.SecurityScheme{Type: "oauth2", Flows: &openapi3.OAuthFlows{
		AuthorizationCode: &openapi3.OAuthFlow{
			AuthorizationURL: "https://accounts.google.com/o/oauth2/v2/auth",
			TokenURL:         "https://oauth2.googleapis.com/token",
			Scopes:           map[string]string{},
		},
	}})
	for _, scope := range s.scopes {
		if google.Flows != nil && google.Flows.AuthorizationCode != nil {
			google.Flows.AuthorizationCode.Scopes[scope] = ""
		}
		s.security.With(openapi3.SecurityRequirement{"GoogleOAuth2": {scope}})
	}
}

// securityScheme declares a scheme unless one has the name, and returns the one that does.
func (a *api) securityScheme(name string, scheme *openapi3.SecurityScheme) *openapi3.SecurityScheme {
	schemes := a.doc.Components.SecuritySchemes
	if schemes[name] == nil {
		schemes[name] = &openapi3.SecuritySchemeRef{Value: scheme}
	}
	return schemes[name].Value
}
