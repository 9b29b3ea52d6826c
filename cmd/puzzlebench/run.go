package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/bench/runner"
	"puzzlebench/bench/suite"
	"puzzlebench/reports"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/gate"
)

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "run [PUZZLE... | PACKAGE...] [flags] [-- TEST-FLAG...]",
		Short: "Measure the puzzles, or your own benchmarks, and write the report",
		Example: `  puzzlebench run                                  the built-in puzzles
  puzzlebench run elevator                         one of them
  puzzlebench run ./dedupe                         a problem of your own; see "puzzlebench new"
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
	profiling, err := a.measure(ctx, f, request, folder)
	if ctx.Err() == nil && err != nil || folder.Run == nil || folder.Run.Plan == nil {
		return explain(err, folder)
	}
	return cmp.Or(a.conclude(folder.Dir, f, ctx.Err()), profiling)
}

// measure records the run. A profile that failed is returned apart, since the samples are still worth a report.
func (a *app) measure(ctx context.Context, f *runFlags, request suite.Request, folder *runFolder) (profiling, _ error) {
	progress := newProgress(a.stderr)
	defer progress.end()
	f.Progress = progress.show
	err := withAssembly(ctx, request, func(assembly *suite.Assembly) error {
		if err := assembly.CheckProfilePatterns(); err != nil {
			return err
		}
		if f.comparesBuilds() {
			progress.say(fmt.Sprintf("built in %.1f s", assembly.Run.BuildSeconds))
		}
		if err := folder.link(); err != nil {
			a.warn([]string{fmt.Sprintf("cannot link to the run as the latest (%v); name it in full", err)})
		}
		store.Remember(folder.Folder, f.asked)
		f.Afterwards = assembly.ProfilingTime()
		if err := runner.Run(ctx, assembly.Suite, folder.Folder, f.Options); err != nil {
			return err
		}
		profiling = assembly.StoreProfiles(ctx, folder.Dir)
		return nil
	})
	return profiling, err
}

// explain deals with a run that ended before it could be reported on.
func explain(err error, folder *runFolder) error {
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
	failed, ruling := file.Failed(), gate.Ruling{}
	isGated := len(f.gate.Limits) > 0 && analysis.HasBuilds(file)
	if isGated {
		ruling = f.gate.Judge(analysis.CompareBuilds(file)...)
	}
	err = a.reportRun(file, dir, f.report)
	if err != nil && (interruption != nil || len(failed) > 0 || ruling.Status == gate.Failed) {
		a.tell("no report: " + err.Error())
	}
	switch {
	case interruption != nil:
		a.tell("to go on, run again with --resume --out " + dir)
		return interruption
	case ruling.Status == gate.Failed:
		return a.announce(ruling)
	case len(failed) > 0:
		return checkFailed{
			fmt.Errorf("%d of %d cases failed, the first being %s (%s)", len(failed), len(file.Cells),
				results.JoinNonEmpty(" in ", failed[0].Name, failed[0].Config.Build), failed[0].Outcome.Reason),
		}
	case err != nil || !isGated:
		return err
	}
	return a.announce(ruling)
}

// reportRun writes a run's report. Builds can be compared without a sample, as when a change reaches no benchmark.
func (a *app) reportRun(file *results.File, dir string, options reports.Options) error {
	if !analysis.HasBuilds(file) || analysis.HasSamples(file) {
		return a.report([]*results.File{file}, dir, options)
	}
	text, err := reports.Unmeasured(file, dir, options)
	a.warn(file.Warnings)
	a.print(text)
	return err
}
