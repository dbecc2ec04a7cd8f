package diff

import (
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/internal/schema"
)

// fieldIn returns the field of another message that corresponds to a field, or nil. The name
// decides, then the number, then the JSON name. The relation is the same in both directions.
func fieldIn(other messageDesc, field fieldDesc) fieldDesc {
	if other == nil {
		return nil
	}
	ours, theirs := field.ContainingMessage().Fields(), other.Fields()
	if i := field.Index(); i < theirs.Len() && theirs.Get(i).Name() == field.Name() {
		return theirs.Get(i)
	}
	if match := theirs.ByName(field.Name()); match != nil {
		return match
	}
	if match := theirs.ByNumber(field.Number()); match != nil && ours.ByName(match.Name()) == nil {
		return match
	}
	match := theirs.ByJSONName(field.JSONName())
	if match == nil || ours.ByName(match.Name()) != nil || ours.ByJSONName(field.JSONName()) != field {
		return nil
	}
	if rival := ours.ByNumber(match.Number()); rival != nil && theirs.ByName(rival.Name()) == nil {
		return nil
	}
	return match
}

// pairMembers pairs two lists, given the correspondence in each direction.
func pairMembers[D, In descriptor](oldIn, newIn In, olds, news schema.List[D], correspond func(In, D) D) []pair[D, In] {
	pairs := make([]pair[D, In], 0, news.Len())
	taken := make([]bool, news.Len())
	for old := range schema.Each(olds) {
		p := pair[D, In]{old, correspond(newIn, old), oldIn, newIn}
		if p.fate() == kept {
			taken[p.new.Index()] = true
		}
		pairs = append(pairs, p)
	}
	for i, isTaken := range taken {
		if !isTaken {
			pairs = append(pairs, pair[D, In]{new: news.Get(i), oldIn: oldIn, newIn: newIn})
		}
	}
	return pairs
}

// pairFields leaves out the fields that were or became extensions, which are judged as such.
func (m *matching) pairFields(old, message messageDesc) []fieldPair {
	return slices.DeleteFunc(pairMembers(old, message, old.Fields(), message.Fields(), fieldIn), func(p fieldPair) bool {
		converted := p.old == nil && m.origins[p.new.FullName()] != nil || p.new == nil && m.renamed[p.old.FullName()] != nil
		return converted && m.sameType(old, message)
	})
}

// oneofIn returns the oneof of another message that corresponds to a oneof, or nil: the one of
// its name, or else a newly named one that took its first member to stay in any.
func oneofIn(other messageDesc, oneof oneofDesc) oneofDesc {
	if oneof == nil || oneof.IsSynthetic() {
		return nil
	}
	match := likelyOneof(other, oneof)
	if match == nil || likelyOneof(oneof.Parent().(messageDesc), match) != oneof {
		return nil
	}
	return match
}

func likelyOneof(other messageDesc, oneof oneofDesc) oneofDesc {
	if match := other.Oneofs().ByName(oneof.Name()); match != nil && !match.IsSynthetic() {
		return match
	}
	for member := range schema.Each(oneof.Fields()) {
		if field := fieldIn(other, member); field != nil && realOneof(field) != nil {
			if oneof.Parent().(messageDesc).Oneofs().ByName(realOneof(field).Name()) == nil {
				return realOneof(field)
			}
		}
	}
	return nil
}

func pairOneofs(old, message messageDesc) []oneofPair {
	pairs := pairMembers(old, message, old.Oneofs(), message.Oneofs(), oneofIn)
	return slices.DeleteFunc(pairs, func(p oneofPair) bool { return p.subject().IsSynthetic() })
}

// pairValues pairs by name, and what is left by number.
func pairValues(old, enum enumDesc) []valuePair {
	newNames := map[protoreflect.EnumNumber][]valueDesc{}
	for value := range schema.Each(enum.Values()) {
		if old.Values().ByName(value.Name()) == nil {
			newNames[value.Number()] = append(newNames[value.Number()], value)
		}
	}
	return pairMembers(old, enum, old.Values(), enum.Values(), func(_ enumDesc, value valueDesc) valueDesc {
		match := enum.Values().ByName(value.Name())
		if candidates := newNames[value.Number()]; match == nil && len(candidates) > 0 {
			match, newNames[value.Number()] = candidates[0], candidates[1:]
		}
		return match
	})
}

// sameValue reports whether a new enum value means what an old one did, be it renamed or renumbered.
func sameValue(old, value valueDesc) bool {
	if namesake := value.Parent().(enumDesc).Values().ByName(old.Name()); namesake != nil {
		return namesake.Number() == value.Number()
	}
	return old.Number() == value.Number() && old.Parent().(enumDesc).Values().ByName(value.Name()) == nil
}

func (m *matching) pairRPCs(old, service serviceDesc) []rpcPair {
	return pairMembers(old, service, old.Methods(), service.Methods(), m.rpcIn)
}

// rpcIn returns what an old rpc became in the successor of its service, or nil.
func (m *matching) rpcIn(service serviceDesc, old rpcDesc) rpcDesc {
	if rpc, ok := m.renamed[old.FullName()].(rpcDesc); ok {
		return rpc
	}
	return service.Methods().ByName(old.Name())
}

// rpcSuccessor returns what an old rpc became, or nil.
func (m *matching) rpcSuccessor(old rpcDesc) rpcDesc {
	if service, ok := m.successor(old.Parent()).(serviceDesc); ok {
		return m.rpcIn(service, old)
	}
	return nil
}
