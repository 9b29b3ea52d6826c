package suite

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"puzzlebench/bench/build"
	"puzzlebench/bench/naming"
	"puzzlebench/bench/problem"
	"puzzlebench/bench/profiler"
	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/bench/runner"
	"puzzlebench/bench/runner/worker"
)

// withoutProcs matches the processor count of a name that was pasted from go test.
var withoutProcs = regexp.MustCompile(`-\d+$`)

// FunctionsOf returns a pattern for --bench that chooses just the functions of some cases.
func FunctionsOf(names []string) string {
	var patterns []string
	for _, name := range names {
		function, _, _ := strings.Cut(name, "/")
		patterns = append(patterns, worker.Pattern(withoutProcs.ReplaceAllString(function, "")))
	}
	return strings.Join(patterns, "|")
}

// Profile profiles the named cases in each build, side by side.
func (a *Assembly) Profile(ctx context.Context, names []string, each time.Duration) ([]profiler.Result, error) {
	var cases []results.Case
	for _, spec := range a.Specs {
		for _, name := range names {
			c, err := a.find(spec.Name, name)
			if err != nil {
				return nil, err
			}
			cases = append(cases, c)
		}
	}
	return a.profile(ctx, profiler.Options{Duration: each, Assembly: true}, cases...)
}

func (a *Assembly) find(build, name string) (results.Case, error) {
	var names []string
	for _, wanted := range []string{name, withoutProcs.ReplaceAllString(name, "")} {
		for _, c := range a.Cases {
			if c.Build != "" && c.Build != build {
				continue
			}
			if names = append(names, c.Name); c.Name == wanted {
				return c, nil
			}
		}
	}
	what := "case"
	if len(a.Specs) > 1 {
		what = "case in " + build + " called"
	}
	return results.Case{}, naming.Unknown(what, fmt.Sprintf("%.200s", name), names)
}

// CheckProfilePatterns refuses a --profile that matches no case.
func (a *Assembly) CheckProfilePatterns() error {
	var names []string
	for _, c := range a.Cases {
		names = append(names, c.Name)
	}
	for _, pattern := range a.Profiles {
		if !slices.ContainsFunc(names, regexp.MustCompile(pattern).MatchString) {
			return fmt.Errorf("--profile: %w", naming.Unknown("case that matches", pattern, names))
		}
	}
	return nil
}

// profileLength is how long a run profiles a case for: those that were asked for and, in a full run, the ones that
// write-ups use. It is 0 for any other.
func (a *Assembly) profileLength(c results.Case) time.Duration {
	switch {
	case slices.ContainsFunc(a.Profiles, func(p string) bool { return regexp.MustCompile(p).MatchString(c.Name) }):
		return 2 * time.Second
	case c.Profiled && len(a.Specs) == 1 && !a.Quick && a.Filter == "" && (a.WholeCurves || a.Budget() >= FullBudget):
		return 700 * time.Millisecond
	default:
		return 0
	}
}

// ProfilingTime is about what [Assembly.StoreProfiles] takes, as far as the budget is to hold it.
func (a *Assembly) ProfilingTime() (total time.Duration) {
	const withItsPasses, mostOfBudget = 2, 4
	for _, c := range a.Cases {
		total += withItsPasses * a.profileLength(c)
	}
	return min(total, a.Budget()/mostOfBudget)
}

// StoreProfiles adds to a finished run the profiles that it lacks. One that fails is stored with the reason.
func (a *Assembly) StoreProfiles(ctx context.Context, dir string) (failures error) {
	run, err := store.Load(dir, nil)
	if err != nil {
		return err
	}
	profiles := slices.DeleteFunc(run.Profiles, func(p *results.Profile) bool { return p.Failure != "" })
	had, wanting := len(profiles), map[results.Key]bool{}
	for _, cell := range run.Cells {
		wanting[results.KeyOf(cell)] = len(cell.Samples) > 0 && cell.Outcome.Kind == ""
	}
	for _, stored := range profiles {
		wanting[stored.Key] = false
	}
	for _, c := range a.Cases {
		if length := a.profileLength(c); length > 0 && wanting[c.Key] && ctx.Err() == nil {
			a.show("profiling")
			taken, err := a.profile(ctx, profiler.Options{Duration: length}, c)
			if err != nil {
				failures = errors.Join(failures, fmt.Errorf("cannot profile %w", err))
				taken = []profiler.Result{{Profile: &results.Profile{Key: c.Key, Failure: a.Scrub(err.Error())}}}
			}
			if err == nil || ctx.Err() == nil {
				profiles = append(profiles, taken[0].Profile)
			}
		}
	}
	if len(profiles) == had {
		return failures
	}
	return errors.Join(failures, store.SaveProfiles(dir, profiles))
}

func (a *Assembly) profile(ctx context.Context, o profiler.Options, cases ...results.Case) ([]profiler.Result, error) {
	var subjects []profiler.Subject
	for _, c := range cases {
		subject, err := a.subject(ctx, c)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.Name, err)
		}
		subjects = append(subjects, subject)
	}
	o.Scratch, o.Limits, o.Scrub = a.Builder.Scratch, a.Limits(), a.Scrub
	taken, err := profiler.Profile(ctx, subjects, o)
	machine := a.Run.Machine
	for _, result := range taken {
		result.Machine = results.Config{
			OS:   machine.OS,
			Arch: machine.Arch,
			CPU:  machine.CPU,
			Go:   a.Run.GoVersion,
		}.String()
	}
	return taken, err
}

func (a *Assembly) subject(ctx context.Context, c results.Case) (profiler.Subject, error) {
	b := a.built[slices.IndexFunc(a.built, func(b *built) bool { return b.source == runner.SourceOf(c.Key) })]
	subject := profiler.Subject{Key: c.Key, Program: b.Program, Unchanged: b.Unchanged}
	if c.Outcome.Kind != "" {
		return subject, errors.New(c.Outcome.Reason)
	}
	if c.Prepare != nil {
		prepared := c.Prepare(0)
		if prepared.Outcome.Kind != "" {
			return subject, errors.New(prepared.Outcome.Reason)
		}
		subject.Program.Env = slices.Concat(b.Env, prepared.Env)
	}
	if c.Problem != "" {
		subject.TimedIn = "." + problem.TimedIn
	}
	if b.binary == nil {
		subject.Source, subject.Locate = a.BuiltIn.source, func(name string) string { return name }
		return subject, nil
	}
	subject.Source, subject.Locate = b.binary.Source, a.Builder.Locator(ctx, b.binary)
	subject.Decisions = func(ctx context.Context, packages []string) ([]build.Decision, error) {
		asked := strings.Join(packages, " ")
		if b.decisions[asked] == nil { // each asking compiles and links
			found, err := a.Builder.Decisions(ctx, b.binary, packages)
			if err != nil {
				return nil, err
			}
			b.decisions = with(b.decisions, asked, found)
		}
		return b.decisions[asked], nil
	}
	return subject, nil
}
