package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/protodiff/protodiff/internal/git"
	"github.com/protodiff/protodiff/internal/history"
	"github.com/protodiff/protodiff/internal/policy"
)

// A base is the old side of a check.
type base struct {
	history.Base
	// input is empty in a repository with no commit.
	input string
	// mayLackProtos is set for git revisions. Any other base that is empty is likely a mistake.
	mayLackProtos bool
}

func findBase(ctx context.Context, input, against string) (base, error) {
	place := folderOf(input)
	if ref, path, ok := splitGitInput(against); ok {
		// Another place than the input's must exist, or a typing mistake would pass for an API that is new.
		if relative, _ := policy.Within(place, path); path != "" && relative != "." {
			return base{Base: history.Base{Name: against}, input: against}, nil
		}
		return base{history.Base{Name: against}, gitInput(ref, place), true}, nil
	}
	if against == "-" || isServer(against) {
		return base{Base: history.Base{Name: against}, input: against}, nil
	}
	repository, err := repositoryOf(ctx, input)
	if _, statErr := os.Stat(against); statErr == nil {
		if err == nil && namesCommit(ctx, repository, against) {
			return base{}, fmt.Errorf("%s is both a git revision and a path; write ./%[1]s for the path, or %[1]s^0 for the revision", against)
		}
		return base{Base: history.Base{Name: against}, input: against}, nil
	}
	switch {
	case errors.Is(err, git.ErrNoRepository) && against != "":
		return base{}, fmt.Errorf("the base %s is no file or folder, and %w", against, err)
	case errors.Is(err, git.ErrNoRepository):
		return base{}, fmt.Errorf("%w, so there is no base to find; name one with --against", err)
	case err != nil:
		return base{}, err
	case place == "" && against == "":
		return base{}, fmt.Errorf("%s has no history in git; say what to compare it with, as in --against proto", input)
	}
	head, _, _ := splitGitInput(input)
	found, err := history.FindBase(ctx, repository, cmp.Or(head, "HEAD"), against, os.Getenv)
	if err != nil || found.Commit == "" {
		return base{Base: found, mayLackProtos: true}, err
	}
	return base{found, gitInput(found.Commit, place), true}, nil
}

func namesCommit(ctx context.Context, repository *git.Repository, name string) bool {
	_, err := repository.Commit(ctx, name)
	return err == nil
}

// repositoryOf opens the repository that an input lies in, or else that of the working directory.
func repositoryOf(ctx context.Context, input string) (*git.Repository, error) {
	dir := "."
	if _, _, inGit := splitGitInput(input); !inGit && folderOf(input) != "" {
		info, err := os.Stat(input)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", input, errors.Unwrap(err))
		}
		if dir = input; !info.IsDir() {
			dir = filepath.Dir(input)
		}
	}
	return git.Open(ctx, dir)
}

// pathInRepository returns a path as git calls it. Git's root has its links resolved.
func pathInRepository(repository *git.Repository, path string) string {
	path, _ = filepath.Abs(path)
	for dir, rest := path, ""; filepath.Dir(dir) != dir; dir, rest = filepath.Dir(dir), filepath.Join(filepath.Base(dir), rest) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			path = filepath.Join(resolved, rest)
			break
		}
	}
	relative, _ := policy.Within(repository.Root, path)
	return relative
}
