package build

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// attempt is a way to compile a revision's package.
type attempt struct {
	pkg   Package
	files overlay
}

// withTodaysBenchmarks returns a revision's package with all of today's test files. A test may use what
// the revision lacks, so it then returns the package with just those of them that hold benchmarks.
// An overlay is safe for these, since the go command opens them itself.
func withTodaysBenchmarks(then, today Package) []attempt {
	holdsBenchmarks := map[string]bool{}
	for _, b := range slices.Concat(benchmarksOf(today, nil), benchmarksOf(then, nil)) {
		holdsBenchmarks[b.file] = true
	}
	var attempts []attempt
	for _, fromToday := range []func(string) bool{
		func(string) bool { return true },
		func(name string) bool { return holdsBenchmarks[name] },
	} {
		a := attempt{then, embeddedByTests(then, today)}
		for _, name := range then.testFiles() {
			if fromToday(name) {
				a.files[filepath.Join(then.Dir, name)] = ""
			}
		}
		mix := func(old, now []string) []string {
			names := slices.DeleteFunc(slices.Clone(old), fromToday)
			for _, name := range now {
				if fromToday(name) {
					a.files[filepath.Join(then.Dir, name)], names = filepath.Join(today.Dir, name), append(names, name)
				}
			}
			return names
		}
		a.pkg.TestGoFiles = mix(then.TestGoFiles, today.TestGoFiles)
		a.pkg.XTestGoFiles = mix(then.XTestGoFiles, today.XTestGoFiles)
		attempts = append(attempts, a)
	}
	return attempts
}

// embeddedByTests gives a revision the data that today's tests embed, unless its own code embeds that too.
func embeddedByTests(then, today Package) overlay {
	files := overlay{}
	for _, pattern := range slices.Concat(today.TestEmbedPatterns, today.XTestEmbedPatterns) {
		matches, _ := filepath.Glob(filepath.Join(today.Dir, strings.TrimPrefix(pattern, "all:")))
		for _, match := range matches {
			_ = filepath.WalkDir(match, func(path string, entry fs.DirEntry, err error) error { // the compiler will say
				name, _ := filepath.Rel(today.Dir, path)
				if err == nil && !entry.IsDir() && !slices.Contains(then.EmbedFiles, filepath.ToSlash(name)) {
					files[filepath.Join(then.Dir, name)] = path
				}
				return err
			})
		}
	}
	return files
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
