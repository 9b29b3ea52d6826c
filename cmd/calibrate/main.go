// Calibrate measures how far puzzlebench's runner can be trusted on this machine.
//
// It runs benchmarks whose true ratios are known (package bench/calibration)
// through the puzzlebench command and through plain "go test -count=10", taking
// turns so that both meet the same noise, on an idle machine and with one core
// loaded. Run it from the repository's root with "make calibrate".
package main

import (
	"bufio"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const spinArgument = "spin"

type settings struct {
	command, scratch    string
	trials, plainTrials int
	budget              time.Duration
}

func main() {
	if len(os.Args) == 2 && os.Args[1] == spinArgument {
		spin()
	}
	var s settings
	flag.StringVar(&s.command, "puzzlebench", "bin/puzzlebench", "the command to calibrate")
	flag.IntVar(&s.trials, "trials", 12, "runs of puzzlebench, idle and again loaded, and turns against long runs")
	flag.IntVar(&s.plainTrials, "plain-trials", 2, "runs of go test -count=10 when idle; half as many are made under load")
	flag.DurationVar(&s.budget, "budget", 5*time.Minute, "the budget of a whole run of the puzzles to time; 0 leaves that out")
	flag.Parse()
	if s.trials < 1 || s.plainTrials < 1 || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "calibrate: it takes no arguments, and --trials and --plain-trials must be 1 or more")
		os.Exit(2)
	}
	if err := s.calibrate(); err != nil {
		fmt.Fprintln(os.Stderr, "calibrate:", err)
		os.Exit(1)
	}
}

func (s settings) calibrate() (err error) {
	if s.scratch, err = os.MkdirTemp("", "calibrate-"); err != nil {
		return err
	}
	defer os.RemoveAll(s.scratch)
	var f findings
	if f.idle, err = s.takeTurns("idle", s.plainTrials); err != nil {
		return err
	}
	bases := slices.DeleteFunc(slices.Sorted(maps.Keys(f.idle.plain[0].cases)), func(name string) bool { return !strings.HasSuffix(name, "=base") })
	if f.packageBias, err = s.biases(knownRatios, bases); err != nil {
		return err
	}
	if f.puzzleBias, err = s.biases(puzzles, puzzleCases); err != nil {
		return err
	}
	if f.loaded, err = s.underLoad(); err != nil {
		return err
	}
	if f.budget = s.budget; s.budget > 0 {
		fmt.Fprintln(os.Stderr, "a whole run of the puzzles")
		whole, err := s.paired("--budget", s.budget.String())
		if err != nil {
			return err
		}
		f.wholeRun = whole.wall
	}
	fmt.Print(f.table())
	return nil
}

func (s settings) underLoad() (contest, error) {
	self, err := os.Executable()
	if err != nil {
		return contest{}, err
	}
	load := exec.Command(self, spinArgument)
	leash, err := load.StdinPipe()
	if err != nil {
		return contest{}, err
	}
	if err := load.Start(); err != nil {
		return contest{}, err
	}
	defer func() { _, _ = leash.Close(), load.Wait() }() // it has nothing to report
	return s.takeTurns("loaded", (s.plainTrials+1)/2)
}

// spin keeps one core busy until its input closes, as it does however the parent ends.
func spin() {
	go func() {
		for count := 0; ; count++ {
			_ = count
		}
	}()
	_, _ = bufio.NewReader(os.Stdin).ReadByte()
	os.Exit(0)
}
