package runner

import (
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"puzzlebench/bench/results"
)

func describeRun(target Target, options Options) (*results.Run, error) {
	binary, err := os.ReadFile(target.Binary)
	if err != nil {
		return nil, err
	}
	run := &results.Run{
		Format: results.Format, Started: options.Started.UTC().Truncate(time.Second),
		Package: target.Package, Commit: target.Commit, Binary: fmt.Sprintf("%x", sha256.Sum256(binary)),
		Machine: ThisMachine(), Settings: options.Settings, Puzzles: target.Puzzles,
	}
	if info, err := buildinfo.ReadFile(target.Binary); err == nil {
		run.GoVersion = info.GoVersion
	}
	return run, nil
}

// checkSameRun refuses to add samples that would not be comparable with the earlier ones.
func checkSameRun(was, now *results.Run) error {
	var changes []string
	note := func(what, before, after string) {
		if before != after {
			changes = append(changes, fmt.Sprintf("%s was %q, now %q", what, before, after))
		}
	}
	machine := func(m results.Machine) string {
		return fmt.Sprintf("%s, %s/%s, %d cores, GOMAXPROCS=%d", m.CPU, m.OS, m.Arch, m.Cores, m.Procs)
	}
	note("another machine: it", machine(was.Machine), machine(now.Machine))
	note("another binary: its package", was.Package, now.Package)
	note("another binary: its SHA-256", fmt.Sprintf("%.12s", was.Binary), fmt.Sprintf("%.12s", now.Binary))
	note("another plan: --filter", was.Filter, now.Filter)
	note("another plan: --quick", fmt.Sprint(was.Quick), fmt.Sprint(now.Quick))
	note("another plan: --budget", seconds(was.BudgetSeconds).String(), seconds(now.BudgetSeconds).String())
	note("another plan: --rounds", fmt.Sprint(was.Rounds), fmt.Sprint(now.Rounds))
	note("another plan: --seed", fmt.Sprint(was.Seed), fmt.Sprint(now.Seed))
	note("another plan: --tags", was.Tags, now.Tags)
	if len(changes) > 0 {
		return &RefusalError{"cannot resume with " + strings.Join(changes, "; ")}
	}
	return nil
}

// ThisMachine describes the machine that this process runs on.
func ThisMachine() results.Machine {
	return results.Machine{
		OS: runtime.GOOS, Arch: runtime.GOARCH, CPU: strings.Join(strings.Fields(cpuName()), " "),
		Cores: runtime.NumCPU(), Procs: runtime.GOMAXPROCS(0),
	}
}
