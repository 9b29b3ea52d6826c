// Package page writes a report as Markdown and as one offline HTML file.
//
// Both come from the same [Document], whose every string is plain text. Escaping
// happens here and nowhere earlier, so a name such as "<b>" or "a|b" stays a name.
package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"puzzlebench/internal/record"
	"puzzlebench/internal/report/analysis"
	"puzzlebench/internal/report/figure"
)

// Document is a report, ready to write.
type Document struct {
	Title, Machine  string
	Overviews       []*figure.Figure
	Parts           []*Part
	Notes, Warnings []string
	// Repeat is the commands that repeat the run.
	Repeat []string
}

// Part is a puzzle, or the sections that belong to none.
type Part struct {
	Title, Summary string
	Sections       []Section
}

// Section is one question and its answer.
type Section struct {
	ID, Heading, Subject, Answer string
	Findings, Growth             []string
	Figures                      []*figure.Figure
	Tables                       []figure.Table
	Variants                     []Variant
	// Featured sections are those whose answers open the report.
	Featured bool
}

// Variant is an explanation and its source, with the time that it came to.
type Variant struct {
	record.Variant
	Result string
}

// New arranges a report's findings and figures.
func New(report *analysis.Report, figures *figure.Set) *Document {
	d := &Document{
		Title: "Benchmark report", Machine: analysis.Machines(report.Points()),
		Overviews: figures.Overviews, Notes: report.Notes, Warnings: report.Warnings,
	}
	for i, side := range report.SidesBySide() {
		f := figures.SidesBySide[i]
		d.add("Side by side", "", Section{
			ID: f.Name, Heading: side.Groups[0].Subject, Answer: side.Headline() + ".", Featured: true,
			Figures: []*figure.Figure{f}, Tables: []figure.Table{figure.Sources(side)},
		})
	}
	firstWorkload := map[*record.Puzzle]*analysis.Group{}
	for _, q := range report.Questions {
		g, section := q.Group, sectionOf(q, figures.ByQuestion[q])
		if g.Puzzle == nil {
			d.add("Results", "", section)
			continue
		}
		firstWorkload[g.Puzzle] = cmp.Or(firstWorkload[g.Puzzle], g)
		section.Featured = firstWorkload[g.Puzzle] == g
		d.add(strings.TrimSuffix(g.Puzzle.Title+": "+g.Source, ": "), g.Puzzle.Summary, section)
	}
	for _, file := range report.Files {
		if file.Run != nil {
			d.Repeat = append(d.Repeat, repeat(file.Run))
			if file.Run.Quick {
				d.Title = "Benchmark report (preview)"
			}
		}
	}
	if len(d.Repeat) == 0 {
		d.Repeat = []string{"# These results were saved elsewhere. To measure them in paired rounds:\npuzzlebench run PACKAGE"}
	}
	return d
}

func (d *Document) add(title, summary string, section Section) {
	i := slices.IndexFunc(d.Parts, func(p *Part) bool { return p.Title == title })
	if i < 0 {
		i, d.Parts = len(d.Parts), append(d.Parts, &Part{Title: title, Summary: summary})
	}
	d.Parts[i].Sections = append(d.Parts[i].Sections, section)
}

func sectionOf(q *analysis.Question, figures []*figure.Figure) Section {
	g := q.Group
	s := Section{
		ID: figures[0].Name, Heading: strings.TrimSuffix(g.Name+": "+q.Text, ": "), Answer: q.Answer(), Findings: q.Findings(),
		Figures: figures, Tables: []figure.Table{figure.Standings(q, q.Size())}, Featured: true,
	}
	if g.Puzzle != nil {
		s.Heading, s.Subject = cmp.Or(q.Text, "Results")+" ("+g.Workload.Name+")", g.Workload.Summary+"."
	}
	if work := figure.Work(q); len(work.Rows) > 0 {
		s.Tables = append(s.Tables, work)
	}
	for _, series := range q.Series {
		if g.CountsWork() && len(series.With(record.TimeUnit)) > 0 {
			s.Growth = append(s.Growth, series.GrowthSentence())
		}
		if series.Source != "" {
			s.Variants = append(s.Variants, Variant{series.Variant, cmp.Or(series.At(q.Size()).Text(q.Unit.Name), series.WhyAbsent(q.Size()))})
		}
	}
	return s
}

func repeat(run *record.Run) string {
	command := "puzzlebench run"
	if len(run.Puzzles) == 0 {
		command += " " + shellWord(run.Package)
	}
	if run.Quick {
		command += " --quick"
	}
	for _, flag := range [][2]string{
		{"budget", time.Duration(run.BudgetSeconds * float64(time.Second)).String()}, {"seed", fmt.Sprint(run.Seed)}, {"filter", run.Filter},
		{"rounds", strings.TrimLeft(fmt.Sprint(run.Rounds), "0")}, {"tags", run.Tags}, {"x", run.Layout.X}, {"series", run.Layout.Series}, {"baseline", run.Layout.Baseline},
	} {
		if flag[1] != "" {
			command += " --" + flag[0] + " " + shellWord(flag[1])
		}
	}
	about := fmt.Sprintf("Run on %s with %s, commit %s, GOMAXPROCS=%d", run.Started.Format(time.DateOnly), run.GoVersion, cmp.Or(run.Commit, "unknown"), run.Machine.Procs)
	return "# " + strings.Join(strings.Fields(about), " ") + "\n" + command
}

func shellWord(word string) string {
	if strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789./_-=,") == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
