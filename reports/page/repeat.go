package page

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

func repeat(run *results.Run) string {
	command := "puzzlebench run"
	asked := run.Invocation
	if len(run.Problems) == 0 && len(asked.Packages) == 0 {
		asked.Packages = []string{run.Package}
	}
	for _, pkg := range asked.Packages {
		command += " " + shellquote.Join(pkg)
	}
	for _, revision := range asked.Against {
		command += " --against " + shellquote.Join(revision)
	}
	for _, build := range asked.With {
		command += " --with " + shellquote.Join(build)
	}
	if run.Quick {
		command += " --quick"
	}
	if run.Full {
		command += " --full"
	}
	within := ""
	if run.Within > 0 && run.Within != 100*stats.DefaultWithin {
		within = fmt.Sprint(run.Within)
	}
	for _, flag := range [][2]string{
		{"budget", time.Duration(run.BudgetSeconds * float64(time.Second)).String()},
		{"seed", fmt.Sprint(run.Seed)},
		{"filter", run.Filter},
		{"rounds", strings.TrimLeft(fmt.Sprint(run.Rounds), "0")},
		{"tags", run.Tags},
		{"x", run.Layout.X},
		{"series", run.Layout.Series},
		{"baseline", run.Layout.Baseline},
		{"name", run.Layout.Name},
		{"bench", asked.Bench},
		{"benchtime", run.Benchtime},
		{"layouts", strings.TrimLeft(fmt.Sprint(run.Layouts), "0")},
		{"cpu", strings.ReplaceAll(strings.Trim(fmt.Sprint(asked.CPU), "[]"), " ", ",")},
		{"within", within},
	} {
		if flag[1] != "" {
			command += " --" + flag[0] + " " + shellquote.Join(flag[1])
		}
	}
	about := fmt.Sprintf("Run on %s with %s, commit %s, GOMAXPROCS=%d",
		run.Started.Format(time.DateOnly), run.GoVersion, cmp.Or(run.Commit, "unknown"), run.Machine.Procs)
	if run.Dirty {
		about += ", with uncommitted changes"
	}
	for _, name := range slices.Sorted(maps.Keys(run.Environment)) {
		about += ", " + name + "=" + run.Environment[name]
	}
	for i, flag := range asked.TestFlags {
		if i == 0 {
			command += " --"
		}
		command += " " + shellquote.Join(flag)
	}
	return "# " + strings.Join(strings.Fields(about), " ") + "\n" + command
}
