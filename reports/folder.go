package reports

import (
	"maps"
	"path/filepath"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/reports/chart"
	"puzzlebench/reports/figure"
	"puzzlebench/reports/owned"
)

const chartsFolder, highlightsFolder = "charts", "highlights"

const (
	ofReport     owned.Owner = "report"
	ofComparison owned.Owner = "comparison"
	ofProfile    owned.Owner = "profile"
	ofChart      owned.Owner = "chart"
	ofPost       owned.Owner = "post"
)

// folder is where a command's files and charts go.
type folder struct {
	owned.Folder
	options Options
}

func newFolder(o owned.Owner, dir string, options Options, inputs ...*results.File) *folder {
	f := &folder{owned.Folder{Owner: o, Dir: dir, Force: options.Force}, options}
	if o != ofPost {
		f.Bare = []string{changesName}
	}
	for _, file := range inputs {
		f.Inputs = append(f.Inputs, store.PathsOf(file)...)
	}
	return f
}

// gallery is figures for one subfolder.
type gallery struct {
	dir     string
	figures []*figure.Figure
}

// picture is one file of a gallery.
type picture struct {
	name, format string
	figure       *figure.Figure
	theme        *chart.Theme
}

func (p picture) draw() ([]byte, error) {
	switch c := p.figure.Chart(); p.format {
	case "png":
		return c.PNG(p.theme)
	case "pdf":
		return c.PDF(p.theme)
	default:
		return c.SVG(p.theme), nil
	}
}

func (f *folder) pictures(galleries ...gallery) (all []picture) {
	for _, g := range galleries {
		formats := f.options.formats()
		// A report has hundreds of charts, and their PNGs would be most of its bytes and its time.
		if f.Owner == ofReport && g.dir == chartsFolder && len(f.options.Formats) == 0 {
			formats = []string{"svg"}
		}
		for _, drawn := range g.figures {
			for _, theme := range drawn.Themes() {
				for _, format := range formats {
					all = append(all, picture{filepath.Join(g.dir, drawn.File(theme, format)), format, drawn, theme})
				}
			}
		}
	}
	return all
}

func (f *folder) names(galleries ...gallery) (names []string) {
	for _, p := range f.pictures(galleries...) {
		names = append(names, p.name)
	}
	return names
}

// check refuses, before any work, if writing these files would lose something.
func (f *folder) check(names []string, galleries ...gallery) error {
	return f.Check(append(names, f.names(galleries...)...)...)
}

// write draws some galleries, and writes them with some other files. It writes nothing if any is refused.
func (f *folder) write(files map[string][]byte, galleries ...gallery) error {
	const mostPainters = 8 // each holds a few full-size images
	all := map[string][]byte{}
	maps.Copy(all, files)
	var work errgroup.Group
	var mutex sync.Mutex
	work.SetLimit(min(runtime.GOMAXPROCS(0), mostPainters))
	for _, p := range f.pictures(galleries...) {
		work.Go(func() error {
			content, err := p.draw()
			mutex.Lock()
			defer mutex.Unlock()
			all[p.name] = content
			return err
		})
	}
	if err := work.Wait(); err != nil {
		return err
	}
	return f.Write(all)
}

// sweep removes the charts of an earlier report from a gallery's folder.
func (f *folder) sweep(g gallery) error { return f.Sweep(g.dir, f.names(g)) }
