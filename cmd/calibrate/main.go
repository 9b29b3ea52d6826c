// Calibrate measures how far puzzlebench's runner can be trusted on this machine.
//
// It runs benchmarks whose true ratios are known through the puzzlebench command and through
// plain go test, taking turns so that both meet the same noise, and prints a table of
// targets. Run it from the repository's root with "make calibrate".
package main

import (
	"bufio"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const spinArgument = "spin"

// calibration is the settings, and the table so far.
type calibration struct {
	command, scratch          string
	trials, runs, plainTrials int
	budget                    time.Duration
	keep, pairs               string
	table
}

func main() {
	if len(os.Args) == 2 && os.Args[1] == spinArgument {
		spin()
	}
	var c calibration
	flag.StringVar(&c.command, "puzzlebench", "bin/puzzlebench", "the command to calibrate")
	flag.IntVar(&c.trials, "trials", 8, "runs of each kind of work, and turns against long runs")
	flag.IntVar(&c.runs, "runs", 20, "comparisons of two commits")
	flag.IntVar(&c.plainTrials, "plain-trials", 2, "runs of go test beside each set of trials")
	flag.DurationVar(&c.budget, "budget", 5*time.Minute, "the budget of a whole run of the puzzles; 0 leaves that out")
	flag.StringVar(&c.keep, "keep", "", "a folder in which to keep that run")
	flag.StringVar(&c.pairs, "pairs", "", "hold against long runs only the pairs whose name has this text")
	only := flag.String("only", "quiet,loaded,long,commits,puzzles", "the parts to run")
	flag.Parse()
	if c.trials < 1 || c.runs < 1 || c.plainTrials < 1 || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr,
			"calibrate: it takes no arguments, and --trials, --runs and --plain-trials must be 1 or more")
		os.Exit(2)
	}
	if err := c.run(strings.Split(*only, ",")); err != nil {
		fmt.Fprintln(os.Stderr, "calibrate:", err)
		os.Exit(1)
	}
}

func (c *calibration) run(only []string) (err error) {
	parts := map[string]func() error{
		"quiet": func() error { return c.contest("", 5) }, "loaded": c.underLoad,
		"long": c.againstLongRuns, "commits": c.commits, "puzzles": c.wholeRun,
	}
	for _, name := range only {
		if parts[name] == nil {
			return fmt.Errorf("there is no part %q; choose from %s",
				name, strings.Join(slices.Sorted(maps.Keys(parts)), ", "))
		}
	}
	if c.command, err = filepath.Abs(c.command); err != nil {
		return err
	}
	if c.scratch, err = os.MkdirTemp("", "calibrate-"); err != nil {
		return err
	}
	defer os.RemoveAll(c.scratch)
	defer func() { fmt.Print(c.String()) }()
	for _, name := range only {
		fmt.Fprintln(os.Stderr, "calibrating:", name)
		if err := parts[name](); err != nil {
			return err
		}
	}
	return nil
}

func (c *calibration) underLoad() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	load := exec.Command(self, spinArgument)
	leash, err := load.StdinPipe()
	if err != nil {
		return err
	}
	if err := load.Start(); err != nil {
		return err
	}
	defer func() { _, _ = leash.Close(), load.Wait() }() // it has nothing to report
	return c.contest(", one core loaded", 10)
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
