package load

import (
	"path"
	"runtime"
	"slices"
	"sync"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// A unit is a file with all that it imports, compiled once however many revisions have it.
type unit struct {
	// file is the unit as its first revision has it.
	file     *file
	revision *revision
	shard    *shard
	text     []byte
	// descriptor is nil if the unit, or something that it imports, did not compile.
	descriptor protoreflect.FileDescriptor
	// linkable is descriptor with stand-ins for unknown types, since the parser cannot import placeholders.
	linkable  protoreflect.FileDescriptor
	unchecked unchecked
	problems  []problem
}

// A shard is a run of units, each after its imports, that go through the parser together.
// Every call of the parser indexes all imports anew, so one call for each file would cost several times more.
type shard struct {
	units []*unit
	bytes int
	done  chan struct{}
}

const minShardBytes, maxShardBytes = 32 << 10, 1 << 20

// compile gives every file of the revisions its descriptor.
func (l *loader) compile(revisions ...*revision) error {
	shards := planShards(planUnits(revisions), runtime.GOMAXPROCS(0))
	if err := l.run(shards); err != nil {
		return err
	}
	for _, s := range shards {
		for _, u := range s.units {
			u.revision.problems = append(u.revision.problems, u.problems...)
		}
	}
	if err := l.failure(revisions); err != nil {
		return err
	}
	_ = eachAtOnce(len(revisions), func(i int) error {
		revisions[i].checkDuplicates()
		return nil
	})
	return l.failure(revisions)
}

// planUnits returns lists of units in the order of their imports: first the shared ones, then
// one list for each revision. The latter do not depend on each other.
func planUnits(revisions []*revision) [][]*unit {
	newest := revisions[len(revisions)-1]
	ordered := make([][]*file, len(revisions))
	for i, r := range slices.Backward(revisions) {
		ordered[i] = importsFirst(r.sortedFiles())
		for _, f := range ordered[i] {
			twin := newest.files[f.name]
			sameUnit := func(a, b *file) bool { return a.unit == b.unit }
			if r != newest && twin != nil && f.sameText(twin) && slices.EqualFunc(f.imports, twin.imports, sameUnit) {
				f.unit = twin.unit
			} else {
				f.unit = &unit{file: f, revision: r}
			}
		}
	}
	lists := make([][]*unit, 1+len(revisions))
	shared := map[*unit]bool{}
	for i, files := range ordered {
		for _, f := range files {
			switch {
			case f.unit.file != f:
				shared[f.unit], lists[0] = true, append(lists[0], f.unit)
			case !shared[f.unit]:
				lists[1+i] = append(lists[1+i], f.unit)
			}
		}
	}
	return lists
}

func importsFirst(files []*file) []*file {
	ordered := make([]*file, 0, len(files))
	seen := make(map[*file]bool, len(files))
	var visit func(f *file)
	visit = func(f *file) {
		if seen[f] {
			return
		}
		seen[f] = true
		for _, imported := range f.imports {
			visit(imported)
		}
		ordered = append(ordered, f)
	}
	for _, f := range files {
		visit(f)
	}
	return ordered
}

// planShards cuts between folders, since the files of one folder import each other most.
func planShards(lists [][]*unit, workers int) []*shard {
	total := 0
	for _, u := range slices.Concat(lists...) {
		total += u.file.size()
	}
	target := min(max(total/(8*workers), minShardBytes), maxShardBytes)
	var shards []*shard
	for _, units := range lists {
		var current *shard
		for i, u := range units {
			if current == nil || current.bytes >= 4*maxShardBytes ||
				current.bytes >= target && path.Dir(u.file.name) != path.Dir(units[i-1].file.name) {
				current = &shard{done: make(chan struct{})}
				shards = append(shards, current)
			}
			u.shard, current.units, current.bytes = current, append(current.units, u), current.bytes+u.file.size()
		}
	}
	return shards
}

// run compiles each shard once its imports are done, on every core.
func (l *loader) run(shards []*shard) error {
	progress := newProgress(shards, l.opts.Progress)
	defer progress.stop()
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, s := range shards {
		go func() {
			defer close(s.done)
			for _, u := range s.units {
				for _, imported := range u.file.imports {
					if other := imported.unit.shard; other != s {
						<-other.done
					}
				}
			}
			cores <- struct{}{}
			defer func() { <-cores }()
			if l.ctx.Err() == nil {
				l.compileShard(s)
				progress.add(len(s.units))
			}
		}()
	}
	// The parser cannot be interrupted, so a cancelled caller does not wait for it.
	for _, s := range shards {
		select {
		case <-s.done:
		case <-l.ctx.Done():
			return l.ctx.Err()
		}
	}
	return l.ctx.Err()
}

// compileShard falls back to one file at a time, so that how files were grouped never decides an error.
func (l *loader) compileShard(s *shard) {
	var sources []*unit
	flush := func() {
		if len(sources) > 1 && l.compileTogether(sources) {
			sources = nil
		}
		for _, u := range sources {
			l.compileAlone(u)
		}
		sources = nil
	}
	for _, u := range s.units {
		if u.file.source == nil {
			if slices.ContainsFunc(u.file.imports, func(f *file) bool { return slices.Contains(sources, f.unit) }) {
				flush()
			}
			l.compileAlone(u)
			continue
		}
		var err error
		if u.text, err = l.contents.textOf(u.file.source); err != nil {
			u.problems = []problem{u.file.source.problem("cannot be read: " + err.Error())}
			continue
		}
		sources = append(sources, u)
	}
	flush()
}

type progress struct {
	mu          sync.Mutex
	done, total int
	report      func(done, total int)
}

func newProgress(shards []*shard, report func(done, total int)) *progress {
	p := &progress{report: report}
	for _, s := range shards {
		p.total += len(s.units)
	}
	p.add(0)
	return p
}

func (p *progress) add(files int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.done += files; p.report != nil {
		p.report(p.done, p.total)
	}
}

func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.report = nil
}
