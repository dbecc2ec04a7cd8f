package gcpace

import (
	"runtime"
	"slices"
	"testing"
	"time"
)

func TestGoal(t *testing.T) {
	for _, c := range []struct{ liveMiB, allocatedMiB, wantMiB int64 }{
		{0, 0, 50},
		{30, 100, 50},
		{60, 100, 75},
		{9, 500, 50},
		{36, 500, 108},
		{300, 5000, 475},
		{3000, 50_000, 3750},
	} {
		if got := (heap{live: c.liveMiB << 20, allocated: c.allocatedMiB << 20}).goal() >> 20; got != c.wantMiB {
			t.Errorf("%+v: got %d MiB", c, got)
		}
	}
}

func TestACollectionIsPostponedUntilTheHeapReachesItsGoal(t *testing.T) {
	type setting struct {
		allocatedMiB int64
		percent      int
	}
	var got []setting
	now := heap{live: 100 << 20, allocated: 1000 << 20, cycles: 7}
	poll := func() heap {
		if now.allocated += 50 << 20; now.allocated == 1350<<20 {
			now.cycles++
		}
		return now
	}
	end := paceCycle(now, poll, func(percent int) int {
		got = append(got, setting{now.allocated >> 20, percent})
		return 0
	})
	if want := []setting{{1000, 400}, {1200, 200}}; !slices.Equal(got, want) || end.cycles != 8 {
		t.Errorf("got %v and cycle %d, want %v and cycle 8", got, end.cycles, want)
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
