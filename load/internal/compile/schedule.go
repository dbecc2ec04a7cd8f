package compile

import (
	"cmp"
	"context"
	"slices"

	"github.com/protodiff/protodiff/internal/parallel"
)

// runBatches calls compile for each batch once the batches that it imports are done, with at most one call on
// each core. Each batch must follow its imports. progress, which may be nil, is as in [Options].
func runBatches(ctx context.Context, batches []*batch, cores int, compile func(*batch), progress func(done, total int)) error {
	if progress == nil {
		progress = func(int, int) {}
	}
	doneUnits, totalUnits := 0, 0
	for _, b := range batches {
		totalUnits += len(b.units)
	}
	progress(doneUnits, totalUnits)

	isDone := map[*batch]bool{}
	isReady := func(b *batch) bool {
		return !slices.ContainsFunc(b.imports, func(imported *batch) bool { return !isDone[imported] })
	}
	finished := make(chan *batch, cores)
	var workers parallel.Group
	for waiting, running := byLongestChain(batches), 0; len(isDone) < len(batches); {
		if i := slices.IndexFunc(waiting, isReady); i >= 0 && running < cores {
			b := waiting[i]
			waiting, running = slices.Delete(waiting, i, i+1), running+1
			workers.Go(func() {
				defer func() { finished <- b }()
				compile(b)
			})
			continue
		}
		select {
		case b := <-finished:
			isDone[b], running, doneUnits = true, running-1, doneUnits+len(b.units)
			progress(doneUnits, totalUnits)
		case <-ctx.Done():
			// The parser cannot be interrupted, so a canceled call returns without waiting for it.
			return ctx.Err()
		}
	}
	workers.Wait()
	return ctx.Err()
}

// byLongestChain returns the batches sorted by the bytes in the longest chain of importers that starts at each, longest first.
// In any other order, a core may have nothing to do while a large batch holds up the rest.
func byLongestChain(batches []*batch) []*batch {
	chain := make(map[*batch]int, len(batches))
	for _, b := range slices.Backward(batches) {
		chain[b] += b.bytes
		for _, imported := range b.imports {
			chain[imported] = max(chain[imported], chain[b])
		}
	}
	return slices.SortedStableFunc(slices.Values(batches), func(a, b *batch) int { return cmp.Compare(chain[b], chain[a]) })
}
