package git

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// ErrNoMergeBase tells that two commits have no ancestor in common in this clone.
var ErrNoMergeBase = errors.New("no merge base")

// CutRevision splits REF:PATH at the first colon outside braces, since main@{2030-01-02 10:00} is a ref.
func CutRevision(revision string) (ref, path string) {
	depth := 0
	for i, c := range revision {
		switch {
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == ':' && depth == 0:
			return revision[:i], revision[i+1:]
		}
	}
	return revision, ""
}

// Branches maps the full name of every local and remote-tracking branch to the branch
// that it points to, which for all but the likes of refs/remotes/origin/HEAD is "".
func (r *Repository) Branches(ctx context.Context) (map[string]string, error) {
	lines, err := r.lines(ctx, "for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes")
	branches := map[string]string{}
	for _, line := range lines {
		name, target, _ := strings.Cut(line, " ")
		branches[name] = target
	}
	return branches, err
}

// Remotes names the repositories that this one fetches from.
func (r *Repository) Remotes(ctx context.Context) ([]string, error) { return r.lines(ctx, "remote") }

// IsShallow tells whether the clone lacks the older part of its history.
func (r *Repository) IsShallow(ctx context.Context) (bool, error) {
	lines, err := r.lines(ctx, "rev-parse", "--is-shallow-repository")
	return slices.Contains(lines, "true"), err
}

// MergeBase returns the latest ancestor that a commit shares with the heads, taken as if they were merged.
func (r *Repository) MergeBase(ctx context.Context, commit string, heads ...string) (string, error) {
	out, err := r.run(ctx, append([]string{"merge-base", "--end-of-options", commit}, heads...)...)
	if exitCode(err) == 1 {
		return "", ErrNoMergeBase
	}
	return strings.TrimSpace(string(out)), err
}

func (r *Repository) lines(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.run(ctx, args...)
	if len(out) == 0 {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(string(out), "\n"), "\n"), err
}
