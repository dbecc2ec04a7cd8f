//go:build !unix

package vfs

import (
	"io"
	"os"
)

func readFile(path string, limit int, buffer []byte) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	content, err := bufferFor(info.Mode().IsRegular(), info.Size(), limit, buffer)
	if err == nil {
		_, err = io.ReadFull(f, content)
	}
	return content, err
}
