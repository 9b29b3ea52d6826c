package reports

import (
	"fmt"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/figure"
	"puzzlebench/reports/gate"
	"puzzlebench/reports/page"
	"puzzlebench/reports/words"
)

// Comparison is the change from one measurement to another.
type Comparison struct {
	Changes       *analysis.Comparison
	before, after *results.File
}

// Compare matches the cases of two inputs. It fails if they share none.
// With ignoreProcs set, their processor counts may differ.
func Compare(before, after *results.File, ignoreProcs bool) (*Comparison, error) {
	changes, err := analysis.Compare(before, after, ignoreProcs)
	return &Comparison{changes, before, after}, err
}

// Warnings are the doubts that a reader of the comparison should have.
func (c *Comparison) Warnings() []string {
	warnings, times := slices.Clone(c.Changes.Warnings), c.Changes.Time()
	few := slices.DeleteFunc(slices.Clone(times.Changes),
		func(change analysis.Change) bool { return change.Ratio.Reason != stats.TooFew })
	if len(few) > 0 {
		warnings = append(warnings, fmt.Sprintf("too few samples to resolve any change in time for %s: %s",
			words.Count(len(few), "case"), gate.MoreSamples(c.Changes, few[0])))
	}
	for _, change := range times.Changes {
		if change.Unlike != "" {
			warnings = append(warnings, change.Name+" is not judged: "+change.Unlike)
		}
	}
	for _, u := range c.Changes.Units {
		var names []string
		for _, change := range u.Changes {
			if change.Ratio.Reason == stats.Truncated {
				names = append(names, change.Name)
			}
		}
		if len(names) > 0 {
			warnings = append(
				warnings,
				"the step in "+u.Unit.Name+" of "+words.List(names)+" may be only go test's truncation",
			)
		}
	}
	return warnings
}

// Text returns a table for each unit, and the cases that are on one side only.
func (c *Comparison) Text() string {
	var blocks []string
	for _, u := range c.Changes.Units {
		blocks = append(blocks, terminalTable(figure.SavedTable(u)))
	}
	c.eachSide(func(heading string, names []string) {
		blocks = append(blocks, heading+"\n  "+strings.Join(names, "\n  ")+"\n")
	})
	return strings.Join(blocks, "\n")
}

func (c *Comparison) eachSide(list func(heading string, names []string)) {
	headings := map[analysis.Verdict]string{
		analysis.OnlyOld:     "Missing from the new side",
		analysis.OnlyNew:     "Missing from the old side",
		analysis.Failed:      "Failed",
		analysis.NotCompared: "Not compared",
	}
	for _, verdict := range []analysis.Verdict{analysis.Failed, analysis.OnlyOld, analysis.OnlyNew, analysis.NotCompared} {
		var names []string
		for _, absent := range c.Changes.Absent {
			if absent.Verdict == verdict {
				names = append(names, absent.Name+failedOn(absent))
			}
		}
		if len(names) > 0 {
			list(headings[verdict]+", and left out of the means:", names)
		}
	}
}

// failedOn says on which side a case failed, if it did.
func failedOn(absent analysis.Absence) string {
	if absent.Verdict != analysis.Failed {
		return ""
	}
	return " (in " + absent.Side + ")"
}

const compareOpening = "# Comparison\n\nFrom "

// Write puts compare.md, changes.csv, changes.md and a chart for each unit into dir.
func (c *Comparison) Write(dir string, options Options) error {
	var m page.Markdown
	var figures []*figure.Figure
	names, links := figure.Names{}, page.Links{Dir: chartsFolder, Format: options.formats()[0]}
	m.Block(compareOpening + page.Escape(c.Changes.Old+" to "+c.Changes.New+". "+c.Changes.Machines+"."))
	m.List("## Warnings", c.Warnings())
	for _, u := range c.Changes.Units {
		title := analysis.UnitTitle(u.Unit.Name)
		m.Block("## " + page.Escape(title))
		for _, drawn := range figure.ChangePages(c.Changes, u) {
			figures = append(figures, figure.Single(names.New("compare", title), drawn))
			m.Block(links.Picture(figures[len(figures)-1]))
		}
		m.Table(figure.SavedTable(u))
	}
	c.eachSide(m.List)
	if len(figures) > maxCharts {
		return fmt.Errorf("these results make %d charts, over the limit of %d; narrow them with --filter",
			len(figures), maxCharts)
	}
	both := []*analysis.Comparison{c.Changes}
	return newFolder(ofComparison, dir, options, c.before, c.after).write(map[string][]byte{
		"compare.md":  []byte(m.String()),
		"changes.csv": changesCSV(both),
		"changes.md":  changesMarkdown(both, nil, nil, c.Warnings()),
	}, gallery{chartsFolder, figures})
}
