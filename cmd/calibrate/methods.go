package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/perf/benchmath"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/benchtext"
	"puzzlebench/bench/stats"
)

// reading is how a case's time compared with its baseline.
type reading struct {
	ratio, low, high float64
	verdict          stats.Verdict
}

func timed(dir, program string, args ...string) (output []byte, wall time.Duration, err error) {
	began, cmd := time.Now(), exec.Command(program, args...)
	cmd.Dir = dir
	if output, err = cmd.CombinedOutput(); err != nil {
		err = fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, output)
	}
	return output, time.Since(began), err
}

// row is a line of a CSV file, by its columns.
type row map[string]string

func (r row) number(column string) float64 {
	value, _ := strconv.ParseFloat(r[column], 64) // 0 where it is empty
	return value
}

func readRows(path string) (rows []row, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	lines, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	for _, line := range lines[min(1, len(lines)):] {
		r := row{}
		for i, column := range lines[0] {
			r[column] = line[i]
		}
		rows = append(rows, r)
	}
	return rows, err
}

// ours runs the command as a user would, and returns its run folder.
func (c *calibration) ours(dir string, args ...string) (out string, wall time.Duration, err error) {
	if out, err = os.MkdirTemp(c.scratch, ""); err == nil {
		_, wall, err = timed(dir, c.command, append([]string{"run", "--out", out, "--format", "svg"}, args...)...)
	}
	return out, wall, err
}

func (c *calibration) summary(args ...string) (map[string]reading, time.Duration, error) {
	out, wall, err := c.ours("", args...)
	if err != nil {
		return nil, 0, err
	}
	rows, err := readRows(filepath.Join(out, "summary.csv"))
	readings := map[string]reading{}
	for _, r := range rows {
		if r["unit"] == results.TimeUnit {
			readings[r["name"]] = reading{
				r.number("ratio"), r.number("ratio_low"), r.number("ratio_high"), stats.Verdict(r["verdict"]),
			}
		}
	}
	return readings, wall, err
}

// goTest returns each case's samples.
func goTest(dir string, args ...string) (map[string]*results.Cell, error) {
	return cellsOf(dir, "go", append([]string{"test", "-run", "^$", "-benchmem"}, args...)...)
}

func cellsOf(dir, program string, args ...string) (map[string]*results.Cell, error) {
	output, _, err := timed(dir, program, args...)
	if err != nil {
		return nil, err
	}
	file, err := benchtext.Read(bytes.NewReader(output), "go test", nil)
	if err != nil {
		return nil, err
	}
	cells := map[string]*results.Cell{}
	for _, cell := range file.Cells {
		cells[cell.Name] = cell
	}
	return cells, nil
}

// asBenchstat judges two cases as benchstat does.
func asBenchstat(old, now *results.Cell, unit string) stats.Verdict {
	sample := func(c *results.Cell) *benchmath.Sample {
		return benchmath.NewSample(slices.Clone(c.Unit(unit).Values), &benchmath.DefaultThresholds)
	}
	switch test := benchmath.AssumeNothing.Compare(sample(old), sample(now)); {
	case test.P >= test.Alpha:
		return stats.Unresolved
	case stats.Median(now.Unit(unit).Values) > stats.Median(old.Unit(unit).Values):
		return stats.Worse
	default:
		return stats.Better
	}
}
