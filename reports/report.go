// Package reports is the way into the reports: results go in, files come out.
//
// [Report] writes a report folder, [Compare] sets two measurements against each
// other, [Causes] presents a profile, and [Write] fills in an author's
// template and checks its claims. All of them read only what package results
// gives them, so the built-in puzzles and a stranger's benchmarks take one path.
package reports

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"puzzlebench/bench/naming"
	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/figure"
	"puzzlebench/reports/page"
)

// maxCharts is the most charts in one report, each drawn in two themes and every format.
const maxCharts = 2_000

// Options shape a report.
type Options struct {
	Layout results.Layout
	// Formats are any of svg, png and pdf. None means svg, and png too for the highlights.
	Formats []string
	// Force replaces files that this program did not write. An input is never replaced.
	Force bool
}

// Validate rejects options that no results could make right.
func (o Options) Validate() error {
	for _, format := range o.Formats {
		if !slices.Contains(formats, format) {
			return fmt.Errorf("--format %q is unknown; choose from %s", format, strings.Join(formats, ", "))
		}
	}
	_, err := naming.CompileName(o.Layout.Name)
	return err
}

// formats is in the order that pages prefer.
var formats = []string{"svg", "png", "pdf"}

func (o Options) formats() []string {
	if len(o.Formats) == 0 {
		return formats[:2]
	}
	return slices.DeleteFunc(slices.Clone(formats),
		func(format string) bool { return !slices.Contains(o.Formats, format) })
}

// Outcome is what a terminal should show of a report.
type Outcome struct {
	// Leaders is a table of each group's fastest variant, or of the changes between builds.
	Leaders         string
	Notes, Warnings []string
	// Answers are those to the questions that come before all others.
	Answers []string
	// OnlyChanges is set if nothing was timed, so that there are the lists of changes, and no page or chart.
	OnlyChanges bool
}

// reportFiles are what every report holds beside its charts.
var reportFiles = []string{"benchstat.txt", "findings.json", "index.html", "report.md", "summary.csv"}

// CheckFolder refuses a folder in which a report would replace somebody's files, so that no run is made for nothing.
func CheckFolder(dir string, options Options, ofBuilds bool) error {
	names := slices.Clone(reportFiles)
	if ofBuilds {
		names = append(names, changesFiles...)
	}
	return newFolder(ofReport, dir, options).check(names)
}

// Report writes the report of some results into dir. It writes nothing if they or the options are at fault.
func Report(files []*results.File, dir string, options Options) (Outcome, error) {
	if err := options.Validate(); err != nil {
		return Outcome{}, err
	}
	if len(files) == 1 && analysis.HasBuilds(files[0]) && !analysis.HasSamples(files[0]) {
		text, err := Unmeasured(files[0], dir, options)
		return Outcome{Leaders: text, Warnings: files[0].Warnings, OnlyChanges: true}, err
	}
	report, err := analysis.Analyse(files, options.Layout)
	if err != nil {
		return Outcome{}, err
	}
	figures := figure.NewSet(report)
	if len(figures.All) > maxCharts {
		return Outcome{}, fmt.Errorf("these results make %d charts, over the limit of %d; narrow them with --filter",
			len(figures.All), maxCharts)
	}
	out := newFolder(ofReport, dir, options, files...)
	charts, highlights := gallery{chartsFolder, figures.All}, gallery{highlightsFolder, figures.Highlights}
	if err := out.check(slices.Clone(reportFiles), charts, highlights); err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Leaders: leadersText(report), Notes: report.Notes, Warnings: report.Warnings}
	for _, q := range figure.Featured(report) {
		if q.First && report.Changes == nil {
			outcome.Answers = append(outcome.Answers, q.Text+" "+q.Answer())
		}
	}
	contents, err := reportContents(report, figures, options)
	if err != nil {
		return Outcome{}, err
	}
	if report.Changes != nil {
		outcome.Leaders, outcome.Notes = changesText(report), nil
	}
	if err := out.write(contents, charts, highlights); err != nil {
		return Outcome{}, err
	}
	return outcome, errors.Join(out.sweep(charts), out.sweep(highlights))
}

func reportContents(report *analysis.Report, figures *figure.Set, options Options) (map[string][]byte, error) {
	document, links := page.New(report, figures), page.Links{Dir: chartsFolder, Format: options.formats()[0]}
	contents, file := map[string][]byte{}, report.Files[0]
	if report.Changes != nil {
		contents["changes.csv"] = changesCSV(report.Changes)
		contents[changesName] = changesMarkdown(
			againstTheFirst(report), report.Commits(), file.Run, analysis.Cautions(file),
		)
		document.Changes = string(contents[changesName])
	}
	writers := map[string]func(io.Writer) error{}
	names := figure.Names{}
	for _, causes := range storedProfiles(report) {
		short := strings.NewReplacer("workload=", "", "variant=", "").Replace(causes[0].Name)
		name := names.New("profile "+short, "") + ".html"
		document.Profiles = append(document.Profiles, page.Link{Text: causes.Title(), Address: name})
		writers[name] = page.NewProfile(causes).HTML
	}
	var work errgroup.Group
	var mutex sync.Mutex
	maps.Copy(writers, map[string]func(io.Writer) error{
		"summary.csv":   func(w io.Writer) error { return writeSummary(w, report) },
		"findings.json": func(w io.Writer) error { return writeFindings(w, report) },
		"benchstat.txt": func(w io.Writer) error { return writeBenchstat(w, report) },
		"index.html":    func(w io.Writer) error { return document.HTML(w, links) },
		"report.md":     func(w io.Writer) error { _, err := w.Write(document.Markdown(links)); return err },
	})
	for name, write := range writers {
		work.Go(func() error {
			var content bytes.Buffer
			err := write(&content)
			mutex.Lock()
			defer mutex.Unlock()
			contents[name] = content.Bytes()
			return err
		})
	}
	return contents, work.Wait()
}
