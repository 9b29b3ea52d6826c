package build

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// blob is a file of a revision, by its path in the working tree.
type blob struct {
	path, hash string
	// repository holds it: the revision's own, or a submodule's.
	repository string
	link       bool
	executable bool
}

// blobsOf lists the files of a commit and of its submodules.
func blobsOf(ctx context.Context, repository, commit string) ([]blob, error) {
	listing, err := git(ctx, repository, "ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return nil, err
	}
	var blobs []blob
	for entry := range strings.SplitSeq(listing, "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		fields, path := strings.Fields(about), filepath.Join(repository, filepath.FromSlash(name))
		switch {
		case len(fields) != 3 || !filepath.IsLocal(name):
		case fields[1] == "blob":
			blobs = append(blobs, blob{path, fields[2], repository, fields[0] == "120000", fields[0] == "100755"})
		case isRepository(path):
			inner, err := blobsOf(ctx, path, fields[2])
			if err != nil {
				return nil, fmt.Errorf(
					"the submodule %s lacks its commit %.12s; git submodule foreach git fetch may bring it",
					name,
					fields[2],
				)
			}
			blobs = append(blobs, inner...)
		}
	}
	return blobs, nil
}

func isRepository(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ".git"))
	return err == nil
}

// workingFiles lists what git tracks or would add. Ignored files, such as generated code, serve every revision.
func workingFiles(ctx context.Context, repository string) ([]string, error) {
	listing, err := git(ctx, repository, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	var paths []string
	for name := range strings.SplitSeq(listing, "\x00") {
		path := filepath.Join(repository, filepath.FromSlash(name))
		if name == "" || err != nil {
			continue
		}
		if info, statErr := os.Lstat(path); statErr == nil && info.IsDir() && isRepository(path) {
			var inner []string
			inner, err = workingFiles(ctx, path)
			paths = append(paths, inner...)
		} else if statErr == nil && !info.IsDir() {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// checkOut works out the overlay that turns the working tree into a revision.
func (b *Builder) checkOut(ctx context.Context, spec *Spec) error {
	if spec.Commit == "" || spec.files != nil {
		return nil
	}
	blobs, err := blobsOf(ctx, spec.root, spec.Commit)
	if err != nil {
		return err
	}
	today, err := workingFiles(ctx, spec.root)
	if err != nil {
		return err
	}
	files := overlay{}
	for _, path := range today {
		files[path] = ""
	}
	changed := slices.DeleteFunc(blobs, func(f blob) bool {
		delete(files, f.path)
		return f.link || b.hashOf(f.path, len(f.hash)) == f.hash
	})
	folder := b.newPath("")
	err = writeBlobs(ctx, changed, func(f blob) string {
		files[f.path] = filepath.Join(folder, strings.TrimPrefix(f.path, spec.root))
		return files[f.path]
	})
	spec.files = files
	return err
}

// hashOf is the name that git would give a file of the working tree, in a repository whose hashes have so many digits.
func (b *Builder) hashOf(path string, digits int) string {
	if b.blobs == nil {
		b.blobs = map[string]string{}
	}
	if _, known := b.blobs[path]; !known {
		content, err := os.ReadFile(path)
		if err != nil {
			return ""
		}
		sum := sha1.New()
		if digits > 2*sha1.Size {
			sum = sha256.New()
		}
		sum.Write(append(fmt.Appendf(nil, "blob %d\x00", len(content)), content...))
		b.blobs[path] = hex.EncodeToString(sum.Sum(nil))
	}
	return b.blobs[path]
}

func writeBlobs(ctx context.Context, blobs []blob, destination func(blob) string) error {
	const batch = 256
	for len(blobs) > 0 {
		n, hashes := 0, ""
		for ; n < min(batch, len(blobs)) && blobs[n].repository == blobs[0].repository; n++ {
			hashes += blobs[n].hash + "\n"
		}
		rest, err := command{
			dir:   blobs[0].repository,
			stdin: strings.NewReader(hashes),
		}.run(ctx, "git", "cat-file", "--batch")
		if err != nil {
			return err
		}
		for _, f := range blobs[:n] {
			var header []byte
			header, rest, _ = bytes.Cut(rest, []byte("\n"))
			size, err := strconv.Atoi(string(header[bytes.LastIndexByte(header, ' ')+1:]))
			if err != nil || size >= len(rest) {
				return fmt.Errorf("git cannot read %s of the revision", filepath.Base(f.path))
			}
			if err := f.write(destination(f), rest[:size]); err != nil {
				return err
			}
			rest = rest[size+1:]
		}
		blobs = blobs[n:]
	}
	return nil
}

func (f blob) write(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	switch {
	case f.link:
		return os.Symlink(string(content), path)
	case f.executable:
		return os.WriteFile(path, content, 0o777)
	default:
		return os.WriteFile(path, content, 0o666)
	}
}

// export writes out a whole revision, and returns where a folder of the working tree stands in it.
func (b *Builder) export(ctx context.Context, spec *Spec, dir string) (string, error) {
	inside, err := filepath.Rel(spec.root, dir)
	if err != nil || !filepath.IsLocal(inside) {
		return dir, nil //nolint:nilerr // a package outside the repository has only the one folder
	}
	if spec.exported == "" {
		spec.exported = b.newPath("")
		blobs, err := blobsOf(ctx, spec.root, spec.Commit)
		if err != nil {
			return "", err
		}
		// Links go last, so that nothing is written through one.
		slices.SortStableFunc(blobs,
			func(x, y blob) int { return cmp.Compare(strconv.FormatBool(x.link), strconv.FormatBool(y.link)) })
		err = writeBlobs(ctx, blobs,
			func(f blob) string { return filepath.Join(spec.exported, strings.TrimPrefix(f.path, spec.root)) })
		if err != nil {
			return "", err
		}
	}
	return filepath.Join(spec.exported, inside), nil
}

// attempt is a way to compile a revision's package.
type attempt struct {
	pkg   Package
	files overlay
}

// withTodaysBenchmarks returns a revision's package with all of today's test files. A test may use what
// the revision lacks, so it then returns the package with just those of them that hold benchmarks.
func withTodaysBenchmarks(spec *Spec, then, today Package) []attempt {
	holdsBenchmarks := map[string]bool{}
	for _, b := range slices.Concat(benchmarksOf(today, nil), benchmarksOf(then, spec.files)) {
		holdsBenchmarks[b.file] = true
	}
	var attempts []attempt
	choices := []func(string) bool{
		func(string) bool { return true },
		func(name string) bool { return holdsBenchmarks[name] },
	}
	for _, fromToday := range choices {
		a := attempt{then, maps.Clone(spec.files)}
		mix := func(old, now []string) []string {
			for _, name := range slices.Concat(old, now) {
				if fromToday(name) {
					delete(a.files, filepath.Join(then.Dir, name))
				}
			}
			fromThen := func(name string) bool { return !fromToday(name) }
			return slices.Concat(slices.DeleteFunc(slices.Clone(old), fromToday),
				slices.DeleteFunc(slices.Clone(now), fromThen))
		}
		a.pkg.TestGoFiles, a.pkg.XTestGoFiles = mix(then.TestGoFiles, today.TestGoFiles),
			mix(then.XTestGoFiles, today.XTestGoFiles)
		// A test may embed its data, which must then be today's too.
		maps.DeleteFunc(a.files, func(path, _ string) bool {
			return strings.HasPrefix(path, filepath.Join(then.Dir, "testdata")+string(filepath.Separator))
		})
		attempts = append(attempts, a)
	}
	return attempts
}

// differing names the benchmark functions that both sides have, with other text.
func differing(then, today []benchmark) (names []string) {
	for _, old := range then {
		if slices.ContainsFunc(today,
			func(now benchmark) bool { return now.name == old.name && now.text != old.text }) {
			names = append(names, strings.TrimPrefix(old.name, "Benchmark"))
		}
	}
	return names
}
