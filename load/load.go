// Package load turns folders, files, git revisions, descriptor sets and live servers into
// standard Protobuf descriptors.
//
// An input is a folder, a .proto file, a descriptor set ("-" reads one from standard input),
// git:REF, git:REF:PATH, grpc://HOST:PORT or grpcs://HOST:PORT. Import roots are inferred,
// and the common imports of the ecosystem are built in.
package load

import (
	"context"
	"errors"
)

// Input loads all of one input.
func Input(ctx context.Context, input string, opts Options) (*Schema, error) {
	l, err := newLoader(ctx, opts)
	if err != nil {
		return nil, err
	}
	defer l.close()
	revisions, err := l.read(input)
	if err != nil {
		return nil, err
	}
	only := revisions[0]
	if err := l.compile(only); err != nil {
		return nil, err
	}
	return only.schema(), nil
}

// Pair loads two revisions for a comparison. Unless opts.Full is set, large ones hold only the
// files that the changes can affect. That scope is the same for both, so a file left out never
// looks removed. A file that is unchanged, with all that it imports, is one descriptor in both.
func Pair(ctx context.Context, oldInput, newInput string, opts Options) (before, after *Schema, err error) {
	return pair(ctx, oldInput, newInput, opts, smallInputBytes)
}

// smallInputBytes is the size up to which compiling everything costs too little to notice.
const smallInputBytes = 256 << 10

func pair(ctx context.Context, oldInput, newInput string, opts Options, wholeUpTo int) (before, after *Schema, err error) {
	if oldInput == stdinInput && newInput == stdinInput {
		return nil, nil, errors.New("only one revision can come from standard input")
	}
	l, err := newLoader(ctx, opts)
	if err != nil {
		return nil, nil, err
	}
	defer l.close()
	revisions, err := l.read(oldInput, newInput)
	if err != nil {
		return nil, nil, err
	}
	older, newer := revisions[0], revisions[1]
	if !opts.Full && max(older.size(), newer.size()) > wholeUpTo {
		l.narrowToChanges(older, newer)
	}
	if err := l.compile(older, newer); err != nil {
		return nil, nil, err
	}
	return older.schema(), newer.schema(), nil
}
