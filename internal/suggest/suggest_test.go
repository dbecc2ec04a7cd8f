package suggest

import "testing"

func TestHint(t *testing.T) {
	known := []string{"import-paths", "against", "wire"}
	for typed, want := range map[string]string{
		"importPaths": `did you mean "import-paths"?`,
		"import":      `did you mean "import-paths"?`,
		"agaimst":     `did you mean "against"?`,
		"x":           "use import-paths, against or wire",
		"":            "use import-paths, against or wire",
	} {
		if got := Hint(typed, known); got != want {
			t.Errorf("Hint(%q) = %q, want %q", typed, got, want)
		}
	}
}
