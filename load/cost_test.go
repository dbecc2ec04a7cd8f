package load_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/protodiff/protodiff/internal/prototest"
	"github.com/protodiff/protodiff/load"
	"github.com/protodiff/protodiff/load/internal/vfs"
)

// A countingFS counts how often each file is read.
type countingFS struct {
	vfs.FS
	mu    sync.Mutex
	reads map[string]int
}

func (c *countingFS) ReadFile(path string, limit int, buffer []byte) ([]byte, error) {
	c.mu.Lock()
	c.reads[path]++
	c.mu.Unlock()
	return c.FS.ReadFile(path, limit, buffer)
}

// A cost is the work of one comparison.
type cost struct {
	// Read counts the files on disk that were read, and ReadAgain those that were read more than once.
	Read, ReadAgain int
	// Compiled counts each version of a file, and a file that both revisions share once.
	Compiled int
}

func costOf(t *testing.T, oldInput, newInput string) (c cost) {
	t.Helper()
	disk := &countingFS{FS: vfs.Disk, reads: map[string]int{}}
	vfs.Disk = disk
	defer func() { vfs.Disk = disk.FS }()
	_, err := load.Compare(t.Context(), oldInput, newInput, load.Options{Progress: func(_, total int) { c.Compiled = total }})
	must(t, err)
	for _, count := range disk.reads {
		if c.Read++; count > 1 {
			c.ReadAgain++
		}
	}
	return c
}

const largeTreePackages = 150

// writeLargeTree writes money.proto, and packages of two files that each use it.
// In each package, service.proto imports types.proto.
func writeLargeTree(t *testing.T, dir string) {
	padding := strings.Repeat("// Enough text to make this a large input.\n", 30)
	prototest.Write(t, filepath.Join(dir, "money.proto"), "syntax = 'proto3'; package money;\n// Prose.\nmessage Money { int64 cents = 1; } message Rate { int32 percent = 1; }")
	for i := range largeTreePackages {
		header := fmt.Sprintf("%ssyntax = 'proto3'; package p%d;", padding, i)
		prototest.Write(t, fmt.Sprintf("%s/p%d/types.proto", dir, i), header+" import 'money.proto'; message Item { money.Money price = 1; }")
		prototest.Write(t, fmt.Sprintf("%s/p%d/service.proto", dir, i), fmt.Sprintf("%s import 'p%d/types.proto'; service S { rpc Get(Item) returns (Item); }", header, i))
	}
}

func replaceInFile(t *testing.T, path, from, to string) {
	text, err := os.ReadFile(path)
	must(t, err)
	prototest.Write(t, path, strings.Replace(string(text), from, to, 1))
}

// TestCostOfASmallChangeToALargeTree guards the speed of a pull request without a clock.
func TestCostOfASmallChangeToALargeTree(t *testing.T) {
	const files = 1 + 2*largeTreePackages
	for _, c := range []struct {
		name, file, from, to string
		want                 cost
	}{
		// Both versions of the package are compiled, and money.proto once. Each compiled file is read again.
		{"a field", "p7/types.proto", "price = 1", "price = 2", cost{Read: 2 * files, ReadAgain: 5, Compiled: 5}},
		{"a comment in a file that all import", "money.proto", "Prose", "Verse", cost{Read: 2 * files, ReadAgain: 2}},
		// The direct importers are read again to see whether they mention Rate.
		{"an unused type in a file that all import", "money.proto", "percent = 1", "percent = 2", cost{Read: 2 * files, ReadAgain: 2 + largeTreePackages, Compiled: 2}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			writeLargeTree(t, "old")
			writeLargeTree(t, "new")
			replaceInFile(t, filepath.Join("new", c.file), c.from, c.to)
			if d := cmp.Diff(c.want, costOf(t, "old", "new")); d != "" {
				t.Errorf("(-want +got):\n%s", d)
			}
		})
	}
}

func TestGitIsAskedOnlyForTheFilesThatAreCompiled(t *testing.T) {
	t.Chdir(t.TempDir())
	writeLargeTree(t, ".")
	commitAll(t, ".")
	replaceInFile(t, "p7/types.proto", "price = 1", "price = 2")

	// Reading any other package from the commit fails once its objects are gone.
	listing, err := exec.Command("git", "ls-tree", "-r", "HEAD").Output()
	must(t, err)
	for line := range strings.Lines(string(listing)) {
		if fields := strings.Fields(line); !strings.HasPrefix(fields[3], "p7/") {
			must(t, os.Remove(filepath.Join(".git", "objects", fields[2][:2], fields[2][2:])))
		}
	}
	want := cost{Read: 1 + 2*largeTreePackages, ReadAgain: 3, Compiled: 5}
	if d := cmp.Diff(want, costOf(t, "git:HEAD", ".")); d != "" {
		t.Errorf("(-want +got):\n%s", d)
	}
}
