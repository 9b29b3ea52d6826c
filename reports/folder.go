package reports

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/reports/chart"
	"puzzlebench/reports/figure"
)

const (
	chartsFolder, highlightsFolder = "charts", "highlights"
	// The manifest lists the charts of the last report, so that the next can remove those and nothing else.
	manifestName = ".drawn"
)

func drawChart(c *chart.Chart, theme *chart.Theme, format string) ([]byte, error) {
	switch format {
	case "png":
		return c.PNG(theme)
	case "pdf":
		return c.PDF(theme)
	default:
		return c.SVG(theme), nil
	}
}

// folder is where output goes. It never replaces an input, and unless forced only what this program wrote.
type folder struct {
	dir     string
	options Options
	inputs  []string
}

func newFolder(dir string, options Options, inputs ...*results.File) *folder {
	f := &folder{dir: dir, options: options}
	for _, file := range inputs {
		f.inputs = append(f.inputs, store.PathsOf(file)...)
	}
	return f
}

// gallery is figures for one subfolder.
type gallery struct {
	dir     string
	figures []*figure.Figure
}

// each visits the files of a gallery.
func (g gallery) each(formats []string, visit func(name string, f *figure.Figure, theme *chart.Theme, format string)) {
	for _, f := range g.figures {
		for _, theme := range f.Themes() {
			for _, format := range formats {
				visit(filepath.Join(g.dir, f.File(theme, format)), f, theme, format)
			}
		}
	}
}

// check refuses, before any work, if writing these files would lose something.
func (f *folder) check(names []string, galleries ...gallery) error {
	for _, g := range galleries {
		g.each(f.options.formats(),
			func(name string, _ *figure.Figure, _ *chart.Theme, _ string) { names = append(names, name) })
	}
	for _, name := range names {
		path := filepath.Join(f.dir, name)
		if err := f.checkNotInput(path); err != nil {
			return err
		}
		if _, err := os.Lstat(path); err == nil && !f.options.Force && !isOurs(path) {
			return fmt.Errorf(
				"%s is there already, and puzzlebench did not write it; choose another --out, "+
					"or replace it with --force",
				path,
			)
		}
	}
	return nil
}

func (f *folder) checkNotInput(path string) error {
	target, missing := os.Stat(path)
	for _, input := range f.inputs {
		if source, err := os.Stat(input); missing == nil && err == nil && os.SameFile(source, target) {
			return fmt.Errorf("the output would replace its input, %s; choose another --out", input)
		}
	}
	return nil
}

// write checks, and then writes some files and draws some galleries in both themes.
func (f *folder) write(files map[string][]byte, galleries ...gallery) error {
	const mostPainters = 8 // each holds a few full-size images
	if err := f.check(slices.Sorted(maps.Keys(files)), galleries...); err != nil {
		return err
	}
	var work errgroup.Group
	work.SetLimit(min(runtime.GOMAXPROCS(0), mostPainters))
	for name, content := range files {
		work.Go(func() error { return f.put(name, content) })
	}
	for _, g := range galleries {
		g.each(f.options.formats(), func(name string, drawn *figure.Figure, theme *chart.Theme, format string) {
			work.Go(func() error {
				content, err := drawChart(drawn.Chart(), theme, format)
				if err != nil {
					return err
				}
				return f.put(name, content)
			})
		})
	}
	return work.Wait()
}

func (f *folder) put(name string, content []byte) error {
	path := filepath.Join(f.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fmt.Errorf("cannot write to %s: %w", filepath.Dir(path), err)
	}
	return store.ReplaceFile(path, content)
}

// sweep removes the charts of an earlier report from a gallery's folder, since they would pass for current ones.
func (f *folder) sweep(g gallery) error {
	var names []string
	g.each(f.options.formats(), func(name string, _ *figure.Figure, _ *chart.Theme, _ string) {
		names = append(names, filepath.Base(name))
	})
	slices.Sort(names)
	earlier, err := os.ReadFile(filepath.Join(f.dir, g.dir, manifestName))
	if err != nil && len(names) == 0 {
		return nil
	}
	for name := range strings.FieldsSeq(string(earlier)) {
		path := filepath.Join(f.dir, g.dir, name)
		if _, current := slices.BinarySearch(names, name); !current && name == filepath.Base(name) && isOurs(path) {
			if err := os.Remove(path); err != nil {
				return err
			}
		}
	}
	return f.put(filepath.Join(g.dir, manifestName), []byte(strings.Join(names, "\n")+"\n"))
}

// isOurs knows this program's files, of any release, by what they hold.
// That needs no record, which could be lost or go stale.
func isOurs(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	content, _ := os.ReadFile(path) // what cannot be read is not ours
	text := string(content)
	switch name := filepath.Base(path); {
	case name == "index.html":
		return strings.Contains(text, `<div id="tip" role="status" hidden>`)
	case name == "report.md":
		return strings.HasPrefix(text, "# ") && strings.Contains(text, "\n## Findings\n") &&
			strings.Contains(text, "\n## Repeating the run\n")
	case name == "benchstat.txt":
		return strings.HasPrefix(text, "# ") && strings.Contains(text, "│") && !strings.Contains(text, "\nBenchmark") &&
			!strings.Contains(text, "\ngoos:")
	case filepath.Ext(name) == ".pprof": // it is as pprof's format has it, so the chart beside it must tell
		beside, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "profile-dark.*"))
		return slices.ContainsFunc(beside, isOurs)
	}
	openings := []string{
		releasedSummaryColumns,
		changesColumns,
		linesColumns,
		changesOpening,
		compareOpening,
		"{\n \"growth\": [",
	}
	return chart.IsChart(content) ||
		slices.ContainsFunc(openings, func(opening string) bool { return strings.HasPrefix(text, opening) })
}
