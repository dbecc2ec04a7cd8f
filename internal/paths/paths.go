// Package paths answers questions about file paths. It compares text and follows no symbolic link.
package paths

import (
	"io/fs"
	"path/filepath"
	"strings"
)

// IsProto reports whether name ends in .proto, in any letter case.
func IsProto(name string) bool { return strings.EqualFold(filepath.Ext(name), ".proto") }

// IsYAML reports whether name ends in .yaml or .yml, in any letter case.
func IsYAML(name string) bool {
	extension := filepath.Ext(name)
	return strings.EqualFold(extension, ".yaml") || strings.EqualFold(extension, ".yml")
}

// IsVendorDir reports whether directories with a name usually hold copies of other projects.
func IsVendorDir(name string) bool {
	return name == "vendor" || name == "third_party" || name == "third-party" || name == "thirdparty"
}

// Rel returns path relative to dir, with forward slashes. The result may start with "..".
// Relative arguments start at the working directory. If no relative path exists, as between
// two Windows volumes, Rel returns path unchanged.
func Rel(dir, path string) string {
	// Loading asks this for every file of a large tree, so the common case avoids filepath.Rel.
	if rest, ok := strings.CutPrefix(path, dir); ok && dir != "" && strings.HasPrefix(rest, string(filepath.Separator)) {
		if relative := filepath.ToSlash(rest[1:]); fs.ValidPath(relative) {
			return relative
		}
	}
	relative, err := filepath.Rel(absolute(dir), absolute(path))
	if err != nil {
		return path
	}
	return filepath.ToSlash(relative)
}

// Child returns filepath.Join(dir, name) for a clean dir and a clean relative name with forward slashes.
// It is several times faster, which counts when it is called for every file of a large tree.
func Child(dir, name string) string {
	const separator = string(filepath.Separator)
	if dir == "." && name != "" {
		return filepath.FromSlash(name)
	}
	if dir == "" || name == "" || name == "." || strings.HasSuffix(dir, separator) {
		return filepath.Join(dir, name)
	}
	return dir + separator + filepath.FromSlash(name)
}

// Within returns Rel(dir, path), and reports whether path is dir or is inside it.
// The empty string is not a path: it contains nothing and is inside nothing.
func Within(dir, path string) (relative string, ok bool) {
	if dir == "" || path == "" {
		return path, false
	}
	relative = Rel(dir, path)
	return relative, !filepath.IsAbs(relative) && !HasPrefix(relative, "..")
}

// Contains reports whether path is dir or is inside it.
func Contains(dir, path string) bool {
	_, ok := Within(dir, path)
	return ok
}

// HasPrefix reports whether name starts with the whole path elements of prefix. Both are clean
// relative paths with forward slashes, such as import paths. Every name has the prefix ".".
func HasPrefix(name, prefix string) bool {
	rest, ok := strings.CutPrefix(name, prefix)
	return prefix == "." || ok && (rest == "" || rest[0] == '/')
}

func absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}
