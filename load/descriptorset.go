package load

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/protodiff/protodiff/internal/text"
)

const maxSetBytes = 256 << 20

func (r *revision) addDescriptorFile(t tree, path string) error {
	if !isOnDisk(t) {
		data, err := t.read(path, maxSetBytes, nil)
		if err != nil {
			return withoutPath(err)
		}
		return r.addDescriptorSet(bytes.NewReader(data))
	}
	f, err := os.Open(path)
	if err != nil {
		return withoutPath(err)
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Size() > maxSetBytes {
		return errTooLarge(maxSetBytes)
	}
	return r.addDescriptorSet(f)
}

func (r *revision) addDescriptorSet(in io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(in, maxSetBytes+1))
	switch {
	case err != nil:
		return withoutPath(err)
	case len(data) > maxSetBytes:
		return errTooLarge(maxSetBytes)
	case bytes.HasPrefix(data, []byte{0x1f, 0x8b}):
		if data, err = gunzip(data); err != nil {
			return fmt.Errorf("unpacking it: %w", err)
		}
	}
	set, err := decodeSet(data)
	if err != nil {
		return err
	}
	r.isDescriptors = true
	for _, described := range set.GetFile() {
		if err := r.addProto(described, !isBufImport(described)); err != nil {
			return err
		}
	}
	return nil
}

// addProto takes a file twice if it is the same, as it is in sets that were concatenated.
func (r *revision) addProto(described *descriptorpb.FileDescriptorProto, own bool) error {
	name := described.GetName()
	if known := r.files[name]; known != nil {
		if !proto.Equal(known.proto, described) {
			return fmt.Errorf("it holds two different files named %q", name)
		}
		return nil
	}
	f := fileFromProto(described)
	r.files[name], f.own = f, own
	if own {
		r.api = append(r.api, f)
	}
	return nil
}

// gunzip measures first, so that a small file cannot fill the memory.
func gunzip(zipped []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(zipped))
	if err != nil {
		return nil, err
	}
	size, err := io.Copy(io.Discard, io.LimitReader(reader, maxSetBytes+1))
	if err != nil {
		return nil, err
	}
	if size > maxSetBytes {
		return nil, errTooLarge(maxSetBytes)
	}
	if err := reader.Reset(bytes.NewReader(zipped)); err != nil {
		return nil, err
	}
	data := make([]byte, size)
	_, err = io.ReadFull(reader, data)
	return data, err
}

func decodeSet(data []byte) (*descriptorpb.FileDescriptorSet, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("it is empty")
	}
	set := new(descriptorpb.FileDescriptorSet)
	if proto.Unmarshal(data, set) == nil && isPlausible(set) {
		return set, nil
	}
	if decoded, err := text.Decode(data); err == nil && bytes.HasPrefix(bytes.TrimSpace(decoded), []byte("{")) {
		set, err := decodeJSONSet(decoded)
		if err != nil {
			return nil, fmt.Errorf("it is JSON, but no descriptor set: %w", err)
		}
		return set, nil
	}
	return nil, errors.New("it is no descriptor set (binary or JSON, plain or gzipped), or a damaged one; the name of a source file must end in .proto")
}

func isPlausible(set *descriptorpb.FileDescriptorSet) bool {
	return len(set.GetFile()) > 0 &&
		!slices.ContainsFunc(set.GetFile(), func(f *descriptorpb.FileDescriptorProto) bool { return f.GetName() == "" })
}

// The numbers of buf's ImageFile.buf_extension, and of is_import inside it.
const bufExtensionNumber, bufIsImportNumber = 8042, 1

// isBufImport reports whether buf marked a file of its image as only imported.
func isBufImport(f *descriptorpb.FileDescriptorProto) bool {
	extension, _ := protowire.ConsumeBytes(rawField(f.ProtoReflect().GetUnknown(), bufExtensionNumber))
	isImport, _ := protowire.ConsumeVarint(rawField(extension, bufIsImportNumber))
	return isImport != 0
}

// rawField returns what follows a field's tag in an encoded message, or nil.
func rawField(message []byte, wanted protowire.Number) []byte {
	for {
		number, _, length := protowire.ConsumeField(message)
		if length < 0 {
			return nil
		}
		if number == wanted {
			return message[protowire.SizeTag(number):length]
		}
		message = message[length:]
	}
}
