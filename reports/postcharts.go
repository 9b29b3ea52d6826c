package reports

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/reports/figure"
	"puzzlebench/reports/owned"
	"puzzlebench/reports/page"
)

// postCharts are the chart files of one Markdown post, in a folder that it may share with others.
type postCharts struct {
	folder *folder
	links  page.Links
	shown  map[string]*figure.Figure
}

func newPostCharts(options PostOptions, run *results.File) (*postCharts, error) {
	dir := cmp.Or(options.Charts, strings.TrimSuffix(options.Out, filepath.Ext(options.Out))+"-charts")
	link, linkErr := relativePath(filepath.Dir(options.Out), dir)
	post, err := relativePath(dir, options.Out)
	return &postCharts{
		folder: newFolder(ofPost+owned.Owner(" "+post), dir, options.Options, run),
		links: page.Links{
			Dir:    link,
			Format: options.formats()[0],
			Prefix: options.URLPrefix,
			Plain:  options.PlainImages,
		},
		shown: map[string]*figure.Figure{},
	}, cmp.Or(linkErr, err)
}

// picture returns the Markdown that shows a figure. If another post has a chart of that name, this one gets its own.
func (p *postCharts) picture(f *figure.Figure) string {
	if p.shown[f.Name] == nil {
		own := *f
		isTaken := func(name string) bool { return p.folder.StateOf(name) == owned.OfAnother }
		if slices.ContainsFunc(p.folder.names(gallery{"", []*figure.Figure{f}}), isTaken) {
			own.Name += "-" + results.Fingerprint([]byte(p.folder.Owner))[:6]
		}
		p.shown[f.Name] = &own
	}
	return p.links.Picture(p.shown[f.Name])
}

func (p *postCharts) write() error {
	return p.folder.write(nil, gallery{"", slices.Collect(maps.Values(p.shown))})
}

func relativePath(from, to string) (string, error) {
	from, fromErr := filepath.Abs(from)
	to, toErr := filepath.Abs(to)
	relative, err := filepath.Rel(from, to)
	return filepath.ToSlash(relative), errors.Join(fromErr, toErr, err)
}
