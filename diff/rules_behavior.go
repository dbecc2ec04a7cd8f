package diff

import (
	"slices"
	"strings"

	"google.golang.org/genproto/googleapis/api/annotations"

	"github.com/protodiff/protodiff/internal/schema"
)

// behaviorRules judge what any element says about valid requests and their meaning.
var behaviorRules = table[descriptor, descriptor]{
	{
		id:      "field-behavior-changed",
		summary: "A field has other `google.api.field_behavior` values.",
		reason: "REQUIRED, OUTPUT_ONLY, INPUT_ONLY and IMMUTABLE each take something from old clients. Losing OUTPUT_ONLY or " +
			"IDENTIFIER is risky, since a value that was ignored now counts; so are UNORDERED_LIST and NON_EMPTY_DEFAULT.",
		check: withOptions(func(_ *matching, old, field fieldDesc) []finding {
			from, to := schema.BehaviorOf(old), schema.BehaviorOf(field)
			if from == to {
				return nil
			}
			f := finding{from: behaviorText(from), to: behaviorText(to), impact: Impact{Behavior: behaviorLevel(from, to)}}
			f.what = changed("field behavior", f.from, f.to)
			f.advice = "Keep the field as old clients know it. If the server always behaved this way, accept the change."
			return []finding{f}
		}),
	},
	{
		id:      "resource-changed",
		summary: "A `google.api.resource` or `resource_definition` is added, removed, or has another type, name field or patterns.",
		reason: "Clients store resource names and build them from the patterns. A pattern added at the end is safe; one put first, " +
			"or with other variable names, changes the helpers of client libraries and is risky.",
		check: withOptions((*matching).compareResources),
	},
	{
		id:      "resource-reference-changed",
		summary: "A field has another `google.api.resource_reference`.",
		reason:  "Names of the old type may be refused, and client libraries lose their typed overloads. Adding a reference is safe, and so is one that names the same patterns another way.",
		check: withOptions(func(m *matching, old, field fieldDesc) []finding {
			from, to := referenceText(old), referenceText(field)
			if from == to || m.followsResource(old, field) {
				return nil
			}
			return []finding{{
				from: from, to: to, what: changed("the resource reference", from, to), impact: Impact{Behavior: m.referenceLevel(old, field)},
				advice: "Keep `" + from + "`, and add another field for other resources.",
			}}
		}),
	},
	{
		id:      "default-host-changed",
		summary: "A service has another `google.api.default_host`.",
		reason:  "Old clients go on calling the old host.",
		check: withOptions(func(_ *matching, old, service serviceDesc) []finding {
			from, to := schema.Option[string](old, annotations.E_DefaultHost), schema.Option[string](service, annotations.E_DefaultHost)
			if strings.EqualFold(strings.TrimSuffix(from, ":443"), strings.TrimSuffix(to, ":443")) {
				return nil
			}
			return []finding{{
				from: from, to: to, what: changed("the default host", from, to), impact: Impact{Behavior: levelIf(from != "", Breaking)},
				advice: "Keep " + from + " as the default host, or at least keep serving it.",
			}}
		}),
	},
	{
		id:      "oauth-scopes-changed",
		summary: "A service has other `google.api.oauth_scopes`.",
		reason:  "Tokens for a scope that is gone are refused. A further scope is safe.",
		check: withOptions(func(_ *matching, old, service serviceDesc) []finding {
			olds, news := scopesOf(old), scopesOf(service)
			lost, gained := strings.Join(missingFrom(news, olds), ","), strings.Join(missingFrom(olds, news), ",")
			if lost == gained {
				return nil
			}
			return []finding{{
				from: lost, to: gained, what: changed("OAuth scopes", lost, gained), impact: Impact{Behavior: levelIf(lost != "", Breaking)},
				advice: "Keep accepting " + lost + ".",
			}}
		}),
	},
	{
		id:      "validation-changed",
		summary: "A field, oneof or message has other `buf.validate` or protoc-gen-validate rules.",
		reason: "Rules are compared by the values that they allow, whichever library states them. Tighter is breaking, and looser is " +
			"safe. A pattern or a CEL rule that is replaced cannot be told, and is risky.",
		check: func(_ *matching, p anyPair) []finding {
			f := summarize(validationDifferences(p), "validation")
			f.advice = "Keep allowing what old clients send, or make sure that none sends it and accept the change."
			return reported(f)
		},
	},
	{
		id:      "kubernetes-marker-changed",
		summary: "A comment has other Kubernetes markers, such as `+required`, `+default` or `+listType`.",
		reason: "They decide which objects are valid and how patches merge. A marker that changes its value is breaking. One that is " +
			"new mostly writes down what was so, and is at most risky; so is the loss of `+optional`. Markers are not compared if a side has no comments.",
		check: func(m *matching, p anyPair) []finding {
			f := summarize(m.markerDifferences(p), "markers")
			f.advice = "Keep the old markers in this API version. If the server always behaved this way, accept the change."
			return reported(f)
		},
	},
}

// withOptions runs a check on elements of one sort whose options differ.
func withOptions[D descriptor](check func(m *matching, old, d D) []finding) func(*matching, anyPair) []finding {
	return func(m *matching, p anyPair) []finding {
		if old, ok := p.old.(D); ok && !m.sameOptions(p.old, p.new) {
			return check(m, old, p.new.(D))
		}
		return nil
	}
}

// A difference is one constraint in both revisions, spelled with its name. Either text may be empty.
type difference struct {
	from, to string
	level    Level
}

// summarize makes one finding on the behavior surface of all the differences in one place.
func summarize(differences []difference, topic string) (f finding) {
	var olds, news []string
	for _, d := range differences {
		if d.from != d.to {
			olds, news = append(olds, d.from), append(news, d.to)
			f.impact.Behavior = max(f.impact.Behavior, d.level)
		}
	}
	if olds != nil {
		f.from, f.to = joinTexts(olds...), joinTexts(news...)
		f.what = changed(topic, f.from, f.to)
	}
	return f
}

func joinTexts(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), ", ")
}

func behaviorText(b schema.Behavior) string {
	return joinTexts(
		choose(b.Optional, "OPTIONAL", ""), choose(b.Required, "REQUIRED", ""), choose(b.OutputOnly, "OUTPUT_ONLY", ""),
		choose(b.InputOnly, "INPUT_ONLY", ""), choose(b.Immutable, "IMMUTABLE", ""), choose(b.UnorderedList, "UNORDERED_LIST", ""),
		choose(b.NonEmptyDefault, "NON_EMPTY_DEFAULT", ""), choose(b.Identifier, "IDENTIFIER", ""),
	)
}

func behaviorLevel(from, to schema.Behavior) Level {
	switch {
	case to.Required && !from.Required && !to.OutputOnly,
		to.OutputOnly && !from.OutputOnly,
		to.InputOnly && !from.InputOnly,
		to.Immutable && !from.Immutable && !from.OutputOnly && !from.Identifier:
		return Breaking
	case from.OutputOnly && !to.OutputOnly && !to.Identifier,
		from.Identifier && !to.Identifier,
		to.UnorderedList && !from.UnorderedList,
		to.NonEmptyDefault != from.NonEmptyDefault:
		return Risky
	default:
		return Safe
	}
}

func scopesOf(service serviceDesc) []string {
	scopes := strings.Fields(strings.ReplaceAll(schema.Option[string](service, annotations.E_OauthScopes), ",", " "))
	slices.Sort(scopes)
	return scopes
}
