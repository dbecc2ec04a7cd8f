package load

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// eachAtOnce runs n jobs concurrently, and returns the error of the first in order that failed.
func eachAtOnce(n int, job func(i int) error) error {
	errs := make([]error, n)
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { errs[i] = job(i) })
	}
	group.Wait()
	return cmp.Or(errs...)
}

// eachOnAllCores runs n small jobs, one at a time on each core.
func eachOnAllCores(n int, job func(i int)) {
	var next atomic.Int64
	var group sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				job(i)
			}
		})
	}
	group.Wait()
}
