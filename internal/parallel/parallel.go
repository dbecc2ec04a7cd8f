// Package parallel runs functions concurrently with errgroup. A panic in one of them is raised
// again in the goroutine that waits, where the program can recover it.
package parallel

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"golang.org/x/sync/errgroup"
)

// A Group is a set of goroutines. The zero value is ready to use.
type Group struct{ group errgroup.Group }

// Go calls f in a new goroutine.
func (g *Group) Go(f func()) {
	g.group.Go(func() (err error) {
		defer func() {
			if value := recover(); value != nil {
				err = newPanic(value)
			}
		}()
		f()
		return nil
	})
}

// Wait waits for all goroutines. If one panicked, Wait panics with a *Panic.
func (g *Group) Wait() {
	if err := g.group.Wait(); err != nil {
		panic(err)
	}
}

// A Panic is a value that was recovered in another goroutine.
type Panic struct {
	value any
	stack []byte
}

func newPanic(value any) *Panic {
	if nested, ok := value.(*Panic); ok {
		return nested
	}
	return &Panic{value, debug.Stack()}
}

func (p *Panic) Error() string { return fmt.Sprint(p.value) }

// Stack returns the stack of the goroutine that panicked.
func (p *Panic) Stack() []byte { return p.stack }

// Do calls the functions, on all cores.
func Do(functions ...func()) { Each(functions, func(f func()) { f() }) }

// Each calls f for each item, on all cores.
func Each[T any](items []T, f func(T)) {
	Times(len(items), func(i int) { f(items[i]) })
}

// Map returns the result of f for each item, computed on all cores.
func Map[T, R any](items []T, f func(T) R) []R {
	results := make([]R, len(items))
	Times(len(items), func(i int) { results[i] = f(items[i]) })
	return results
}

// TryMap is Map for a function that can fail. It returns the error of the first item, in order, that failed.
func TryMap[T, R any](items []T, f func(T) (R, error)) ([]R, error) {
	results, errs := make([]R, len(items)), make([]error, len(items))
	Times(len(items), func(i int) { results[i], errs[i] = f(items[i]) })
	return results, cmp.Or(errs...)
}

// Times calls f for each number from 0 to n-1, on all cores.
func Times(n int, f func(i int)) {
	cores := runtime.GOMAXPROCS(0)
	// Batches avoid starting a goroutine for each of thousands of small files.
	batch := max(1, n/(32*cores))
	var g Group
	g.group.SetLimit(cores)
	for start := 0; start < n; start += batch {
		g.Go(func() {
			for i := start; i < min(start+batch, n); i++ {
				f(i)
			}
		})
	}
	g.Wait()
}
