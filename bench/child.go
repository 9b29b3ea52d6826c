package bench

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"puzzlebench/bench/runner"
	"puzzlebench/internal/benchtext"
	"puzzlebench/variants"
)

// Main acts as a test binary holding the puzzles' benchmarks: it reads the
// -test flags from the command line, runs, and exits.
func Main(puzzles []variants.Puzzle) {
	if script := os.Getenv(runner.ScriptVariable); script != "" {
		if err := runScript(puzzles, script); err != nil {
			fmt.Printf("    script.go:0: %v\n--- FAIL\n", err) // in the form of package testing
			os.Exit(1)
		}
		os.Exit(0)
	}
	var benchmarks []testing.InternalBenchmark
	for _, puzzle := range puzzles {
		benchmarks = append(benchmarks, testing.InternalBenchmark{
			Name: "Benchmark" + puzzle.Function(),
			F:    func(b *testing.B) { runPuzzle(b, puzzle) },
		})
	}
	compiled := map[string]*regexp.Regexp{}
	testing.Main(func(pattern, name string) (bool, error) {
		if compiled[pattern] == nil {
			expression, err := regexp.Compile(pattern)
			if err != nil {
				return false, err
			}
			compiled[pattern] = expression
		}
		return compiled[pattern].MatchString(name), nil
	}, nil, benchmarks, nil)
}

// runScript takes the samples that the runner lists, in its order, in this one process.
func runScript(puzzles []variants.Puzzle, script string) error {
	testing.Init()
	cases := scriptedCases(puzzles, script)
	warmHeap()
	var job variants.Job
	var task variants.Task
	loaded := ""
	for line := range strings.Lines(script) {
		var warmup, iterations int
		var name string
		if _, err := fmt.Sscan(line, &warmup, &iterations, &name); err != nil {
			return err
		}
		c, known := cases[name]
		if !known {
			return fmt.Errorf("there is no case %s", name)
		}
		if name != loaded {
			var err error
			if job, err = c.Load(); err != nil {
				return err
			}
			task, loaded = job.Start(), name
		}
		if err := flag.Set("test.benchtime", fmt.Sprint(iterations, "x")); err != nil {
			return err
		}
		result := testing.Benchmark(func(b *testing.B) {
			for range warmup {
				task.Pass()
			}
			timeTask(b, task, c.Inputs)
		})
		if err := checkAnswers(job, task.Answers()); err != nil {
			return err
		}
		fmt.Printf("%s\t%s\t%s\n", benchtext.PrintedName(name, runtime.GOMAXPROCS(0)), result, result.MemString())
	}
	return nil
}

func scriptedCases(puzzles []variants.Puzzle, script string) map[string]variants.Case {
	cases := map[string]variants.Case{}
	for _, puzzle := range puzzles {
		if !strings.Contains(script, " "+puzzle.Function()+"/") {
			continue
		}
		for _, c := range puzzle.Cases() {
			if name := c.Name(); strings.Contains(script, " "+name+"\n") {
				cases[name] = c
			}
		}
	}
	return cases
}

// garbage makes an allocation escape to the heap.
var garbage []byte

// warmHeap spares the first case what the later ones are spared: faulting in the pages that a long
// benchmark would be reusing, and a process's first few collections, which are slower than the rest.
func warmHeap() {
	const smallestHeap, page, piece = 5 << 20, 4 << 10, 16 << 10
	pages := make([]byte, smallestHeap)
	for i := 0; i < len(pages); i += page {
		pages[i] = 1
	}
	runtime.KeepAlive(pages)
	runtime.GC()
	for range 3 * smallestHeap / piece {
		garbage = make([]byte, piece)
	}
	runtime.KeepAlive(garbage)
}
