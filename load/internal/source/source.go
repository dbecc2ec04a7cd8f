// Package source reads .proto files as text and scans them.
//
// A File keeps the outline of its text, but not the text itself, since most files of a large
// tree are never compiled. Files with equal bytes share one scan.
package source

import (
	"bytes"
	"errors"
	"slices"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/protodiff/protodiff/load/internal/diag"
	"github.com/protodiff/protodiff/load/internal/protoscan"
	"github.com/protodiff/protodiff/load/internal/vfs"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 32 << 20

// A Location says where a file is.
type Location struct {
	FS vfs.FS
	vfs.Entry
	// Display is the path in messages and reports. It opens from the working directory.
	Display string
}

// A File is a scanned .proto file. It does not change after the scan.
type File struct {
	Location
	content *content
}

// Outline returns the result of the scan. It is empty if the file could not be read.
func (f *File) Outline() *protoscan.Outline { return f.content.outline }

// Size returns the length of the text in bytes.
func (f *File) Size() int { return f.content.size }

// SameBytes reports whether two files of one Scanner have equal bytes.
func (f *File) SameBytes(other *File) bool { return f.content == other.content }

// Text reads the file again. It fails if the file changed after the scan.
func (f *File) Text() ([]byte, error) {
	if f.content.err != nil {
		return nil, f.content.err
	}
	if scanned := f.content.scanned; f.blobID() != "" && scanned.blobID() == "" {
		// A blob's copy on the disk is faster to read, and a partial clone may not have the blob.
		if text, err := scanned.readAgain(); err == nil {
			return text, nil
		}
	}
	return f.readAgain()
}

func (f *File) readAgain() ([]byte, error) {
	b := bufferPool.Get().(*buffers)
	defer bufferPool.Put(b)
	data, err := b.read(f.Location)
	if err != nil {
		return nil, err
	}
	if checksumOf(data) != f.content.checksum {
		return nil, errors.New("the file changed while it was being read; run again")
	}
	return decode(data, nil)
}

// SameMeaning reports whether two files differ at most in comments and layout. It reads them if their bytes differ,
// and reports false if it cannot.
func (f *File) SameMeaning(other *File) bool {
	if f.SameBytes(other) {
		return true
	}
	digest, ok := f.digest()
	otherDigest, otherOK := other.digest()
	return ok && otherOK && digest == otherDigest
}

func (f *File) digest() (uint64, bool) {
	c := f.content
	c.digestOnce.Do(func() {
		if text, err := f.Text(); err == nil && c.outline.Err == nil {
			c.digest, c.hasDigest = protoscan.Digest(text), true
		}
	})
	return c.digest, c.hasDigest
}

// Declarations returns the top-level declarations of the text, or false if it cannot be read or has a syntax error.
// Only the first call for each content reads the text.
func (f *File) Declarations() (protoscan.Declarations, bool) {
	c := f.content
	c.splitOnce.Do(func() {
		if text, err := f.Text(); err == nil && c.outline.Err == nil {
			c.declarations, c.isSplit = protoscan.Split(text), true
		}
	})
	return c.declarations, c.isSplit
}

// decode returns data without its byte order mark and with LF for CRLF. A UTF-16 mark makes it
// convert to UTF-8. All other bytes are kept, valid UTF-8 or not, as protoc keeps them.
// The result is written to buffer if it fits.
func decode(data, buffer []byte) ([]byte, error) {
	text, _, err := transform.Append(unicode.BOMOverride(transform.Nop), slices.Grow(buffer[:0], len(data)), data)
	if crlf := []byte("\r\n"); bytes.Contains(text, crlf) {
		text = bytes.ReplaceAll(text, crlf, []byte("\n"))
	}
	return text, err
}

// TextGetter returns a function that yields the file's text after loading, or nil if the file has
// changed. The text of a git blob stays in memory; a file on disk is read again.
func (f *File) TextGetter(text []byte) func() []byte {
	if f.blobID() != "" {
		return func() []byte { return text }
	}
	return sync.OnceValue(func() []byte {
		text, _ := f.Text()
		return text
	})
}

// ReadText returns the text of a file that is not scanned, such as a Go file.
func (l Location) ReadText() ([]byte, error) {
	data, err := l.FS.ReadFile(l.Target, MaxBytes, nil)
	if err != nil {
		return nil, vfs.WithoutPath(err)
	}
	return decode(data, nil)
}

// Problem returns a problem of the whole file.
func (l Location) Problem(message string) diag.Problem {
	return diag.Problem{Path: l.Display, Revision: l.FS.Revision(), Message: message}
}

// ReadProblem returns the problem of a file or folder that cannot be read.
func (l Location) ReadProblem(err error) diag.Problem {
	return l.Problem("cannot be read: " + err.Error())
}

// ProblemAt returns a problem at a byte offset of the text.
// It has no position if the text cannot be read again.
func (f *File) ProblemAt(offset int, message string) diag.Problem {
	text, err := f.Text()
	if err != nil {
		return f.Problem(message)
	}
	return f.Problem(message).AtOffset(text, offset)
}

// ScanProblem returns the read error or syntax error that stopped the scan, if there was one.
func (f *File) ScanProblem() (problem diag.Problem, found bool) {
	if f.content.err != nil {
		return f.ReadProblem(f.content.err), true
	}
	if err := f.Outline().Err; err != nil {
		return f.ProblemAt(err.Offset, err.Message), true
	}
	return diag.Problem{}, false
}
