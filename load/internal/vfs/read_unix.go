//go:build unix

package vfs

import (
	"errors"
	"io"
	"io/fs"
	"syscall"
)

// readFile uses system calls directly. Package os would register each file with the poller
// and give it a finalizer, which adds a quarter to the time of reading a large tree.
func readFile(path string, limit int, buffer []byte) ([]byte, error) {
	// Without O_NONBLOCK, opening a named pipe would wait for a writer.
	fd, err := uninterrupted(func() (int, error) {
		return syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	})
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	defer func() { _ = syscall.Close(fd) }()
	var info syscall.Stat_t
	if _, err := uninterrupted(func() (int, error) { return 0, syscall.Fstat(fd, &info) }); err != nil {
		return nil, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	content, err := bufferFor(info.Mode&syscall.S_IFMT == syscall.S_IFREG, info.Size, limit, buffer)
	for rest := content; len(rest) > 0; {
		n, err := uninterrupted(func() (int, error) { return syscall.Read(fd, rest) })
		if err != nil {
			return nil, &fs.PathError{Op: "read", Path: path, Err: err}
		} else if n == 0 {
			return nil, io.ErrUnexpectedEOF
		}
		rest = rest[n:]
	}
	return content, err
}

// uninterrupted repeats a system call until no signal interrupts it.
func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, syscall.EINTR) {
			return n, err
		}
	}
}
