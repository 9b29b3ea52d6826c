package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	descriptive "github.com/montanaflynn/stats"
	"gonum.org/v1/gonum/stat"

	"puzzlebench/bench/naming"
	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/words"
)

// Comparison is two measurements of the same cases: two files, or two builds of one run.
// Each case that either side lists is in Units or else in Absent.
type Comparison struct {
	Old, New string
	Units    []*UnitChanges
	// Absent are the cases that have no ratio.
	Absent []Absence
	// Lost names, by unit, the cases that have it only on the old side.
	Lost     map[string][]string
	Warnings []string
	Machines string
	// Within is the largest difference, as a fraction, that is called the same.
	Within float64
	// OfBuilds is set if the two sides took turns in one run.
	OfBuilds bool
	// InRounds is set if they come from runs of this program, and not from go test.
	InRounds bool
	// Layouts counts the code layouts that its samples were taken in.
	Layouts int
	// Failures are the lines in which the new side says that it failed, beyond its cases' own outcomes.
	Failures []string
	// Doubts are what a run recorded against all its figures, as that the machine was busy.
	Doubts []string
	// Reach is what the new build's changes were seen to reach.
	Reach results.Reach

	// first is the old side, if that is a build.
	first results.Build
}

// UnitChanges is the shared cases in one unit.
type UnitChanges struct {
	Unit    Unit
	Changes []Change
}

// side is some cells of a file, by the names that tell them apart.
type side struct {
	file  *results.File
	names []string
	cells map[string]*results.Cell
}

// Compare matches the cases of two files. With ignoreProcs set, their processor counts may differ.
func Compare(before, after *results.File, ignoreProcs bool) (*Comparison, error) {
	for _, file := range []*results.File{before, after} {
		if err := checkNotEmpty([]*results.File{file}); err != nil {
			return nil, err
		}
	}
	names := naming.ShortNames([]*results.File{before, after})
	c := &Comparison{
		Old:      names[0],
		New:      names[1],
		Warnings: warningsOf(before, after),
		Within:   stats.DefaultWithin,
		Failures: after.Failures,
	}
	c.InRounds = slices.ContainsFunc(after.Cells,
		func(cell *results.Cell) bool { return measured(cell) && len(cell.Samples[0].Rounds) > 0 })
	old, now := sidesOf(before, before.Cells, after, after.Cells, ignoreProcs)
	c.match(old, now, nil)
	if len(c.Units) == 0 {
		advice := ""
		loose, _ := sidesOf(before, before.Cells, after, after.Cells, true)
		if !ignoreProcs && loose.cells[after.Cells[0].Name] != nil {
			advice = "; they differ in GOMAXPROCS, and --ignore procs compares them all the same"
		}
		return nil, fmt.Errorf("%s and %s share no case: the first has %s, the second %s%s",
			before.Name, after.Name, words.List(old.names), words.List(now.names), advice)
	}
	for _, u := range c.Units {
		decide(u.all())
	}
	c.Warnings = append(c.Warnings, c.Time().wholeRunMoved()...)
	return c, nil
}

// FailuresOf lists what a file says went wrong.
func FailuresOf(file *results.File) (failures []string) {
	for _, cell := range file.Cells {
		if cell.Outcome.IsFailure() {
			failures = append(failures, cell.Name+" ("+cell.Outcome.Reason+")")
		}
	}
	return append(failures, file.Failures...)
}

// sidesOf names two sets of cells by as much as tells them apart in either.
func sidesOf(
	oldFile *results.File,
	oldCells []*results.Cell,
	newFile *results.File,
	newCells []*results.Cell,
	ignoreProcs bool,
) (old, now side) {
	severalPackages, severalProcs := false, false
	for _, cells := range [][]*results.Cell{oldCells, newCells} {
		for _, cell := range cells {
			severalPackages = severalPackages || cell.Config.Pkg != cells[0].Config.Pkg
			severalProcs = severalProcs || cell.Procs != cells[0].Procs ||
				!ignoreProcs && len(oldCells) > 0 && cell.Procs != oldCells[0].Procs
		}
	}
	name := func(file *results.File, cells []*results.Cell) side {
		s, repeats := side{file: file, cells: map[string]*results.Cell{}}, map[string]int{}
		for _, cell := range cells {
			name := cmp.Or(cell.Name, "Benchmark")
			if severalProcs {
				name += fmt.Sprintf(" (procs=%d)", cell.Procs)
			}
			if severalPackages {
				name = cell.Config.Pkg + " " + name
			}
			repeats[name]++
			if repeats[name] > 1 { // under another configuration, and never pooled
				name += fmt.Sprint(" #", repeats[name])
			}
			s.names, s.cells[name] = append(s.names, name), cell
		}
		return s
	}
	return name(oldFile, oldCells), name(newFile, newCells)
}

func (c *Comparison) match(old, now side, noise map[*results.Cell]Noise) {
	var points []*Point
	c.Lost = map[string][]string{}
	onlyNew := slices.DeleteFunc(slices.Clone(now.names), func(name string) bool { return old.cells[name] != nil })
	for _, name := range slices.Concat(old.names, onlyNew) {
		was, is := old.cells[name], now.cells[name]
		units := c.sharedUnits(name, was, is)
		if len(units) == 0 {
			c.Absent = append(c.Absent, c.absenceOf(name, was, is))
			continue
		}
		points = append(points, &Point{Cell: was}, &Point{Cell: is})
		c.noteDifferences(was, is)
		for _, unit := range units {
			u := c.unit(unit, old.file, now.file)
			rule := ruleOf(now.file, u.Unit, noise[is].floorOf(unit))
			if !c.OfBuilds {
				rule.Sampling, rule.Floor, rule.Within = stats.Saved, 0, c.Within
			}
			change := changeOf(name, was, is, u.Unit, rule)
			change.OfOtherCode = c.first.LacksTodays(change.Key)
			u.Changes = append(u.Changes, change)
		}
	}
	c.Machines = Machines(points)
}

// sharedUnits returns the units in which a case can be compared, and notes those that it has lost.
func (c *Comparison) sharedUnits(name string, was, is *results.Cell) (units []string) {
	if !measured(was) || !measured(is) || is.Outcome.IsFailure() || c.OfBuilds && was == is {
		return nil
	}
	for _, samples := range was.Samples {
		switch now := is.Unit(samples.Unit); {
		case len(samples.Values) == 0:
		case now == nil || len(now.Values) == 0:
			c.Lost[samples.Unit] = append(c.Lost[samples.Unit], name)
		default:
			units = append(units, samples.Unit)
		}
	}
	return units
}

// noteDifferences warns, once, of each way in which the two sides were not run alike.
func (c *Comparison) noteDifferences(was, is *results.Cell) {
	warn := func(opening, rest string) {
		if !slices.ContainsFunc(c.Warnings, func(w string) bool { return strings.HasPrefix(w, opening) }) {
			c.Warnings = append(c.Warnings, opening+rest+", so a change may not come from the code")
		}
	}
	if before, after := was.Config.Machine(), is.Config.Machine(); before != after {
		warn("the machines differ",
			fmt.Sprintf(" (%s against %s)", cmp.Or(before, "unknown"), cmp.Or(after, "unknown")))
	}
	if was.Procs != is.Procs && !c.OfBuilds {
		warn("GOMAXPROCS differs", fmt.Sprintf(" (%d against %d)", was.Procs, is.Procs))
	}
}

func (u *UnitChanges) all() (changes []*Change) {
	for i := range u.Changes {
		changes = append(changes, &u.Changes[i])
		if twin := u.Changes[i].OneCore; twin != nil {
			changes = append(changes, twin)
		}
	}
	return changes
}

// Needed is the samples a side that so many cases need, if they were not taken in paired rounds.
func (u *UnitChanges) Needed() int {
	needed := 1
	for stats.LeastP(needed, needed) >= stats.FamilyAlpha/float64(max(len(u.Changes), 1)) {
		needed++
	}
	return needed
}

func (c *Comparison) unit(name string, before, after *results.File) *UnitChanges {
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
func (c *Comparison) Time() *UnitChanges { return c.In(results.TimeUnit) }

// In returns the changes in a unit, of which there may be none.
func (c *Comparison) In(unit string) *UnitChanges {
	if i := slices.IndexFunc(c.Units, func(u *UnitChanges) bool { return u.Unit.Name == unit }); i >= 0 {
		return c.Units[i]
	}
	return &UnitChanges{Unit: unitOf(&results.File{}, unit)}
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
	return []string{
		fmt.Sprintf(
			"the whole run may have drifted: nearly all times moved the same way, by a median of %+.1f%%; "+
				"unless the change touches every case, measure both sides again",
			100*(median-1),
		),
	}
}
