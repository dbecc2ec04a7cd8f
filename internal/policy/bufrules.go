package policy

import "slices"

// A bufRule is one breaking rule of buf, with the rules of ours that report the same edits.
type bufRule struct {
	id string
	// categories are separated by spaces.
	categories string
	ours       []string
}

var bufRules = []bufRule{}

// bufSuccessors gives the rules that took the place of those that buf has retired.
var bufSuccessors = map[string][]string{
	"FIELD_SAME_CTYPE":                     {"FIELD_SAME_CPP_STRING_TYPE"},
	"FIELD_SAME_LABEL":                     {"FIELD_SAME_CARDINALITY", "FIELD_WIRE_COMPATIBLE_CARDINALITY", "FIELD_WIRE_JSON_COMPATIBLE_CARDINALITY"},
	"FILE_SAME_JAVA_STRING_CHECK_UTF8":     {"FIELD_SAME_JAVA_UTF8_VALIDATION"},
	"FILE_SAME_PHP_GENERIC_SERVICES":       nil,
	"MESSAGE_SAME_MESSAGE_SET_WIRE_FORMAT": nil,
}

// movesWithinPackage are the rules that buf's FILE category has and its PACKAGE category lacks.
var movesWithinPackage = []string{}

func bufRuleNamed(id string) (bufRule, bool) {
	for _, rule := range bufRules {
		if rule.id == id {
			return rule, true
		}
	}
	return bufRule{}, false
}

func hasBufRule(rules []bufRule, id string) bool {
	return slices.ContainsFunc(rules, func(rule bufRule) bool { return rule.id == id })
}

// counterparts returns the IDs of our rules for some of buf's, sorted.
func counterparts(rules []bufRule) []string {
	var ids []string
	for _, rule := range rules {
		ids = append(ids, rule.ours...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
