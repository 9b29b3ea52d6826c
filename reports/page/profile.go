package page

import (
	"cmp"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
	"puzzlebench/reports/figure"
	"puzzlebench/reports/words"
)

// Profile is the page of one profile, or of a pair.
type Profile struct {
	analysis.Causes
	// Flame is drawn by the page itself, and Pictures are for downloading.
	Flame    *chart.Chart
	Pictures []*figure.Figure
	// Tables split the time by kind of work, and by function.
	Tables  []figure.Table
	Columns []side
	// Alone is set if there is no report beside the page to lead back to.
	Alone bool
}

// side is one profile's source.
type side struct {
	Name     string
	Listings []listing
	// Slowest and Largest are the lines that cost most time and most bytes.
	Slowest, Largest []row
}

// listing is one function as the page shows it.
type listing struct {
	results.Function
	ID, Heading string
	Rows        []row
}

type row struct {
	results.Line
	ID, Where, Cost, Allocated string
	// Percent is on one scale for both sides of a pair.
	Percent int
	Remarks []remark
	// Changed is set if the other side has the function without this line.
	Changed bool
}

type remark struct {
	Text    string
	Changed bool
}

// NewProfile arranges some causes.
func NewProfile(c analysis.Causes) *Profile {
	p := &Profile{
		Causes: c,
		Flame:  figure.WholeFlame(c),
		Pictures: []*figure.Figure{
			figure.Single("flame", figure.Flame(c)),
			figure.Single("profile", figure.KindsOfWork(c)),
		},
		Tables: []figure.Table{
			figure.PartsTable(c, "Kind of work", c.Kinds()), figure.PartsTable(c, "Function", c.Functions()),
		},
	}
	for i, name := range c.Sides() {
		s := side{Name: name}
		var rows []row
		for n, f := range c[i].Functions {
			s.Listings = append(s.Listings, p.listingOf(i, f, fmt.Sprint("f", i, "-", n)))
			rows = append(rows, s.Listings[n].Rows...)
		}
		s.Slowest = costliest(rows, 4, func(r row) float64 { return r.Seconds })
		s.Largest = costliest(rows, 3, func(r row) float64 { return math.Floor(r.Bytes) })
		p.Columns = append(p.Columns, s)
	}
	return p
}

func costliest(rows []row, most int, cost func(row) float64) []row {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.Cost == "" || cost(r) == 0 })
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(cost(b), cost(a)) })
	return rows[:min(len(rows), most)]
}

func (p *Profile) listingOf(at int, f results.Function, id string) listing {
	own, other := p.Causes[at], p.Causes[len(p.Causes)-1-at]
	seconds, _ := f.Cost()
	l := listing{
		Function: f,
		ID:       id,
		Heading:  results.ShortName(f.Name) + ": " + analysis.Seconds(seconds) + " in its own lines",
	}
	twin := slices.IndexFunc(other.Functions, func(g results.Function) bool { return g.Name == f.Name })
	for _, line := range f.Lines {
		r := row{Line: line, ID: fmt.Sprint(id, "-", line.Number), Where: fmt.Sprint(f.File, ":", line.Number)}
		r.Changed = twin >= 0 && !slices.ContainsFunc(other.Functions[twin].Lines,
			func(l results.Line) bool { return strings.TrimSpace(l.Text) == strings.TrimSpace(line.Text) })
		if figure.IsHot(own, line) {
			r.Cost, r.Allocated = analysis.Seconds(line.Seconds), words.Quantity(math.Round(line.Bytes), "B/op", 2)
			r.Percent = int(100 * line.Seconds / max(analysis.Total(own), analysis.Total(other)))
		}
		remarks := figure.Remarks(line)
		for i, text := range remarks {
			note := i - (len(remarks) - len(line.Notes)) // the notes come last
			changed := note >= 0 && p.IsChanged(at, f, line, line.Notes[note])
			if r.Cost != "" || changed || note >= 0 && line.Notes[note].Kind == results.NotInlined {
				r.Remarks = append(r.Remarks, remark{text, changed})
			}
		}
		l.Rows = append(l.Rows, r)
	}
	return l
}

// IsWorthReading reports whether a listing has a line that costs something or has changed.
func (l listing) IsWorthReading() bool {
	return slices.ContainsFunc(l.Rows, func(r row) bool { return r.Cost != "" || r.Changed })
}

// AssemblyNote says what the listing lacks of the function's assembly.
func (l listing) AssemblyNote() string {
	switch {
	case l.LeftOut > 0:
		return "Left out: " + words.Count(l.LeftOut, "instruction") +
			" outside the loop that ran, or of no listed line."
	case slices.ContainsFunc(l.Lines, func(line results.Line) bool { return len(line.Assembly) > 0 }):
		return ""
	default:
		return "Left out: the assembly, which is kept only for the hottest functions."
	}
}

// HasAssembly reports whether any line has.
func (p *Profile) HasAssembly() bool {
	return slices.ContainsFunc(p.Causes, func(one *results.Profile) bool {
		return slices.ContainsFunc(one.Functions, func(f results.Function) bool {
			return slices.ContainsFunc(f.Lines, func(l results.Line) bool { return len(l.Assembly) > 0 })
		})
	})
}

// SourcesOf returns the ID of a frame's listing on each side, with commas between.
// It is "" where the function has none, and "-" on a side that never made this call.
func (p *Profile) SourcesOf(frame chart.Frame) string {
	ids := make([]string, len(p.Columns))
	for at, column := range p.Columns {
		i := slices.IndexFunc(column.Listings, func(l listing) bool { return l.Name == frame.Function })
		if frame.Values[at] == 0 {
			ids[at] = "-"
		} else if i >= 0 {
			ids[at] = column.Listings[i].ID
		}
	}
	return strings.Join(ids, ",")
}

// HTML writes the page, which needs no other file and no network.
func (p *Profile) HTML(w io.Writer) error {
	page, err := template.New("profile").Funcs(functions(Links{})).Funcs(template.FuncMap{
		"profileStyles": func() template.CSS { return template.CSS(asset("profile.css")) },
		"seconds":       analysis.Seconds,
		"trim":          strings.TrimSpace,
		"paint": func(f chart.Frame) template.CSS {
			return template.CSS(
				fmt.Sprintf("--colour: var(%s); --opacity: %.0f%%", f.Style.Variable(), 100*f.Opacity()),
			)
		},
	}).Parse(asset("parts.html") + asset("profile.html"))
	if err != nil {
		return err
	}
	return page.Execute(w, p)
}
