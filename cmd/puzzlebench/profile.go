package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"puzzlebench/bench/build"
	"puzzlebench/bench/profiler"
	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/bench/runner"
	"puzzlebench/bench/runner/worker"
	"puzzlebench/bench/suite"
	"puzzlebench/reports"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/figure"
)

type profileFlags struct {
	out, pkg, against, tags string
	duration                time.Duration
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
	scratch, err := os.MkdirTemp("", "puzzlebench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	options := runner.Options{
		Started:  time.Now(),
		Settings: results.Settings{BudgetSeconds: suite.FullBudget.Seconds(), Layouts: 1},
	}
	request := suite.Request{
		Options:   &options,
		Builder:   &build.Builder{Scratch: scratch, Tags: f.tags},
		Profiling: true,
	}
	subjects, run, err := a.subjects(ctx, names, f, request)
	if err != nil {
		return err
	}
	taken, err := profiler.Profile(ctx, subjects,
		profiler.Options{Duration: f.duration, Scratch: scratch, Limits: runner.Limits(options, true), Assembly: true})
	if err != nil {
		return err
	}
	var causes analysis.Causes
	raw := map[string][]byte{}
	for side, result := range taken {
		prefix := reports.SidePrefix(len(taken), side)
		raw[prefix+"cpu.pprof"], raw[prefix+"allocs.pprof"] = result.CPU, result.Allocations
		result.Machine, causes = machineOf(run), append(causes, result.Profile)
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

func machineOf(run *results.Run) string {
	return analysis.Machine(
		results.Config{OS: run.Machine.OS, Arch: run.Machine.Arch, CPU: run.Machine.CPU, Go: run.GoVersion},
	)
}

// subjects builds what is needed, and finds the named cases in each build.
func (a *app) subjects(
	ctx context.Context,
	names []string,
	f profileFlags,
	request suite.Request,
) (subjects []profiler.Subject, _ *results.Run, err error) {
	var functions []string
	if f.pkg != "" {
		for _, name := range names { // only the cases' own functions are run to find them
			function, _, _ := strings.Cut(name, "/")
			functions = append(functions, worker.Pattern(withoutProcs.ReplaceAllString(function, "")))
		}
		request.Packages, request.Bench = []string{f.pkg}, strings.Join(functions, "|")
	}
	if f.against != "" {
		request.Against = []string{f.against}
	}
	if err := a.completeRequest(ctx, &request); err != nil {
		return nil, nil, err
	}
	cases, built, err := assemble(ctx, request, f.pkg+f.against != "")
	if none, ok := errors.AsType[*suite.NothingFoundError](err); ok {
		return nil, nil, figure.Unknown("case", names[0], none.Functions)
	} else if err != nil {
		return nil, nil, err
	}
	for _, spec := range request.Specs {
		for _, name := range names {
			c, err := findCase(cases.Cases, spec.Name, name)
			if err != nil {
				return nil, nil, err
			}
			subject, err := suite.Subject(cases, built, request, c)
			if err != nil {
				return nil, nil, err
			}
			subjects = append(subjects, subject)
		}
	}
	return subjects, cases.Run, nil
}

// withoutProcs matches the processor count of a name that was pasted from go test.
var withoutProcs = regexp.MustCompile(`-\d+$`)

func findCase(cases []runner.Case, build, name string) (runner.Case, error) {
	var names []string
	for _, wanted := range []string{name, withoutProcs.ReplaceAllString(name, "")} {
		for _, c := range cases {
			if c.Build != "" && c.Build != build {
				continue
			}
			names = append(names, c.Name)
			if c.Name == wanted {
				return c, nil
			}
		}
	}
	what := "case"
	if cases[0].Build != "" {
		what = "case in " + build + " called"
	}
	return runner.Case{}, figure.Unknown(what, fmt.Sprintf("%.200s", name), names)
}

// takeProfiles returns the profiles that a run is to store: those it has, and those that it still lacks.
func takeProfiles(
	ctx context.Context,
	cases runner.Suite,
	built []*suite.Built,
	request suite.Request,
	dir string,
) ([]*results.Profile, error) {
	const ofAsked, ofStudies = 2 * time.Second, 800 * time.Millisecond
	profiles, err := store.ReadProfiles(dir)
	if err != nil {
		return nil, err
	}
	for _, c := range cases.Cases {
		options := profiler.Options{
			Duration: ofAsked,
			Scratch:  request.Builder.Scratch,
			Limits:   runner.Limits(*request.Options, true),
		}
		asked := slices.ContainsFunc(request.Profiles,
			func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(c.Name) })
		if !asked {
			options.Duration = ofStudies
		}
		wholeRun := built == nil && !request.Quick && request.Filter+request.Bench == "" &&
			runner.Budget(*request.Options) >= suite.FullBudget
		if !asked && (!c.Profiled || !wholeRun) ||
			slices.ContainsFunc(profiles, func(p *results.Profile) bool { return p.Key == c.Key }) {
			continue
		}
		request.Progress(runner.Progress{Stage: "profiling"})
		// A case that cannot run is the session's to record.
		if subject, err := suite.Subject(cases, built, request, c); err == nil {
			if taken, err := profiler.Profile(ctx, []profiler.Subject{subject}, options); err == nil {
				taken[0].Machine, profiles = machineOf(cases.Run), append(profiles, taken[0].Profile)
			}
		}
	}
	return profiles, ctx.Err()
}
