package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/protodiff/protodiff/internal/git"
)

// A Base is the commit that a branch is compared with.
type Base struct {
	// Commit is empty in a repository that has none yet.
	Commit string
	// Name tells people how it was chosen.
	Name string
}

// A target is what a branch is going to be merged into.
type target struct {
	// ref is a branch, or any other revision.
	ref string
	// remoteFirst prefers the remote's branch of that name to the local one.
	remoteFirst bool
	// exact tells that ref is the base itself, even if this clone lacks the commits in between.
	exact bool
}

// FindBase returns the merge base of head with the revision against. Without one it takes
// the target that a CI service's variables name, or else the default branch.
func FindBase(ctx context.Context, repository *git.Repository, head, against string, getenv func(string) string) (Base, error) {
	f := &baseFinder{Repository: repository}
	heads, err := f.heads(ctx, head)
	if err != nil {
		if branches, _ := f.Branches(ctx); head == "HEAD" && against == "" && branches != nil && len(branches) == 0 {
			return Base{Name: "an empty repository"}, nil
		}
		return Base{}, err
	}
	targets := []target{{ref: against}}
	if against == "" {
		targets = ciTargets(getenv, heads[0])
	}
	if len(targets) == 0 {
		branch, err := f.defaultBranch(ctx)
		if err != nil {
			return Base{}, err
		}
		targets = []target{{ref: branch}}
	}
	// Later targets are other ways to the same base; the last one's error says what to fetch.
	for _, t := range targets {
		var base Base
		if base, err = f.mergeBase(ctx, t, heads); err == nil {
			return base, nil
		}
	}
	return Base{}, err
}

type baseFinder struct {
	*git.Repository
}

// heads returns the commits whose content the work tree has: two while a merge is under way.
func (f *baseFinder) heads(ctx context.Context, head string) ([]string, error) {
	commit, err := f.Commit(ctx, head)
	if err != nil || head != "HEAD" {
		return []string{commit}, err
	}
	if merging, err := f.Commit(ctx, "MERGE_HEAD"); err == nil {
		return []string{commit, merging}, nil
	}
	return []string{commit}, nil
}

// remotes lists the remotes, the likeliest home of the default branch first.
func (f *baseFinder) remotes(ctx context.Context) []string {
	// Without the list, only local branches are tried.
	remotes, _ := f.Remotes(ctx)
	rank := map[string]int{"upstream": -2, "origin": -1}
	slices.SortStableFunc(remotes, func(a, b string) int { return rank[a] - rank[b] })
	return remotes
}

var usualDefaults = []string{"main", "master", "trunk", "develop"}

func (f *baseFinder) defaultBranch(ctx context.Context) (string, error) {
	branches, err := f.Branches(ctx)
	if err != nil {
		return "", err
	}
	remotes := f.remotes(ctx)
	var candidates []string
	for _, remote := range remotes {
		prefix := "refs/remotes/" + remote + "/"
		candidates = append(candidates, branches[prefix+"HEAD"])
		for _, name := range usualDefaults {
			candidates = append(candidates, prefix+name)
		}
	}
	for _, name := range usualDefaults {
		candidates = append(candidates, "refs/heads/"+name)
	}
	// With a remote, a lone branch may just be the only one that was fetched.
	if len(remotes) == 0 && len(branches) == 1 {
		candidates = slices.AppendSeq(candidates, maps.Keys(branches))
	}
	for _, candidate := range candidates {
		if _, ok := branches[candidate]; ok {
			return candidate, nil
		}
	}
	const problem = "cannot tell which branch is the default; name the base with --against REF"
	if len(remotes) == 0 {
		return "", errors.New(problem)
	}
	return "", fmt.Errorf("%s, or fetch it:\n  %s\n  git remote set-head %s --auto", problem, f.fetchCommand(ctx, "*"), ShellWord(remotes[0]))
}

func (f *baseFinder) mergeBase(ctx context.Context, t target, heads []string) (Base, error) {
	name, tip, err := f.resolve(ctx, t)
	if err != nil {
		return Base{}, err
	}
	if t.exact {
		return Base{tip, git.Abbreviate(tip)}, nil
	}
	commit, err := f.MergeBase(ctx, tip, heads...)
	switch {
	case errors.Is(err, git.ErrNoMergeBase) && f.shallow(ctx):
		return Base{}, fmt.Errorf("this shallow clone lacks the merge base with %s; fetch the history with:\n  %s", name, f.fetchCommand(ctx, name))
	case errors.Is(err, git.ErrNoMergeBase):
		return Base{}, fmt.Errorf("%s shares no history with this branch; to compare with it as it is, use --against %s", name, ShellWord("git:"+name))
	case err != nil:
		return Base{}, err
	case commit == tip:
		return Base{commit, fmt.Sprintf("%s (%s)", name, git.Abbreviate(commit))}, nil
	}
	return Base{commit, fmt.Sprintf("the merge base with %s (%s)", name, git.Abbreviate(commit))}, nil
}

// resolve finds a target's commit. A clone made for CI often has a branch only under its remote's name.
func (f *baseFinder) resolve(ctx context.Context, t target) (name, commit string, err error) {
	if strings.HasPrefix(t.ref, "-") {
		return "", "", fmt.Errorf("%q is not a git revision", t.ref)
	}
	if !t.remoteFirst {
		if commit, err = f.Commit(ctx, t.ref); err == nil {
			return shortName(t.ref), commit, nil
		}
	}
	remotes := f.remotes(ctx)
	var refs []string
	for _, remote := range remotes {
		refs = append(refs, "refs/remotes/"+remote+"/"+t.ref)
	}
	for _, ref := range append(refs, "refs/heads/"+t.ref) {
		if commit, err = f.Commit(ctx, ref); err == nil {
			return shortName(ref), commit, nil
		}
	}
	if len(remotes) == 0 {
		return "", "", fmt.Errorf("the base %q is neither a git revision nor a file or folder", t.ref)
	}
	clone := "clone"
	if f.shallow(ctx) {
		clone = "shallow clone"
	}
	return "", "", fmt.Errorf("this %s has no revision %q; check the name, or fetch it with:\n  %s", clone, t.ref, f.fetchCommand(ctx, t.ref))
}

func shortName(ref string) string {
	return strings.TrimPrefix(strings.TrimPrefix(ref, "refs/remotes/"), "refs/heads/")
}

// shallow only words an error, so a failure to tell is not one.
func (f *baseFinder) shallow(ctx context.Context) bool {
	shallow, _ := f.IsShallow(ctx)
	return shallow
}

var commitID = regexp.MustCompile(`^[0-9a-f]{40}([0-9a-f]{24})?$`)

// fetchCommand returns the command that brings a revision, and the history that leads to it, into this clone.
func (f *baseFinder) fetchCommand(ctx context.Context, ref string) string {
	remotes := f.remotes(ctx)
	remote := cmp.Or(append(remotes, "origin")...)
	for _, other := range remotes {
		if branch, ok := strings.CutPrefix(ref, other+"/"); ok {
			remote, ref = other, branch
			break
		}
	}
	words := []string{"git", "fetch"}
	if f.shallow(ctx) {
		words = append(words, "--unshallow")
	}
	switch _, version := splitVersion(ref); {
	case commitID.MatchString(ref):
		words = append(words, ShellWord(remote), ref)
	case version != "" || strings.ContainsAny(ref, "~^"):
		// It is a tag or an ancestor rather than a branch.
		words = append(words, "--tags", ShellWord(remote), ShellWord("+refs/heads/*:refs/remotes/"+remote+"/*"))
	default:
		words = append(words, ShellWord(remote), ShellWord("+refs/heads/"+ref+":refs/remotes/"+remote+"/"+ref))
	}
	return strings.Join(words, " ")
}

var plainWord = regexp.MustCompile(`^[\w+:.,/@-]+$`)

// ShellWord quotes a word of a command that the user may paste.
func ShellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
