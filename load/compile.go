package load

import (
	"runtime"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// A unit is a file with all that it imports, compiled once however many revisions have it.
type unit struct {
	// file is the unit as its first revision has it.
	file     *file
	revision *revision
	shard    *shard
	// text is held while the unit compiles, and recall brings it back.
	text   []byte
	recall func() []byte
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
	eachRevision(revisions, func(_ int, r *revision) { r.checkDuplicates() })
	return l.failure(revisions)
}

// run compiles each shard once its imports are done, on every core.
func (l *loader) run(shards []*shard) error {
	progress := newProgress(shards, l.opts.Progress)
	defer progress.stop()
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var workers crew
	for _, s := range shards {
		workers.start(func() {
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
		})
	}
	// The parser cannot be interrupted, so a cancelled caller does not wait for it.
	for _, s := range shards {
		select {
		case <-s.done:
		case <-l.ctx.Done():
			return l.ctx.Err()
		}
	}
	workers.wait()
	return l.ctx.Err()
}

func (l *loader) compileShard(s *shard) {
	var sources []*unit
	for _, u := range s.units {
		if u.file.source == nil {
			if slices.ContainsFunc(u.file.imports, func(f *file) bool { return slices.Contains(sources, f.unit) }) {
				l.compileSources(sources)
				sources = nil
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
	l.compileSources(sources)
	for _, u := range s.units {
		u.recall, u.text = l.contents.keepsake(u.file.source, u.text), nil
	}
}
