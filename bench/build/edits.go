package build

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A run compiles the working tree several times: with and without the driver, and in each of its builds.
// All must see the same source.

// WatchSources notes the state of the files that some packages of the working tree are built from.
// The function that it returns gives an error if one of them has been saved since.
func (b *Builder) WatchSources(ctx context.Context, packages []Package) (check func() error, err error) {
	byFolder := map[string][]string{}
	for _, p := range packages {
		byFolder[p.From] = append(byFolder[p.From], p.ImportPath)
	}
	states := map[string]string{}
	for from, importPaths := range byFolder {
		paths, err := b.sourcesOf(ctx, from, importPaths)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			states[path] = stateOf(path)
		}
	}
	return func() error {
		for path, state := range states {
			if stateOf(path) != state {
				return fmt.Errorf("%s changed while the run was building; run again", filepath.Base(path))
			}
		}
		return nil
	}, nil
}

func stateOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime())
}

// sourcesOf lists the files of some packages' tests and of all that those import.
func (b *Builder) sourcesOf(ctx context.Context, from string, importPaths []string) (paths []string, err error) {
	const fields = "Dir,GoFiles,CgoFiles,IgnoredGoFiles,CFiles,CXXFiles,HFiles,SFiles,SysoFiles,EmbedFiles"
	flags, _ := b.flags(Tree(), nil) // with no overlay it cannot fail
	args := slices.Concat([]string{"list", "-deps", "-test", "-e", "-json=" + fields}, flags, importPaths)
	listing, err := b.goCommand(Tree(), from).run(ctx, "go", args...)
	for decoder := json.NewDecoder(bytes.NewReader(listing)); err == nil && decoder.More(); {
		var p struct {
			Dir                                                     string
			GoFiles, CgoFiles, IgnoredGoFiles                       []string
			CFiles, CXXFiles, HFiles, SFiles, SysoFiles, EmbedFiles []string
		}
		err = decoder.Decode(&p)
		for _, name := range slices.Concat(
			p.GoFiles, p.CgoFiles, p.IgnoredGoFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SFiles, p.SysoFiles, p.EmbedFiles,
		) {
			paths = append(paths, filepath.Join(p.Dir, name))
		}
	}
	return paths, err
}

// TestdataSum is the SHA-256 of the names and contents in some packages' testdata folders, or "" if they have none.
func TestdataSum(packages []Package) string {
	hash, found := sha256.New(), false
	for _, p := range packages {
		folder := os.DirFS(filepath.Join(p.Dir, "testdata"))
		// What cannot be read is left to the benchmark that wants it. Opening a pipe would never end.
		_ = fs.WalkDir(folder, ".", func(name string, _ fs.DirEntry, _ error) error {
			if info, err := fs.Stat(folder, name); err == nil && info.Mode().IsRegular() {
				if file, err := folder.Open(name); err == nil {
					found = true
					_, _ = fmt.Fprintln(hash, p.ImportPath, name, info.Size())
					_, _ = io.Copy(hash, file)
					_ = file.Close()
				}
			}
			return nil
		})
	}
	if !found {
		return ""
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
