// Command dist builds a static archive for each platform named as OS/ARCH, and their checksums.
// It runs from the module's root.
package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	version := flag.String("version", "", "the version that the programs report")
	out := flag.String("o", "dist", "the folder for the archives")
	flag.Parse()
	if err := release(cmp.Or(*version, "devel"), *out, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(2)
	}
}

func release(version, out string, platforms []string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var checksums bytes.Buffer
	for _, platform := range platforms {
		name, data, err := archiveFor(version, platform)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(out, name), data, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(data), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "checksums.txt"), checksums.Bytes(), 0o644)
}

func archiveFor(version, platform string) (name string, data []byte, err error) {
	system, arch, _ := strings.Cut(platform, "/")
	built, err := os.MkdirTemp("", "protodiff-dist")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(built)
	build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X main.version="+version, "-o", built, "./cmd/...")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	if err := build.Run(); err != nil {
		return "", nil, err
	}

	folder := strings.Join([]string{"protodiff", version, system, arch}, "_")
	programs, err := collect(os.DirFS(built), folder, 0o755, ".")
	if err != nil {
		return "", nil, err
	}
	manual, err := collect(os.DirFS("."), folder, 0o644, "LICENSE", "README.md", "docs", "fixtures")
	if err != nil {
		return "", nil, err
	}
	licences, err := notices(build.Env)
	if err != nil {
		return "", nil, err
	}
	members := slices.Concat(programs, manual, []member{{folder + "/THIRD_PARTY.txt", 0o644, licences}})
	if system == "windows" {
		data, err = zipOf(members)
		return folder + ".zip", data, err
	}
	data, err = tarOf(members)
	return folder + ".tar.gz", data, err
}

func collect(from fs.FS, folder string, mode fs.FileMode, roots ...string) ([]member, error) {
	var members []member
	for _, root := range roots {
		err := fs.WalkDir(from, root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := fs.ReadFile(from, path)
			members = append(members, member{folder + "/" + path, mode, data})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return members, nil
}
