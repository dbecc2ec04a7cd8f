package convert

import (
	"math/big"
	"strings"

	"github.com/protodiff/protodiff/convert/internal/pattern"
	"github.com/protodiff/protodiff/internal/schema"
)

// A scale compares, by patterns, values that are written in strings.
type scale interface {
	equal(schema.Value) *node
	above(v schema.Value, orEqual bool) *node
}

// constrainStrings applies a range and lists to strings that are otherwise held to the scale's form.
func constrainStrings(n *node, rules schema.Rules, s scale) *node {
	if rules.In != nil {
		return n.and(either(mapSlice(listedValues(rules), s.equal)...))
	}
	for _, v := range listedValues(schema.Rules{In: rules.NotIn}) {
		n.refuse(s.equal(v))
	}
	var sides []*node
	if low := rules.Range.Min; low != nil {
		sides = append(sides, s.above(low.Value, !low.Exclusive))
	}
	if high := rules.Range.Max; high != nil {
		sides = append(sides, not(s.above(high.Value, high.Exclusive)))
	}
	if rules.Range.Inverted() {
		return n.and(either(sides...))
	}
	n.AllOf = append(n.AllOf, sides...)
	return n
}

// decimals compares numbers that are written in strings, before a unit.
type decimals struct{ unit string }

// magnitude writes a value without sign, exponent or unit.
func (d decimals) magnitude(v schema.Value) string {
	exact, ok := new(big.Rat).SetString(strings.TrimSuffix(v.Text, d.unit))
	if !ok {
		return "0" // a rule for another type, which the validators refuse to compile
	}
	places, _ := exact.FloatPrec()
	return exact.Abs(exact).FloatString(places)
}

func (d decimals) equal(v schema.Value) *node {
	sign := [...]string{"-", `[+-]?`, `\+?`}[v.Number.Sign()+1]
	return &node{Pattern: pattern.Whole(sign + pattern.DecimalsEqual(d.magnitude(v)) + d.unit)}
}

func (d decimals) above(v schema.Value, orEqual bool) *node {
	switch sign := v.Number.Sign(); {
	case v.Number.IsInf() && sign > 0:
		return nothing()
	case v.Number.IsInf():
		return &node{}
	case sign > 0 || sign == 0 && !orEqual:
		return &node{Pattern: pattern.Whole(`\+?` + pattern.DecimalsAbove(d.magnitude(v), orEqual) + d.unit)}
	default:
		return not(&node{Pattern: pattern.Whole("-" + pattern.DecimalsAbove(d.magnitude(v), !orEqual) + d.unit)})
	}
}

// instants compares times in UTC.
type instants struct{}

func (instants) equal(v schema.Value) *node {
	return &node{Pattern: pattern.Whole(pattern.DecimalsEqual(strings.TrimSuffix(v.Text, "Z")) + "Z")}
}

func (instants) above(v schema.Value, orEqual bool) *node {
	return &node{Pattern: "^" + pattern.TimesAfter(strings.TrimSuffix(v.Text, "Z"), orEqual)}
}
