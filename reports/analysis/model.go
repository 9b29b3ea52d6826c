// Package analysis turns samples into findings. It does no I/O.
//
// [Analyse] sorts cells into a [Group] of [Series] of [Point], and asks each
// [Question] of them. Every figure is an [Estimate], a median with its 95%
// interval. Every comparison is a [Ratio], which counts as resolved only if its
// interval excludes 1 and it is larger than its points' [Noise]. A [Lead] sorts the
// rivals at one size by those verdicts, and sentences, tables and each [Map] read it,
// so none claims more than the data shows, and none contradicts another.
package analysis

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/perf/benchmath"

	"puzzlebench/bench/naming"
	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/words"
)

// Report is all that was found in some inputs.
type Report struct {
	Files     []*results.File
	Groups    []*Group
	Questions []*Question
	Maps      []*Map
	// Notes say how the inputs were read and compared; Warnings cast doubt on the numbers.
	Notes, Warnings []string
	// Changes sets each build against the first, if the one input is a run of several.
	Changes []*Comparison

	byName map[string][]*Point
}

// Group is the cases that differ only in variant and size.
type Group struct {
	Name string
	// Groups from different machines or files share a Subject and differ in Source.
	Subject, Source string
	// Problem is nil unless the group is one workload of a problem.
	Problem  *results.Problem
	Workload results.Workload
	// SizeKey is empty when the cases have no size.
	SizeKey, SeriesKey string
	Series             []*Series
	// Baseline is nil if the variant asked for was not measured here.
	Baseline *Series
	Units    []Unit
	// Noise is typical of its points, each of which has its own.
	Noise Noise
	// Scale is how the sizes were written, and sizeNames holds them where that is not as one number.
	Scale     naming.Scale
	sizeNames map[float64]string
	// Guessed is set if nothing says that the series are rivals. They are compared in neutral words, and none wins.
	Guessed bool
	// Aside is set for a build other than the main one. Its cases can be named, but get no charts of their own.
	Aside bool
	// Within is the largest difference, as a fraction, that is called the same.
	Within float64

	// function and keys are the parts of its name, and others the further inputs of the problem that it is the first of.
	function     string
	keys         []naming.Key
	others       []*Group
	ranksQueries bool
}

// Unit is a unit as benchfmt tidies it.
type Unit struct {
	Name string
	// Better is -1 if lower is better, 1 if higher is, and 0 if that is not known.
	Better     int
	Assumption benchmath.Assumption
}

// Time is the unit that rankings use.
var Time = Unit{results.TimeUnit, -1, benchmath.AssumeNothing}

// Series is one variant across sizes.
type Series struct {
	results.Variant
	Group *Group
	// Points were measured; Missing were not, and say why. Both ascend by size.
	Points, Missing []*Point
	Growth          Growth
}

// Point is one case.
type Point struct {
	Series *Series
	File   *results.File
	Cell   *results.Cell
	// Size is the one in the name; X is the input's real size.
	Size, X float64
	// Values holds the sampled units, and the facts as estimates with no interval.
	Values map[string]Estimate
	Noise  Noise
	// OneCore is the same case on one core, if the run measured that too. It is not among its series' points.
	OneCore *Point
	// allCores leads back from there.
	allCores *Point
}

// unsound is the role of a series whose figures mean nothing, as when it ignores its iteration count.
const unsound results.Role = "unsound"

// Ranked reports whether s does the whole job, and so competes with the others.
func (s *Series) Ranked() bool { return s.Role == results.Ranked }

// IsFloor reports whether s solves nothing and only shows the least possible cost.
func (s *Series) IsFloor() bool { return s.Role == results.Floor }

// At returns the measured point of a nominal size, or nil.
func (s *Series) At(size float64) *Point {
	i, found := slices.BinarySearchFunc(s.Points, size,
		func(p *Point, size float64) int { return cmp.Compare(p.Size, size) })
	if found {
		return s.Points[i]
	}
	return nil
}

// With returns the points that have a value in unit.
func (s *Series) With(unit string) []*Point {
	return slices.DeleteFunc(slices.Clone(s.Points), func(p *Point) bool { return !p.Has(unit) })
}

// Stop returns the first case past the end of the curve that says why it was not measured, or nil.
func (s *Series) Stop() *Point {
	for _, p := range s.Missing {
		if len(s.Points) == 0 || p.Size > s.Points[len(s.Points)-1].Size {
			return p
		}
	}
	return nil
}

// SkipsBetween reports whether a case between two sizes was not measured.
func (s *Series) SkipsBetween(from, to float64) bool {
	return slices.ContainsFunc(s.Missing, func(p *Point) bool { return from < p.Size && p.Size < to })
}

// WhyAbsent gives in a few words the reason that s has no point at a size.
// Every size past the end of a curve has the one reason why that ended.
func (s *Series) WhyAbsent(size float64) string {
	if stop := s.Stop(); stop != nil && size > stop.Size {
		size = stop.Size
	}
	if i := slices.IndexFunc(s.Missing, func(p *Point) bool { return p.Size == size }); i >= 0 {
		return string(s.Missing[i].Cell.Outcome.Cause())
	}
	return "no result"
}

// Has reports whether p exists and has a value in unit.
func (p *Point) Has(unit string) bool { return p != nil && p.Values[unit].N > 0 }

// Time returns the time per operation.
func (p *Point) Time() Estimate { return p.Values[results.TimeUnit] }

// Text writes p's value in unit, or nothing if it has none.
func (p *Point) Text(unit string) string {
	if !p.Has(unit) {
		return ""
	}
	return p.Values[unit].Text(unit)
}

// HasSlowStart reports whether p's first call took several times as long as later ones, and long enough to matter.
func (p *Point) HasSlowStart() bool {
	const farSlower, notable = 3, 1e-3
	first := p.Values[results.FirstCallFact].Value
	return p.Has(results.TimeUnit) && first > max(farSlower*p.Time().Value, notable)
}

// Where names p's size, as in "y = 1,000".
func (p *Point) Where() string { return p.Series.Group.Where(p.X) }

// Find returns the named series, or nil.
func (g *Group) Find(variant string) *Series {
	if i := slices.IndexFunc(g.Series, func(s *Series) bool { return s.Name == variant }); i >= 0 {
		return g.Series[i]
	}
	return nil
}

// Unit returns the group's unit of that name. Facts, like costs, are better when lower.
func (g *Group) Unit(name string) Unit {
	if i := slices.IndexFunc(g.Units, func(u Unit) bool { return u.Name == name }); i >= 0 {
		return g.Units[i]
	}
	return Unit{name, -1, benchmath.AssumeExact}
}

// Element names what a time per element divides by.
func (g *Group) Element() string {
	if g.Problem != nil {
		return g.Problem.Element
	}
	return "unit of " + g.SizeKey
}

// PerElement returns p's time divided by the number of its elements. It is false for an empty input.
func (p *Point) PerElement() (Estimate, bool) {
	elements := p.X
	if puzzle := p.Series.Group.Problem; puzzle != nil && puzzle.Elements != nil {
		elements = float64(puzzle.Elements[int64(p.Size)])
	}
	t := p.Time()
	return Estimate{t.Value / elements, t.Low / elements, t.High / elements, t.N}, elements > 0 && t.N > 0
}

// timeLike matches the times that benchfmt does not turn into seconds, such as p50-ms.
var timeLike = regexp.MustCompile(`(?:^|[-_])(?:ms|us|µs|ns|s|secs?|seconds)(?:$|/)`)

func unitOf(file *results.File, name string) Unit {
	unit := Unit{name, file.Units.GetBetter(name), file.Units.GetAssumption(name)}
	switch {
	case unit.Better != 0:
	case words.IsRate(name), name == "fps":
		unit.Better = 1
	case strings.HasSuffix(name, "/op"), words.IsTime(name), words.IsBytes(name), timeLike.MatchString(name):
		unit.Better = -1
	}
	return unit
}

// Estimate is a value and its 95% interval, which can write itself.
type Estimate stats.Estimate

func estimate(values []float64, assumption benchmath.Assumption) Estimate {
	return Estimate(stats.Summary(values, assumption))
}

func unbounded(value float64, n int) Estimate { return Estimate{value, math.NaN(), math.NaN(), n} }

// Bounded reports whether e has an interval.
func (e Estimate) Bounded() bool { return !math.IsNaN(e.Low) }

// Text writes e in a unit, with the digits that its interval supports.
func (e Estimate) Text(unit string) string {
	if e.N == 1 && words.IsTime(unit) {
		return words.Quantity(e.Value, unit, 2)
	}
	return words.Quantity(e.Value, unit, words.Digits(e.Value, e.Low, e.High))
}

// Range writes e's interval, or nothing if it has none.
func (e Estimate) Range(unit string) string {
	if !e.Bounded() {
		return ""
	}
	digits := words.Digits(e.Value, e.Low, e.High)
	low, high := words.Quantity(e.Low, unit, digits), words.Quantity(e.High, unit, digits)
	if _, suffix, _ := strings.Cut(high, " "); suffix != "" {
		low = strings.TrimSuffix(low, " "+suffix)
	}
	return low + "–" + high
}
