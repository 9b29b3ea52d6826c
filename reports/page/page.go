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

	"puzzlebench/bench/naming"
	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/figure"
	"puzzlebench/reports/words"
)

// Document is a report, ready to write.
type Document struct {
	Title, Machine  string
	Overviews       []*figure.Figure
	Parts           []*Part
	Notes, Warnings []string
	// Repeat is the commands that repeat the run.
	Repeat []string
	// Changes is the text of changes.md, if there is one, and Profiles lead to the pages of the run's profiles.
	Changes  string
	Profiles []Link
}

// Link leads to a file beside the page.
type Link struct{ Text, Address string }

// Part is a puzzle, or the sections that belong to none.
type Part struct {
	Title, Summary string
	// Verdicts open its card: who wins, or which way a change went.
	Verdicts []Verdict
	Sections []Section
	// Variants are those whose code the report holds.
	Variants []results.Variant
}

// Verdict is an answer, its figures, and the section that shows them.
type Verdict struct {
	ID, Text string
	Lines    []string
}

// Section is one question and its answer.
type Section struct {
	ID, Heading, Subject string
	// Answer has intervals, and Brief has none.
	Answer, Brief    string
	Findings, Growth []string
	Figures          []*figure.Figure
	// Tables are shown, and MoreTables are folded away.
	Tables, MoreTables []figure.Table
	// Topic is what the contents list it under, and Entry what they call it.
	Topic, Entry string
	// Names are its benchmarks as they were named, for searching.
	Names []string
	// Variants are those of the part whose code it offers.
	Variants []results.Variant
	Diffs    []Diff
	// Featured sections are those whose answers open the report.
	Featured bool
	// Opening is set if its question comes before all others. These figures then open the Markdown.
	Opening []*figure.Figure
	isMap   bool
}

// Diff is the code that one step of a ladder changed.
type Diff struct {
	Heading, Idea string
	Blocks        []CodeBlock
}

// New arranges a report's findings and figures.
func New(report *analysis.Report, figures *figure.Set) *Document {
	d := &Document{
		Title: titleOf(report), Machine: analysis.Machines(report.Points()),
		Overviews: figures.Overviews, Notes: report.Notes, Warnings: report.Warnings,
	}
	for i, c := range report.Changes {
		section := changesSection(report, c, figures.ByChange[c])
		section.ID = fmt.Sprint("changes_", i) // no figure's name has an underscore
		if len(section.Figures) > 0 {
			section.ID = section.Figures[0].Name
		}
		part := d.add("Changes", "", section)
		if report.IsRange() {
			part.Verdicts = nil // the last has the whole range
		}
		part.Verdicts = append(part.Verdicts, Verdict{section.ID, figure.Direction(c) + ".", figure.LargestChanges(c)})
	}
	for _, steps := range figures.Commits {
		d.add("Changes", "", ladderSection(steps, steps.Rungs[0].Cell.Name+", commit by commit"))
	}
	for i, side := range report.SidesBySide() {
		f := figures.SidesBySide[i]
		d.add("Side by side", "", Section{
			ID: f.Name, Heading: side.Groups[0].Subject, Answer: side.Headline() + ".", Featured: true,
			Figures: []*figure.Figure{f}, Tables: []figure.Table{figure.Sources(side)},
		})
	}
	d.addQuestions(report, figures)
	for _, file := range report.Files {
		for _, p := range file.Profiles {
			if p.Failure != "" {
				d.Warnings = append(slices.Clip(d.Warnings), analysis.Failure(p))
			}
		}
		if file.Run != nil {
			d.Repeat = append(d.Repeat, repeat(file.Run))
		}
	}
	if len(d.Repeat) == 0 {
		d.Repeat = []string{
			"# These results were saved elsewhere. To measure them in paired rounds:\npuzzlebench run PACKAGE",
		}
	}
	return d
}

func (d *Document) addQuestions(report *analysis.Report, figures *figure.Set) {
	featured := figure.Featured(report)
	for i, q := range report.Questions {
		g, section := q.Group, sectionOf(q, figures.ByQuestion[q])
		section.Featured = slices.Contains(featured, q)
		if section.Featured && q.First && report.Changes == nil {
			section.Opening = figures.Opening(q)
		}
		if i == 0 || report.Questions[i-1].Group != g {
			d.addMaps(g, figures, func(m figure.Winners) bool { return m.Whole && !q.First })
		}
		part := d.addOf(g, section)
		if i+1 < len(report.Questions) && report.Questions[i+1].Group == g {
			continue
		}
		for _, f := range figures.Overviews {
			if all := f.Question(); all.Group == g {
				overview := Section{
					ID:      f.Name,
					Heading: "All variants",
					Answer:  all.Winner() + ".",
					Topic:   section.Topic,
				}
				overview.Figures = []*figure.Figure{f}
				if d.addOf(g, overview); report.Changes == nil {
					part.conclude(overview)
				}
			}
		}
		for _, steps := range figures.Ladders {
			if steps.Rungs[0].Series.Group == g {
				ladder := ladderSection(steps, "From textbook to fastest")
				ladder.Topic = section.Topic
				d.addOf(g, ladder)
			}
		}
		d.addMaps(g, figures, func(m figure.Winners) bool { return !part.has(m.Figure.Name) })
	}
}

// addMaps adds some of the maps whose first row is a group.
func (d *Document) addMaps(g *analysis.Group, figures *figure.Set, isWanted func(figure.Winners) bool) {
	for _, m := range figures.Maps {
		if m.Group == g && isWanted(m) {
			d.addOf(g, Section{
				ID:         m.Figure.Name,
				Heading:    m.Heading(),
				Subject:    m.Subject,
				Answer:     m.Answer(),
				Brief:      m.Headline() + ".",
				Findings:   m.Findings(),
				Figures:    []*figure.Figure{m.Figure},
				Featured:   m.IsOpening(),
				MoreTables: []figure.Table{figure.MapTable(m.Map)},
				isMap:      true,
			})
		}
	}
}

// addOf adds a section to the part of a group's problem.
func (d *Document) addOf(g *analysis.Group, section Section) *Part {
	if g.Problem == nil {
		return d.add("Results", "", section)
	}
	part := d.add(strings.TrimSuffix(g.Problem.Title+": "+g.Source, ": "), g.Problem.Summary, section)
	part.Variants = g.Problem.Variants
	return part
}

// conclude gives the part its verdict. One workload's winner is no answer where the part opens with a map of several.
func (p *Part) conclude(overview Section) {
	p.Verdicts = []Verdict{{ID: overview.ID, Text: overview.Answer}}
	if first := &p.Sections[0]; first.isMap && first.Featured {
		p.Verdicts, first.Featured = []Verdict{{ID: first.ID, Text: first.Brief}}, false
	}
}

func (p *Part) has(id string) bool {
	return slices.ContainsFunc(p.Sections, func(s Section) bool { return s.ID == id })
}

// titleOf names what was measured.
func titleOf(report *analysis.Report) string {
	var subjects []string
	note := func(subject string) {
		if subject != "" && !slices.Contains(subjects, subject) {
			subjects = append(subjects, subject)
		}
	}
	for _, p := range report.Points() {
		if puzzle := p.Series.Group.Problem; puzzle != nil {
			note(puzzle.Title)
		} else {
			note(p.Cell.Config.Pkg)
		}
	}
	if len(subjects) == 0 {
		subjects = naming.ShortNames(report.Files)
	}
	title := "Benchmarks of " + words.List(subjects)
	if len(report.Changes) == 1 {
		title += ": " + report.Changes[0].New + " against " + report.Changes[0].Old
	}
	if slices.ContainsFunc(report.Files, func(f *results.File) bool { return f.Run != nil && f.Run.Quick }) {
		title += " (preview)"
	}
	return title
}

func (d *Document) add(title, summary string, section Section) *Part {
	i := slices.IndexFunc(d.Parts, func(p *Part) bool { return p.Title == title })
	if i < 0 {
		i, d.Parts = len(d.Parts), append(d.Parts, &Part{Title: title, Summary: summary})
	}
	section.Entry, section.Brief = cmp.Or(section.Entry, section.Heading), cmp.Or(section.Brief, section.Answer)
	d.Parts[i].Sections = append(d.Parts[i].Sections, section)
	return d.Parts[i]
}

// mostLeads is the answers that a card has room for.
const mostLeads = 6

func (p *Part) featured() []Section {
	return slices.DeleteFunc(slices.Clone(p.Sections), func(s Section) bool { return !s.Featured })
}

// Leads returns the sections whose answers follow the verdicts at the top of the page.
func (p *Part) Leads() []Section { return p.featured()[:min(len(p.featured()), mostLeads)] }

// Rest returns the sections that the card has no room for.
func (p *Part) Rest() []Section { return p.featured()[len(p.Leads()):] }

func sectionOf(q *analysis.Question, figures []*figure.Figure) Section {
	g := q.Group
	s := Section{
		ID: figures[0].Name, Heading: strings.TrimSuffix(g.Name+": "+q.Text, ": "),
		Answer: q.Answer(), Brief: q.TimeHeadline() + ".", Findings: q.Findings(),
		Figures: figures,
		Tables:  []figure.Table{figure.Standings(q, q.Size())},
	}
	if g.Problem != nil {
		s.Entry, s.Subject = cmp.Or(q.Text, g.Input()), g.Workload.Summary+"."
		s.Heading, s.Topic = s.Entry, g.Workload.Summary
		if q.Text != "" {
			s.Heading, s.Topic = q.Text+" ("+g.Input()+")", g.Input()+": "+g.Workload.Summary
		}
	}
	if work := figure.Work(q); len(work.Rows) > 0 {
		s.MoreTables = append(s.MoreTables, work)
	}
	for _, series := range q.Series {
		if g.CountsWork() && len(series.With(results.TimeUnit)) > 0 {
			s.Growth = append(s.Growth, series.GrowthSentence())
		}
		if series.Source != "" {
			s.Variants = append(s.Variants, series.Variant)
		}
		for _, p := range series.Points {
			s.Names = append(s.Names, printedName(results.KeyOf(p.Cell)))
		}
	}
	return s
}

// printedName is a case's name as go test prints it.
func printedName(key results.Key) string {
	if key.Procs > 1 {
		return fmt.Sprint("Benchmark", key.Name, "-", key.Procs)
	}
	return "Benchmark" + key.Name
}

func changesSection(report *analysis.Report, c *analysis.Comparison, figures []*figure.Figure) Section {
	run := report.Files[0].Run
	s := Section{
		Heading: c.New + " against " + c.Old,
		Subject: "From " + analysis.DescribeBuild(run, c.Old) + " to " + analysis.DescribeBuild(run, c.New) + ".",
		Answer:  figure.Tally(c), Findings: figure.ChangeFindings(c), Figures: figures,
	}
	const longestOpenTable = 12
	for i, table := range figure.ChangeTables(c) {
		if i == 0 || len(table.Rows) <= longestOpenTable {
			s.Tables = append(s.Tables, table)
		} else {
			s.MoreTables = append(s.MoreTables, table)
		}
	}
	for _, change := range c.Time().Changes {
		s.Names = append(s.Names, printedName(change.Key))
	}
	return s
}

func ladderSection(steps figure.Steps, heading string) Section {
	s := Section{
		ID: steps.Figure.Name, Heading: heading, Answer: steps.Headline() + ".", Featured: true,
		Figures: []*figure.Figure{steps.Figure}, Tables: []figure.Table{figure.LadderTable(steps.Ladder)},
	}
	for _, r := range steps.Rungs[1:] {
		if before, after := r.Below.Series, r.Series; before.Source != after.Source {
			heading := r.Below.Label + " → " + r.Label + ": " + r.StepText(analysis.Ratio.WithInterval)
			// The step may lie in a helper, as when a search is given another queue.
			whole := func(v *analysis.Series) string { return strings.TrimSpace(v.Source + "\n\n" + v.Support) }
			s.Diffs = append(
				s.Diffs,
				Diff{heading, after.Idea, Change(before.Name, after.Name, whole(before), whole(after))},
			)
		}
	}
	return s
}
