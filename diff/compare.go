package diff

// Compare lists the changes from one revision to the next, in a fixed order. The result is never nil.
func Compare(_, _ Revision, _ Options) []Change { return []Change{} }

// A Rule describes one kind of change.
type Rule struct {
	// ID is permanent.
	ID string
	// Summary says in one sentence what the rule finds.
	Summary string
	// Reason says who suffers, and when.
	Reason string
}

// Rules returns every rule, sorted by ID.
func Rules() []Rule { return nil }
