package convert

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/convert/internal/pattern"
	"github.com/protodiff/protodiff/internal/schema"
)

// An integerType is one of the four that JSON tells apart.
type integerType struct {
	name string
	pattern.Interval
	wide bool // written as a string in ProtoJSON
}

var (
	int32Type  = integerType{"int32", pattern.Interval{Min: big.NewInt(math.MinInt32), Max: big.NewInt(math.MaxInt32)}, false}
	uint32Type = integerType{"uint32", pattern.Interval{Min: big.NewInt(0), Max: big.NewInt(math.MaxUint32)}, false}
	int64Type  = integerType{"int64", pattern.Interval{Min: big.NewInt(math.MinInt64), Max: big.NewInt(math.MaxInt64)}, true}
	uint64Type = integerType{"uint64", pattern.Interval{Min: big.NewInt(0), Max: new(big.Int).SetUint64(math.MaxUint64)}, true}
)

func integerTypeOf(kind protoreflect.Kind) integerType {
	switch kind {
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		return uint32Type
	case protoreflect.Int64Kind, protoreflect.Sint64Kind, protoreflect.Sfixed64Kind:
		return int64Type
	case protoreflect.Uint64Kind, protoreflect.Fixed64Kind:
		return uint64Type
	default:
		return int32Type
	}
}

// allowed returns the values of the type that pass the rules, as sorted intervals with gaps between them.
func (t integerType) allowed(rules schema.Rules) []pattern.Interval {
	// The verdict can change only at a number that a rule names, or just after it.
	starts := []*big.Int{t.Min}
	for _, v := range namedValues(rules) {
		if v.Number == nil || v.Number.IsInf() {
			continue
		}
		n, _ := v.Number.Int(nil)
		for _, start := range []*big.Int{n, plus(n, 1)} {
			if start.Cmp(t.Min) > 0 && start.Cmp(t.Max) <= 0 {
				starts = append(starts, start)
			}
		}
	}
	slices.SortFunc(starts, (*big.Int).Cmp)
	var intervals []pattern.Interval
	inside := false
	for _, start := range starts {
		allowed := rules.AllowsNumber(schema.IntValue(start))
		if allowed && !inside {
			intervals = append(intervals, pattern.Interval{Min: start, Max: t.Max})
		} else if inside && !allowed {
			intervals[len(intervals)-1].Max = plus(start, -1)
		}
		inside = allowed
	}
	return intervals
}

func namedValues(rules schema.Rules) []schema.Value {
	values := slices.Concat(rules.In, rules.NotIn)
	for _, bound := range []*schema.Bound{rules.Range.Min, rules.Range.Max} {
		if bound != nil {
			values = append(values, bound.Value)
		}
	}
	return values
}

func limitsValues(rules schema.Rules) bool {
	return rules.In != nil || rules.NotIn != nil || rules.Range != schema.Range{} || rules.Finite
}

func plus(n *big.Int, delta int64) *big.Int { return new(big.Int).Add(n, big.NewInt(delta)) }

func number(n *big.Int) json.Number { return json.Number(n.String()) }

func (w *walker) integer(s slot) described {
	t := integerTypeOf(s.kind)
	allowed := t.allowed(s.rules)
	quoted := t.wide && s.dialect == schema.ProtoJSON
	switch {
	case w.plain() && quoted:
		return plainQuotedInteger(t, allowed, s.rules)
	case w.plain():
		return plainInteger(t, allowed, s.rules).noted(nil)
	case w.style == parserInput && s.dialect == schema.ProtoJSON:
		if limitsValues(s.rules) {
			return either(integersIn(allowed, s.rules), quotedIntegersIn(allowed, pattern.Quoted)).noted(nil)
		}
		return w.share("protojson-"+t.name, t.anySpelling).noted(nil)
	case s.dialect == schema.Kubernetes:
		n := integersIn(allowed, s.rules)
		if t.Min.Sign() < 0 { // no format is known for the unsigned types, which Kubernetes does not use
			n.Format = t.name
		}
		return n.noted(nil)
	case !quoted:
		return integersIn(allowed, s.rules).noted(nil)
	case limitsValues(s.rules):
		return quotedIntegersIn(allowed, pattern.Canonical).noted(nil)
	default:
		return w.share("protojson-"+t.name, func() *node { return quotedIntegersIn(allowed, pattern.Canonical) }).noted(nil)
	}
}

func (t integerType) anySpelling() *node {
	all := []pattern.Interval{t.Interval}
	sign, overflows := "", pattern.Beyond(t.Max.String())
	if t.Min.Sign() < 0 {
		sign, overflows = "-?", pattern.Either(overflows, "-"+pattern.Beyond(t.Min.String()[1:]))
	}
	withExponent := matching(pattern.Whole(sign + pattern.Exponents(len(t.Max.String())))).refuse(matching(pattern.Whole(overflows)))
	n := either(integersIn(all, schema.Rules{}), quotedIntegersIn(all, pattern.Quoted), withExponent)
	n.Description = fmt.Sprintf("An integer from %s to %s, as a number or in a string.", t.Min, t.Max)
	return n
}

func integersIn(allowed []pattern.Interval, rules schema.Rules) *node {
	if len(allowed) == 0 {
		return nothing()
	}
	n := typed(typeInteger)
	if rules.In != nil {
		n.Enum = mapSlice(listedValues(rules), func(v schema.Value) any { return json.Number(v.Text) })
		return n
	}
	n.Minimum, n.Maximum = number(allowed[0].Min), number(allowed[len(allowed)-1].Max)
	var holes []any
	for i, next := range allowed[1:] {
		if first, last := plus(allowed[i].Max, 1), plus(next.Min, -1); first.Cmp(last) == 0 {
			holes = append(holes, number(first))
		} else {
			n.refuse(&node{Type: n.Type, Minimum: number(first), Maximum: number(last)})
		}
	}
	if holes != nil {
		n.refuse(&node{Enum: holes})
	}
	return n
}

// listedValues returns the numbers of In that pass the other rules too, each once.
func listedValues(rules schema.Rules) []schema.Value {
	var values []schema.Value
	for _, v := range rules.In {
		if v.Number != nil && !v.Number.IsInf() && rules.AllowsNumber(v) && !slices.ContainsFunc(values, v.Equal) {
			values = append(values, v)
		}
	}
	return values
}

func quotedIntegersIn(allowed []pattern.Interval, spelling pattern.Spelling) *node {
	if len(allowed) == 0 {
		return nothing()
	}
	return matching(pattern.Whole(pattern.Integers(allowed, spelling)))
}

// plainInteger leaves the bounds that the format implies unsaid.
func plainInteger(t integerType, allowed []pattern.Interval, rules schema.Rules) *node {
	n := integersIn(allowed, rules)
	if t.name == uint32Type.name {
		// Generators know no unsigned format, and int32 would overflow.
		t = int64Type
	}
	n.Type, n.Format = types{typeInteger}, t.name
	if n.Minimum == number(t.Min) && t.Min.Sign() < 0 {
		n.Minimum = ""
	}
	if n.Maximum == number(t.Max) {
		n.Maximum = ""
	}
	return n
}

func plainQuotedInteger(t integerType, allowed []pattern.Interval, rules schema.Rules) described {
	n := formatted(t.name)
	switch {
	case len(allowed) == 0:
		n.Not = &node{}
	case rules.In != nil:
		n.Enum = mapSlice(listedValues(rules), textOf)
	case limitsValues(rules):
		n.Pattern = quotedIntegersIn(allowed, pattern.Canonical).Pattern
		return n.noted(valueNotes(rules))
	}
	return n.noted(nil)
}

func (w *walker) integerKey(s slot) *node {
	t := integerTypeOf(s.kind)
	spelling := pattern.Canonical
	if w.style == parserInput {
		if spelling = pattern.MapKey; t.Min.Sign() < 0 {
			spelling = pattern.SignedMapKey
		}
	}
	allowed := t.allowed(s.rules)
	if s.rules.IgnoreZero && !allowsZero(s) {
		allowed = append(allowed, pattern.Interval{Min: new(big.Int), Max: new(big.Int)})
	}
	if w.plain() || limitsValues(s.rules) {
		return quotedIntegersIn(allowed, spelling)
	}
	return w.share("protojson-"+t.name+"-key", func() *node { return quotedIntegersIn(allowed, spelling) })
}
