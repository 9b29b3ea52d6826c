package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"puzzlebench/bench/naming"
	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/words"
)

// errNoResults is the error for inputs that hold nothing to report.
var errNoResults = errors.New("no benchmark results")

// Analyse groups and summarises the files' cells.
func Analyse(files []*results.File, layout results.Layout) (*Report, error) {
	if err := checkNotEmpty(files); err != nil {
		return nil, err
	}
	placements, err := naming.Arrange(files, layout)
	if err != nil {
		return nil, err
	}
	r := &Report{Files: files, byName: map[string][]*Point{}}
	noise := map[*results.Cell]Noise{}
	for _, file := range files {
		maps.Copy(noise, noiseByCell(file))
	}
	groups, series := map[string]*Group{}, map[[2]string]*Series{}
	for _, p := range placements {
		g := groups[p.Group]
		if g == nil {
			g = newGroup(p)
			groups[p.Group], r.Groups = g, append(r.Groups, g)
		}
		g.noteSize(p)
		key := [2]string{p.Group, p.Variant}
		if series[key] == nil {
			series[key] = g.addSeries(p.Variant)
		}
		point := series[key].add(p)
		point.Noise, r.byName[p.Cell.Name] = noise[p.Cell], append(r.byName[p.Cell.Name], point)
		point.OneCore = point.onOneCore()
	}
	if err := r.checkBaseline(layout.Baseline); err != nil {
		return nil, err
	}
	for _, g := range r.Groups {
		g.finish(layout.Baseline)
		if !g.Aside {
			r.Questions = append(r.Questions, g.questions(layout.Baseline)...)
		}
	}
	for _, family := range families(r.Groups) {
		r.Maps = append(r.Maps, mapsOf(family)...)
		if family[0].Problem != nil {
			family[0].others = family[1:]
		}
	}
	if len(files) == 1 && HasBuilds(files[0]) {
		r.Changes = CompareBuilds(files[0])
	}
	r.Notes, r.Warnings = r.notes(), append(warningsOf(files...), r.longRunWarnings()...)
	return r, nil
}

func checkNotEmpty(files []*results.File) error {
	var names, unselected, faults, skips []string
	for _, file := range files {
		if slices.ContainsFunc(file.Cells,
			func(c *results.Cell) bool { return len(c.Samples) > 0 && c.Outcome.Kind != results.Failed }) {
			return nil
		}
		names = append(names, file.Name)
		unselected = append(unselected, file.Unselected...)
		faults = append(faults, warningsOf(file)...)
		for _, cell := range file.Cells {
			skips = append(skips, cell.Name+" "+cell.Outcome.Reason)
		}
	}
	switch {
	case len(unselected) > 0:
		return fmt.Errorf("--filter leaves %w in %s; there are %s",
			errNoResults, words.List(names), words.List(unselected))
	case len(faults) > 0:
		return fmt.Errorf("%w in %s (%s)", errNoResults, words.List(names), faults[0])
	case len(skips) > 0:
		return fmt.Errorf(
			"%w in %s, where no case was measured: %s", errNoResults, words.List(names), words.List(skips),
		)
	default:
		return fmt.Errorf("%w in %s; expected the output of go test -bench", errNoResults, words.List(names))
	}
}

func newGroup(p naming.Placement) *Group {
	g := &Group{
		Name:      p.Group,
		Subject:   p.Subject,
		Source:    p.Source,
		SizeKey:   p.SizeKey,
		SeriesKey: p.SeriesKey,
		Within:    toleranceOf(p.File),
		Guessed:   p.Guessed,
		function:  p.Function,
		keys:      p.Keys,
		sizeNames: map[float64]string{},
	}
	g.Aside = !results.IsMain(p.File.Run, p.Cell)
	// The user may have asked to see a problem's cases along other axes.
	problem := p.File.Run.ProblemOf(p.Cell)
	if problem == nil || p.Variant != p.Cell.Place.Variant || p.SizeKey != problem.SizeKey {
		return g
	}
	g.Problem, g.ranksQueries = problem, problem.RanksQueries()
	for _, w := range problem.Workloads {
		if w.Name == p.Cell.Place.Workload {
			g.Workload = w
		}
	}
	return g
}

func (g *Group) addSeries(name string) *Series {
	s := &Series{Variant: results.Variant{Name: name, Label: name, Role: results.Ranked}, Group: g}
	if i := g.declaredOrder(name); i >= 0 {
		s.Variant = g.Problem.Variants[i]
	}
	g.Series = append(g.Series, s)
	return s
}

func (g *Group) declaredOrder(variant string) int {
	if g.Problem == nil {
		return -1
	}
	return slices.IndexFunc(g.Problem.Variants, func(v results.Variant) bool { return v.Name == variant })
}

func (s *Series) add(placement naming.Placement) *Point {
	cell := placement.Cell
	p := &Point{
		Series: s,
		File:   placement.File,
		Cell:   cell,
		Size:   placement.Size,
		X:      placement.Size,
		Values: map[string]Estimate{},
	}
	if cell.Outcome.Kind == results.Failed || len(cell.Samples) == 0 {
		s.Missing = append(s.Missing, p)
		return p
	}
	// The answers of a problem are kept alive, so its variant may truly be as quick as an empty one.
	if results.HasCaution(cell, results.IgnoresN) || results.HasCaution(cell, results.Mixed) ||
		results.HasCaution(cell, results.EmptyLoop) && s.Group.Problem == nil {
		s.Role = unsound
	}
	for name, value := range cell.Facts {
		if name != results.RealSizeFact {
			p.Values[name] = unbounded(value, 1)
		} else if s.Group.Problem != nil {
			p.X = value
		}
	}
	for _, samples := range cell.Samples {
		unit := unitOf(placement.File, samples.Unit)
		p.Values[unit.Name] = estimate(samples.Values, unit.Assumption)
		if !slices.ContainsFunc(s.Group.Units, func(u Unit) bool { return u.Name == unit.Name }) {
			s.Group.Units = append(s.Group.Units, unit)
		}
	}
	// A call that allocates has a peak, so a zero was taken on an input that is unlike the others.
	if p.Values[results.PeakUnit].Value == 0 && p.Values["B/op"].Value > 0 {
		delete(p.Values, results.PeakUnit)
		if p.Has("allocs/op") && p.Values["allocs/op"].Value == 0 { // few calls allocate, and none of those was read
			p.Values[results.PeakUnit] = p.Values["B/op"]
		}
	}
	s.Points = append(s.Points, p)
	return p
}

func (p *Point) onOneCore() *Point {
	if p.Cell.OneCore == nil || p.Cell.OneCore.Unit(results.TimeUnit) == nil {
		return nil
	}
	twin := *p
	twin.Cell, twin.Values, twin.allCores = p.Cell.OneCore, map[string]Estimate{}, p
	for _, samples := range twin.Cell.Samples {
		twin.Values[samples.Unit] = estimate(samples.Values, unitOf(p.File, samples.Unit).Assumption)
	}
	return &twin
}

func (r *Report) checkBaseline(baseline string) error {
	variants := map[string]bool{}
	for _, g := range r.Groups {
		for _, s := range g.Series {
			variants[s.Name] = true
		}
	}
	if baseline != "" && !variants[baseline] {
		return fmt.Errorf("--baseline %q is not a variant; choose from %s",
			baseline, strings.Join(slices.Sorted(maps.Keys(variants)), ", "))
	}
	return nil
}

func (g *Group) finish(baseline string) {
	g.spaceWords()
	bySize := func(a, b *Point) int { return cmp.Compare(a.Size, b.Size) }
	slices.SortStableFunc(g.Series, func(a, b *Series) int { return g.declaredOrder(a.Name) - g.declaredOrder(b.Name) })
	for _, s := range g.Series {
		slices.SortStableFunc(s.Points, bySize)
		slices.SortStableFunc(s.Missing, bySize)
	}
	for _, s := range g.Series {
		s.Growth = fitGrowth(s)
	}
	g.Noise, g.Baseline = g.typicalNoise(), g.Find(baseline)
	switch {
	case g.Baseline != nil:
	case g.Problem != nil:
		g.Baseline = g.Find(g.Problem.Baseline)
	default:
		g.Baseline = firstMeasured(g.Series)
	}
}

func (g *Group) typicalNoise() Noise {
	var floors []float64
	for _, s := range g.Series {
		for _, p := range s.Points {
			if p.Noise.Controls > 0 {
				floors = append(floors, p.Noise.Floor)
			}
		}
	}
	if len(floors) == 0 {
		return noiseOf(nil)
	}
	return Noise{Floor: words.Round(stats.Median(floors), 2), Controls: len(floors)}
}

func firstMeasured(series []*Series) *Series {
	if i := slices.IndexFunc(series, func(s *Series) bool { return len(s.Points) > 0 }); i >= 0 {
		return series[i]
	}
	return nil
}

// Points returns every measured case.
func (r *Report) Points() []*Point {
	var points []*Point
	for _, g := range r.Groups {
		for _, s := range g.Series {
			points = append(points, s.Points...)
		}
	}
	return points
}
