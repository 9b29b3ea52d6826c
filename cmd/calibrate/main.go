// Calibrate measures how far puzzlebench's runner can be trusted on this machine.
//
// It runs benchmarks whose true ratios are known through the puzzlebench command, holds others against long runs
// of go test, and prints a table of targets. Run it from the repository's root with "make calibrate".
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
)

const spinArgument = "spin"

// calibration is the settings, and the table so far.
type calibration struct {
	command, scratch, keep string
	trials                 int
	modules                []string
	table
}

func main() {
	if len(os.Args) == 2 && os.Args[1] == spinArgument {
		spin()
	}
	var c calibration
	flag.StringVar(&c.command, "puzzlebench", "bin/puzzlebench", "the command to calibrate")
	flag.IntVar(&c.trials, "trials", 3, "how often to repeat each part that is scored")
	flag.StringVar(&c.keep, "keep", "", "a folder in which to keep the run of the puzzles")
	only := flag.String("only", "puzzles,sweep,five,one,quiet,loaded,commits,unreached,long,foreign,rare",
		"the parts to run")
	modules := flag.String("modules", "", "folders of packages from elsewhere, to hold against go test; with commas")
	flag.Parse()
	c.modules = strings.FieldsFunc(*modules, func(r rune) bool { return r == ',' })
	if c.trials < 1 || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "calibrate: it takes no arguments, and --trials must be 1 or more")
		os.Exit(2)
	}
	if err := c.run(strings.Split(*only, ",")); err != nil {
		fmt.Fprintln(os.Stderr, "calibrate:", err)
		os.Exit(1)
	}
}

func (c *calibration) run(only []string) (err error) {
	parts := map[string]func() error{
		"five": c.fivePercent, "one": c.onePercent, "sweep": c.sweep, "rare": c.rareCosts,
		"quiet": func() error { return c.identical("") }, "loaded": c.underLoad,
		"long":    func() error { return withAlignedFunctions(c.againstLongRuns) },
		"foreign": c.foreign, "unreached": c.unreached, "commits": c.commits, "puzzles": c.wholeRun,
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
	return c.identical(", with one core loaded")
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
