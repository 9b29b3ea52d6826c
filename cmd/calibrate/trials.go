package main

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"puzzlebench/internal/benchtext"
	"puzzlebench/internal/record"

	"golang.org/x/perf/benchmath"
)

const knownRatios, puzzles = "./bench/calibration", "./bench"

// puzzleCases allocate from nothing to megabytes a call. They are checked too since they share a process, as a package's cases do not.
var puzzleCases = []string{
	"Convert/workload=hardest/variant=bfs-index/y=10000",
	"Convert/workload=hardest/variant=dp-map/y=10000",
	"Convert/workload=hardest/variant=memo-table/y=1000000",
	"Convert/workload=hardest/variant=dp-array/y=1000000",
	"Convert/workload=hardest/variant=bfs-index/y=1000000",
	"Password/workload=farthest/variant=string-digits/digits=3",
}

// trial is one run of one method.
type trial struct {
	wall  time.Duration
	cases map[string]reading
}

// reading is a case's median time, and how it compared with its baseline.
type reading struct {
	median, ratio float64
	different     bool
}

// contest is the trials of both methods under the same conditions.
type contest struct{ paired, plain []trial }

// takeTurns spreads the plain trials evenly among the paired ones.
func (s settings) takeTurns(condition string, plainTrials int) (contest, error) {
	var c contest
	for len(c.paired) < s.trials || len(c.plain) < plainTrials {
		var t trial
		var err error
		if len(c.plain) < plainTrials && (2*len(c.plain)+1)*s.trials <= 2*len(c.paired)*plainTrials {
			fmt.Fprintf(os.Stderr, "%s: go test, %d of %d\n", condition, len(c.plain)+1, plainTrials)
			t, err = plain(knownRatios, ".", 10)
			c.plain = append(c.plain, t)
		} else {
			fmt.Fprintf(os.Stderr, "%s: puzzlebench, %d of %d\n", condition, len(c.paired)+1, s.trials)
			t, err = s.paired(knownRatios, "--rounds", "20", "--format", "svg", "--seed", fmt.Sprint(len(c.paired)+1))
			c.paired = append(c.paired, t)
		}
		if err != nil {
			return c, err
		}
	}
	return c, nil
}

// biases returns how far each case's median lies from that of a long go test run. Absolute times
// drift by more than the bias sought, so the two take turns case by case and are compared within a turn.
func (s settings) biases(pkg string, cases []string) (map[string]float64, error) {
	biases := map[string]float64{}
	for _, name := range cases {
		fmt.Fprintln(os.Stderr, "short against long:", name)
		args := []string{"--filter", name + "$", "--rounds", "10", "--format", "svg"}
		if pkg == knownRatios {
			args = append(args, pkg)
		}
		var turns []float64
		for range s.trials {
			short, shortErr := s.paired(args...)
			long, longErr := plain(pkg, strings.ReplaceAll(name, "/", "$/")+"$", 1)
			if err := errors.Join(shortErr, longErr); err != nil {
				return nil, err
			}
			turns = append(turns, short.cases[name].median/long.cases[name].median-1)
		}
		biases[name] = median(turns)
	}
	return biases, nil
}

func timed(program string, args ...string) (output []byte, wall time.Duration, err error) {
	began := time.Now()
	if output, err = exec.Command(program, args...).CombinedOutput(); err != nil {
		err = fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, output)
	}
	return output, time.Since(began), err
}

// paired runs the command as a user would, and reads its verdicts from summary.csv.
func (s settings) paired(args ...string) (trial, error) {
	dir, err := os.MkdirTemp(s.scratch, "")
	if err != nil {
		return trial{}, err
	}
	t := trial{cases: map[string]reading{}}
	if _, t.wall, err = timed(s.command, append([]string{"run", "--out", dir}, args...)...); err != nil {
		return t, err
	}
	summary, err := os.ReadFile(filepath.Join(dir, "summary.csv"))
	if err != nil {
		return t, err
	}
	rows, err := csv.NewReader(bytes.NewReader(summary)).ReadAll()
	for _, row := range rows {
		column := func(name string) string { return row[slices.Index(rows[0], name)] }
		if column("unit") == record.TimeUnit {
			median, _ := strconv.ParseFloat(column("median"), 64)
			ratio, _ := strconv.ParseFloat(column("ratio"), 64) // empty without a baseline
			t.cases[column("name")] = reading{median, ratio, column("verdict") == "better" || column("verdict") == "worse"}
		}
	}
	return t, err
}

// plain runs go test, and judges its samples as benchstat does.
func plain(pkg, pattern string, count int) (trial, error) {
	output, wall, err := timed("go", "test", "-run", "^$", "-bench", pattern, "-count", fmt.Sprint(count), pkg)
	if err != nil {
		return trial{}, err
	}
	file, err := benchtext.Read(bytes.NewReader(output), "go test", nil)
	if err != nil {
		return trial{}, err
	}
	samples := map[string]*benchmath.Sample{}
	for _, cell := range file.Cells {
		samples[cell.Name] = benchmath.NewSample(cell.Unit(record.TimeUnit).Values, &benchmath.DefaultThresholds)
	}
	median := func(s *benchmath.Sample) float64 { return benchmath.AssumeNothing.Summary(s, 0.95).Center }
	t := trial{wall, map[string]reading{}}
	for name, sample := range samples {
		r := reading{median: median(sample)}
		function, _, _ := strings.Cut(name, "/")
		if base := samples[function+"/variant=base"]; base != nil {
			test := benchmath.AssumeNothing.Compare(base, sample)
			r.ratio, r.different = r.median/median(base), test.P < test.Alpha
		}
		t.cases[name] = r
	}
	return t, nil
}
