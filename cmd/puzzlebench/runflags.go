package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"puzzlebench/bench/results"
	"puzzlebench/bench/runner"
	"puzzlebench/bench/stats"
	"puzzlebench/bench/suite"
	"puzzlebench/reports"
	"puzzlebench/reports/gate"
)

const quickBudget, mostLayouts, defaultMemoryGiB = 45 * time.Second, 200, 4

// runFlags are the flags of run, and what they come to.
type runFlags struct {
	runner.Options
	asked  results.Invocation
	report reports.Options
	out    string
	budget time.Duration
	resume bool
	gate   gate.Gate
}

func (f *runFlags) define(command *cobra.Command) {
	flagGroups(command, flagGroup{"Everyday flags", func(flags *pflag.FlagSet) {
		flags.StringVar(&f.asked.Bench, "bench", "",
			"run only benchmarks that match this `REGEXP`, as go test -bench does")
		flags.DurationVar(&f.budget, "budget", suite.FullBudget,
			"the wall time to take; without it, problems get whole curves, and builds 3s a case each")
		flags.BoolVar(&f.Quick, "quick", false, "a preview: fewer sizes, and a budget of 45s")
		flags.BoolVar(&f.Full, "full", false,
			"measure every workload of the puzzles at every size, and not only the first")
		flags.StringVar(&f.out, "out", "", "the `DIR` to write to (default: a new one in reports/out)")
		flags.BoolVar(
			&f.resume,
			"resume",
			false,
			"go on with the run in --out, or with the latest; a larger --budget extends it",
		)
	}}, flagGroup{"Comparing builds", func(flags *pflag.FlagSet) {
		flags.StringArrayVar(&f.asked.Against, "against", nil,
			"compare the working tree with a git `REV`, or with each commit of A..B")
		flags.StringArrayVar(&f.asked.With, "with", nil, "add the tree under other settings, as `'NAME: SETTING...'`")
		addPrepareFlag(flags, &f.asked.Prepare)
		flags.Float64Var(&f.Within, "within", 100*stats.DefaultWithin,
			"call a difference of up to this `PERCENT` the same")
		addGateFlags(flags, &f.asked.FailAbove, &f.asked.Strict)
		flags.IntVar(&f.Layouts, "layouts", 0,
			"measure over up to `N` orders of the linked code (default: 16, and 48 for builds)")
	}}, flagGroup{"Measuring", func(flags *pflag.FlagSet) {
		addFilterFlag(flags, &f.Filter)
		flags.StringVar(&f.Benchtime, "benchtime", "",
			"the length of a sample, as `100x or 50ms` (default: some milliseconds, or more if a long run disagrees)")
		flags.IntSliceVar(&f.asked.CPU, "cpu", nil, "measure at each GOMAXPROCS of a `LIST` such as 1,2")
		flags.IntVar(&f.Rounds, "rounds", 0,
			"take exactly `N` samples of every case (default: until the comparisons are settled)")
		flags.StringArrayVar(&f.asked.Profiles, "profile", nil,
			"also store a profile of each case that matches this `REGEXP`, for a post")
		flags.StringVar(&f.Tags, "tags", "", "build tags for the packages")
		flags.Uint64Var(&f.Seed, "seed", 1, "the seed of the order in which cases run, and of the layouts")
		flags.DurationVar(&f.Deadline, "deadline", 0,
			"end a case that gives no sample for this long (default: from the budget)")
		flags.StringVar(&f.asked.MemoryLimit, "memory-limit", fmt.Sprint(defaultMemoryGiB, "GiB"),
			"the most `SIZE` that all live benchmarks may hold; 0 for no limit")
	}}, flagGroup{"The report", func(flags *pflag.FlagSet) {
		addLayoutFlags(flags, &f.Layout)
		addFormatFlag(flags, &f.report)
		addForceFlag(flags, &f.report)
	}})
}

// settle checks the flags, and fills in those not given from the run being resumed.
func (f *runFlags) settle(command *cobra.Command, args []string) (err error) {
	given := command.Flags()
	f.asked.Packages, f.asked.Formats = args, f.report.Formats
	if dash := command.ArgsLenAtDash(); dash >= 0 {
		f.asked.Packages = args[:dash]
		if f.asked.TestFlags, err = testFlags(args[dash:]); err != nil {
			return err
		}
	}
	if f.Quick && !given.Changed("budget") {
		f.budget = quickBudget
	}
	f.Started, f.BudgetSeconds, f.WholeCurves = time.Now(), f.budget.Seconds(), !given.Changed("budget")
	if !given.Changed("budget") && !f.Quick {
		f.BudgetSeconds = 0 // it follows from the cases
	}
	if err := f.checkRanges(given); err != nil {
		return err
	}
	if f.Deadline > 0 {
		f.asked.Deadline = f.Deadline.String()
	}
	if f.asked.Dir, err = os.Getwd(); err != nil {
		return err
	}
	if f.resume {
		if err := f.inherit(given); err != nil {
			return err
		}
	}
	return f.parse()
}

func (f *runFlags) checkRanges(given *pflag.FlagSet) error {
	const mostProcs = 1024
	switch {
	case f.budget <= 0:
		return errors.New("--budget must be more than 0, such as 90s or 5m")
	case f.Deadline < 0:
		return errors.New("--deadline must be more than 0, such as 30s")
	case given.Changed("rounds") && (f.Rounds < 1 || f.Rounds > runner.MostRounds):
		return fmt.Errorf("--rounds must be from 1 to %d", runner.MostRounds)
	case !(f.Within > 0 && f.Within <= 100):
		return errors.New("--within must be a percentage above 0, and at most 100")
	case given.Changed("layouts") && f.Layouts != 1 && (f.Layouts < stats.FewestSamples || f.Layouts > mostLayouts):
		return fmt.Errorf("--layouts must be 1, or from %d to %d: each layout counts as one sample",
			stats.FewestSamples, mostLayouts)
	case slices.ContainsFunc(f.asked.CPU, func(n int) bool { return n < 1 || n > mostProcs }):
		return fmt.Errorf("--cpu takes counts from 1 to %d, such as 1,2", mostProcs)
	}
	f.asked.CPU = slices.Compact(slices.Sorted(slices.Values(f.asked.CPU)))
	return nil
}

// parse reads the flags that are kept as text.
func (f *runFlags) parse() (err error) {
	if f.MemoryLimit, err = humanize.ParseBytes(f.asked.MemoryLimit); err != nil {
		return fmt.Errorf("--memory-limit %q is not a size; write one such as 2GiB", f.asked.MemoryLimit)
	}
	f.Deadline, _ = time.ParseDuration(f.asked.Deadline) // 0 if there is none
	f.gate.Strict = f.asked.Strict
	if f.gate.Limits, err = gate.ParseLimits(f.asked.FailAbove); err != nil {
		return err
	}
	if percent, gated := f.gate.Limits[results.TimeUnit]; gated {
		f.Limit = 1 + percent/100
	}
	if _, err := regexp.Compile(f.Filter); err != nil {
		return fmt.Errorf("--filter: %w", err)
	}
	for _, pattern := range f.asked.Profiles {
		if _, err := regexp.Compile(pattern); err != nil {
			return fmt.Errorf("--profile: %w", err)
		}
	}
	_, _, benchtimeErr := runner.ParseBenchtime(f.Benchtime)
	_, benchErr := suite.BenchMatcher(f.asked.Bench)
	f.report.Layout, f.report.Formats = f.Layout, f.asked.Formats
	switch puzzles := len(f.asked.Packages) == 0; {
	case f.Full && f.Quick:
		return errors.New("--full takes every case and --quick a few; choose one")
	case len(f.gate.Limits) > 0 && !f.comparesBuilds():
		return errors.New("--fail-above needs builds to compare; add --against or --with")
	case f.gate.Strict && len(f.gate.Limits) == 0:
		return errStrictAlone
	case f.asked.Prepare != "" && len(f.asked.Against) == 0:
		return errPrepareAlone
	case puzzles && !f.comparesBuilds() && f.Layouts <= 1 && f.Tags != "":
		return errors.New("--tags needs a PACKAGE; the puzzles are already built")
	case puzzles && len(f.asked.TestFlags) > 0:
		return errors.New("flags after -- need a PACKAGE; the puzzles take none")
	}
	return cmp.Or(benchtimeErr, benchErr, f.report.Validate())
}

func (f *runFlags) comparesBuilds() bool { return len(f.asked.Against)+len(f.asked.With) > 0 }

// testFlags spells go test's own flags as a test binary wants them.
func testFlags(words []string) ([]string, error) {
	instead := map[string]string{
		"bench":     "--bench",
		"benchtime": "--benchtime",
		"count":     "--rounds",
		"cpu":       "--cpu",
		"tags":      "--tags",
		"timeout":   "--deadline",
	}
	var flags []string
	for _, word := range words {
		name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimLeft(word, "-"), "test."), "=")
		switch {
		case !strings.HasPrefix(word, "-"):
		case instead[name] != "":
			return nil, fmt.Errorf("%s cannot follow --; use %s before it", word, instead[name])
		case name == "run" || name == "skip":
			return nil, fmt.Errorf("%s cannot follow --; tests are never run, and --bench chooses the benchmarks", word)
		case name == "args" || name == "benchmem" || name == "v": // nothing, or always on
			continue
		case name == "short" || name == "failfast" || name == "fullpath":
			word = "-test." + strings.TrimPrefix(strings.TrimLeft(word, "-"), "test.")
		}
		flags = append(flags, word)
	}
	return flags, nil
}

var errPrepareAlone = errors.New("--prepare runs in a revision's checkout, so it needs --against")

func addPrepareFlag(flags *pflag.FlagSet, command *string) {
	flags.StringVar(
		command,
		"prepare",
		"",
		"a shell `COMMAND` to run in each revision's checkout, as for generated files",
	)
}
