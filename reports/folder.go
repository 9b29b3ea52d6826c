package reports

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/reports/chart"
	"puzzlebench/reports/figure"
)

const chartsFolder, highlightsFolder = "charts", "highlights"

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

// folder is where output goes. It never replaces an input, and unless forced only what was written for its owner.
type folder struct {
	owner
	dir     string
	options Options
	inputs  []string
}

func newFolder(o owner, dir string, options Options, inputs ...*results.File) *folder {
	f := &folder{owner: o, dir: dir, options: options}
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
		if _, err := os.Lstat(path); err == nil && !f.options.Force && !f.owns(path) {
			why := "nothing shows that puzzlebench wrote it as it stands"
			if isMarked(path) {
				why = "puzzlebench wrote it for something else"
			}
			return fmt.Errorf(
				"%s is there already, and %s; choose another --out, or replace it with --force", path, why,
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
	if err := f.record(files); err != nil {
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

// record lists those of the files that cannot be marked, before they are written.
func (f *folder) record(files map[string][]byte) error {
	unmarked := maps.Clone(files)
	maps.DeleteFunc(unmarked, func(name string, content []byte) bool {
		_, isMarked := f.marked(name, slices.Clone(content))
		return isMarked
	})
	if len(unmarked) == 0 {
		return nil
	}
	return f.put(recordName, f.recordWith(f.dir, unmarked))
}

func (f *folder) put(name string, content []byte) error {
	content, _ = f.marked(name, content)
	return put(filepath.Join(f.dir, name), content)
}

func put(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fmt.Errorf("cannot write to %s: %w", filepath.Dir(path), err)
	}
	return store.ReplaceFile(path, content)
}

// sweep removes the charts of an earlier report from a gallery's folder, since they would pass for current ones.
func (f *folder) sweep(g gallery) error {
	current := map[string]bool{}
	g.each(f.options.formats(), func(name string, _ *figure.Figure, _ *chart.Theme, _ string) { current[name] = true })
	entries, _ := os.ReadDir(filepath.Join(f.dir, g.dir)) // there may be none
	for _, entry := range entries {
		name := filepath.Join(g.dir, entry.Name())
		if path := filepath.Join(f.dir, name); !current[name] && f.owns(path) {
			if err := os.Remove(path); err != nil {
				return err
			}
		}
	}
	return os.RemoveAll(filepath.Join(f.dir, g.dir, drawnName))
}
