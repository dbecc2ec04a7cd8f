package git

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
)

// A cache holds git's latest answer to each kind of question. Earlier answers are dropped,
// so that a walk through the history does not keep the listing of every commit.
type cache struct {
	mu      sync.Mutex
	answers map[question]*answer
}

type question struct{ root, kind string }

type answer struct {
	args []string
	// output runs git on its first call.
	output func() ([]byte, error)
}

type cacheKey struct{}

// WithCache returns a context for one operation, during which no ref moves and no setting changes.
// The steps of a check each find the repository and read the base, and this lets them share git's answers.
func WithCache(ctx context.Context) context.Context {
	return context.WithValue(ctx, cacheKey{}, &cache{answers: map[question]*answer{}})
}

// runCached is like run, but reuses the last output of the same kind if ctx has a cache and the arguments
// are the same, even if git is still running. The caller must not modify the output.
func (r *Repository) runCached(ctx context.Context, kind string, args ...string) ([]byte, error) {
	c, ok := ctx.Value(cacheKey{}).(*cache)
	if !ok {
		return r.run(ctx, args...)
	}
	root, _ := filepath.Abs(r.Root)
	q := question{root, kind}
	c.mu.Lock()
	a := c.answers[q]
	if a == nil || !slices.Equal(a.args, args) {
		a = &answer{args, sync.OnceValues(func() ([]byte, error) { return r.run(ctx, args...) })}
		c.answers[q] = a
	}
	c.mu.Unlock()
	out, err := a.output()
	if err != nil {
		// An error is not cached, because the command may succeed later, for example after a fetch.
		c.mu.Lock()
		delete(c.answers, q)
		c.mu.Unlock()
	}
	return out, err
}
