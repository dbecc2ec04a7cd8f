package diff

import (
	"cmp"
	"slices"
	"strings"

	"cloud.google.com/go/longrunning/autogen/longrunningpb"

	"github.com/protodiff/protodiff/internal/schema"
)

// A carried type is one that travels in a call.
type carried struct {
	// name is the full name. message is nil if there is no such type, or it is not loaded.
	name    fullName
	message descriptor
}

// The places of the types that carriedBy returns.
const (
	requestType = iota
	responseType
	operationResponse
	operationMetadata
)

// carriedBy returns an rpc's request, its response, and the two payloads of its long-running operation.
func (r *revision) carriedBy(rpc rpcDesc) [4]carried {
	operation := r.operationTypes(rpc)
	return [...]carried{{rpc.Input().FullName(), rpc.Input()}, {rpc.Output().FullName(), rpc.Output()}, operation[0], operation[1]}
}

// operationTypes resolves the response and the metadata that operation_info names in strings.
func (r *revision) operationTypes(rpc rpcDesc) (types [2]carried) {
	info := schema.Option[*longrunningpb.OperationInfo](rpc, longrunningpb.E_OperationInfo)
	for i, text := range []string{info.GetResponseType(), info.GetMetadataType()} {
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		name, local := fullName(strings.TrimPrefix(text, ".")), fullName(strings.TrimPrefix(string(packageOf(rpc))+"."+text, "."))
		if !strings.Contains(text, ".") || r.find(local) != nil {
			name = local
		}
		types[i].name = name
		if message, ok := r.find(name).(messageDesc); ok {
			types[i].message = message
		}
	}
	return types
}

// A use is the place of a type in an rpc.
type use struct {
	rpc   rpcDesc
	place int
}

// usage knows where the types of the old revision are used.
type usage struct {
	fields  map[fullName][]fieldDesc
	rpcs    map[fullName][]use
	reached map[fullName]reached
}

// reached lists the rpcs that carry a type, at any depth.
type reached struct {
	uses    []use
	reaches []Reach
}

func (m *matching) uses() *usage {
	if m.usage != nil {
		return m.usage
	}
	u := &usage{fields: map[fullName][]fieldDesc{}, rpcs: map[fullName][]use{}, reached: map[fullName]reached{}}
	addField := func(field fieldDesc) {
		if used := namedType(field); used != nil {
			u.fields[used.FullName()] = append(u.fields[used.FullName()], field)
		}
	}
	for path, file := range m.old.files {
		walk(file, func(d descriptor) {
			switch d := d.(type) {
			case messageDesc:
				for field := range schema.Each(d.Fields()) {
					addField(field)
				}
			case fieldDesc:
				addField(d)
			case serviceDesc:
				if m.old.isOwn[path] {
					u.addService(m.old, d)
				}
			}
		})
	}
	m.usage = u
	return u
}

func (u *usage) addService(r *revision, service serviceDesc) {
	for rpc := range schema.Each(service.Methods()) {
		for place, carried := range r.carriedBy(rpc) {
			if carried.name != "" {
				u.rpcs[carried.name] = append(u.rpcs[carried.name], use{rpc, place})
			}
		}
	}
}

func (u *usage) rpcsCarrying(d descriptor) reached {
	result, known := u.reached[d.FullName()]
	if known {
		return result
	}
	seen := map[fullName]bool{d.FullName(): true}
	for queue := []fullName{d.FullName()}; len(queue) > 0; queue = queue[1:] {
		if further, known := u.reached[queue[0]]; known {
			result.uses = append(result.uses, further.uses...)
			continue
		}
		result.uses = append(result.uses, u.rpcs[queue[0]]...)
		for _, field := range u.fields[queue[0]] {
			if holder := field.ContainingMessage().FullName(); !seen[holder] {
				seen[holder], queue = true, append(queue, holder)
			}
		}
	}
	slices.SortFunc(result.uses, func(a, b use) int {
		return cmp.Or(cmp.Compare(a.rpc.FullName(), b.rpc.FullName()), cmp.Compare(a.place, b.place))
	})
	result.uses = slices.Compact(result.uses)
	for _, use := range result.uses {
		result.reaches = append(result.reaches, Reach{RPC: string(use.rpc.FullName()), In: choose(use.place == requestType, "request", "response")})
	}
	result.reaches = slices.Compact(result.reaches)
	u.reached[d.FullName()] = result
	return result
}

func compareReaches(a, b Reach) int {
	return cmp.Or(cmp.Compare(a.RPC, b.RPC), cmp.Compare(a.In, b.In))
}

const anyName fullName = "google.protobuf.Any"

// packedInAny says how sure it is that an old message travels in an Any, under its full name:
// Breaking if an operation names it, and Risky if its package has an Any and no other use for it.
func (m *matching) packedInAny(message messageDesc) Level {
	u := m.uses()
	uses := u.rpcs[message.FullName()]
	if slices.ContainsFunc(uses, func(u use) bool { return u.place >= operationResponse }) {
		return Breaking
	}
	onlyAScope := message.Fields().Len() == 0 && len(declarations(message)) > 0
	if onlyAScope || len(uses) > 0 || len(u.fields[message.FullName()]) > 0 {
		return Safe
	}
	return levelIf(slices.ContainsFunc(u.fields[anyName], func(field fieldDesc) bool {
		return packageOf(field) == packageOf(message) && field.ContainingMessage().FullName() != message.FullName() && m.old.owns(field)
	}), Risky)
}
