// Package figure decides which charts and tables answer a question, and what they say.
//
// It stands between analysis, which knows the numbers, and chart, which knows
// how to draw. A [Figure] is only a name until its chart is asked for, so a
// report can count and name its charts before it draws any.
package figure

import (
	"fmt"
	"strings"
	"sync"

	"puzzlebench/internal/report/analysis"
	"puzzlebench/internal/report/chart"
)

// Figure is one chart of a report.
type Figure struct {
	// Name is unique in its report and safe as a file name.
	Name string
	// Kind is a word or two that tells it from the other figures of its question.
	Kind  string
	Chart func() *chart.Chart
}

// Set is the figures of one report.
type Set struct {
	All []*Figure
	// Overviews holds one figure for each puzzle, and SidesBySide one for each of the report's.
	Overviews, SidesBySide []*Figure
	ByQuestion             map[*analysis.Question][]*Figure

	ByChange map[*analysis.Comparison][]*Figure

	styles map[string]chart.Style
	names  Names
}

// NewSet names every figure of a report.
func NewSet(report *analysis.Report) *Set {
	s := &Set{ByQuestion: map[*analysis.Question][]*Figure{}, styles: assignStyles(report), names: Names{}}
	shown := map[string]bool{}
	for _, g := range report.Groups {
		if g.Puzzle == nil || g.Aside || shown[g.Puzzle.Function+g.Source] {
			continue
		}
		if q := g.Overview(); q != nil && len(q.Ranking) > 0 {
			shown[g.Puzzle.Function+g.Source] = true
			s.Overviews = append(s.Overviews, s.add(g.Puzzle.Function+" "+g.Source, "Overview", func() *chart.Chart { return s.bars(q, analysis.Time, q.Headline()) }))
		}
	}
	for _, side := range report.SidesBySide() {
		s.SidesBySide = append(s.SidesBySide, s.add(side.Groups[0].Subject, "Side by side", func() *chart.Chart { return sideBySide(side) }))
	}
	for _, q := range report.Questions {
		s.ByQuestion[q] = s.figuresOf(q)
	}
	s.ByChange = map[*analysis.Comparison][]*Figure{}
	for _, c := range report.Changes {
		s.ByChange[c] = s.addChanges(report, c)
	}
	return s
}

func (s *Set) add(stem, kind string, build func() *chart.Chart) *Figure {
	f := &Figure{Name: s.names.New(stem, kind), Kind: kind, Chart: sync.OnceValue(build)}
	s.All = append(s.All, f)
	return f
}

// Names hands out file names. They hold only a-z, 0-9 and dashes, so no result can steer a path.
type Names map[string]bool

// New returns a name made of the words of stem and kind, and a number if that is taken.
func (n Names) New(stem, kind string) string {
	base := slug(stem, "chart") + "-" + slug(kind, "unit")
	name := base
	for i := 2; n[name] || n[name+darkSuffix] || strings.HasSuffix(name, darkSuffix); i++ {
		name = fmt.Sprint(base, "-", i)
	}
	n[name] = true
	return name
}

func slug(text, fallback string) string {
	const longest = 60
	plain := strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }), "-")
	if plain == "" {
		return fallback
	}
	return strings.TrimRight(plain[:min(len(plain), longest)], "-")
}

const darkSuffix = "-dark"

// File returns the name of the figure's file in a theme and a format.
func (f *Figure) File(theme *chart.Theme, format string) string {
	if theme == chart.Dark {
		return f.Name + darkSuffix + "." + format
	}
	return f.Name + "." + format
}

// Single wraps a chart that belongs to no report.
func Single(name string, c *chart.Chart) *Figure {
	return &Figure{Name: name, Chart: func() *chart.Chart { return c }}
}
