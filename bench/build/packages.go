package build

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	gobuild "go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"puzzlebench/bench/problem"
	"puzzlebench/bench/results"
	"puzzlebench/bench/results/source"
)

// Package is a package with test files or a problem.
type Package struct {
	ImportPath, Dir, Name                 string
	GoFiles, CgoFiles                     []string
	TestGoFiles                           []string
	XTestGoFiles                          []string
	EmbedFiles                            []string
	TestEmbedPatterns, XTestEmbedPatterns []string
	// From is where the go command is run for it.
	From string
}

func (p Package) testFiles() []string { return slices.Concat(p.TestGoFiles, p.XTestGoFiles) }

// locate says where to run the go command for a pattern.
// A folder is listed from within, so it may be a module of its own.
func locate(pattern string) (dir, within string) {
	folder, all := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
	sources, _ := filepath.Glob(filepath.Join(folder, "*.go"))
	// A bare word is an import path, unless a folder of that name holds Go code.
	isPath := gobuild.IsLocalImport(folder) || filepath.IsAbs(folder) || len(sources) > 0
	dir, within = ".", pattern
	if info, err := os.Stat(folder); isPath && err == nil && info.IsDir() {
		dir, within = folder, "."
		if all {
			within = "./..."
		}
	}
	// An overlay names files by their real paths.
	if absolute, err := filepath.Abs(dir); err == nil {
		dir, _ = filepath.EvalSymlinks(absolute)
	}
	return dir, within
}

// List returns the packages that patterns name in a build, leaving out those with neither test files nor a problem.
func (b *Builder) List(ctx context.Context, spec *Spec, patterns []string) ([]Package, error) {
	flags, err := b.flags(spec, nil)
	if err = cmp.Or(err, b.enter(ctx, spec)); err != nil {
		return nil, err
	}
	if spec.Commit != "" { // the package may not be there yet
		flags = append(flags, "-e")
	}
	var packages []Package
	for _, pattern := range patterns {
		from, within := locate(pattern)
		if !exists(spec.at(from)) {
			continue
		}
		if err := spec.linkSurroundings(ctx, from); err != nil {
			return nil, err
		}
		const fields = "ImportPath,Dir,Name,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles," +
			"EmbedFiles,TestEmbedPatterns,XTestEmbedPatterns"
		from = spec.at(from)
		args := slices.Concat([]string{"list", "-json=" + fields}, flags, []string{"--", within})
		listing, err := b.goCommand(spec, from).run(ctx, "go", args...)
		if err != nil {
			return nil, err
		}
		for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
			p := Package{From: from}
			if err := decoder.Decode(&p); err != nil {
				return nil, err
			}
			known := slices.ContainsFunc(packages, func(other Package) bool { return other.ImportPath == p.ImportPath })
			// A mistaken directive is an error of the build.
			if declared, err := problemOf(p, nil); !known && (len(p.testFiles()) > 0 || declared != nil || err != nil) {
				packages = append(packages, p)
			}
		}
	}
	return packages, nil
}

// benchmark is a Benchmark function.
type benchmark struct {
	name, file, text string
}

// benchmarksOf reads a package's test files through an overlay. What does not parse is left to the compiler.
func benchmarksOf(p Package, files overlay) (found []benchmark) {
	for _, name := range p.testFiles() {
		text, _ := os.ReadFile(files.resolve(filepath.Join(p.Dir, name)))
		for _, d := range source.Parse(name, text) {
			if d.Function != nil && d.Function.Recv == nil && isBenchmark(d.Name) {
				found = append(found, benchmark{d.Name, name, d.Code})
			}
		}
	}
	return found
}

func isBenchmark(name string) bool {
	rest, found := strings.CutPrefix(name, "Benchmark")
	first, _ := utf8.DecodeRuneInString(rest)
	return found && !unicode.IsLower(first)
}

// Functions returns the names, without their prefix, of the benchmark functions that a package has.
func Functions(p Package) (names []string) {
	for _, b := range benchmarksOf(p, nil) {
		names = append(names, strings.TrimPrefix(b.name, "Benchmark"))
	}
	return names
}

// Fingerprints adds a package's Go files to sums, by their names, so that a post can notice an edit.
func Fingerprints(p Package, sums map[string][]string) {
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles, p.TestGoFiles, p.XTestGoFiles) {
		if text, err := os.ReadFile(filepath.Join(p.Dir, name)); err == nil {
			sums[name] = append(sums[name], results.Fingerprint(text))
		}
	}
}

// problemOf reads a package's directives through an overlay. It returns nil if there are none.
func problemOf(p Package, files overlay) (*problem.Declared, error) {
	var all []problem.File
	here, _ := os.Getwd()
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles, p.testFiles()) {
		path := filepath.Join(p.Dir, name)
		text, _ := os.ReadFile(files.resolve(path)) // the compiler will say what is wrong
		if shorter, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(shorter) {
			path = shorter
		}
		all = append(all, problem.File{Path: path, Text: text})
	}
	return problem.Read(all)
}

// HasWork reports whether a package has benchmarks or directives.
func HasWork(p Package) bool {
	declared, err := problemOf(p, nil)
	return declared != nil || err != nil || len(Functions(p)) > 0
}
