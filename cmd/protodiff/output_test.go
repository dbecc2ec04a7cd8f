//go:build unix

package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/protodiff/protodiff/internal/prototest"
)

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestReplaceFileKeepsLinksAndPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	prototest.Write(t, "real/api.yaml", "old")
	must(t, os.Chmod("real/api.yaml", 0o640), os.Symlink("real/api.yaml", "link"), os.Symlink("real/new.yaml", "dangling"), os.Symlink("loop", "loop"))
	reader, err := os.Open("real/api.yaml")
	must(t, err)
	defer reader.Close()

	must(t, replaceFile("link", []byte("new")), replaceFile("dangling", []byte("made")))
	wantContent(t, "real/api.yaml", "new")
	wantContent(t, "real/new.yaml", "made")
	if info, _ := os.Stat("real/api.yaml"); info.Mode().Perm() != 0o640 {
		t.Errorf("permissions became %v", info.Mode())
	}
	if seen, _ := io.ReadAll(reader); string(seen) != "old" {
		t.Errorf("the file was rewritten in place: an open reader saw %q", seen)
	}
	if replaceFile("loop", nil) == nil || replaceFile("real", nil) == nil {
		t.Error("a loop of links or a folder was taken for a file")
	}
	if left, _ := os.ReadDir("real"); len(left) != 2 {
		t.Errorf("files left behind: %v", left)
	}
}

func TestWriteToPipeAndStreams(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(pipe, 0o600))
	var stdout, stderr bytes.Buffer
	c := &console{stdout: &stdout, stderr: &stderr}
	written := make(chan error)
	go func() { written <- c.write(pipe, []byte("piped")) }()
	wantContent(t, pipe, "piped")
	must(t, <-written, c.write("/dev/stdout", []byte("out")), c.write("/dev/stderr", []byte("err")))
	if stdout.String() != "out" || stderr.String() != "err" {
		t.Errorf("stdout %q, stderr %q", &stdout, &stderr)
	}
}

func TestCheckDocument(t *testing.T) {
	t.Chdir(t.TempDir())
	prototest.Write(t, "api.yaml", "a: 1\r\nb: 2\r\n")
	for _, c := range []struct{ path, document, complaint string }{
		{"api.yaml", "a: 1\nb: 2\n", ""},
		{"api.yaml", "a: 1\nb: 3\n", "out of date from line 2"},
		{"none.yaml", "a: 1\n", "does not exist"},
	} {
		var stderr bytes.Buffer
		err := (&documentFlags{path: c.path, check: true}).deliver(&console{stderr: &stderr}, []byte(c.document))
		if errors.Is(err, errFailed) != (c.complaint != "") || !strings.Contains(stderr.String(), c.complaint) {
			t.Errorf("%+v: got %v, %q", c, err, &stderr)
		}
	}
	wantContent(t, "api.yaml", "a: 1\r\nb: 2\r\n")
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	reader, writer, err := os.Pipe()
	must(t, err, reader.Close())
	defer writer.Close()
	var stderr bytes.Buffer
	cmd := exec.Command("protodiff", "diff", "testdata/order.proto", "testdata/order.proto")
	cmd.Stdout, cmd.Stderr = writer, &stderr
	if err := cmd.Run(); err == nil || stderr.Len() > 0 {
		t.Errorf("got %v and %q, want a quiet failure", err, &stderr)
	}
}

func TestInterruptEndsQuietly(t *testing.T) {
	// Settings that come from a pipe hold the program at a known point.
	pipe := filepath.Join(t.TempDir(), "settings")
	must(t, syscall.Mkfifo(pipe, 0o600))
	var output bytes.Buffer
	cmd := exec.Command("protodiff", "check", "--config", pipe)
	cmd.Stdout, cmd.Stderr = &output, &output
	must(t, cmd.Start())
	held, err := os.OpenFile(pipe, os.O_WRONLY, 0)
	must(t, err, cmd.Process.Signal(os.Interrupt))
	defer held.Close()
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted || output.Len() > 0 {
		t.Errorf("got %v and %q, want a quiet exit code 130", err, &output)
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func TestPanicBecomesError(t *testing.T) {
	var stderr bytes.Buffer
	broken := writerFunc(func([]byte) (int, error) { panic("broken") })
	code := run(context.Background(), &console{stdout: broken, stderr: &stderr}, []string{"version"})
	if code != exitError || !strings.Contains(stderr.String(), "internal error: broken") || strings.Contains(stderr.String(), "goroutine") {
		t.Errorf("got %d and %q", code, &stderr)
	}
}

func TestProgress(t *testing.T) {
	var quick bytes.Buffer
	newProgress(&quick, "Reading", time.Hour).stop()
	if quick.Len() > 0 {
		t.Errorf("a quick job showed %q", &quick)
	}

	var last string
	shown := make(chan struct{}, 1)
	p := newProgress(writerFunc(func(data []byte) (int, error) {
		if last = string(data); strings.HasSuffix(last, "3 of 7 files") && len(shown) == 0 {
			shown <- struct{}{}
		}
		return len(data), nil
	}), "Reading", 0)
	p.compiled(3, 7)
	<-shown
	p.stop()
	if last != "\r\x1b[K" {
		t.Errorf("the line was left as %q", last)
	}
}
