package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"puzzlebench/bench"
	"puzzlebench/bench/runner"
	"puzzlebench/internal/record"
	"puzzlebench/internal/report/publish"
	"puzzlebench/internal/store"
)

const fullBudget, quickBudget, mostRounds = 5 * time.Minute, 45 * time.Second, 10_000

type runFlags struct {
	runner.Options
	report      publish.Options
	out, memory string
	budget      time.Duration
	resume      bool
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "run [PACKAGE]",
		Short: "Measure the puzzles, or a package's benchmarks, and write the report",
		Example: `  puzzlebench run
  puzzlebench run --filter 'Convert.*hardest.*dp-' --budget 1m
  puzzlebench run ./mypackage --baseline map
  puzzlebench run --resume`,
		Args: takes(0, 1),
		RunE: func(command *cobra.Command, args []string) error { return a.run(&f, command.Flags(), args) },
	}
	flags := command.Flags()
	flags.StringVar(&f.out, "out", "", "the `DIR` to write to (default: a new one in reports/out)")
	flags.BoolVar(&f.Quick, "quick", false, "a preview: fewer sizes and rounds, and a budget of 45s")
	flags.DurationVar(&f.budget, "budget", fullBudget, "the wall time to fit the run into")
	flags.IntVar(&f.Rounds, "rounds", 0, "the number of rounds for every case (default: as the budget allows)")
	flags.Uint64Var(&f.Seed, "seed", 1, "the seed of the order in which cases run")
	flags.BoolVar(&f.resume, "resume", false, "go on with the run in --out, or with the latest")
	flags.StringVar(&f.Tags, "tags", "", "build tags for PACKAGE")
	flags.DurationVar(&f.Deadline, "deadline", 0, "end a case that gives no sample for this long (default: from the budget)")
	flags.StringVar(&f.memory, "memory-limit", "4GiB", "end a case that holds more than this `SIZE`; 0 for no limit")
	addFilterFlag(flags, &f.Filter)
	addLayoutFlags(flags, &f.Layout)
	addFormatFlag(flags, &f.report, "svg", "png")
	return command
}

// settle checks the flags, and fills in those not given from the run being resumed.
func (f *runFlags) settle(given *pflag.FlagSet) (err error) {
	if f.Quick && !given.Changed("budget") {
		f.budget = quickBudget
	}
	f.Started, f.BudgetSeconds = time.Now(), f.budget.Seconds()
	if f.MemoryLimit, err = humanize.ParseBytes(f.memory); err != nil {
		return fmt.Errorf("--memory-limit %q is not a size; write one such as 2GiB", f.memory)
	}
	switch {
	case f.budget <= 0:
		return errors.New("--budget must be more than 0, such as 90s or 5m")
	case f.Deadline < 0:
		return errors.New("--deadline must be more than 0, such as 30s")
	case given.Changed("rounds") && (f.Rounds < 1 || f.Rounds > mostRounds):
		return fmt.Errorf("--rounds must be from 1 to %d", mostRounds)
	case f.resume:
		if err := f.inherit(given); err != nil {
			return err
		}
	}
	f.report.Layout = f.Layout
	return f.report.Validate()
}

func (f *runFlags) inherit(given *pflag.FlagSet) error {
	if f.out == "" {
		f.out = latestRun()
	}
	was, err := store.ReadRun(f.out)
	if err != nil {
		return fmt.Errorf("cannot resume: %w", err)
	}
	for name, keep := range map[string]func(){
		"quick": func() { f.Quick = was.Quick }, "budget": func() { f.BudgetSeconds = was.BudgetSeconds }, "rounds": func() { f.Rounds = was.Rounds },
		"seed": func() { f.Seed = was.Seed }, "filter": func() { f.Filter = was.Filter }, "tags": func() { f.Tags = was.Tags },
	} {
		if !given.Changed(name) {
			keep()
		}
	}
	f.Layout = layoutOf(was, f.Layout)
	return nil
}

func (a *app) run(f *runFlags, given *pflag.FlagSet, args []string) (err error) {
	if err := f.settle(given); err != nil {
		return err
	}
	if len(args) == 0 && f.Tags != "" {
		return errors.New("--tags needs a PACKAGE; the puzzles are already built")
	}
	ctx, stop := interruptible()
	defer stop()
	folder, err := openRunFolder(f.out, f.resume)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, folder.finish()) }()
	scratch, err := os.MkdirTemp("", "puzzlebench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	progress := newProgress(a.stderr)
	f.Progress = progress.show
	target, err := a.target(ctx, f, args, scratch)
	if err == nil {
		a.tellUnlessLinked(folder)
		err = runner.Run(ctx, target, folder.Folder, f.Options)
	}
	progress.end()
	switch {
	case folder.Run == nil || folder.Run.Plan == nil, errors.As(err, new(*runner.RefusalError)):
		return err
	case err != nil && ctx.Err() == nil:
		return fmt.Errorf("%w; the samples so far are kept, and --resume --out %s goes on", err, folder.Dir)
	}
	return a.conclude(folder.Dir, f.report, err)
}

func (a *app) tellUnlessLinked(folder *runFolder) {
	if err := folder.link(); err != nil {
		a.warn([]string{fmt.Sprintf("cannot link to the run as the latest (%v); name it in full", err)})
	}
}

func (a *app) target(ctx context.Context, f *runFlags, args []string, scratch string) (target runner.Target, err error) {
	if len(args) == 0 {
		target, err = bench.Target(a.puzzles)
		target.Commit = buildCommit()
	} else if target, err = runner.BuildPackage(ctx, args[0], f.Tags, scratch); err == nil {
		f.Started = time.Now() // the budget is for measuring, not for the compiler
		target.Cases, err = runner.Discover(ctx, target, f.Options)
	}
	if err != nil {
		return target, err
	}
	target.Cases, err = runner.Select(target.Cases, f.Settings)
	return target, err
}

// conclude reports on what a run has recorded, whether it ended or was interrupted.
func (a *app) conclude(dir string, options publish.Options, interruption error) error {
	file, err := store.Load(dir, nil)
	if err != nil {
		return err
	}
	failed := slices.DeleteFunc(slices.Clone(file.Cells), func(c *record.Cell) bool { return c.Outcome.Kind == "" || c.Outcome.Kind == record.Skipped })
	err = a.report([]*record.File{file}, dir, options)
	if err != nil && (interruption != nil || len(failed) > 0) {
		a.tell("no report: " + err.Error())
	}
	switch {
	case interruption != nil:
		a.tell("to go on, run again with --resume --out " + dir)
		return interruption
	case len(failed) > 0:
		return checkFailed{fmt.Errorf("%d of %d cases failed, the first being %s (%s)", len(failed), len(file.Cells), failed[0].Name, failed[0].Outcome.Reason)}
	default:
		return err
	}
}
