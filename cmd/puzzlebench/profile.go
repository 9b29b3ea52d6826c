package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"puzzlebench/bench/naming"
	"puzzlebench/bench/profiler"
	"puzzlebench/bench/runner"
	"puzzlebench/bench/suite"
	"puzzlebench/reports"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/figure"
)

type profileFlags struct {
	out, pkg, against, prepare, tags string
	duration                         time.Duration
	reports.Options
}

func (a *app) profileCommand() *cobra.Command {
	var f profileFlags
	command := &cobra.Command{
		Use:   "profile CASE [CASE]",
		Short: "Show where a case's time goes, line by line, or where two differ",
		Example: `  puzzlebench profile Convert/workload=hardest/variant=dp-map/y=1000000
  puzzlebench profile Lookup/impl=slice/n=128 Lookup/impl=map/n=128 --package ./docs/example
  puzzlebench profile Parse --package . --against main`,
		Args: takes(1, 2),
		RunE: func(command *cobra.Command, names []string) error {
			if !command.Flags().Changed("duration") && (len(names) == 2 || f.against != "") {
				f.duration = 9 * time.Second
			}
			return a.profile(names, f)
		},
	}
	flagGroups(command, flagGroup{"Everyday flags", func(flags *pflag.FlagSet) {
		flags.StringVar(&f.pkg, "package", "", "the `PACKAGE` that has the case (default: the built-in puzzles)")
		flags.StringVar(&f.against, "against", "", "set the working tree against this git `REV`")
		flags.StringVar(&f.out, "out", "", "the `DIR` to write to (default: one in reports/out/profiles)")
	}}, flagGroup{"Other flags", func(flags *pflag.FlagSet) {
		flags.DurationVar(&f.duration, "duration", 5*time.Second,
			"how long to run the case for, at least; each side of a pair takes 9s by default")
		addPrepareFlag(flags, &f.prepare)
		flags.StringVar(&f.tags, "tags", "", "build tags for the package")
		addFormatFlag(flags, &f.Options, "svg", "png")
		addForceFlag(flags, &f.Options)
	}})
	return command
}

func (f profileFlags) check(names []string) error {
	switch {
	case f.duration <= 0:
		return errors.New("--duration must be more than 0, such as 5s")
	case f.prepare != "" && f.against == "":
		return errPrepareAlone
	case f.against != "" && (len(names) == 2 || strings.Contains(f.against, "..")):
		return errors.New("a pair is either two cases, or one case and one revision")
	}
	return f.Validate()
}

func (a *app) profile(names []string, f profileFlags) error {
	if err := f.check(names); err != nil {
		return err
	}
	for i := range names {
		names[i] = strings.TrimPrefix(names[i], "Benchmark")
	}
	out := cmp.Or(f.out, filepath.Join(outFolder, "profiles", profileFolder(names)))
	if err := reports.CheckProfileFolder(out, f.Options); err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	taken, err := a.takeProfiles(ctx, names, f)
	if none, ok := errors.AsType[*suite.NothingFoundError](err); ok {
		return naming.Unknown("case", names[0], none.Functions)
	} else if err != nil {
		return err
	}
	var causes analysis.Causes
	raw := map[string][]byte{}
	for side, result := range taken {
		prefix := reports.SidePrefix(len(taken), side)
		raw[prefix+"cpu.pprof"], raw[prefix+"allocs.pprof"] = result.CPU, result.Allocations
		causes = append(causes, result.Profile)
	}
	text, err := reports.Causes(causes, raw, out, f.Options)
	if err == nil {
		a.print(
			fmt.Sprintf("%s\nProfiles and chart: %s\nThe page: %s\nTo look closer: go tool pprof %s\n",
				text, out, filepath.Join(out, "index.html"), filepath.Join(out, "cpu.pprof")),
		)
	}
	return err
}

// profileFolder names a folder by the values in the cases' names, as in convert-hardest-dp-map-1000.
func profileFolder(names []string) string {
	values := regexp.MustCompile(`/[^/=]*=`).ReplaceAllString(strings.Join(names, " and "), "/")
	return figure.Names{}.New(values, "")
}

func (a *app) takeProfiles(ctx context.Context, names []string, f profileFlags) (taken []profiler.Result, err error) {
	request := suite.Request{Options: &runner.Options{Started: time.Now()}, Profiling: names}
	request.BudgetSeconds, request.Layouts, request.Tags = suite.FullBudget.Seconds(), 1, f.tags
	if f.pkg != "" {
		request.Packages, request.Bench = []string{f.pkg}, suite.FunctionsOf(names)
	}
	if f.against != "" {
		request.Against, request.Prepare = []string{f.against}, f.prepare
	}
	if err := a.completeRequest(ctx, &request); err != nil {
		return nil, err
	}
	err = withAssembly(ctx, request, func(assembly *suite.Assembly) (err error) {
		taken, err = assembly.Profile(ctx, names, f.duration)
		return err
	})
	return taken, err
}
