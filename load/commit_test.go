package load_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/protodiff/protodiff/internal/prototest"
	"github.com/protodiff/protodiff/load"
)

var renumberedMoney = strings.Replace(money, "= 1", "= 2", 1)

func wantCentsAt(t *testing.T, schema *load.Schema, want int) {
	t.Helper()
	if got := schema.Files[len(schema.Files)-1].Imports().Get(0).Messages().Get(0).Fields().Get(0).Number(); int(got) != want {
		t.Errorf("cents has the number %d, want %d", got, want)
	}
}

func TestCommitsAreReadFromTheObjectStore(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		t.Run(format, func(t *testing.T) {
			enter(t, archiveOf("api é/shop/v1/order.proto", order, "api é/base/money.proto", money, "api é/same.proto", "package same;"))
			commitAll(t, ".", "--object-format="+format)
			prototest.Write(t, "api é/base/money.proto", renumberedMoney)
			prototest.Write(t, "api é/untracked.proto", "")
			before, after := mustPair(t, "git:HEAD:api é", "api é", load.Options{})
			wantNames(t, before, "base/money.proto same.proto shop/v1/order.proto")
			wantNames(t, after, "base/money.proto same.proto shop/v1/order.proto untracked.proto")
			if path := before.Path("base/money.proto"); path != "api é/base/money.proto" || string(before.Source(path)) != money {
				t.Errorf("the old file is %s: %q", path, before.Source(path))
			}
			if !before.HasSource("api é/base/money.proto") || before.HasSource("api é/untracked.proto") {
				t.Error("HasSource does not tell the files of the commit")
			}
			if before.Files[1] != after.Files[1] {
				t.Error("the unchanged file was compiled twice")
			}

			t.Chdir("api é/shop")
			fromInside := mustLoad(t, "git:HEAD", load.Options{})
			wantNames(t, fromInside, "shop/v1/order.proto")
			wantCentsAt(t, fromInside, 1)
		})
	}
}

func TestTheTextOfACommitOutlivesItsCopyOnDisk(t *testing.T) {
	enter(t, archiveOf("money.proto", money))
	commitAll(t, ".")
	must(t, os.Rename("money.proto", "cash.proto"))
	before, _ := mustPair(t, "git:HEAD", ".", load.Options{})
	prototest.Write(t, "cash.proto", renumberedMoney)
	if got := string(before.Source("money.proto")); strings.TrimSpace(got) != strings.TrimSpace(money) {
		t.Errorf("the old text is %q", got)
	}
}

func TestImportFoldersFollowTheCommit(t *testing.T) {
	enter(t, archiveOf("api/order.proto", order, "tracked/money.proto", money))
	commitAll(t, ".")
	prototest.Write(t, "tracked/money.proto", renumberedMoney)
	prototest.Write(t, "downloaded/money.proto", renumberedMoney)
	wantCentsAt(t, mustLoad(t, "git:HEAD:api", load.Options{ImportPaths: []string{"base=tracked"}}), 1)
	wantCentsAt(t, mustLoad(t, "git:HEAD:api", load.Options{ImportPaths: []string{"base=downloaded"}}), 2)
}

func TestACommitUsesIgnoredDependencies(t *testing.T) {
	enter(t, archiveOf(".gitignore", "vendor/", "order.proto", order, "vendor/base/money.proto", money))
	commitAll(t, ".")
	before, after := mustPair(t, "git:HEAD", ".", load.Options{})
	wantCentsAt(t, before, 1)
	wantNames(t, after, "order.proto")
}

func TestSubmodulesAreReadAtTheirRecordedCommit(t *testing.T) {
	enter(t, archiveOf("lib/base/money.proto", money, "app/order.proto", order))
	commitAll(t, "lib")
	commitAll(t, "app")
	t.Chdir("app")
	runGit(t, "submodule", "-q", "add", "../lib", "third_party/lib")
	commitAll(t, ".")
	prototest.Write(t, "third_party/lib/base/money.proto", renumberedMoney)
	commitAll(t, "third_party/lib")
	before, after := mustPair(t, "git:HEAD", ".", load.Options{})
	wantCentsAt(t, before, 1)
	wantCentsAt(t, after, 2)
}

func TestAPartialCloneFetchesOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, state := range []string{"first", "second"} {
		for i := range 10 {
			prototest.Write(t, fmt.Sprintf("origin/f%d.proto", i), fmt.Sprintf("package %s%d;", state, i))
		}
		commitAll(t, "origin")
	}
	origin, err := filepath.Abs("origin")
	must(t, err)
	runGit(t, "-C", "origin", "config", "uploadpack.allowFilter", "true")
	runGit(t, "clone", "-q", "--filter=blob:none", "file://"+filepath.ToSlash(origin), "clone")
	t.Chdir("clone")
	packs := func() int {
		found, err := filepath.Glob(".git/objects/pack/*.pack")
		must(t, err)
		return len(found)
	}
	cloned := packs()
	before, _ := mustPair(t, "git:HEAD~1", ".", load.Options{})
	if fetches := packs() - cloned; fetches != 1 || before.Files[9].Package() != "first9" {
		t.Errorf("%d fetches brought %s", fetches, before.Files[9].Package())
	}
}

func TestGitInputsThatFail(t *testing.T) {
	enter(t, archiveOf("a.proto", "message A {"))
	wantFailure(t, "git:HEAD", load.Options{}, "not in a git repository")
	commitAll(t, ".")
	wantFailure(t, "git:typo", load.Options{}, `git knows no revision "typo"`)
	wantFailure(t, "git:--output=x", load.Options{}, "is not a git revision")
	wantFailure(t, "git:HEAD:absent", load.Options{}, "git:HEAD:absent: no such file or folder")
	wantFailure(t, "git:HEAD", load.Options{}, "a.proto:1:11: ", "(in git:HEAD)")
}

func TestABaseMayLackTheInput(t *testing.T) {
	enter(t, archiveOf("readme.txt", ""))
	commitAll(t, ".")
	prototest.Write(t, "api/money.proto", money)
	for _, base := range []string{"git:HEAD", "git:HEAD:api"} {
		before, after := mustPair(t, base, "api", load.Options{AllowEmpty: true})
		wantNames(t, before, "")
		wantNames(t, after, "money.proto")
	}
	must(t, os.Remove("api/money.proto"))
	if _, _, err := load.Pair(t.Context(), "git:HEAD", ".", load.Options{AllowEmpty: true}); err == nil {
		t.Error("two empty revisions load")
	}
}

func TestImportFoldersMoveWithTheInput(t *testing.T) {
	enter(t, archiveOf("proto/shop/v1/order.proto", order, "proto/lib/base/money.proto", money))
	commitAll(t, ".")
	must(t, os.Rename("proto", "api"))
	prototest.Write(t, "api/lib/base/money.proto", renumberedMoney)
	before, after := mustPair(t, "git:HEAD:api", "api", load.Options{AllowEmpty: true, ImportPaths: []string{"api/lib"}})
	wantCentsAt(t, before, 1)
	wantCentsAt(t, after, 2)
}
