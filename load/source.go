package load

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"hash/maphash"
	"strconv"
	"sync"

	"github.com/protodiff/protodiff/internal/protoscan"
	"github.com/protodiff/protodiff/internal/text"
)

const maxSourceBytes = 32 << 20

// A source is a .proto file in a tree.
type source struct {
	listed
	tree tree
	// shown is the path that people see.
	shown   string
	content *content
}

// A content is what is known of some bytes, wherever they are found. The bytes themselves
// are dropped after the scan: most files of a large tree are never compiled.
type content struct {
	scanned sync.Once
	id      string
	size    int
	outline *protoscan.Outline
	err     error
}

// A contentCache makes equal files one content, scanned once.
type contentCache struct {
	mu   sync.Mutex
	byID map[string]*content
	// identify is set when a commit is loaded, whose files are then known without being read.
	identify func(data []byte) string
}

const sha256IDLength = 2 * sha256.Size

func sha1ObjectID(data []byte) string   { return objectID(sha1.New(), data) }
func sha256ObjectID(data []byte) string { return objectID(sha256.New(), data) }

func objectID(h hash.Hash, data []byte) string {
	fmt.Fprintf(h, "blob %d\x00", len(data))
	h.Write(data)
	return hex.EncodeToString(h.Sum(nil))
}

var contentSeed = maphash.MakeSeed()

func (c *contentCache) use(identify func([]byte) string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.identify = identify
}

func (c *contentCache) idOf(data []byte) string {
	if c.identify != nil {
		return c.identify(data)
	}
	return strconv.FormatUint(maphash.Bytes(contentSeed, data), 36) + "/" + strconv.Itoa(len(data))
}

func (c *contentCache) get(id string) *content {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byID == nil {
		c.byID = map[string]*content{}
	}
	if c.byID[id] == nil {
		c.byID[id] = &content{id: id, outline: new(protoscan.Outline)}
	}
	return c.byID[id]
}

func (c *contentCache) has(id string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byID[id] != nil
}

var readBuffers = sync.Pool{New: func() any { return new([]byte) }}

// scan sets a source's content.
func (c *contentCache) scan(s *source) {
	buffer := readBuffers.Get().(*[]byte)
	defer readBuffers.Put(buffer)
	id, isRead := s.tree.objectID(s.target), false
	if id == "" {
		data, err := s.tree.read(s.target, maxSourceBytes, *buffer)
		if err != nil {
			s.content = &content{outline: new(protoscan.Outline), err: withoutPath(err)}
			return
		}
		id, *buffer, isRead = c.idOf(data), data, true
	}
	found := c.get(id)
	found.scanned.Do(func() {
		data := *buffer
		if !isRead {
			if data, found.err = s.tree.read(s.target, maxSourceBytes, nil); found.err != nil {
				return
			}
		}
		if data, found.err = text.Decode(data); found.err == nil {
			found.size, found.outline = len(data), protoscan.Scan(data)
		}
	})
	s.content = found
}

// scanAll scans on every core.
func (c *contentCache) scanAll(ctx context.Context, sources []*source) error {
	eachOnAllCores(len(sources), func(i int) {
		if ctx.Err() == nil {
			c.scan(sources[i])
		}
	})
	return ctx.Err()
}

// textOf reads a scanned source again, and makes sure that it still is what was scanned.
func (c *contentCache) textOf(s *source) ([]byte, error) {
	data, err := s.tree.read(s.target, maxSourceBytes, nil)
	if err != nil {
		return nil, withoutPath(err)
	}
	if s.tree.objectID(s.target) == "" && c.idOf(data) != s.content.id {
		return nil, errors.New("it changed while it was being read; run again")
	}
	return text.Decode(data)
}

// keepsake returns a way to get a text after loading. Only a commit's is held, since the disk can be read again.
func (c *contentCache) keepsake(s *source, text []byte) func() []byte {
	if s == nil || s.tree.objectID(s.target) != "" {
		return func() []byte { return text }
	}
	onDisk, reader := &source{listed: s.listed, tree: diskTree{}, content: s.content}, &contentCache{identify: c.identify}
	return sync.OnceValue(func() []byte {
		text, _ := reader.textOf(onDisk)
		return text
	})
}

// fault returns what the scan found wrong with a source.
func (s *source) fault() (problem, bool) {
	if err := s.content.err; err != nil {
		return s.problem("cannot be read: " + err.Error()), true
	}
	if fault := s.content.outline.Fault; fault != nil {
		return s.problemAt(fault.Offset, fault.Message), true
	}
	return problem{}, false
}
