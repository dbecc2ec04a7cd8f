// Package suggest finds the word that a mistyped one was meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Closest returns the known word nearest to a mistyped one, or "" if none is near.
func Closest(typed string, known []string) string {
	typed = fold(typed)
	best, bestDistance := "", max(2, len(typed)/4)+1
	for _, word := range known {
		distance := levenshtein.ComputeDistance(typed, fold(word))
		if len(typed) >= 3 && strings.HasPrefix(fold(word), typed) {
			distance = min(distance, 2)
		}
		if distance < bestDistance && distance < len(typed) {
			best, bestDistance = word, distance
		}
	}
	return best
}

// Hint ends an error about a mistyped word: it names the nearest known word, or else all of them.
func Hint(typed string, known []string) string {
	if word := Closest(typed, known); word != "" {
		return fmt.Sprintf("did you mean %q?", word)
	}
	if len(known) < 2 {
		return "use " + strings.Join(known, "")
	}
	last := len(known) - 1
	return "use " + strings.Join(known[:last], ", ") + " or " + known[last]
}

var separators = strings.NewReplacer("-", "", "_", "", " ", "")

func fold(word string) string { return separators.Replace(strings.ToLower(word)) }
