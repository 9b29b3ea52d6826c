// Dist builds the release archives and their checksums, with nothing but Go.
//
// Its arguments are platforms such as linux/amd64. Run it from the repository's
// root with "make dist". The same source gives the same bytes.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing/fstest"
	"time"
)

type release struct{ version, commit, out string }

func main() {
	var r release
	flag.StringVar(&r.version, "version", "dev", "the version to stamp and name the archives with")
	flag.StringVar(&r.commit, "commit", "", "the commit to stamp")
	flag.StringVar(&r.out, "out", "dist", "the folder to write to")
	flag.Parse()
	if err := r.build(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func (r release) build(platforms []string) error {
	if err := os.MkdirAll(r.out, 0o777); err != nil {
		return err
	}
	checksums := ""
	for _, platform := range platforms {
		name, content, err := r.archive(platform)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(r.out, name), content, 0o666); err != nil {
			return err
		}
		checksums += fmt.Sprintf("%x  %s\n", sha256.Sum256(content), name)
		fmt.Println(filepath.Join(r.out, name))
	}
	return os.WriteFile(filepath.Join(r.out, "SHA256SUMS"), []byte(checksums), 0o666)
}

func (r release) archive(platform string) (name string, content []byte, err error) {
	system, arch, _ := strings.Cut(platform, "/")
	program, err := r.compile(system, arch)
	if err != nil {
		return "", nil, err
	}
	folder := fmt.Sprintf("puzzlebench-%s-%s-%s", strings.ReplaceAll(r.version, "/", "-"), system, arch)
	files, err := docsIn(folder)
	if err != nil {
		return "", nil, err
	}
	var packed bytes.Buffer
	if system == "windows" {
		files[folder+"/puzzlebench.exe"] = &fstest.MapFile{Data: program, Mode: 0o755, ModTime: fixed}
		archive := zip.NewWriter(&packed)
		err = errors.Join(archive.AddFS(files), archive.Close())
		return folder + ".zip", packed.Bytes(), err
	}
	files[folder+"/puzzlebench"] = &fstest.MapFile{Data: program, Mode: 0o755, ModTime: fixed}
	err = writeTarball(&packed, files)
	return folder + ".tar.gz", packed.Bytes(), err
}

var fixed = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// docsIn returns a folder that holds the README, and all that it leads to.
func docsIn(folder string) (files fstest.MapFS, err error) {
	files = fstest.MapFS{}
	for _, root := range []string{"README.md", "CHANGELOG.md", "docs", "reports/studies", "reports/reference"} {
		err = errors.Join(err, fs.WalkDir(os.DirFS("."), root, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := os.ReadFile(name)
			files[path.Join(folder, name)] = &fstest.MapFile{Data: text, Mode: 0o644, ModTime: fixed}
			for dir := path.Dir(path.Join(folder, name)); dir != "."; dir = path.Dir(dir) {
				files[dir] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: fixed}
			}
			return err
		}))
	}
	return files, err
}

func writeTarball(w io.Writer, files fs.FS) error {
	compressor := gzip.NewWriter(w)
	archive := tar.NewWriter(compressor)
	return errors.Join(archive.AddFS(files), archive.Close(), compressor.Close())
}

func (r release) compile(system, arch string) ([]byte, error) {
	program := filepath.Join(r.out, "building")
	defer os.Remove(program)
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags",
		fmt.Sprintf("-s -w -X main.version=%s -X main.commit=%s", r.version, r.commit), "-o", program,
		"./cmd/puzzlebench")
	cmd.Env, cmd.Stderr = append(cmd.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, err
	}
	return os.ReadFile(program)
}
