package diff

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/protodiff/protodiff/diff/internal/match"
	"github.com/protodiff/protodiff/internal/location"
)

// Compare returns the changes from one revision to the next, ordered by package, subject and rule.
// The result is never nil.
//
// Compare panics if opts is invalid, for example if it names an unknown dialect, or if a [Check] fails.
// Use [CompareContext] when the options come from user input.
func Compare(before, after Revision, opts Options) []Change {
	changes, err := CompareContext(context.Background(), before, after, opts)
	if err != nil {
		panic("diff.Compare: " + err.Error())
	}
	return changes
}

// CompareContext is like [Compare], but returns an error if opts is invalid, if a [Check] fails,
// or if ctx is done before the comparison ends.
func CompareContext(ctx context.Context, before, after Revision, opts Options) ([]Change, error) {
	if err := cmp.Or(opts.validate(), checkComments(before, after, opts), ctx.Err()); err != nil {
		return nil, err
	}
	c := newComparison(match.Revisions(before.Files, after.Files), opts)
	d := &driver{
		c: c, builder: newBuilder(c, before.Path, after.Path), changes: []Change{},
		queued: map[fullName]bool{}, typeFindings: map[match.AnyPair][]finding{},
	}
	d.replacements = replacementGraph{check: d.checkReplacedType, nodes: map[replacement]*replacementNode{}}
	if err := d.run(ctx); err != nil {
		return nil, err
	}
	if err := d.runChecks(ctx, opts.Checks); err != nil {
		return nil, err
	}
	slices.SortStableFunc(d.changes, func(a, b Change) int {
		return cmp.Or(
			cmp.Compare(a.Package, b.Package), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To),
		)
	})
	return d.changes, nil
}

// checkComments returns an error if the options may read comments that were left out of a revision.
func checkComments(before, after Revision, opts Options) error {
	readsComments := opts.Comments || opts.Checks != nil && len(*opts.Checks) > 0
	if readsComments && slices.ContainsFunc(slices.Concat(before.Files, after.Files), location.IsCompact) {
		return errors.New("the options Comments and Checks need files that were loaded without CompactLocations")
	}
	return nil
}
