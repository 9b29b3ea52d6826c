package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
)

const plannedRounds = 40

// liveRun is a real run. All its processes carry its folder in their environment, so that strays can be found.
type liveRun struct {
	*testing.T
	dir string
	cmd *exec.Cmd
}

func startRun(t *testing.T) liveRun {
	t.Parallel()
	r := liveRun{T: t, dir: t.TempDir()}
	r.cmd = r.command("puzzlebench", "run", "--out", r.dir, "--filter", "exact.*dp-.*/y=100$", "--rounds",
		fmt.Sprint(plannedRounds), "--format", "svg", "--layouts", "1")
	if err := r.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = r.cmd.Process.Kill(), r.cmd.Wait() })
	r.await("the third round", func() bool { return strings.Contains(r.text(), "# round 3\n") })
	return r
}

func (r liveRun) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = append(cmd.Environ(), "TEST_RUN="+r.dir)
	return cmd
}

func (r liveRun) text() string {
	text, _ := os.ReadFile(filepath.Join(r.dir, "results.txt"))
	return string(text)
}

func (r liveRun) await(what string, done func() bool) {
	r.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatal("gave up waiting for ", what)
		}
	}
}

func (r liveRun) stop(signal syscall.Signal) int {
	if err := r.cmd.Process.Signal(signal); err != nil {
		r.Fatal(err)
	}
	_ = r.cmd.Wait()
	r.await("the children to end", func() bool {
		environments, _ := filepath.Glob("/proc/[0-9]*/environ")
		return !slices.ContainsFunc(environments, func(path string) bool {
			environment, _ := os.ReadFile(path)
			return strings.Contains(string(environment), "TEST_RUN="+r.dir)
		})
	})
	return r.cmd.ProcessState.ExitCode()
}

// expect runs a shell command in which $0 is the run's folder.
func (r liveRun) expect(status int, says, script string) {
	r.Helper()
	cmd := r.command("sh", "-c", script, r.dir)
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status || !strings.Contains(string(output), says) {
		r.Fatalf("%s: status %d, want %d and %q:\n%s", script, cmd.ProcessState.ExitCode(), status, says, output)
	}
}

const resume = `puzzlebench run --resume --format svg --out "$0"`

func (r liveRun) finish() {
	r.Helper()
	before := r.text()
	r.expect(0, "Report: ", resume)
	file, err := store.Load(r.dir, nil)
	if err != nil || len(file.Cells) != 2 || !strings.HasPrefix(r.text(), before[:strings.LastIndex(before, "\n")]) {
		r.Fatalf("earlier samples were changed: %v\n%s", err, r.text())
	}
	controls := 0
	for _, cell := range file.Cells {
		controls += len(cell.Control.Values)
		rounds := cell.Unit(results.TimeUnit).Rounds
		if len(rounds) != plannedRounds || len(slices.Compact(rounds)) != plannedRounds {
			r.Errorf("%s has the rounds %v", cell.Name, rounds)
		}
	}
	if controls != plannedRounds ||
		slices.ContainsFunc(file.Warnings, func(w string) bool { return strings.HasPrefix(w, "results.txt:") }) {
		r.Errorf("%d controls, and the warnings %q", controls, file.Warnings)
	}
}

func TestCtrlCWritesTheReportAndLeavesNoChild(t *testing.T) {
	r := startRun(t)
	if status := r.stop(syscall.SIGINT); status != statusInterrupted {
		t.Errorf("status %d", status)
	}
	r.expect(0, "the run is unfinished", `cat "$0/report.md"`)
	r.finish()
}

func TestAKilledRunResumesPastATornLineAndAFullDisk(t *testing.T) {
	r := startRun(t)
	r.stop(syscall.SIGKILL)
	r.expect(0, "", `printf 'BenchmarkConvert/workload=exact/variant=dp-map/y=100-2\t100\t12' >> "$0/results.txt"`)
	r.expect(statusBadInput, "--resume", fmt.Sprintf("ulimit -f %d; %s", len(r.text())/512+2, resume))
	r.finish()
}

func TestResumeSaysWhatChanged(t *testing.T) {
	r := startRun(t)
	r.stop(syscall.SIGKILL)
	before := r.text()
	r.expect(statusBadInput, "another plan: --seed", resume+" --seed 9")
	r.expect(statusBadInput, "another machine", "GOMAXPROCS=77 "+resume)
	r.expect(statusBadInput, "another binary",
		`cp "$(command -v puzzlebench)" "$0" && echo >> "$0/puzzlebench" && PATH= "$0"/`+resume)
	if r.text() != before {
		t.Error("a refusal changed the results")
	}
}

func TestTwoRunsCannotShareAFolder(t *testing.T) {
	r := startRun(t)
	if err := r.cmd.Process.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	r.expect(statusBadInput, "another run is writing", resume)
	r.expect(statusBadInput, "another run is writing", `puzzlebench run --out "$0"`)
}
