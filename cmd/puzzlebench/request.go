package main

import (
	"context"
	"slices"
	"time"

	"puzzlebench/bench/build"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner"
	"puzzlebench/bench/suite"
	"puzzlebench/variants"
)

// puzzlesNamed returns the puzzles that some words name, or all for no words. It is nil if a word names a package.
// A folder that is called like a puzzle is written ./elevator.
func puzzlesNamed(words []string) (puzzles []variants.Puzzle) {
	for _, puzzle := range variants.Puzzles() {
		if len(words) == 0 || slices.Contains(words, puzzle.Name) {
			puzzles = append(puzzles, puzzle)
		}
	}
	if len(puzzles) < len(slices.Compact(slices.Sorted(slices.Values(words)))) {
		return nil
	}
	return puzzles
}

func builtIn(puzzles []variants.Puzzle) *suite.BuiltIn {
	in := &suite.BuiltIn{
		Package: "puzzlebench/bench", Commit: buildCommit(), Root: "puzzlebench/variants", Files: variants.Sources(),
	}
	for _, puzzle := range puzzles {
		in.Folders = append(in.Folders, puzzle.Name)
	}
	return in
}

// completeRequest adds the puzzles where no package is named, and the builds that are asked for.
func (a *app) completeRequest(ctx context.Context, request *suite.Request) (err error) {
	if puzzles := puzzlesNamed(request.Packages); puzzles != nil {
		request.BuiltIn, request.Puzzles = builtIn(puzzles), request.Packages
		request.Packages = []string{request.BuiltIn.Package}
	}
	request.Specs, err = build.Resolve(ctx, request.Packages, request.Against, request.With)
	return err
}

// withAssembly builds what a request names, and keeps the binaries for as long as use takes.
func withAssembly(ctx context.Context, request suite.Request, use func(*suite.Assembly) error) error {
	scratch, remove, err := build.NewScratch(ctx)
	if err != nil {
		return err
	}
	defer remove()
	request.Builder = &build.Builder{Scratch: scratch, Tags: request.Tags, Prepare: request.Prepare}
	assembly, err := suite.Assemble(ctx, request)
	if err != nil {
		return err
	}
	return use(assembly)
}

// inspect builds some packages for a purpose other than measuring them.
func (a *app) inspect(packages []string, tags string, purpose suite.Purpose, use func(*suite.Assembly)) error {
	ctx, stop := interruptible()
	defer stop()
	request := suite.Request{
		Options:    &runner.Options{Started: time.Now(), MemoryLimit: defaultMemoryGiB << 30},
		Invocation: results.Invocation{Packages: packages}, Purpose: purpose,
	}
	request.Layouts, request.Tags = 1, tags
	if err := a.completeRequest(ctx, &request); err != nil {
		return err
	}
	return withAssembly(ctx, request, func(assembly *suite.Assembly) error { use(assembly); return nil })
}
