package dirs_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/protodiff/protodiff/internal/dirs"
	"github.com/protodiff/protodiff/internal/prototest"
)

func TestAnOperationReadsEachDirectoryOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "api")
	ctx := dirs.WithCache(t.Context())
	if _, err := dirs.Read(ctx, dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing directory gives the error %v", err)
	}
	for _, name := range []string{"a.proto", "b.proto"} {
		prototest.Write(t, filepath.Join(dir, name), "")
		if entries, err := dirs.Read(ctx, dir); err != nil || !cmp.Equal(entries, []dirs.Entry{{Name: "a.proto"}}) {
			t.Errorf("after %s was written, the operation sees %v, %v", name, entries, err)
		}
	}
	if entries, err := dirs.Read(t.Context(), dir); err != nil || len(entries) != 2 {
		t.Errorf("another operation sees %v, %v", entries, err)
	}
}

func TestFilesSkipsDirectoriesAndFollowsNoLink(t *testing.T) {
	dir := prototest.Unpack(t, `
-- z.proto --
-- api/v1/a.proto --
-- api/node_modules/b.proto --
`)
	if err := os.Symlink(".", filepath.Join(dir, "api", "loop")); err != nil {
		t.Skip(err)
	}
	if d := cmp.Diff([]string{"api/loop", "api/v1/a.proto", "z.proto"}, dirs.Files(t.Context(), dir, "node_modules")); d != "" {
		t.Errorf("(-want +got):\n%s", d)
	}
}
