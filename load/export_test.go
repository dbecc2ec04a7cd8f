package load

import "context"

// PairNarrowed is Pair as it treats large inputs, for tests with small ones.
func PairNarrowed(ctx context.Context, oldInput, newInput string, opts Options) (before, after *Schema, err error) {
	return pair(ctx, oldInput, newInput, opts, 0)
}
