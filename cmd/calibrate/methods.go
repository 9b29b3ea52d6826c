package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/benchtext"
	"puzzlebench/bench/stats"
)

// reading is a case's time and bytes, and how its time compared with its baseline's.
type reading struct {
	seconds, bytes   float64
	ratio, low, high float64
	verdict          stats.Verdict
	procs            string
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
func (c *calibration) ours(dir string, args ...string) (out string, err error) {
	if out, err = os.MkdirTemp(c.scratch, ""); err == nil {
		_, _, err = timed(dir, c.command, append([]string{"run", "--out", out, "--format", "svg"}, args...)...)
	}
	return out, err
}

func (c *calibration) summary(args ...string) (map[string]reading, error) {
	out, err := c.ours("", args...)
	if err != nil {
		return nil, err
	}
	rows, err := readRows(filepath.Join(out, "summary.csv"))
	readings := map[string]reading{}
	for _, r := range rows {
		got := readings[r["name"]]
		switch verdict := stats.Verdict(r["verdict"]); {
		case got.procs != "" && r["procs"] != got.procs: // one core answers where all cores did not
			if r["unit"] == results.TimeUnit && got.verdict == stats.Unresolved {
				got.verdict = verdict
			}
		case r["unit"] == results.TimeUnit:
			got.procs, got.seconds, got.verdict = r["procs"], r.number("median"), verdict
			got.ratio, got.low, got.high = r.number("ratio"), r.number("ratio_low"), r.number("ratio_high")
		case r["unit"] == "B/op":
			got.bytes = r.number("median")
		}
		readings[r["name"]] = got
	}
	return readings, err
}

// cellsOf runs a test binary, and returns each case's samples.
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
