package reports

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/figure"
	"puzzlebench/reports/page"
	"puzzlebench/reports/words"
)

// CheckProfileFolder refuses a folder in which a profile would replace somebody's files.
func CheckProfileFolder(dir string, options Options) error {
	return newFolder(ofProfile, dir, options).check([]string{"index.html", "lines.csv", "cpu.pprof", "allocs.pprof"})
}

// Causes writes the page, the charts and lines.csv of one profile or a pair into dir, beside some raw files.
// It returns what a terminal should show.
func Causes(causes analysis.Causes, raw map[string][]byte, dir string, options Options) (string, error) {
	shown := page.NewProfile(causes)
	shown.Alone = true
	figures := slices.Clone(shown.Pictures)
	var html bytes.Buffer
	if err := shown.HTML(&html); err != nil {
		return "", err
	}
	for side, p := range causes {
		figures = append(figures,
			figure.Single(SidePrefix(len(causes), side)+"lines", figure.HotLines(p, figure.HotFunctions(p, 3))))
	}
	files := map[string][]byte{"index.html": html.Bytes(), "lines.csv": linesCSV(causes)}
	maps.Copy(files, raw)
	blocks := []string{
		causes.Headline() + ".\n",
		terminalTable(shown.Tables[0]),
		terminalTable(shown.Tables[1]),
		allocationsTable(causes),
		strings.Join(causes.Findings(), "\n") + "\n",
	}
	return strings.Join(blocks, "\n"), newFolder(ofProfile, dir, options).write(files, gallery{"", figures})
}

// SidePrefix opens the names of a side's files. The new side's have none, as a single profile's have none.
func SidePrefix(sides, side int) string {
	if side < sides-1 {
		return "old-"
	}
	return ""
}

func allocationsTable(causes analysis.Causes) string {
	const most = 10
	parts := slices.DeleteFunc(causes.Functions(), func(p analysis.Part) bool { return p.Bytes[0]+p.Bytes[1] < 0.5 })
	if len(parts) == 0 {
		return "Allocated: nothing\n"
	}
	slices.SortStableFunc(parts,
		func(a, b analysis.Part) int { return cmp.Compare(b.Bytes[0]+b.Bytes[1], a.Bytes[0]+a.Bytes[1]) })
	table := figure.Table{Rows: [][]string{{"Allocated", "Function"}}}
	if len(causes) == 2 {
		table = figure.Table{Caption: "Allocated:", Rows: [][]string{append(causes.Sides(), "Function")}}
	}
	for _, part := range parts[:min(len(parts), most)] {
		var row []string
		for side := range causes {
			row = append(row, words.Quantity(math.Round(part.Bytes[side]), "B/op", 2))
		}
		table.Rows = append(table.Rows, append(row, part.Name))
	}
	return terminalTable(table)
}

const linesColumns = "side,function,file,line,sec_per_op,bytes_per_op,notes"

func linesCSV(causes analysis.Causes) []byte {
	rows := [][]string{strings.Split(linesColumns, ",")}
	for side, p := range causes {
		name := p.Name
		if p.Build != "" {
			name = causes.Sides()[side]
		}
		for _, f := range p.Functions {
			for _, line := range f.Lines {
				var kinds []string
				for _, note := range line.Notes {
					kinds = append(kinds, string(note.Kind))
				}
				if line.Seconds+line.Bytes > 0 || len(kinds) > 0 {
					rows = append(rows, []string{
						page.CSVText(name),
						page.CSVText(f.Name),
						page.CSVText(f.File),
						strconv.Itoa(line.Number),
						page.CSVNumber(line.Seconds),
						page.CSVNumber(line.Bytes),
						strings.Join(slices.Compact(slices.Sorted(slices.Values(kinds))), " "),
					})
				}
			}
		}
	}
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(rows) // a buffer takes everything
	return out.Bytes()
}

// storedProfiles returns the profiles of a report's runs. Those of one case in two builds are a pair.
// One whose other side failed says so.
func storedProfiles(report *analysis.Report) (all []analysis.Causes) {
	for _, file := range report.Files {
		first := len(all)
		for _, stored := range file.Profiles {
			if len(stored.Stacks) == 0 || report.PointOf(stored.Key) == nil {
				continue
			}
			p := *stored
			for _, other := range file.Profiles {
				if other.Failure != "" && areSides(other, &p) {
					p.Remarks = append(slices.Clone(p.Remarks), analysis.Failure(other))
				}
			}
			i := slices.IndexFunc(all[first:],
				func(c analysis.Causes) bool { return len(c) == 1 && areSides(c[0], &p) })
			if i >= 0 {
				all[first+i] = append(all[first+i], &p)
			} else {
				all = append(all, analysis.Causes{&p})
			}
		}
	}
	return all
}

// areSides reports whether two profiles are of one case in two builds.
func areSides(a, b *results.Profile) bool {
	key := a.Key
	key.Build = b.Build
	return key == b.Key && a.Build != b.Build
}
