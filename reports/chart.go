package reports

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/figure"
)

// Chart draws one of a run's charts to a file, as an author's settings change it. The file's ending gives the format.
func Chart(run *results.File, name string, settings []string, out string, options Options) error {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(out), "."))
	if !slices.Contains(formats, format) {
		return fmt.Errorf("--out %q must name a file that ends in .svg, .png or .pdf", out)
	}
	report, err := analysis.Analyse([]*results.File{run}, options.Layout)
	if err != nil {
		return err
	}
	f, err := figure.NewSet(report).Find(name, settings)
	if err != nil {
		return err
	}
	content, err := picture{out, format, f, f.Themes()[0]}.draw()
	if err != nil {
		return err
	}
	return newFolder(ofChart, "", options, run).write(map[string][]byte{out: content})
}
