package convert

import (
	"encoding/json"
	"math"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/convert/internal/pattern"
	"github.com/protodiff/protodiff/internal/schema"
)

const (
	decimalPattern  = `-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?`
	exponentPattern = `(?:[eE][+-]?[0-9]+)?`
)

func (w *walker) float(s slot) *node {
	if w.plain() {
		n := w.finiteNumbers(s.rules)
		n.Format = s.kind.String()
		return n
	}
	if s.dialect == schema.Kubernetes {
		return w.finiteNumbers(s.rules)
	}
	if limitsValues(s.rules) {
		return w.floatSpellings(s)
	}
	return w.share("protojson-"+s.kind.String(), func() *node { return w.floatSpellings(s) })
}

func (w *walker) floatSpellings(s slot) *node {
	largest := schema.FloatValue(math.MaxFloat64, 64).Text
	if s.kind == protoreflect.FloatKind {
		largest = schema.FloatValue(math.MaxFloat32, 32).Text
	}
	bare := w.finiteNumbers(s.rules)
	if bare.Enum == nil && bare.Minimum == "" && bare.ExclusiveMinimum == "" {
		bare.Minimum = json.Number("-" + largest)
	}
	if bare.Enum == nil && bare.Maximum == "" && bare.ExclusiveMaximum == "" {
		bare.Maximum = json.Number(largest)
	}

	var named, quoted *node
	var names []any
	for _, special := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		if v := schema.FloatValue(special, 64); s.rules.AllowsNumber(v) {
			names = append(names, v.Text)
		}
	}
	if names != nil {
		named = &node{Enum: names}
	}
	if w.style == parserInput {
		quoted = matching(pattern.Whole(decimalPattern + exponentPattern)).refuse(matching(pattern.Whole("-?" + pattern.Beyond(largest))))
		if len(namedValues(s.rules)) > 0 {
			// No pattern can compare numbers that have an exponent.
			quoted = constrainStrings(matching(pattern.Whole(decimalPattern)), s.rules, decimals{})
		}
	}
	return either(bare, named, quoted)
}

func (w *walker) finiteNumbers(rules schema.Rules) *node {
	n := typed(typeNumber)
	asNumber := func(v schema.Value) any { return json.Number(v.Text) }
	if rules.In != nil {
		if n.Enum = mapSlice(listedValues(rules), asNumber); n.Enum == nil {
			n.Not = &node{}
		}
		return n
	}
	if refused := listedValues(schema.Rules{In: rules.NotIn}); refused != nil {
		n.refuse(&node{Enum: mapSlice(refused, asNumber)})
	}
	low, high := rules.Range.Min, rules.Range.Max
	if !rules.Range.Inverted() {
		return w.between(n, low, high)
	}
	flip := func(b *schema.Bound) *schema.Bound { return &schema.Bound{Value: b.Value, Exclusive: !b.Exclusive} }
	return n.refuse(w.between(typed(typeNumber), flip(high), flip(low)))
}

func (w *walker) between(n *node, low, high *schema.Bound) *node {
	spell := func(b *schema.Bound, side int) (inclusive, exclusive json.Number, excludes bool) {
		switch {
		case b == nil:
		case b.Number.IsInf():
			if b.Number.Sign() != side {
				n.refuse(&node{})
			}
		case b.Exclusive && w.style != openAPI30:
			exclusive = json.Number(b.Text)
		default:
			inclusive, excludes = json.Number(b.Text), b.Exclusive
		}
		return inclusive, exclusive, excludes
	}
	n.Minimum, n.ExclusiveMinimum, n.ExcludesMinimum = spell(low, -1)
	n.Maximum, n.ExclusiveMaximum, n.ExcludesMaximum = spell(high, 1)
	return n
}
