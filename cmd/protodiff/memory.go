package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector lets the heap grow by a fixed headroom between collections, not by a fixed share.
// The parser makes much garbage around little live data, so the default spends a third of a small
// run on collecting, and yet doubles the peak of a large one.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		setPace(struct{}{})
	}
}

func setPace(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(gcPercent(live[0].Value.Uint64()))
	// The cleanup of an object that nothing holds runs after the next collection.
	runtime.AddCleanup(new([64]byte), setPace, struct{}{})
}

func gcPercent(liveBytes uint64) int {
	const (
		// The runtime paces a smaller heap as if it had this size.
		minLive                  = 4 << 20
		minHeadroom, maxHeadroom = 96 << 20, 512 << 20
		minPercent               = 50
	)
	live := max(liveBytes, minLive)
	headroom := min(max(3*live, minHeadroom), maxHeadroom)
	return int(max(100*headroom/live, minPercent))
}
