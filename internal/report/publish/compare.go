package publish

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"puzzlebench/internal/naming"
	"puzzlebench/internal/record"
	"puzzlebench/internal/report/analysis"
	"puzzlebench/internal/report/figure"
	"puzzlebench/internal/report/page"
	"puzzlebench/internal/report/words"
	"puzzlebench/internal/stats"
	"puzzlebench/internal/store"
)

// Comparison is the change from one measurement to another.
type Comparison struct {
	changes *analysis.Comparison
	subject string
}

// Compare matches the cases of two inputs. It fails if they share none.
func Compare(before, after *record.File) (*Comparison, error) {
	changes, err := analysis.Compare(before, after)
	names := naming.ShortNames([]*record.File{before, after})
	return &Comparison{changes, fmt.Sprintf("From %s to %s.", names[0], names[1])}, err
}

// Warnings are the doubts that a reader of the comparison should have.
func (c *Comparison) Warnings() []string {
	warnings := slices.Clone(c.changes.Warnings)
	if cases, needed := c.changes.Time().TooFew(); cases > 0 {
		warnings = append(warnings, fmt.Sprintf("too few samples to resolve any change in time for %d of %s: %d a side are needed (go test -count=%[3]d)",
			cases, words.Count(len(c.changes.Time().Changes), "case"), needed))
	}
	return warnings
}

// Text returns a table for each unit, and the cases that are on one side only.
func (c *Comparison) Text() string {
	var blocks []string
	for _, u := range c.changes.Units {
		blocks = append(blocks, terminalTable(figure.ChangesTable(u)))
	}
	c.eachSide(func(heading string, names []string) {
		blocks = append(blocks, heading+"\n  "+strings.Join(names, "\n  ")+"\n")
	})
	return strings.Join(blocks, "\n")
}

func (c *Comparison) eachSide(list func(heading string, names []string)) {
	if len(c.changes.OnlyOld) > 0 {
		list("Missing from the new side, and left out of the means:", c.changes.OnlyOld)
	}
	if len(c.changes.OnlyNew) > 0 {
		list("Missing from the old side, and left out of the means:", c.changes.OnlyNew)
	}
}

// Write puts compare.md and a chart for each unit into dir.
func (c *Comparison) Write(dir string, options Options) error {
	var m page.Markdown
	var figures []*figure.Figure
	names, links := figure.Names{}, page.Links{Dir: chartsFolder, Format: options.formats()[0]}
	m.Block("# Comparison")
	m.Block(page.Escape(c.subject + " " + c.changes.Machines + "."))
	m.List("## Warnings", c.Warnings())
	for _, u := range c.changes.Units {
		title := analysis.UnitTitle(u.Unit.Name)
		f := figure.Single(names.New("compare", title), figure.Changes(u, c.subject, c.changes.Machines))
		figures = append(figures, f)
		m.Block("## " + page.Escape(title))
		m.Block(links.Picture(f))
		m.Table(figure.ChangesTable(u))
	}
	c.eachSide(m.List)
	if len(figures) > maxCharts {
		return fmt.Errorf("these results have %d units, over the limit of %d charts; narrow them with --filter", len(figures), maxCharts)
	}
	if _, err := writeCharts(filepath.Join(dir, chartsFolder), figures, options.formats()); err != nil {
		return err
	}
	return store.ReplaceFile(filepath.Join(dir, "compare.md"), []byte(m.String()))
}

// Slowdowns describes each case that is resolved to take over percent more time.
// It fails if no case has the samples to be resolved, since a pass would then mean nothing.
func (c *Comparison) Slowdowns(percent float64) ([]string, error) {
	times := c.changes.Time()
	if len(times.Changes) == 0 {
		return nil, fmt.Errorf("--fail-above judges %s, which no shared case has", record.TimeUnit)
	}
	if cases, needed := times.TooFew(); cases == len(times.Changes) {
		return nil, fmt.Errorf("too few samples to resolve any change: with %s, %d a side are needed (go test -count=%[2]d)", words.Count(cases, "case"), needed)
	}
	var slowdowns []string
	for _, change := range times.Changes {
		if r := change.Ratio; r.Verdict == stats.Worse && words.Round(change.New.Value, 12) > words.Round(change.Old.Value*(1+percent/100), 12) {
			slowdowns = append(slowdowns, change.Name+" "+figure.Change(r.Value, r.Estimate))
		}
	}
	return slowdowns, nil
}
