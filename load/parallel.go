package load

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// A crew runs goroutines, and hands a panic in one to the goroutine that waits, where a caller can recover it.
type crew struct {
	group sync.WaitGroup
	cause atomic.Pointer[any]
}

func (c *crew) start(job func()) {
	c.group.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				c.cause.CompareAndSwap(nil, &cause)
			}
		}()
		job()
	})
}

func (c *crew) wait() {
	c.group.Wait()
	if cause := c.cause.Load(); cause != nil {
		panic(*cause)
	}
}

// eachAtOnce runs n jobs concurrently, and returns the error of the first in order that failed.
func eachAtOnce(n int, job func(i int) error) error {
	errs := make([]error, n)
	var workers crew
	for i := range n {
		workers.start(func() { errs[i] = job(i) })
	}
	workers.wait()
	return cmp.Or(errs...)
}

// eachRevision works on the revisions at once.
func eachRevision(revisions []*revision, job func(i int, r *revision)) {
	eachOnAllCores(len(revisions), func(i int) { job(i, revisions[i]) })
}

// eachOnAllCores runs n small jobs, one at a time on each core.
func eachOnAllCores(n int, job func(i int)) {
	var next atomic.Int64
	var workers crew
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.start(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				job(i)
			}
		})
	}
	workers.wait()
}
