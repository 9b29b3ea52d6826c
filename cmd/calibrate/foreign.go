package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/bench/runner/worker"
	"puzzlebench/bench/stats"
)

// standardPackages each give some benchmarks that we did not write. Those of fmt, sync and context use RunParallel.
var standardPackages = strings.Fields(`strings bytes sort slices strconv fmt sync context time unicode/utf8
	bufio encoding/hex encoding/base64 encoding/binary hash/crc32 net/url`)

const (
	perStandardPackage, perModule = 9, 20
	// farOff is the ratio that no time may pass without a caution.
	farOff = 1.5
)

// foreignScore is how the command agreed with plain go test.
type foreignScore struct {
	farAtFirst, far, cautioned, equalAllocations, paused tally
	gaps                                                 []float64
}

// foreign holds benchmarks that we did not write against plain go test, for the standard library and each of --modules.
func (c *calibration) foreign() error {
	var s foreignScore
	err := withAlignedFunctions(func() error {
		for _, pkg := range standardPackages {
			if err := c.compareForeign(&s, "", pkg, perStandardPackage); err != nil {
				return err
			}
		}
		for _, dir := range c.modules {
			if err := c.compareForeign(&s, dir, ".", perModule); err != nil {
				return err
			}
		}
		return nil
	})
	const what = "benchmarks that we did not write"
	c.add(what+": over 1.5× from `go test` with no caution", s.far.String(), "none, of at least 150",
		s.far.yes == 0 && s.far.all >= 150)
	c.note("the same before those were taken again", s.farAtFirst.String())
	c.note("their median distance", fmt.Sprintf("%.0f%%", 100*math.Expm1(stats.Median(s.gaps))))
	c.note("those with a caution", s.cautioned.String())
	c.add(what+": allocations equal", s.equalAllocations.String(), "all", s.equalAllocations.share() == 1)
	c.add("their ordinary loops that allocate little, still paused", s.paused.String(), "at least 80%",
		s.paused.share() >= 0.8)
	return err
}

// evenly returns so many of some names, at even steps, so that nobody has chosen them.
func evenly(names []string, count int) (chosen []string) {
	for i := range min(count, len(names)) {
		chosen = append(chosen, names[(2*i+1)*len(names)/(2*min(count, len(names)))])
	}
	return chosen
}

// both is one benchmark as the command and as go test measured it.
type both struct {
	ours, plain *results.Cell
	step        *results.Step
}

func medianIn(cell *results.Cell, unit string) float64 { return stats.Median(cell.Ensure(unit).Values) }

func (b both) gap() float64 {
	return math.Log(medianIn(b.ours, results.TimeUnit) / medianIn(b.plain, results.TimeUnit))
}

func (c *calibration) compareForeign(s *foreignScore, dir, pkg string, count int) error {
	listing, _, err := timed(dir, c.command, "list", "--cases", pkg)
	if err != nil {
		return err
	}
	names := evenly(strings.Fields(string(listing)), count)
	measured, err := c.measureBoth(dir, pkg, names)
	for _, name := range names {
		first, found := measured[name]
		if !found || math.IsNaN(first.gap()) { // it may report no time
			c.detail("not measured both ways: %s %s", pkg, name)
			continue
		}
		// The machine's own speed can halve for a second. So one that is far off is taken twice more, for the median.
		gaps := []float64{first.gap()}
		for len(gaps) < 3 && math.Abs(gaps[0]) > math.Log(farOff) && err == nil {
			var again map[string]both
			if again, err = c.measureBoth(dir, pkg, []string{name}); again[name].ours == nil {
				break
			}
			gaps = append(gaps, again[name].gap())
		}
		s.add(first, stats.Median(gaps))
		c.detail("%.2f× go test, %v and %v allocations, %s: %s %s %v", math.Exp(stats.Median(gaps)),
			medianIn(first.ours, "allocs/op"), medianIn(first.plain, "allocs/op"),
			results.JoinNonEmpty(" as ", string(first.step.Way), string(first.step.Why)),
			filepath.Base(filepath.Join(dir, pkg)), name, first.ours.Cautions)
	}
	return err
}

func (s *foreignScore) add(first both, gap float64) {
	cautioned := len(first.ours.Cautions) > 0
	s.cautioned.count(cautioned)
	s.farAtFirst.count(math.Abs(first.gap()) > math.Log(farOff) && !cautioned)
	s.far.count(math.Abs(gap) > math.Log(farOff) && !cautioned)
	s.gaps = append(s.gaps, math.Abs(gap))
	s.equalAllocations.count(medianIn(first.ours, "allocs/op") == medianIn(first.plain, "allocs/op"))
	couldPause := []results.Why{
		"", results.OtherTime, results.OtherAllocations, results.LongRunDisagreed, results.FailedBesideRival,
	}
	if slices.Contains(couldPause, first.step.Why) {
		s.paused.count(first.step.Way == results.Paused)
	}
}

// measureBoth measures some benchmarks one at a time, each with its control as its rival, and then under go test.
func (c *calibration) measureBoth(dir, pkg string, names []string) (map[string]both, error) {
	binary := filepath.Join(c.scratch, "plain.test")
	folder, _, err := timed(dir, "go", "list", "-f", "{{.Dir}}", pkg)
	if err == nil {
		_, _, err = timed(dir, "go", "test", "-c", "-o", binary, pkg)
	}
	var patterns []string
	for _, name := range names {
		patterns = append(patterns, worker.Pattern(name))
	}
	bench, out := strings.Join(patterns, "|"), ""
	if err == nil { // with no key named as the series, no two are rivals
		out, err = c.ours(dir, pkg, "--bench", bench, "--rounds", "6", "--layouts", "1", "--name", "(?P<case>.*)")
	}
	if err != nil {
		return nil, err
	}
	file, err := store.Load(out, nil)
	if err != nil {
		return nil, err
	}
	plain, err := cellsOf(strings.TrimSpace(string(folder)), binary, "-test.run=^$",
		"-test.benchmem", "-test.bench="+bench)
	measured := map[string]both{}
	for _, group := range file.Run.Plan.Groups {
		for _, step := range group.Steps {
			i := slices.IndexFunc(file.Cells, func(cell *results.Cell) bool { return cell.Name == step.Name })
			if plain[step.Name] != nil && file.Cells[i].Outcome.Kind == "" {
				measured[step.Name] = both{file.Cells[i], plain[step.Name], step}
			}
		}
	}
	return measured, err
}
