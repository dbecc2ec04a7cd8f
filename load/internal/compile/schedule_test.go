package compile

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
)

func TestTheLongestChainOfBatchesStartsFirst(t *testing.T) {
	alone, base := &batch{bytes: 5, units: make([]*unit, 1)}, &batch{bytes: 1, units: make([]*unit, 2)}
	small := &batch{bytes: 2, units: make([]*unit, 3), imports: []*batch{base}}
	large := &batch{bytes: 9, units: make([]*unit, 4), imports: []*batch{base}}
	var sizes, done []int
	compile := func(b *batch) { sizes = append(sizes, b.bytes) }
	progress := func(files, total int) { done = append(done, 100*files/total) }
	if err := runBatches(t.Context(), []*batch{alone, base, small, large}, 1, compile, progress); err != nil {
		t.Fatal(err)
	}
	if want := []int{1, 9, 5, 2}; !slices.Equal(sizes, want) {
		t.Errorf("compiled the batches of sizes %v, want %v", sizes, want)
	}
	if want := []int{0, 20, 60, 70, 100}; !slices.Equal(done, want) {
		t.Errorf("reported the percentages %v, want %v", done, want)
	}
}

func TestABatchWaitsForItsImportsAndForACore(t *testing.T) {
	const cores = 3
	var batches []*batch
	isDone := map[*batch]*atomic.Bool{}
	for i := range 200 {
		b := &batch{bytes: i % 7}
		if i > 0 {
			b.imports = []*batch{batches[i/2], batches[i/5]}
		}
		batches, isDone[b] = append(batches, b), new(atomic.Bool)
	}
	var running, calls atomic.Int32
	err := runBatches(t.Context(), batches, cores, func(b *batch) {
		calls.Add(1)
		if n := running.Add(1); n > cores {
			t.Errorf("%d batches are running", n)
		}
		if slices.ContainsFunc(b.imports, func(imported *batch) bool { return !isDone[imported].Load() }) {
			t.Error("a batch started before one that it imports was done")
		}
		isDone[b].Store(true)
		running.Add(-1)
	}, nil)
	if err != nil || int(calls.Load()) != len(batches) {
		t.Errorf("compiled %d of %d batches, with the error %v", calls.Load(), len(batches), err)
	}
}

func TestCancelingDoesNotWaitForABatch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := runBatches(ctx, []*batch{{}}, 1, func(*batch) {
		cancel()
		<-t.Context().Done()
	}, nil)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got the error %v", err)
	}
}
