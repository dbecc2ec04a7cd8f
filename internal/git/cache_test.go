package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// enterTracedRepository changes to a new repository with two commits. It returns the file in which git logs each command.
func enterTracedRepository(t *testing.T) string {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, args := range []string{"init -q", "commit -q --allow-empty -m one", "commit -q --allow-empty -m two"} {
		settings := []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"}
		if out, err := exec.Command("git", append(settings, strings.Fields(args)...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	trace := filepath.Join(t.TempDir(), "trace")
	t.Setenv("GIT_TRACE", trace)
	return trace
}

func TestCacheRunsGitOnceForAQuestion(t *testing.T) {
	trace := enterTracedRepository(t)
	ctx := WithCache(t.Context())
	var commits []string
	for _, ref := range []string{"HEAD", "HEAD", "HEAD~"} {
		repository, err := Open(ctx, ".")
		if err != nil {
			t.Fatal(err)
		}
		commit, err := repository.Commit(ctx, ref)
		if err != nil {
			t.Fatal(err)
		}
		commits = append(commits, commit)
	}
	if commits[0] != commits[1] || commits[1] == commits[2] {
		t.Errorf("HEAD, HEAD and its parent are %q", commits)
	}
	if log, _ := os.ReadFile(trace); strings.Count(string(log), "git rev-parse") != 3 {
		t.Errorf("want one process for the root and one for each commit, got:\n%s", log)
	}
}

func TestIgnoredWaitsForTheProcessThatWasStarted(t *testing.T) {
	trace := enterTracedRepository(t)
	if err := os.WriteFile(".gitignore", []byte(".gitignore\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, repository := WithCache(t.Context()), &Repository{Root: "."}
	repository.StartIgnored(ctx)
	if names, err := repository.Ignored(ctx); err != nil || !slices.Equal(names, []string{".gitignore"}) {
		t.Errorf("got %q and the error %v", names, err)
	}
	if log, _ := os.ReadFile(trace); strings.Count(string(log), "git ls-files") != 1 {
		t.Errorf("want one process, got:\n%s", log)
	}
}

func TestCacheKeepsNoError(t *testing.T) {
	enterTracedRepository(t)
	ctx, repository := WithCache(t.Context()), &Repository{Root: "."}
	if _, err := repository.Commit(ctx, "later"); err == nil {
		t.Fatal("a tag that does not exist was found")
	}
	if _, err := repository.run(ctx, "update-ref", "refs/tags/later", "HEAD"); err != nil {
		t.Fatal(err)
	}
	if _, err := repository.Commit(ctx, "later"); err != nil {
		t.Error(err)
	}
}
