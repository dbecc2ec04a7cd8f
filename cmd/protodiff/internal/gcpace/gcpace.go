// Package gcpace tunes the garbage collector for parsing.
//
// The parser allocates much garbage and keeps little live data. With the default GOGC, a small run
// spends a third of its time collecting, and a large run peaks at twice its live heap.
package gcpace

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Start adjusts the pace of the collector as the heap grows. It does nothing if GOGC or GOMEMLIMIT is set.
func Start() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		adjust(struct{}{})
	}
}

// adjust sets the pace for the current heap, and runs again after the next collection.
func adjust(struct{}) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(samples)
	live, allocated := int64(samples[0].Value.Uint64()), int64(samples[1].Value.Uint64())
	debug.SetGCPercent(gcPercent(live, allocated))
	debug.SetMemoryLimit(memoryLimit(live))
	// The cleanup of an unreachable object runs after the next collection.
	runtime.AddCleanup(new([64]byte), adjust, struct{}{})
}

// gcPercent returns how much the heap may grow before the next collection. A short run, such as the check
// of a pull request, collects at smallHeap. A longer one lets the heap grow to at least three times its live size.
func gcPercent(live, allocated int64) int {
	const (
		// The runtime treats a smaller heap as if it had this size.
		minLive             = 4 << 20
		smallHeap, shortRun = 54 << 20, 128 << 20
	)
	minPercent := 200
	if allocated < shortRun {
		minPercent = 25
	}
	return max(int(100*smallHeap/max(live, minLive))-100, minPercent)
}

// memoryLimit returns the size at which the collector runs whatever the percentage. It always leaves room to work in.
func memoryLimit(live int64) int64 { return max(630<<20, live+live/3) }
