// Package figure decides which charts and tables answer a question, and what they say.
//
// It stands between analysis, which knows the numbers, and chart, which knows
// how to draw. A [Figure] is only a name until its chart is asked for, so a
// report can count and name its charts before it draws any.
package figure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
)

// Figure is one chart of a report.
type Figure struct {
	// Name is unique in its report and safe as a file name.
	Name string
	// Kind is a word or two that tells it from the other figures of its question.
	Kind  string
	Chart func() *chart.Chart
	// Only is set if the author asked for one theme.
	Only *chart.Theme

	question *analysis.Question
	// narrow makes the chart anew of an author's variants and sizes. It is nil if the figure has no such choice.
	narrow func(options) (*chart.Chart, error)
}

// Question is the one that the figure answers, or nil.
func (f *Figure) Question() *analysis.Question { return f.question }

// Set is the figures of one report.
type Set struct {
	// All are those that a report shows. [Set.Find] also knows the ones that nobody would read,
	// such as curves of one point, so that a template need not change with the sizes of a run.
	All []*Figure
	// Overviews holds one figure for each puzzle, and SidesBySide one for each of the report's.
	Overviews, SidesBySide []*Figure
	ByQuestion             map[*analysis.Question][]*Figure

	ByChange map[*analysis.Comparison][]*Figure
	// Ladders holds one for each puzzle, and Commits one for each case that a range of commits changed.
	Ladders, Commits []Steps
	Maps             []Winners
	// Highlights are the few figures that answer the report's questions, under names that say so.
	Highlights []*Figure

	styles map[string]chart.Style
	names  Names
	named  []*Figure
}

// NewSet names every figure of a report.
func NewSet(report *analysis.Report) *Set {
	s := &Set{ByQuestion: map[*analysis.Question][]*Figure{}, styles: assignStyles(report), names: Names{}}
	shown := map[string]bool{}
	for _, g := range report.Groups {
		if g.Problem == nil || g.Aside || shown[g.Problem.Function+g.Source] {
			continue
		}
		if q := g.Overview(); q != nil && len(q.Ranking) > 0 {
			shown[g.Problem.Function+g.Source] = true
			ranking := func(q *analysis.Question) *chart.Chart { return bars(q, analysis.Time, q.Winner()) }
			s.Overviews = append(
				s.Overviews,
				s.list(s.ofQuestion(q, g.Problem.Function+" "+g.Source, "Overview", ranking)),
			)
			if l := g.Ladder(); l != nil {
				s.Ladders = append(s.Ladders, s.addLadder(l, g.Problem.Function+" "+g.Source, "Ladder", Subject(g)))
			}
		}
	}
	for _, side := range report.SidesBySide() {
		s.SidesBySide = append(s.SidesBySide,
			s.add(side.Groups[0].Subject, "Side by side", func() *chart.Chart { return sideBySide(side) }))
	}
	for _, q := range report.Questions {
		s.ByQuestion[q] = s.figuresOf(q)
	}
	for _, m := range report.Maps {
		s.Maps = append(s.Maps, s.addWinners(m))
	}
	s.ByChange = map[*analysis.Comparison][]*Figure{}
	for _, c := range report.Changes {
		s.ByChange[c] = s.addChanges(report, c)
	}
	for _, l := range report.Commits() {
		name := l.Rungs[0].Cell.Name
		s.Commits = append(s.Commits, s.addLadder(l, "steps", name, name+", commit by commit."))
	}
	s.chooseHighlights(report)
	return s
}

func (s *Set) name(stem, kind string, build func() *chart.Chart) *Figure {
	f := &Figure{Name: s.names.New(stem, kind), Kind: kind, Chart: sync.OnceValue(build)}
	s.named = append(s.named, f)
	return f
}

func (s *Set) list(f *Figure) *Figure {
	s.All = append(s.All, f)
	return f
}

func (s *Set) add(stem, kind string, build func() *chart.Chart) *Figure {
	return s.list(s.name(stem, kind, build))
}

func (s *Set) ofQuestion(q *analysis.Question, stem, kind string, build func(*analysis.Question) *chart.Chart) *Figure {
	f := s.name(stem, kind, func() *chart.Chart { return build(q) })
	f.question = q
	f.narrow = func(o options) (*chart.Chart, error) { return o.narrowQuestion(q, build) }
	return f
}

// Opening returns the figures that stand with a question at the top of a report:
// its first and, for one that comes before all others, any close-up.
func (s *Set) Opening(q *analysis.Question) []*Figure {
	figures := s.ByQuestion[q]
	if q.First && len(figures) > 1 && figures[1].Kind == closeUpKind {
		return figures[:2]
	}
	return figures[:1]
}

// Featured returns the questions that open a report. Of a problem, those are the ones on each workload at its
// first parameters. One that names its own questions would repeat them all, so there only the first workload counts.
func Featured(report *analysis.Report) []*analysis.Question {
	type input struct {
		problem  *results.Problem
		workload string
	}
	first := map[input]*analysis.Group{}
	return slices.DeleteFunc(slices.Clone(report.Questions), func(q *analysis.Question) bool {
		g := q.Group
		if g.Problem == nil {
			return false
		}
		if onlyShowsFloors(q) {
			return true
		}
		key := input{g.Problem, g.Workload.Name}
		if len(g.Problem.Comparisons) > 0 {
			key.workload = ""
		}
		first[key] = cmp.Or(first[key], g)
		return first[key] != g
	})
}

// onlyShowsFloors is true of the question that is there to draw the floors which no comparison names.
func onlyShowsFloors(q *analysis.Question) bool {
	isOther := func(s *analysis.Series) bool { return s != q.Baseline && s.Role != results.Floor }
	return q.Further && !slices.ContainsFunc(q.Series, isOther)
}

// highlightName is a question's own words, and as much more as tells it from the other featured ones.
func highlightName(q *analysis.Question, featured []*analysis.Question) string {
	g := q.Group
	if g.Problem == nil {
		return g.Name + " " + q.Name
	}
	first := slices.IndexFunc(featured, func(other *analysis.Question) bool { return other.Group.Problem == g.Problem })
	isAlike := func(other *analysis.Question) bool { return other != q && other.Text == q.Text }
	switch {
	case featured[first].Group != g:
		return g.Problem.Function + " " + ungrouped(g.Input()) + " " + q.Text
	case q.Text == "" || slices.ContainsFunc(featured, isAlike):
		return g.Problem.Function + " " + q.Text
	default:
		return q.Text
	}
}

func (s *Set) chooseHighlights(report *analysis.Report) {
	const most = 20
	names := Names{}
	add := func(name string, f *Figure) {
		if copied := *f; len(s.Highlights) < most {
			copied.Name, s.Highlights = names.New(name, ""), append(s.Highlights, &copied)
		}
	}
	for _, c := range report.Changes {
		if figures := s.ByChange[c]; len(figures) > 0 {
			add(c.New+" against "+c.Old, figures[0])
		}
	}
	for _, m := range s.Maps {
		if m.IsOpening() {
			add(m.Figure.Name, m.Figure)
		}
	}
	featured := Featured(report)
	for _, q := range featured {
		name := highlightName(q, featured)
		add(name, s.ByQuestion[q][0])
		for _, f := range s.Opening(q)[1:] {
			add(name+" "+f.Kind, f)
		}
	}
	for _, steps := range slices.Concat(s.Ladders, s.Commits) {
		add(steps.Figure.Name, steps.Figure)
	}
}

// Names hands out file names. They hold only a-z, 0-9 and dashes, so no result can steer a path.
type Names map[string]bool

// New returns a name made of the words of stem and kind, and a number if that is taken.
func (n Names) New(stem, kind string) string {
	base := slug(stem, "chart")
	if kind != "" {
		base += "-" + slug(kind, "unit")
	}
	name := base
	for i := 2; n[name] || n[name+darkSuffix] || strings.HasSuffix(name, darkSuffix); i++ {
		name = fmt.Sprint(base, "-", i)
	}
	n[name] = true
	return name
}

// ungrouped keeps a number such as 10,000 in one piece in a name.
func ungrouped(text string) string { return strings.ReplaceAll(text, ",", "") }

func slug(text, fallback string) string {
	const longest = 60
	plain := strings.Join(
		strings.FieldsFunc(strings.ToLower(text),
			func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }),
		"-",
	)
	if plain == "" {
		return fallback
	}
	return strings.TrimRight(plain[:min(len(plain), longest)], "-")
}

const darkSuffix = "-dark"

// File returns the name of the figure's file in a theme and a format.
func (f *Figure) File(theme *chart.Theme, format string) string {
	if theme == chart.Dark && f.Only == nil {
		return f.Name + darkSuffix + "." + format
	}
	return f.Name + "." + format
}

// Themes are those that the figure is drawn in.
func (f *Figure) Themes() []*chart.Theme {
	if f.Only != nil {
		return []*chart.Theme{f.Only}
	}
	return []*chart.Theme{chart.Light, chart.Dark}
}

// Single wraps a chart that belongs to no report.
func Single(name string, c *chart.Chart) *Figure {
	return &Figure{Name: name, Chart: func() *chart.Chart { return c }}
}
