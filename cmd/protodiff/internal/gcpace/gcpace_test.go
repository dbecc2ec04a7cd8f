package gcpace

import (
	"runtime"
	"slices"
	"testing"
	"time"
)

func TestGoal(t *testing.T) {
	for _, c := range []struct{ liveMiB, allocatedMiB, wantMiB int64 }{
		{0, 0, 52},
		{30, 100, 52},
		{60, 100, 75},
		{9, 500, 52},
		{36, 500, 108},
		{300, 5000, 475},
		{3000, 50_000, 3750},
	} {
		if got := (heap{live: c.liveMiB << 20, allocated: c.allocatedMiB << 20}).goal() >> 20; got != c.wantMiB {
			t.Errorf("%+v: got %d MiB", c, got)
		}
	}
}

func TestOnlyALongRunPostponesACollection(t *testing.T) {
	type setting struct{ afterMiB, percent int64 }
	for allocatedMiB, want := range map[int64][]setting{100: {{0, 25}}, 1000: {{0, 400}, {200, 200}}} {
		start := heap{live: 100 << 20, allocated: allocatedMiB << 20, cycles: 7}
		now := start
		poll := func() heap {
			if now.allocated += 50 << 20; now.allocated-start.allocated == 350<<20 {
				now.cycles++
			}
			return now
		}
		var got []setting
		end := paceCycle(start, poll, func(percent int) int {
			got = append(got, setting{(now.allocated - start.allocated) >> 20, int64(percent)})
			return 0
		})
		if !slices.Equal(got, want) || end.cycles != 8 {
			t.Errorf("after %d MiB, got %v and cycle %d, want %v and cycle 8", allocatedMiB, got, end.cycles, want)
		}
	}
}

func TestReadHeap(t *testing.T) {
	before := readHeap()
	kept := make([]byte, 32<<20)
	runtime.GC()
	after := readHeap()
	if after.cycles <= before.cycles || after.live < 32<<20 || after.allocated-before.allocated < 32<<20 {
		t.Errorf("the counters went from %+v to %+v", before, after)
	}
	runtime.KeepAlive(kept)
}

func TestAnIdleProgramIsPolledRarely(t *testing.T) {
	interval := minInterval
	for idle := time.Duration(0); idle < 10*time.Second; idle += interval {
		if interval = nextInterval(interval, 200); idle < 200*time.Millisecond && interval > 2*minInterval {
			t.Fatalf("the interval is already %v after %v", interval, idle)
		}
	}
	if busy := nextInterval(interval, 1<<20); interval != maxInterval || busy != minInterval {
		t.Errorf("the interval is %v when idle, and %v when busy again", interval, busy)
	}
}
