package diff

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/internal/schema"
)

// A span is a range of field or enum numbers, both ends included.
type span struct{ first, last int64 }

// spans is a set of numbers. Its ranges are sorted and do not touch.
type spans []span

func spansOf(ranges []span) (set spans) {
	slices.SortFunc(ranges, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	for _, r := range ranges {
		if n := len(set); n > 0 && r.first <= set[n-1].last+1 {
			set[n-1].last = max(set[n-1].last, r.last)
		} else {
			set = append(set, r)
		}
	}
	return set
}

func (s spans) minus(others spans) (rest spans) {
	for _, r := range s {
		for len(others) > 0 && others[0].last < r.first {
			others = others[1:]
		}
		for _, other := range others {
			if other.first > r.last {
				break
			}
			if other.first > r.first {
				rest = append(rest, span{r.first, other.first - 1})
			}
			r.first = other.last + 1
		}
		if r.first <= r.last {
			rest = append(rest, r)
		}
	}
	return rest
}

func (s spans) meets(others spans) bool { return !slices.Equal(s.minus(others), s) }

// String spells the set as a reserved or extensions statement does.
func (s spans) String() string {
	parts := make([]string, len(s))
	for i, r := range s {
		switch r.last {
		case r.first:
			parts[i] = fmt.Sprint(r.first)
		case int64(protowire.MaxValidNumber), math.MaxInt32:
			parts[i] = fmt.Sprintf("%d to max", r.first)
		default:
			parts[i] = fmt.Sprintf("%d to %d", r.first, r.last)
		}
	}
	return strings.Join(parts, ", ")
}

func fieldSpans(ranges protoreflect.FieldRanges) spans {
	var all []span
	for r := range schema.Each(ranges) {
		all = append(all, span{int64(r[0]), int64(r[1]) - 1})
	}
	return spansOf(all)
}

// A numbering is what messages and enums have in common: members with names and numbers, and reservations of both.
type numbering struct{ descriptor }

func (n numbering) reservedNames() protoreflect.Names {
	return n.descriptor.(interface{ ReservedNames() protoreflect.Names }).ReservedNames()
}

func (n numbering) reserves(number int64) bool {
	if message, ok := n.descriptor.(messageDesc); ok {
		return message.ReservedRanges().Has(protoreflect.FieldNumber(number))
	}
	return n.descriptor.(enumDesc).ReservedRanges().Has(protoreflect.EnumNumber(number))
}

func (n numbering) reserved() spans {
	if message, ok := n.descriptor.(messageDesc); ok {
		return fieldSpans(message.ReservedRanges())
	}
	var all []span
	for r := range schema.Each(n.descriptor.(enumDesc).ReservedRanges()) {
		all = append(all, span{int64(r[0]), int64(r[1])})
	}
	return spansOf(all)
}

func (n numbering) used() spans {
	var all []span
	if message, ok := n.descriptor.(messageDesc); ok {
		for field := range schema.Each(message.Fields()) {
			all = append(all, span{int64(field.Number()), int64(field.Number())})
		}
	} else {
		for value := range schema.Each(n.descriptor.(enumDesc).Values()) {
			all = append(all, span{int64(value.Number()), int64(value.Number())})
		}
	}
	return spansOf(all)
}

// holder returns the member that has a number, or nil.
func (n numbering) holder(number int64) descriptor {
	if message, ok := n.descriptor.(messageDesc); ok {
		return message.Fields().ByNumber(protoreflect.FieldNumber(number))
	}
	return n.descriptor.(enumDesc).Values().ByNumber(protoreflect.EnumNumber(number))
}

func (n numbering) uses(name protoreflect.Name) bool {
	if message, ok := n.descriptor.(messageDesc); ok {
		return message.Fields().ByName(name) != nil
	}
	return n.descriptor.(enumDesc).Values().ByName(name) != nil
}

// reservedBeyond returns what n reserves, and the other neither reserves nor uses.
func (n numbering) reservedBeyond(other numbering) (numbers spans, names []protoreflect.Name) {
	if numbers = n.reserved().minus(other.reserved()); len(numbers) > 0 {
		numbers = numbers.minus(other.used())
	}
	for name := range schema.Each(n.reservedNames()) {
		if !other.reservedNames().Has(name) && !other.uses(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return numbers, names
}

// reservedAround returns the reserved ranges that hold any of some numbers.
func (n numbering) reservedAround(numbers spans) spans {
	return slices.DeleteFunc(n.reserved(), func(r span) bool {
		i, _ := slices.BinarySearchFunc(numbers, r.first, func(s span, first int64) int { return cmp.Compare(s.last, first) })
		return i == len(numbers) || numbers[i].first > r.last
	})
}

// reservedStatements spells reservations for the file of d. Editions leave the names unquoted.
func reservedStatements(d descriptor, numbers spans, names []protoreflect.Name) string {
	var statements, spelled []string
	if len(numbers) > 0 {
		statements = append(statements, "reserved "+numbers.String()+";")
	}
	for _, name := range names {
		spelled = append(spelled, choose(d.Syntax() == protoreflect.Editions, string(name), `"`+string(name)+`"`))
	}
	if len(names) > 0 {
		statements = append(statements, "reserved "+strings.Join(spelled, ", ")+";")
	}
	return strings.Join(statements, " ")
}

// numberOf returns the number of a field or an enum value.
func numberOf(member descriptor) int64 {
	if field, ok := member.(fieldDesc); ok {
		return int64(field.Number())
	}
	return int64(member.(valueDesc).Number())
}
