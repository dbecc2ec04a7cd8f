package convert

import (
	"fmt"

	"github.com/protodiff/protodiff/internal/schema"
)

// valueNotes puts a range and lists of values into words.
func valueNotes(rules schema.Rules) []string {
	var notes, sides []string
	side := func(b *schema.Bound, inclusive, exclusive string) {
		if b != nil && b.Exclusive {
			sides = append(sides, exclusive+" "+b.Text)
		} else if b != nil {
			sides = append(sides, inclusive+" "+b.Text)
		}
	}
	side(rules.Range.Min, "at least", "greater than")
	side(rules.Range.Max, "at most", "less than")
	if rules.Range.Inverted() {
		notes = append(notes, "Must be "+joinWords(sides, "or")+".")
	} else if sides != nil {
		notes = append(notes, "Must be "+joinWords(sides, "and")+".")
	}
	asCode := func(v schema.Value) string { return code(v.Text) }
	if rules.In != nil {
		notes = append(notes, "Must be "+joinWords(mapSlice(rules.In, asCode), "or")+".")
	}
	if rules.NotIn != nil {
		notes = append(notes, "Must not be "+joinWords(mapSlice(rules.NotIn, asCode), "or")+".")
	}
	return notes
}

func sizeNote(size schema.Size, unit string) string {
	switch {
	case !size.HasMax:
		return fmt.Sprintf("At least %d %s.", size.Min, unit)
	case size.Min == 0:
		return fmt.Sprintf("At most %d %s.", size.Max, unit)
	case size.Min == size.Max:
		return fmt.Sprintf("Exactly %d %s.", size.Max, unit)
	default:
		return fmt.Sprintf("From %d to %d %s.", size.Min, size.Max, unit)
	}
}

func patternNote(expression string) string {
	return "Must match the RE2 pattern " + code(expression) + "."
}

func opaqueNote(rule string) string { return "Must satisfy " + code(rule) + "." }
