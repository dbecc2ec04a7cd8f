package convert

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	gateway "github.com/grpc-ecosystem/grpc-gateway/v2/protoc-gen-openapiv2/options"
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/internal/schema"
)

const jsonMediaType = "application/json"

func (a *api) operation(s *service, route schema.Route, p *path) *openapi3.Operation {
	rpc, idPrefix := route.RPC, strings.ReplaceAll(s.label, ".", "_")+"_"
	operation := &openapi3.Operation{
		OperationID: idPrefix + string(rpc.Name()),
		Summary:     string(rpc.Name()),
		Description: a.describe(rpc),
		Tags:        []string{s.tag},
		Deprecated:  schema.Deprecated(rpc) || schema.Deprecated(s),
		Servers:     s.servers,
		Security:    s.security,
		RequestBody: a.requestBody(route),
		Responses:   a.responses(route),
		Extensions: map[string]any{
			"x-protobuf-rpc": rpc.FullName(), "x-protobuf-route": route.String(),
			"x-protobuf-request": schema.TypeName(rpc.Input()), "x-protobuf-response": schema.TypeName(rpc.Output()),
		},
	}
	for _, parameter := range append(a.pathParameters(route, p), a.queryParameters(route)...) {
		operation.AddParameter(parameter)
	}
	if len(s.scopes) > 0 {
		operation.Extensions["x-protobuf-oauth-scopes"] = s.scopes
	}
	if kind := streaming(rpc); kind != "" {
		operation.Extensions["x-protobuf-streaming"] = kind
	}
	a.applyGatewayOperation(operation, rpc, schema.Option[*gateway.Operation](rpc, gateway.E_Openapiv2Operation))
	wanted := operation.OperationID
	operation.OperationID = unique(wanted, func(id string) bool {
		// The second binding of Get must not take the id of an rpc Get2.
		return a.operationIDs[id] || id != wanted && s.Methods().ByName(protoreflect.Name(strings.TrimPrefix(id, idPrefix))) != nil
	})
	a.operationIDs[operation.OperationID] = true
	return operation
}

func streaming(rpc protoreflect.MethodDescriptor) string {
	switch {
	case rpc.IsStreamingClient() && rpc.IsStreamingServer():
		return "bidirectional"
	case rpc.IsStreamingClient():
		return "client"
	case rpc.IsStreamingServer():
		return "server"
	default:
		return ""
	}
}

const streamNote = "A stream of these messages. How they are framed depends on the server."

func (a *api) requestBody(route schema.Route) *openapi3.RequestBodyRef {
	if route.Body == "" {
		return nil
	}
	request := route.RPC.Input()
	body := &openapi3.RequestBody{Required: true, Extensions: map[string]any{"x-protobuf-field": route.Body}}
	var bound []string
	for _, v := range route.Template.Variables {
		if !strings.Contains(v.Field, ".") {
			bound = append(bound, v.Field)
		}
	}
	switch {
	case route.Body != schema.WholeMessage:
		body.Content, body.Description = a.fieldContent(request, route.Body)
	case bound != nil && a.formOf(request) == schema.FormObject && !schema.IsHTTPBody(request):
		body.Content = jsonContent(a.requestWithout(route.RPC, bound))
	default:
		body.Content = a.messageContent(request)
	}
	if route.RPC.IsStreamingClient() {
		body.Description = paragraphs(body.Description, streamNote)
	}
	return &openapi3.RequestBodyRef{Value: body}
}

// requestWithout refers to a request without the fields that the path sets. It is named after the
// rpc, inside which no type can be declared.
func (a *api) requestWithout(rpc protoreflect.MethodDescriptor, bound []string) *node {
	slices.Sort(bound)
	name := unique(string(rpc.FullName())+".Body", func(name string) bool {
		return a.definitions[name] != nil && !slices.Equal(a.definitions[name].ProtoOmits, bound)
	})
	return a.share(name, func() *node {
		n := a.object(rpc.Input(), definition{name: name}, bound)
		a.annotateType(n, rpc.Input())
		n.ProtoOmits = bound
		return n
	})
}

func (a *api) responses(route schema.Route) *openapi3.Responses {
	success, description := &openapi3.Response{}, ""
	if route.ResponseBody == "" {
		success.Content = a.messageContent(route.RPC.Output())
	} else {
		success.Content, description = a.fieldContent(route.RPC.Output(), route.ResponseBody)
		success.Extensions = map[string]any{"x-protobuf-field": route.ResponseBody}
	}
	if route.RPC.IsStreamingServer() {
		description = paragraphs(description, streamNote)
	}
	description = cmp.Or(description, "Success.")
	if route.Method == http.MethodHead {
		success.Content = nil
	}
	failure := openapi3.NewResponse().WithDescription("An error.").WithContent(jsonContent(a.ref(a.errorMessage())))
	return openapi3.NewResponses(openapi3.WithName("200", success.WithDescription(description)), openapi3.WithName("default", failure))
}

// errorMessage is google.rpc.Status: the input's own copy if it has one, for its comments.
func (a *api) errorMessage() protoreflect.Descriptor {
	if a.status == nil {
		a.status = (&status.Status{}).ProtoReflect().Descriptor()
		for _, file := range schema.WithImports(a.files) {
			if own := file.Messages().ByName(a.status.Name()); own != nil && own.FullName() == a.status.FullName() {
				a.status = own
			}
		}
	}
	return a.status
}

func (a *api) messageContent(message protoreflect.MessageDescriptor) openapi3.Content {
	if schema.IsHTTPBody(message) {
		return openapi3.Content{"*/*": {Extensions: withSchema(formatted("binary"))}}
	}
	return jsonContent(a.ref(message))
}

func (a *api) fieldContent(message protoreflect.MessageDescriptor, dotted string) (content openapi3.Content, description string) {
	fields, err := schema.FindField(message, dotted)
	if err != nil { // only in a placeholder, as the route was checked
		return jsonContent(&node{}), ""
	}
	field := fields.Leaf()
	if schema.IsHTTPBody(field.Message()) && !field.IsList() {
		return a.messageContent(field.Message()), a.describeField(field, nil)
	}
	value, _ := a.field(field, false)
	return jsonContent(value.schema), a.describeField(field, value.notes)
}

func jsonContent(n *node) openapi3.Content {
	return openapi3.Content{jsonMediaType: {Extensions: withSchema(n)}}
}
