// Package history knows what only a repository's past can tell: where a branch started,
// which releases there were, and which numbers they dropped and used again.
package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/mod/semver"

	"github.com/protodiff/protodiff/diff"
	"github.com/protodiff/protodiff/internal/git"
)

// A Selection says which revisions make up a history. The zero value takes the releases that HEAD contains.
type Selection struct {
	// Path is where the schemas lie, from the repository's root.
	Path string
	// Since is the first revision and Until the last. Either may be empty.
	Since, Until string
	// Tags is a pattern for the tags that are releases.
	Tags string
	// AllBranches also takes tags that Until does not contain.
	AllBranches bool
	// Commits takes every commit that touches a .proto file, as is done anyway if there is no tag.
	Commits bool
}

// Series returns the selected revisions, oldest first. Of those from before the first .proto file, it keeps none.
func Series(ctx context.Context, repository *git.Repository, s Selection) ([]git.Mark, error) {
	if shallow, err := repository.IsShallow(ctx); err != nil || shallow {
		return nil, cmp.Or(err, errors.New("this shallow clone lacks the history; fetch it with:\n  git fetch --unshallow --tags"))
	}
	until, err := repository.Commit(ctx, cmp.Or(s.Until, "HEAD"))
	if err != nil {
		return nil, err
	}
	var marks []git.Mark
	if !s.Commits {
		if marks, err = releases(ctx, repository, s, until); err != nil {
			return nil, err
		}
	}
	var since string
	if s.Since != "" {
		if since, err = repository.Commit(ctx, s.Since); err != nil {
			return nil, err
		}
	}
	if len(marks) == 0 {
		marks, err = repository.Commits(ctx, since, until, s.Path)
	} else if since != "" {
		marks, err = after(ctx, repository, marks, since)
	}
	if err != nil {
		return nil, err
	}
	if since != "" {
		marks = slices.Insert(marks, 0, git.Mark{Name: s.Since, Commit: since})
	}
	for ; len(marks) > 0; marks = marks[1:] {
		if has, err := repository.HasProtos(ctx, marks[0].Commit, s.Path); err != nil || has {
			return marks, err
		}
	}
	return nil, nil
}

// after returns the tags that follow a commit.
func after(ctx context.Context, repository *git.Repository, tags []git.Mark, commit string) ([]git.Mark, error) {
	contained, err := repository.Tags(ctx, commit)
	for i, tag := range slices.Backward(tags) {
		if slices.Contains(contained, tag) {
			return tags[i+1:], err
		}
	}
	return tags, err
}

// releases returns the tags that are releases: those that match the pattern, else those that are versions, else all.
func releases(ctx context.Context, repository *git.Repository, s Selection, until string) ([]git.Mark, error) {
	if s.AllBranches {
		until = ""
	}
	tags, err := repository.Tags(ctx, until)
	if err != nil {
		return nil, err
	}
	notVersion := func(tag git.Mark) bool { _, version := splitVersion(tag.Name); return version == "" }
	if s.Tags != "" {
		tags = slices.DeleteFunc(tags, func(tag git.Mark) bool { return !doublestar.MatchUnvalidated(s.Tags, tag.Name) })
		if len(tags) == 0 {
			return nil, fmt.Errorf("no tag of this branch matches %q; check the pattern, or run: git fetch --tags", s.Tags)
		}
	} else if versions := slices.DeleteFunc(slices.Clone(tags), notVersion); len(versions) > 0 {
		tags = versions
	}
	if len(tags) < 2 {
		return tags, nil
	}
	series, _ := splitVersion(tags[0].Name)
	if slices.ContainsFunc(tags, func(tag git.Mark) bool {
		prefix, _ := splitVersion(tag.Name)
		return prefix != series || notVersion(tag)
	}) {
		return tags, repository.SortByAncestry(ctx, tags)
	}
	// A fix to an old release may be tagged after a newer one, so numbers order better than ancestry does.
	slices.SortStableFunc(tags, func(a, b git.Mark) int {
		_, first := splitVersion(a.Name)
		_, second := splitVersion(b.Name)
		return semver.Compare(first, second)
	})
	return tags, nil
}

var versionTag = regexp.MustCompile(`^(.*?[/_@-])??(?:v(\d+)|v?(\d+\.\d+(?:\.\d+.*)?))$`)

// splitVersion splits a tag such as api/v1.2.0 into "api/" and a canonical semantic version, or returns two empty strings.
func splitVersion(tag string) (prefix, version string) {
	match := versionTag.FindStringSubmatch(tag)
	if match == nil || !semver.IsValid("v"+match[2]+match[3]) {
		return "", ""
	}
	return match[1], semver.Canonical("v" + match[2] + match[3])
}

// TooSmall tells whether going from one tag to the next raised the version less than the changes needed.
// Before 1.0.0 and in pre-releases, versions promise nothing.
func TooSmall(from, to string, needed diff.Bump) bool {
	fromPrefix, before := splitVersion(from)
	toPrefix, after := splitVersion(to)
	if before == "" || after == "" || fromPrefix != toPrefix || strings.HasPrefix(before, "v0.") || semver.Prerelease(before) != "" {
		return false
	}
	return needed == diff.Major && semver.Major(before) == semver.Major(after) ||
		needed == diff.Minor && semver.MajorMinor(before) == semver.MajorMinor(after)
}
