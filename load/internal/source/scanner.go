package source

import (
	"context"
	"runtime"
	"sync"

	"github.com/protodiff/protodiff/internal/parallel"
	"github.com/protodiff/protodiff/load/internal/protoscan"
	"github.com/protodiff/protodiff/load/internal/vfs"
)

// A Scanner scans files, and caches the results by content. It is safe for concurrent use.
type Scanner struct {
	// blobIDOf is nil if no revision is a commit.
	blobIDOf func(data []byte) string

	mu   sync.Mutex
	byID map[ID]*content
}

// A content is some bytes that are scanned once, in however many files they are found.
type content struct {
	once sync.Once
	// scanned is the file that was read for the scan, and checksum is that of its bytes.
	scanned  *File
	checksum uint64
	scanResult

	digestOnce sync.Once
	digest     uint64
	hasDigest  bool

	splitOnce    sync.Once
	declarations protoscan.Declarations
	isSplit      bool
}

type scanResult struct {
	size    int
	outline *protoscan.Outline
	err     error
}

// NewScanner returns a scanner for the given file systems. If one is a commit, files are
// identified by git's blob IDs, so that a blob equal to a file on disk is never read.
func NewScanner(systems ...vfs.FS) *Scanner {
	s := &Scanner{byID: map[ID]*content{}}
	for _, fsys := range systems {
		if commit, ok := fsys.(*vfs.Commit); ok {
			s.blobIDOf = commit.BlobHasher()
		}
	}
	return s
}

// buffers hold one file's bytes and its text. Reusing them keeps a scan from allocating the whole tree twice.
type buffers struct{ data, text []byte }

var bufferPool = sync.Pool{New: func() any { return new(buffers) }}

// read returns the bytes of a file. They are valid until b is used again.
func (b *buffers) read(at Location) ([]byte, error) {
	data, err := at.FS.ReadFile(at.Target, MaxBytes, b.data)
	if cap(data) > cap(b.data) {
		b.data = data
	}
	return data, vfs.WithoutPath(err)
}

// Scan returns the file at a location. An error in reading it is kept for [File.ScanProblem].
func (s *Scanner) Scan(at Location) *File {
	b := bufferPool.Get().(*buffers)
	defer bufferPool.Put(b)
	f := &File{Location: at}
	s.scanWith(b, f)
	return f
}

func (s *Scanner) scanWith(b *buffers, f *File) {
	if blob := f.blobID(); blob != "" {
		// A blob is read only if no file with its ID has been scanned.
		c := s.contentOf(ID{blob: blob})
		c.once.Do(func() {
			data, err := b.read(f.Location)
			c.scanned, c.checksum, c.scanResult = f, checksumOf(data), b.scan(data, err)
		})
		f.content = c
		return
	}
	data, err := b.read(f.Location)
	if err != nil {
		f.content = &content{scanned: f, scanResult: b.scan(nil, err)}
		return
	}
	id := s.idOfBytes(data)
	c := s.contentOf(id)
	c.once.Do(func() {
		c.scanned, c.checksum, c.scanResult = f, id.checksumOf(data), b.scan(data, nil)
	})
	f.content = c
}

// scan scans the result of reading a file.
func (b *buffers) scan(data []byte, err error) scanResult {
	if vfs.IsLFSPointer(data) {
		err = vfs.ErrLFSPointer
	}
	if err == nil {
		b.text, err = decode(data, b.text)
	}
	if err != nil {
		return scanResult{outline: new(protoscan.Outline), err: err}
	}
	return scanResult{size: len(b.text), outline: protoscan.Scan(b.text)}
}

func (s *Scanner) contentOf(id ID) *content {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.byID[id]
	if c == nil {
		c = new(content)
		s.byID[id] = c
	}
	return c
}

// reserve makes room for n contents if there are none yet.
func (s *Scanner) reserve(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.byID) == 0 {
		s.byID = make(map[ID]*content, n)
	}
}

// ScanAll scans files of which only the location is set, on all cores.
func (s *Scanner) ScanAll(ctx context.Context, files []*File) error {
	var onDisk, inGit []*File
	for _, f := range files {
		if f.blobID() == "" {
			onDisk = append(onDisk, f)
		} else {
			inGit = append(inGit, f)
		}
	}
	s.reserve(len(files) / 2)
	// These buffers grow to the size of the largest file. In bufferPool, they would outlive two collections.
	free := make(chan *buffers, runtime.GOMAXPROCS(0))
	for range cap(free) {
		free <- new(buffers)
	}
	scan := func(f *File) {
		b := <-free
		defer func() { free <- b }()
		if ctx.Err() == nil {
			s.scanWith(b, f)
		}
	}
	// The disk goes first, so that git is asked only for the blobs that differ from it.
	parallel.Each(onDisk, scan)
	s.prefetch(inGit)
	parallel.Each(inGit, scan)
	return ctx.Err()
}

// prefetch asks each commit to download the blobs that have not been scanned yet.
func (s *Scanner) prefetch(files []*File) {
	wanted := map[*vfs.Commit][]string{}
	s.mu.Lock()
	for _, f := range files {
		if commit, ok := f.FS.(*vfs.Commit); ok && s.byID[ID{blob: f.blobID()}] == nil {
			wanted[commit] = append(wanted[commit], f.Target)
		}
	}
	s.mu.Unlock()
	for commit, targets := range wanted {
		commit.Prefetch(targets)
	}
}
