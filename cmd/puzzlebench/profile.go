package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"puzzlebench/bench"
	"puzzlebench/bench/runner"
	"puzzlebench/internal/naming"
	"puzzlebench/internal/record"
	"puzzlebench/internal/report/publish"
	"puzzlebench/variants"
)

func (a *app) profileCommand() *cobra.Command {
	var out string
	var duration time.Duration
	var options publish.Options
	command := &cobra.Command{
		Use:     "profile CASE",
		Short:   "Profile one built-in case, and chart where its time goes",
		Example: "  puzzlebench profile Convert/workload=hardest/variant=dp-map/y=1000000",
		Args:    takes(1, 1),
		RunE:    func(_ *cobra.Command, args []string) error { return a.profile(args[0], out, duration, options) },
	}
	command.Flags().StringVar(&out, "out", "", "the `DIR` to write to (default: one in reports/out/profiles)")
	command.Flags().DurationVar(&duration, "duration", 5*time.Second, "how long to run the case for, at least")
	addFormatFlag(command.Flags(), &options, "svg", "png")
	return command
}

func (a *app) profile(name, out string, duration time.Duration, options publish.Options) error {
	c, err := a.findCase(name)
	if err != nil {
		return err
	}
	if duration <= 0 {
		return errors.New("--duration must be more than 0, such as 5s")
	}
	if _, err := c.Load(); err != nil {
		return err
	}
	if err := options.Validate(); err != nil {
		return err
	}
	out = cmp.Or(out, filepath.Join(outFolder, "profiles", strings.ToLower(fmt.Sprintf("%s-%s-%s-%d", c.Function, c.Workload, c.Variant, c.Size))))
	if err := os.MkdirAll(out, 0o777); err != nil {
		return fmt.Errorf("cannot write to %s: %w", out, err)
	}
	profiles, err := bench.Profile(c, duration)
	if err != nil {
		return err
	}
	machine := runner.ThisMachine()
	tables, err := publish.Profile(publish.Profiles{
		Case: c.Name(), CPU: profiles.CPU, Allocations: profiles.Allocations,
		Config: record.Config{OS: machine.OS, Arch: machine.Arch, CPU: machine.CPU, Go: runtime.Version()},
	}, out, options)
	if err == nil {
		a.print(fmt.Sprintf("%s\nProfiles and chart: %s\nTo look closer: go tool pprof %s\n", tables, out, filepath.Join(out, "cpu.pprof")))
	}
	return err
}

func (a *app) findCase(name string) (variants.Case, error) {
	var names []string
	for _, puzzle := range a.puzzles {
		for _, c := range puzzle.Cases() {
			if names = append(names, c.Name()); c.Name() == strings.TrimPrefix(name, "Benchmark") {
				return c, nil
			}
		}
	}
	return variants.Case{}, fmt.Errorf("there is no case %.100q; the nearest are %s (list --cases shows all)", name, strings.Join(naming.Nearest(name, names), ", "))
}
