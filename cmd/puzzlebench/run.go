package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"puzzlebench/bench"
	"puzzlebench/bench/build"
	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/bench/runner"
	"puzzlebench/bench/suite"
	"puzzlebench/reports"
)

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "run [PACKAGE...] [flags] [-- TEST-FLAG...]",
		Short: "Measure the puzzles, or your own benchmarks, and write the report",
		Example: `  puzzlebench run                                  the built-in puzzles
  puzzlebench run ./mypackage --bench Lookup       variants within one build
  puzzlebench run ./... --against main             did my change help?
  puzzlebench run . --with 'v3: GOAMD64=v3'        does a setting?
  puzzlebench run --resume`,
		RunE: func(command *cobra.Command, args []string) error {
			if err := f.settle(command, args); err != nil {
				return err
			}
			return a.run(&f)
		},
	}
	f.define(command)
	return command
}

func (a *app) run(f *runFlags) (err error) {
	ctx, stop := interruptible()
	defer stop()
	if f.resume { // the packages are named from where the run began
		if err := os.Chdir(f.asked.Dir); err != nil {
			return fmt.Errorf("cannot resume: %w", err)
		}
	}
	request := suite.Request{Options: &f.Options, Invocation: f.asked}
	if err := a.completeRequest(ctx, &request); err != nil {
		return err
	}
	folder, err := openRunFolder(f.out, f.resume)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, folder.finish()) }()
	if err := reports.CheckFolder(folder.Dir, f.report, f.comparesBuilds()); err != nil {
		return err
	}
	err = a.measure(ctx, f, request, folder)
	if ctx.Err() == nil && err != nil || folder.Run == nil || folder.Run.Plan == nil {
		return a.explain(err, f, folder)
	}
	return a.conclude(folder.Dir, f, ctx.Err())
}

// completeRequest adds the puzzles where no package is named, and the builds that are asked for.
func (a *app) completeRequest(ctx context.Context, request *suite.Request) (err error) {
	if len(request.Packages) == 0 {
		puzzles, err := bench.Target(a.puzzles)
		if err != nil {
			return err
		}
		puzzles.Commit = buildCommit()
		request.Known, request.Packages = &puzzles, []string{puzzles.Package}
	}
	request.Specs, err = build.Resolve(ctx, request.Packages, request.Against, request.With)
	return err
}

func (a *app) measure(ctx context.Context, f *runFlags, request suite.Request, folder *runFolder) error {
	scratch, err := os.MkdirTemp("", "puzzlebench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	progress := newProgress(a.stderr)
	defer progress.end()
	f.Progress, request.Builder = progress.show, &build.Builder{Scratch: scratch, Tags: f.Tags}

	cases, built, err := assemble(ctx, request, f.needsGo())
	if err != nil {
		return err
	}
	cases.Run.Invocation = publishable(f.asked)
	if f.comparesBuilds() {
		progress.say(fmt.Sprintf("built in %.1f s", cases.Run.BuildSeconds))
	}
	if err := folder.link(); err != nil {
		a.warn([]string{fmt.Sprintf("cannot link to the run as the latest (%v); name it in full", err)})
	}
	store.Remember(folder.Folder, f.asked)
	if folder.Run != nil { // a refusal should not wait for profiles
		if err := runner.CheckSameRun(folder.Run, cases.Run); err != nil {
			return err
		}
	}
	profiles, err := takeProfiles(ctx, cases, built, request, folder.Dir)
	if err != nil {
		return err
	}
	err = runner.Run(ctx, cases, folder.Folder, f.Options)
	if len(profiles) > 0 && (err == nil || ctx.Err() != nil && folder.Run != nil && folder.Run.Plan != nil) {
		err = errors.Join(err, store.SaveProfiles(folder.Dir, profiles))
	}
	return err
}

// assemble builds what a request names, unless this very program holds it.
func assemble(ctx context.Context, request suite.Request, needsGo bool) (runner.Suite, []*suite.Built, error) {
	if needsGo {
		cases, built, err := suite.Assemble(ctx, request)
		if err != nil && request.Known != nil && cases.Run.Package == "" && ctx.Err() == nil {
			err = errors.New(
				"building the puzzles anew needs Go and puzzlebench's own repository; for your own code, " +
					"name a package",
			)
		}
		return cases, built, err
	}
	puzzles := *request.Known
	var err error
	if puzzles.Cases, err = suite.Select(puzzles.Cases, request.Settings, request.Bench); err != nil {
		return runner.Suite{}, nil, err
	}
	cases, err := suite.OfTarget(ctx, puzzles, *request.Options, request.CPU)
	return cases, nil, err
}

// explain deals with a run that ended before it could be reported on.
func (a *app) explain(err error, f *runFlags, folder *runFolder) error {
	if identical, ok := errors.AsType[*suite.IdenticalError](err); ok {
		text, err := reports.Identical(identical.Run, f.out, f.report)
		a.print(text)
		return err
	}
	if _, refused := errors.AsType[*runner.RefusalError](err); refused || folder.Run == nil || folder.Run.Plan == nil {
		return err
	}
	return fmt.Errorf("%w; the samples so far are kept, and --resume --out %s goes on", err, folder.Dir)
}

// conclude reports on what a run has recorded, whether it ended or was interrupted.
func (a *app) conclude(dir string, f *runFlags, interruption error) error {
	file, err := store.Load(dir, nil)
	if err != nil {
		return err
	}
	failed := slices.DeleteFunc(slices.Clone(file.Cells),
		func(c *results.Cell) bool { return c.Outcome.Kind == "" || c.Outcome.Kind == results.Skipped })
	err = a.report([]*results.File{file}, dir, f.report)
	if err != nil && (interruption != nil || len(failed) > 0) {
		a.tell("no report: " + err.Error())
	}
	switch {
	case interruption != nil:
		a.tell("to go on, run again with --resume --out " + dir)
		return interruption
	case len(failed) > 0:
		return checkFailed{
			fmt.Errorf("%d of %d cases failed, the first being %s (%s)",
				len(failed), len(file.Cells), failed[0].Name, failed[0].Outcome.Reason),
		}
	case err != nil || len(f.gate) == 0:
		return err
	}
	return judged(f.gate.OfRun(file))
}
