package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"puzzlebench/internal/stats"

	descriptive "github.com/montanaflynn/stats"
	"golang.org/x/perf/benchmath"
	"gonum.org/v1/gonum/stat"

	"puzzlebench/internal/record"
	"puzzlebench/internal/report/words"
)

const alpha = 1 - stats.Confidence

// Comparison is two measurements of the same cases.
type Comparison struct {
	Units            []*UnitChanges
	OnlyOld, OnlyNew []string
	Warnings         []string
	Machines         string
}

// UnitChanges is the shared cases in one unit.
type UnitChanges struct {
	Unit    Unit
	Changes []Change
}

// Change is one case, new over old. Its verdict rests on Corrected.
type Change struct {
	Name     string
	Old, New Estimate
	Ratio    Ratio
	// P is the Mann-Whitney p-value; Corrected allows for the number of cases, by Holm's method.
	P, Corrected float64
}

// Compare matches the cases of two files.
func Compare(before, after *record.File) (*Comparison, error) {
	for _, file := range []*record.File{before, after} {
		if err := checkNotEmpty([]*record.File{file}); err != nil {
			return nil, err
		}
	}
	oldNames, oldCells := nameCells(before, after)
	newNames, newCells := nameCells(after, before)
	c := &Comparison{Warnings: warningsOf(before, after)}
	c.OnlyNew = slices.DeleteFunc(newNames, func(name string) bool { return oldCells[name] != nil })
	var oldPoints, newPoints []*Point
	for _, name := range oldNames {
		old, now := oldCells[name], newCells[name]
		if now == nil {
			c.OnlyOld = append(c.OnlyOld, name)
			continue
		}
		oldPoints, newPoints = append(oldPoints, &Point{Cell: old}), append(newPoints, &Point{Cell: now})
		for _, samples := range old.Samples {
			if other := now.Unit(samples.Unit); other != nil {
				u := c.unit(samples.Unit, before, after)
				u.Changes = append(u.Changes, changeOf(name, samples.Values, other.Values, u.Unit))
			}
		}
	}
	if len(c.Units) == 0 {
		return nil, fmt.Errorf("%s and %s share no case: the first has %s, the second %s", before.Name, after.Name, words.List(oldNames), words.List(c.OnlyNew))
	}
	for _, u := range c.Units {
		u.decide()
	}
	c.Machines = Machines(slices.Concat(oldPoints, newPoints))
	for i, p := range oldPoints {
		if was, is := p.Cell.Config.Machine(), newPoints[i].Cell.Config.Machine(); was != is {
			c.Warnings = append(c.Warnings, fmt.Sprintf("the machines differ (%s against %s), so a change may not come from the code", cmp.Or(was, "unknown"), cmp.Or(is, "unknown")))
			break
		}
	}
	c.Warnings = append(c.Warnings, c.Time().wholeRunMoved()...)
	return c, nil
}

// nameCells names a file's measured cases by as much as tells them apart in either file.
func nameCells(file, other *record.File) (names []string, cells map[string]*record.Cell) {
	severalPackages, severalProcs := false, false
	for _, f := range []*record.File{file, other} {
		for _, cell := range f.Cells {
			severalPackages = severalPackages || cell.Config.Pkg != f.Cells[0].Config.Pkg
			severalProcs = severalProcs || cell.Procs != file.Cells[0].Procs
		}
	}
	cells, repeats := map[string]*record.Cell{}, map[string]int{}
	for _, cell := range file.Cells {
		if len(cell.Samples) == 0 || cell.Outcome.Kind == record.Failed {
			continue
		}
		name := cell.Name
		if severalProcs {
			name += fmt.Sprintf(" (procs=%d)", cell.Procs)
		}
		if severalPackages {
			name = cell.Config.Pkg + " " + name
		}
		if repeats[name]++; repeats[name] > 1 { // under another configuration, and never pooled
			name += fmt.Sprint(" #", repeats[name])
		}
		names, cells[name] = append(names, name), cell
	}
	return names, cells
}

func (c *Comparison) unit(name string, before, after *record.File) *UnitChanges {
	if i := slices.IndexFunc(c.Units, func(u *UnitChanges) bool { return u.Unit.Name == name }); i >= 0 {
		return c.Units[i]
	}
	unit := unitOf(before, name)
	if after.Units.Get(name, "better") != nil || after.Units.Get(name, "assume") != nil {
		unit = unitOf(after, name)
	}
	c.Units = append(c.Units, &UnitChanges{Unit: unit})
	return c.Units[len(c.Units)-1]
}

// Time returns the changes in time, of which there may be none.
func (c *Comparison) Time() *UnitChanges {
	if i := slices.IndexFunc(c.Units, func(u *UnitChanges) bool { return u.Unit.Name == record.TimeUnit }); i >= 0 {
		return c.Units[i]
	}
	return &UnitChanges{Unit: Time}
}

func changeOf(name string, old, now []float64, unit Unit) Change {
	c := Change{Name: name, Old: estimate(old, unit.Assumption), New: estimate(now, unit.Assumption)}
	c.Ratio = quotient(c.New, c.Old)
	c.Ratio.Verdict = stats.Unresolved
	if unit.Assumption != benchmath.AssumeExact {
		c.P = stats.RankSumP(old, now)
	}
	return c
}

func (u *UnitChanges) decide() {
	order := make([]*Change, len(u.Changes))
	for i := range order {
		order[i] = &u.Changes[i]
	}
	slices.SortStableFunc(order, func(a, b *Change) int { return cmp.Compare(a.P, b.P) })
	corrected := 0.0
	for i, c := range order {
		corrected = min(max(corrected, c.P*float64(len(order)-i)), 1)
		if c.Corrected = corrected; corrected < alpha && c.New.Value != c.Old.Value {
			c.Ratio.Verdict = stats.Worse
			if (c.New.Value < c.Old.Value) == (u.Unit.Better < 0) {
				c.Ratio.Verdict = stats.Better
			}
		}
	}
}

// Geomean is the geometric mean of the ratios. It leaves out cases with a zero on one side, and is NaN if all have one.
func (u *UnitChanges) Geomean() (ratio float64, cases int) {
	var ratios []float64
	for _, c := range u.Changes {
		if c.Ratio.Value > 0 {
			ratios = append(ratios, c.Ratio.Value)
		}
	}
	return stat.GeometricMean(ratios, nil), len(ratios)
}

// TooFew returns the number of cases whose samples could not be resolved however far apart
// they lay, and the samples a side that this many cases need.
func (u *UnitChanges) TooFew() (cases, needed int) {
	threshold := alpha / float64(max(len(u.Changes), 1))
	for _, c := range u.Changes {
		if c.Corrected >= alpha && stats.LeastP(c.Old.N, c.New.N) >= threshold {
			cases++
		}
	}
	for needed = 1; stats.LeastP(needed, needed) >= threshold; {
		needed++
	}
	return cases, needed
}

// wholeRunMoved notices nearly all cases shifting alike, which is more often the machine than the code.
func (u *UnitChanges) wholeRunMoved() []string {
	const fewestCases, notable = 4, 0.03
	var ratios descriptive.Float64Data
	for _, c := range u.Changes {
		if c.Ratio.Value > 0 {
			ratios = append(ratios, c.Ratio.Value)
		}
	}
	if len(ratios) < fewestCases {
		return nil
	}
	low, _ := descriptive.PercentileNearestRank(ratios, 15)
	high, _ := descriptive.PercentileNearestRank(ratios, 85)
	median, _ := descriptive.Median(ratios)
	if low <= 1 && high >= 1 || math.Abs(math.Log(median)) < notable {
		return nil
	}
	return []string{fmt.Sprintf("the whole run may have drifted: nearly all times moved the same way, by a median of %+.1f%%; unless the change touches every case, measure both sides again", 100*(median-1))}
}
