package build

import (
	"bytes"
	"context"
	"encoding/json"
	gobuild "go/build"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"puzzlebench/bench/problem"
	"puzzlebench/bench/results"
)

// Package is a package with test files or a problem.
type Package struct {
	ImportPath, Dir, Name                 string
	GoFiles, CgoFiles                     []string
	TestGoFiles                           []string
	XTestGoFiles                          []string
	EmbedFiles                            []string
	TestEmbedPatterns, XTestEmbedPatterns []string
	Deps, TestImports, XTestImports       []string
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
	if err := b.enter(ctx, spec); err != nil {
		return nil, err
	}
	var packages []Package
	for _, pattern := range patterns {
		from, within := locate(pattern)
		if !exists(spec.at(from)) {
			continue
		}
		listed, err := b.list(ctx, spec, from, within)
		if err != nil {
			return nil, err
		}
		for _, p := range listed {
			known := slices.ContainsFunc(packages, func(other Package) bool { return other.ImportPath == p.ImportPath })
			if !known && (len(p.testFiles()) > 0 || HasWork(p)) {
				packages = append(packages, p)
			}
		}
	}
	return packages, nil
}

// list runs go list where a build has a folder of the working tree.
func (b *Builder) list(ctx context.Context, spec *Spec, from, pattern string) (packages []Package, err error) {
	const fields = "ImportPath,Dir,Name,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles," +
		"EmbedFiles,TestEmbedPatterns,XTestEmbedPatterns,Deps,TestImports,XTestImports"
	flags, _ := b.flags(spec, nil) // with no overlay it cannot fail
	if spec.Commit != "" {         // the package may not be there yet
		flags = append(flags, "-e")
	}
	if err := spec.linkSurroundings(ctx, from); err != nil {
		return nil, err
	}
	args := slices.Concat([]string{"list", "-json=" + fields}, flags, []string{"--", pattern})
	listing, err := b.goCommand(spec, spec.at(from)).run(ctx, "go", args...)
	for decoder := json.NewDecoder(bytes.NewReader(listing)); err == nil && decoder.More(); {
		p := Package{From: spec.at(from)}
		err = decoder.Decode(&p)
		packages = append(packages, p)
	}
	return packages, err
}

// benchmarksOf returns the benchmark functions, without their prefix, in a package's test files through an overlay.
func benchmarksOf(p Package, files overlay) (names []string) {
	for _, name := range p.testFiles() {
		text, _ := os.ReadFile(files.resolve(filepath.Join(p.Dir, name))) // the compiler will say what is wrong
		names = append(names, benchmarksIn(text)...)
	}
	return names
}

// benchmarksIn goes by tokens alone, so it also reads what a newer Go accepts and this one's parser does not.
func benchmarksIn(text []byte) (names []string) {
	var words scanner.Scanner
	words.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
	for previous := token.ILLEGAL; previous != token.EOF; {
		_, kind, word := words.Scan()
		if previous == token.FUNC && kind == token.IDENT && isBenchmark(word) {
			names = append(names, strings.TrimPrefix(word, "Benchmark"))
		}
		previous = kind
	}
	return names
}

func isBenchmark(name string) bool {
	rest, found := strings.CutPrefix(name, "Benchmark")
	first, _ := utf8.DecodeRuneInString(rest)
	return found && !unicode.IsLower(first)
}

// Functions returns the names, without their prefix, of the benchmark functions that a package has.
func Functions(p Package) []string { return benchmarksOf(p, nil) }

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

// HasWork reports whether a package has benchmarks or directives. A mistaken directive is an error of the build.
func HasWork(p Package) bool {
	declared, err := problemOf(p, nil)
	return declared != nil || err != nil || len(Functions(p)) > 0
}
