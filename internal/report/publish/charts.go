package publish

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"puzzlebench/internal/report/chart"
	"puzzlebench/internal/report/figure"
	"puzzlebench/internal/store"
)

// The manifest lists the charts of the last report, so that the next can remove those and nothing else.
const chartsFolder, manifestName = "charts", ".drawn"

var themes = []*chart.Theme{chart.Light, chart.Dark}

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

// writeCharts draws the figures in both themes, and returns their files' names.
func writeCharts(dir string, figures []*figure.Figure, formats []string) ([]string, error) {
	const mostPainters = 8 // each holds a few full-size images
	if err := makeFolder(dir); err != nil {
		return nil, err
	}
	var names []string
	var work errgroup.Group
	work.SetLimit(min(runtime.GOMAXPROCS(0), mostPainters))
	for _, f := range figures {
		for _, theme := range themes {
			for _, format := range formats {
				names = append(names, f.File(theme, format))
				work.Go(func() error {
					content, err := drawChart(f.Chart(), theme, format)
					if err != nil {
						return err
					}
					return store.ReplaceFile(filepath.Join(dir, f.File(theme, format)), content)
				})
			}
		}
	}
	return names, work.Wait()
}

// replaceCharts also removes the charts of an earlier report, which would pass for current ones.
func replaceCharts(dir string, figures []*figure.Figure, formats []string) error {
	names, err := writeCharts(dir, figures, formats)
	if err != nil {
		return err
	}
	earlier, _ := os.ReadFile(filepath.Join(dir, manifestName)) // there is none the first time
	slices.Sort(names)
	for name := range strings.FieldsSeq(string(earlier)) {
		if _, current := slices.BinarySearch(names, name); !current && name == filepath.Base(name) && name[0] != '.' {
			if err := os.Remove(filepath.Join(dir, name)); err != nil && !os.IsNotExist(err) {
				return err
			}
		}
	}
	return store.ReplaceFile(filepath.Join(dir, manifestName), []byte(strings.Join(names, "\n")+"\n"))
}
