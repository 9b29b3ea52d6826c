package main

import (
	_ "embed" // for the loops
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

// untouchedLoops are tight enough for their place in a cache line to matter.
//
//go:embed loops.go.txt
var untouchedLoops string

var plantedKinds = map[string]string{
	"PlantedSum": "n += LoopSum()", "PlantedHash": "n += LoopHash()", "PlantedCount": "n += LoopCount()",
	"PlantedText": "n += len(strconv.AppendInt(buffer[:0], int64(i)*7919+1e9, 10))",
}

// scratchSource is the package as committed for run 0. Any other run adds a function of its own size
// ahead of the loops, which moves them, and plants 5% more work and an allocation in other functions.
func scratchSource(run int) string {
	text := "package scratch\n\nimport \"strconv\"\n\nvar (\n\tdata, text = make([]int, 1000), make([]byte, 1000)\n" +
		"\tcounts, spare, buffer = [256]int{}, [1024]int{}, [32]byte{}\n\tkept []int\n)\n"
	units, allocation := 20, ""
	if run > 0 {
		text += "\nfunc init() { unrelated() }\n\n//go:noinline\nfunc unrelated() {\n"
		for i := range 2 * run {
			text += fmt.Sprintf("\tspare[%d] = counts[%d] + 1\n", i%1024, i%256)
		}
		text, units, allocation = text+"}\n", 21, "kept = make([]int, 4)"
	}
	text += untouchedLoops + fmt.Sprintf("\nvar units = %d\n\nfunc Allocating() int {\n\t%s\n\treturn LoopSum()\n}\n",
		units, allocation)
	for _, name := range slices.Sorted(maps.Keys(plantedKinds)) {
		text += fmt.Sprintf("\nfunc %s() (n int) {\n\tfor i := 0; i < units; i++ {\n\t\t%s\n\t}\n\treturn n\n}\n",
			name, plantedKinds[name])
	}
	return text
}

func (c *calibration) scratchRepository() (string, error) {
	dir := filepath.Join(c.scratch, "repository")
	tests := "package scratch\n\nimport \"testing\"\n"
	for _, function := range regexp.MustCompile(`func ([A-Z]\w+)`).FindAllStringSubmatch(scratchSource(0), -1) {
		tests += fmt.Sprintf("\nfunc Benchmark%s(b *testing.B) {\n\tfor b.Loop() {\n\t\t%[1]s()\n\t}\n}\n", function[1])
	}
	err := os.CopyFS(dir, fstest.MapFS{
		"go.mod": {
			Data: []byte("module scratch\n\ngo 1.24\n"),
		},
		"scratch.go":      {Data: []byte(scratchSource(0))},
		"scratch_test.go": {Data: []byte(tests)},
	})
	commands := []string{
		"init",
		"add .",
		"-c user.name=calibrate -c user.email= -c commit.gpgsign=false commit -m loops",
	}
	for _, args := range commands {
		if err == nil {
			_, _, err = timed(dir, "git", strings.Fields(args)...)
		}
	}
	return dir, err
}

// commitScore is how the command did on the scratch repository.
type commitScore struct{ fooled, same, found, allocation tally }

func (s *commitScore) add(verdicts []row) {
	for _, r := range verdicts {
		verdict, name := stats.Verdict(r["verdict"]), r["name"]
		switch {
		case strings.HasPrefix(name, "Loop") && r["unit"] == results.TimeUnit:
			s.fooled.count(verdict.Differs())
			s.same.count(verdict == stats.Same)
		case strings.HasPrefix(name, "Planted") && r["unit"] == results.TimeUnit:
			s.found.count(verdict == stats.Worse)
		case name == "Allocating" && r["unit"] == "allocs/op":
			s.allocation.count(verdict == stats.Worse)
		}
	}
}

// commits compares edits of a scratch repository with its one commit.
func (c *calibration) commits() error {
	dir, err := c.scratchRepository()
	if err != nil {
		return err
	}
	var s commitScore
	for run := 1; run <= c.trials; run++ {
		if err := os.WriteFile(filepath.Join(dir, "scratch.go"), []byte(scratchSource(run)), 0o666); err != nil {
			return err
		}
		out, err := c.ours(dir, ".", "--against", "HEAD", "--seed", fmt.Sprint(run))
		if err != nil {
			return err
		}
		rows, err := readRows(filepath.Join(out, "changes.csv"))
		if err != nil {
			return err
		}
		s.add(rows)
	}
	c.add("identical code called different, after an unrelated edit", s.fooled.String(), "at most 1%",
		s.fooled.share() <= 0.01)
	c.note("those untouched loops shown to be the same", s.same.String())
	c.add("5% more work in a commit found", s.found.String(), "at least 90%", s.found.share() >= 0.9)
	c.add("an added allocation found", s.allocation.String(), "always", s.allocation.share() == 1)
	return nil
}
