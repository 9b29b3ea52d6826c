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
	"time"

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

// scratchRepository commits a package with a benchmark for each of its exported functions.
func (c *calibration) scratchRepository(name, source string) (string, error) {
	dir := filepath.Join(c.scratch, name)
	tests := "package scratch\n\nimport \"testing\"\n"
	for _, function := range regexp.MustCompile(`func ([A-Z]\w+)`).FindAllStringSubmatch(source, -1) {
		tests += fmt.Sprintf("\nfunc Benchmark%s(b *testing.B) {\n\tfor b.Loop() {\n\t\t%[1]s()\n\t}\n}\n", function[1])
	}
	err := os.CopyFS(dir, fstest.MapFS{
		"go.mod": {
			Data: []byte("module scratch\n\ngo 1.24\n"),
		},
		"scratch.go":      {Data: []byte(source)},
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
type commitScore struct{ fooled, same, found, untouched, answered, allocation tally }

func (s *commitScore) add(rows []row) {
	times := timeRows(rows)
	for _, name := range slices.Sorted(maps.Keys(times)) {
		verdict := stats.Verdict(times[name]["verdict"])
		s.answered.count(verdict == stats.Same || verdict.Differs())
		switch {
		case strings.HasPrefix(name, "Loop"):
			s.fooled.count(verdict.Differs())
			s.same.count(verdict == stats.Same)
		case strings.HasPrefix(name, "Planted"):
			s.found.count(verdict == stats.Worse)
			s.untouched.count(times[name]["reason"] == string(results.Untouched))
		}
	}
	s.allocation.count(slices.ContainsFunc(rows, func(r row) bool {
		return r["name"] == "Allocating" && r["unit"] == "allocs/op" && stats.Verdict(r["verdict"]) == stats.Worse
	}))
}

// timeRows returns each case's row of time: that of one core, where all cores left it unresolved.
func timeRows(rows []row) map[string]row {
	times := map[string]row{}
	for _, r := range rows {
		earlier, known := times[r["name"]]
		isTime := r["unit"] == results.TimeUnit || r["unit"] == ""
		if isTime && (!known || stats.Verdict(earlier["verdict"]) == stats.Unresolved) {
			times[r["name"]] = r
		}
	}
	return times
}

// commits compares edits of a scratch repository with its one commit.
func (c *calibration) commits() error {
	dir, err := c.scratchRepository("edited", scratchSource(0))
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
	c.add("a planted slowdown called untouched", s.untouched.String(), "never", s.untouched.share() == 0)
	c.add("cases of a commit answered within the default budget", s.answered.String(), "at least 90%",
		s.answered.share() >= 0.9)
	c.add("an added allocation found", s.allocation.String(), "always", s.allocation.share() == 1)
	return nil
}

// unreached times a commit to a function that is linked in, and that none of 25 benchmarks enters.
func (c *calibration) unreached() error {
	const benchmarks, longest = 25, time.Minute
	source := "package scratch\n\nvar broken bool\n\n//go:noinline\nfunc repair(n int) int { return n + 1 }\n"
	for i := range benchmarks {
		source += fmt.Sprintf("\nfunc Work%d() (n int) {\n\tfor i := range %d {\n\t\tn = n*31 + i\n\t}\n"+
			"\tif broken {\n\t\treturn repair(n)\n\t}\n\treturn n\n}\n", i, 100+i)
	}
	dir, err := c.scratchRepository("unreached", source)
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "scratch.go"),
			[]byte(strings.Replace(source, "n + 1", "n * 3", 1)), 0o666)
	}
	if err != nil {
		return err
	}
	began := time.Now()
	out, err := c.ours(dir, ".", "--against", "HEAD", "--fail-above", "10")
	if err != nil {
		return err
	}
	took := time.Since(began)
	rows, err := readRows(filepath.Join(out, "changes.csv"))
	var untouched tally
	for _, r := range timeRows(rows) {
		untouched.count(r["reason"] == string(results.Untouched))
	}
	c.add("a commit that reaches no benchmark", fmt.Sprintf("%v untouched, in %.0f s", untouched, took.Seconds()),
		"all 25, within a minute", untouched.yes == benchmarks && took < longest)
	return err
}
