package site

import (
	"cmp"
	"slices"
	"strings"
)

// addServices gathers the operations by rpc, and those by service. Hand-written ones go by their first tag.
func (b *builder) addServices(operations []*operation) {
	var groups [][]*operation
	index := map[string]int{}
	for _, op := range operations {
		key := cmp.Or(op.RPC, op.method+" "+op.path)
		if _, known := index[key]; !known {
			index[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], op)
	}
	services := map[string]*service{}
	for _, group := range groups {
		slices.SortStableFunc(group, mainBindingFirst)
		t := b.tagOf(group[0])
		id := cmp.Or(t.ProtoName, "tag-"+kebab(t.Name))
		if services[id] == nil {
			s := &service{Package: b.packageNamed(parentName(t.ProtoName))}
			s.Name, s.Description = cmp.Or(lastName(t.ProtoName), t.Name), t.Description
			b.place(&s.element, id, &s.Package.element)
			s.Package.Services = append(s.Package.Services, s)
			services[id] = s
		}
		b.addRPC(services[id], group)
	}
	for _, p := range b.Packages {
		slices.SortFunc(p.Services, func(x, y *service) int { return strings.Compare(x.ID, y.ID) })
	}
}

// mainBindingFirst relies on the ID of an additional binding being the main one's with a number.
func mainBindingFirst(x, y *operation) int {
	return cmp.Or(len(x.OperationID)-len(y.OperationID), strings.Compare(x.OperationID, y.OperationID))
}

func (b *builder) tagOf(op *operation) tag {
	found := tag{Name: "Other operations"}
	if len(op.Tags) > 0 {
		found.Name = op.Tags[0]
	}
	for _, t := range b.doc.Tags {
		if op.RPC != "" && t.ProtoName == parentName(op.RPC) {
			return t
		}
		if t.Name == found.Name {
			found = t
		}
	}
	found.ProtoName = cmp.Or(parentName(op.RPC), found.ProtoName)
	return found
}

func (b *builder) addRPC(s *service, operations []*operation) {
	op := operations[0]
	r := &rpc{Streaming: op.Streaming, Request: b.linkTo(op.Request), Response: b.linkTo(op.Response)}
	r.Name, r.Description, r.Deprecated = cmp.Or(lastName(op.RPC), op.Summary, op.OperationID, op.path), op.Description, op.Deprecated
	if op.Summary != r.Name {
		r.Description = strings.Trim(op.Summary+"\n\n"+op.Description, "\n")
	}
	b.place(&r.element, cmp.Or(op.RPC, "operation-"+kebab(cmp.Or(op.OperationID, op.method+" "+op.path))), &s.element)
	b.noteUse([]link{r.Request, r.Response}, link{s.Name + "." + r.Name, r.ID})
	for _, op := range operations {
		r.Bindings = append(r.Bindings, b.bindingOf(op))
	}
	s.RPCs = append(s.RPCs, r)
}

func (b *builder) bindingOf(op *operation) *binding {
	bound := &binding{Method: op.method, Path: op.path, Curl: b.examples.curl(op), Security: securityWords(op.Security)}
	for _, in := range []string{"path", "query", "header", "cookie"} {
		group := parameterGroup{In: in}
		for i, p := range op.Parameters {
			if p.In != in {
				continue
			}
			f := b.fieldOf(p.Schema, p.ProtoType)
			f.Name, f.Description, f.Deprecated, f.Required = p.Name, p.Description, p.Deprecated, p.Required
			f.Declared = b.declaration(op.Request, p.Field)
			// The parts of one resource name share a row, unless one has words of its own.
			if last := len(group.Fields) - 1; last >= 0 && p.Pattern != "" && op.Parameters[i-1].Pattern == p.Pattern &&
				strings.HasPrefix(p.Description, group.Fields[last].Description) {
				f.Name, group.Fields = group.Fields[last].Name+", "+f.Name, group.Fields[:last]
			}
			group.Fields = append(group.Fields, f)
		}
		if group.Fields != nil {
			bound.Parameters = append(bound.Parameters, group)
		}
	}
	if op.RequestBody != nil {
		bound.Body = b.bodyOf(op.RequestBody, inRequest, true)
	}
	for _, response := range op.Responses {
		described := b.bodyOf(response.value, inResponse, strings.HasPrefix(response.key, "2"))
		described.Status = response.key
		bound.Responses = append(bound.Responses, described)
	}
	slices.SortStableFunc(bound.Responses, func(x, y *body) int { return strings.Compare(x.Status, y.Status) })
	return bound
}

// declaration finds the field at the end of a dotted path of proto names, or gives nil.
func (b *builder) declaration(message, path string) *element {
	name, rest, nested := strings.Cut(path, ".")
	if t := b.byName[message]; t != nil && name != "" {
		for _, f := range t.Fields {
			if f.ProtoName == name && nested {
				return b.declaration(f.Type[0].ID, rest)
			} else if f.ProtoName == name {
				return &f.element
			}
		}
	}
	return nil
}

// bodyOf describes a payload, and in full also its fields and an example.
func (b *builder) bodyOf(p *payload, way direction, inFull bool) *body {
	mediaType, s := p.media()
	described := &body{Description: p.Description}
	if mediaType != jsonMediaType {
		described.MediaType = mediaType
		return described
	}
	s = cmp.Or(s, &schema{})
	if described.Type = b.typeLinks(s, s.ProtoType); !inFull {
		return described
	}
	for _, property := range b.doc.properties(s) {
		if property.travels(way) {
			f := b.propertyField(property)
			f.Declared, f.Number = b.declaration(b.doc.shape(s).ProtoName, property.ProtoName), 0
			described.Fields = append(described.Fields, f)
		}
	}
	described.Example = b.examples.of(s, "", way)
	return described
}

func securityWords(alternatives []ordered[[]string]) []string {
	var all []string
	for _, schemes := range alternatives {
		var together []string
		for _, scheme := range schemes {
			words := scheme.key
			if len(scheme.value) > 0 {
				words += " with scope " + strings.Join(scheme.value, ", ")
			}
			together = append(together, words)
		}
		all = append(all, cmp.Or(strings.Join(together, " and "), "none"))
	}
	return all
}
