package source

import (
	"bytes"
	"hash/maphash"

	"github.com/protodiff/protodiff/load/internal/vfs"
)

// An ID is equal for the files of one Scanner that have equal bytes.
// The zero ID is that of a file that cannot be read.
type ID struct {
	blob string
	// These fields are used only if no revision is a commit.
	checksum uint64
	size     int
}

var checksumSeed = maphash.MakeSeed()

func checksumOf(data []byte) uint64 { return maphash.Bytes(checksumSeed, data) }

// checksumOf returns the checksum of the bytes that have this ID, without computing it twice.
func (id ID) checksumOf(data []byte) uint64 {
	if id.blob == "" {
		return id.checksum
	}
	return checksumOf(data)
}

func (s *Scanner) idOfBytes(data []byte) ID {
	if s.blobIDOf != nil {
		return ID{blob: s.blobIDOf(data)}
	}
	return ID{checksum: checksumOf(data), size: len(data)}
}

// blobID returns git's ID for a file, or "" if the file must be read to find it.
func (l Location) blobID() string {
	if l.BlobID != "" {
		return l.BlobID
	}
	return l.FS.BlobID(l.Target)
}

// Identify returns the ID of a file, and a function that returns its text.
// If git knows the ID, the file is not read until that function is called.
func (s *Scanner) Identify(at Location) (id ID, readText func() ([]byte, error)) {
	if blob := at.blobID(); blob != "" {
		return ID{blob: blob}, at.ReadText
	}
	data, err := at.FS.ReadFile(at.Target, MaxBytes, nil)
	if err != nil {
		return ID{}, func() ([]byte, error) { return nil, vfs.WithoutPath(err) }
	}
	return s.idOfBytes(data), func() ([]byte, error) { return decode(data, nil) }
}

// SameText reports whether two files have the same text, apart from their encodings and line endings.
// It does not scan them. Files that cannot be read are the same only if neither can.
func (s *Scanner) SameText(a, b Location) bool {
	idA, readA := s.Identify(a)
	idB, readB := s.Identify(b)
	if idA == idB {
		return true
	}
	textA, errA := readA()
	textB, errB := readB()
	return (errA == nil) == (errB == nil) && bytes.Equal(textA, textB)
}
