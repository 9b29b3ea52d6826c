package main

import (
	"context"

	"puzzlebench/bench"
	"puzzlebench/bench/build"
	"puzzlebench/bench/suite"
)

// completeRequest adds the puzzles where no package is named, and the builds that are asked for.
func (a *app) completeRequest(ctx context.Context, request *suite.Request) (err error) {
	if len(request.Packages) == 0 {
		request.BuiltIn = bench.Catalogue(a.puzzles)
		request.BuiltIn.Commit, request.Packages = buildCommit(), []string{request.BuiltIn.Package}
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
