package gcpace

import "testing"

func TestPace(t *testing.T) {
	for _, c := range []struct {
		liveMiB, allocatedMiB int64
		wantPercent           int
		wantLimitMiB          int64
	}{
		{0, 0, 1250, 630},
		{36, 100, 50, 630},
		{60, 100, 25, 630},
		{9, 500, 500, 630},
		{36, 500, 200, 630},
		{3000, 50_000, 200, 4000},
	} {
		percent, limit := gcPercent(c.liveMiB<<20, c.allocatedMiB<<20), memoryLimit(c.liveMiB<<20)>>20
		if percent != c.wantPercent || limit != c.wantLimitMiB {
			t.Errorf("%+v: got %d%% and %d MiB", c, percent, limit)
		}
	}
}
