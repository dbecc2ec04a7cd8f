// Package gcpace tunes the garbage collector for parsing.
//
// The parser allocates much garbage and keeps little live data. With the default GOGC, a small run
// spends a third of its time collecting, and a large run peaks at twice its live heap.
//
// The parser also copies so many pointers that write barriers slow it down while the collector marks.
// The runtime would start marking early, and spread it over half of a large run. In such a run, this package postpones
// each collection until the heap has reached its goal, so that all goroutines assist and the marking ends soon.
package gcpace

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// Start paces the collector until the program ends. It does nothing if GOGC or GOMEMLIMIT is set.
func Start() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	last, interval := readHeap(), minInterval
	poll := func() heap {
		time.Sleep(interval)
		now := readHeap()
		last, interval = now, nextInterval(interval, now.allocated-last.allocated)
		return now
	}
	go func() {
		for h := last; ; {
			h = paceCycle(h, poll, debug.SetGCPercent)
		}
	}()
}

const minInterval, maxInterval = 4 * time.Millisecond, 128 * time.Millisecond

// nextInterval returns the time until the next poll, given the last interval and the bytes that were allocated in it.
// A program that is idle, such as a server, is polled less and less often.
func nextInterval(last time.Duration, allocated int64) time.Duration {
	const idleBytes = 64 << 10
	if allocated > idleBytes {
		return minInterval
	}
	// The interval grows slowly, because a collection also looks idle and its end must be noticed soon.
	return min(last+last/64, maxInterval)
}

// paceCycle paces the collector from the end of one collection to the end of the next. It returns the heap after that.
func paceCycle(start heap, poll func() heap, setGCPercent func(int) int) heap {
	// The runtime treats a smaller heap as if it had this size.
	const minLive = 4 << 20
	goal, live := start.goal(), max(start.live, minLive)
	percent := int(100 * (goal - live) / live)
	// A short run is left to the runtime, because a poll that is 10 ms late would add a seventh to its heap.
	isPostponed := !start.isShortRun()
	if isPostponed {
		// At twice the percentage, the runtime starts a collection by itself only if polling has fallen behind.
		setGCPercent(2 * percent)
	} else {
		setGCPercent(percent)
	}
	for {
		now := poll()
		if now.cycles != start.cycles {
			return now
		}
		if isPostponed && start.live+now.allocated-start.allocated >= goal {
			setGCPercent(percent)
			isPostponed = false
		}
	}
}

// A heap holds the runtime's counters at one moment.
type heap struct {
	// live is the number of bytes that the last collection kept.
	live int64
	// allocated counts bytes, and cycles counts finished collections, since the program started.
	allocated, cycles int64
}

func readHeap() heap {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/cycles/total:gc-cycles"}}
	metrics.Read(samples)
	return heap{int64(samples[0].Value.Uint64()), int64(samples[1].Value.Uint64()), int64(samples[2].Value.Uint64())}
}

// isShortRun reports whether the program has done no more work than the check of a pull request takes.
func (h heap) isShortRun() bool { return h.allocated < 128<<20 }

// goal returns the heap size at which to collect next. A short run collects at smallHeap, and a longer one
// lets the heap triple, up to largeHeap. In both, the heap may always grow by a quarter.
func (h heap) goal() int64 {
	const smallHeap, largeHeap = 52 << 20, 475 << 20
	goal := max(smallHeap, h.live+h.live/4)
	if h.isShortRun() {
		return goal
	}
	return max(goal, min(3*h.live, largeHeap))
}
