package load

import "sync"

// A progress counts compiled files for Options.Progress.
type progress struct {
	mu          sync.Mutex
	done, total int
	report      func(done, total int)
}

func newProgress(shards []*shard, report func(done, total int)) *progress {
	p := &progress{report: report}
	for _, s := range shards {
		p.total += len(s.units)
	}
	p.add(0)
	return p
}

func (p *progress) add(files int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.done += files; p.report != nil {
		p.report(p.done, p.total)
	}
}

func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.report = nil
}
