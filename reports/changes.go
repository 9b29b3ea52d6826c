package reports

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/figure"
	"puzzlebench/reports/page"
	"puzzlebench/reports/words"
)

// changesFiles are what a comparison adds to a report.
var changesFiles = []string{"changes.csv", changesName}

const changesName = "changes.md"

const changesColumns = "pkg,name,procs,unit,old,new,old_median,new_median,ratio,ratio_low,ratio_high,verdict"

func changesCSV(comparisons []*analysis.Comparison) []byte {
	rows := [][]string{strings.Split(changesColumns, ",")}
	for _, c := range comparisons {
		add := func(key results.Key, unit string, verdict analysis.Verdict, numbers ...float64) {
			row := []string{
				page.CSVText(key.Package),
				page.CSVText(key.Name),
				strconv.Itoa(key.Procs),
				page.CSVText(unit),
				page.CSVText(c.Old),
				page.CSVText(c.New),
			}
			for _, number := range numbers {
				row = append(row, page.CSVNumber(number))
			}
			rows = append(rows, append(row, string(verdict)))
		}
		for _, u := range c.Units {
			for _, change := range u.Changes {
				r := change.Ratio
				if r.Verdict == stats.Changed { // the file has no word for a change with no known direction
					r.Verdict = stats.Unresolved
				}
				add(change.Key, u.Unit.Name, r.Verdict, change.Old.Value, change.New.Value, r.Value, r.Low, r.High)
			}
		}
		for _, absent := range c.Absent {
			add(absent.Key, results.TimeUnit, absent.Verdict, slices.Repeat([]float64{math.NaN()}, 5)...)
		}
	}
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(rows) // a buffer takes everything
	return out.Bytes()
}

// digest is changes in plain text of a limited width: what changed first, and the rest as a count.
type digest struct {
	width int
	lines []string
}

// paragraph wraps text, and indents all lines after the first a little further.
func (d *digest) paragraph(indent, text string) {
	for rest, margin := []rune(text), indent; len(rest) > 0; margin = indent + "  " {
		end := min(d.width-len(margin), len(rest))
		if end < len(rest) {
			for _, separator := range " /" {
				if i := strings.LastIndexByte(string(rest[:end+1]), byte(separator)); i > 0 {
					end = utf8.RuneCountInString(string(rest)[:i])
					break
				}
			}
		}
		d.lines = append(d.lines, margin+strings.TrimRight(string(rest[:end]), " "))
		rest = []rune(strings.TrimLeft(string(rest[end:]), " "))
	}
}

func (d *digest) gap() { d.lines = append(d.lines, "") }

// rows aligns names and their figures, on one line each if all of them fit.
func (d *digest) rows(heading string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	d.gap()
	d.paragraph("", heading)
	aligned := strings.Split(strings.TrimSuffix(terminalTable(figure.Table{Rows: rows}), "\n"), "\n")
	fits := !slices.ContainsFunc(aligned, func(line string) bool { return utf8.RuneCountInString(line)+2 > d.width })
	for i, row := range rows {
		if fits {
			d.lines = append(d.lines, "  "+aligned[i])
			continue
		}
		d.paragraph("  ", row[0])
		d.paragraph("    ", results.JoinNonEmpty("  ", row[1:]...))
	}
}

func (d *digest) comparison(c *analysis.Comparison, run *results.Run) {
	old, now := c.Old, c.New
	if run != nil {
		old, now = analysis.DescribeBuild(run, old), analysis.DescribeBuild(run, now)
	}
	d.paragraph("", "old: "+old)
	d.paragraph("", "new: "+now)
	for _, verdict := range []analysis.Verdict{stats.Worse, stats.Better, stats.Changed} {
		d.rows(string(verdict)+":", changeRows(c, verdict))
	}
	for _, verdict := range []analysis.Verdict{analysis.Failed, analysis.OnlyOld, analysis.OnlyNew} {
		var rows [][]string
		for _, absent := range c.Absent {
			if absent.Verdict == verdict {
				rows = append(rows, []string{absent.Name + failedOn(absent), absent.Outcome.Reason})
			}
		}
		d.rows(strings.ReplaceAll(string(verdict), "-", " ")+":", rows)
	}
	d.gap()
	d.paragraph("", figure.Unchanged(c))
	for i := 0; c.OfBuilds && i < len(c.Warnings); i++ {
		d.paragraph("", c.Warnings[i]+".")
	}
}

func changeRows(c *analysis.Comparison, verdict analysis.Verdict) (rows [][]string) {
	for _, u := range c.Units {
		unit, suffix := u.Unit.Name, ""
		if unit != results.TimeUnit && unit != "B/op" && unit != "B/s" {
			suffix = " " + unit
		}
		for _, change := range u.Changes {
			r := change.Ratio
			if r.Verdict != verdict {
				continue
			}
			interval := ""
			if r.Low < r.High {
				interval = "(" + figure.ChangeInterval(r, unit) + ")"
			}
			rows = append(
				rows,
				[]string{
					change.Name,
					change.Old.Text(unit) + " → " + change.New.Text(unit) + suffix,
					figure.Change(r.Value, r.Estimate, unit),
					interval,
				},
			)
		}
	}
	return rows
}

// changesText writes comparisons for a terminal or a commit message. The run is nil unless they are of its builds.
func changesText(comparisons []*analysis.Comparison, run *results.Run, width int) *digest {
	d, machines := &digest{width: width}, ""
	for _, c := range comparisons {
		machines = cmp.Or(machines, c.Machines)
		if len(c.Units)+len(c.Absent) > 0 {
			d.comparison(c, run)
			d.gap()
		}
	}
	method := "Ranges are 95% intervals."
	if run != nil {
		for _, note := range analysis.BuildNotes(run) {
			d.paragraph("", note)
		}
		method = fmt.Sprintf("Paired rounds over %s. %s", words.Count(max(run.Layouts, 1), "code layout"), method)
	}
	if machines != "" {
		d.paragraph("", machines+". "+method)
	}
	return d
}

const changesOpening = "Benchmark changes, measured with puzzlebench:\n"

// changesMarkdown is an indented block: it reads the same in a commit message
// and in a pull request, and names in it stay text.
func changesMarkdown(comparisons []*analysis.Comparison, run *results.Run, cautions []string) []byte {
	const width, indent = 72, "    "
	d := changesText(comparisons, run, width-len(indent))
	for _, caution := range cautions {
		d.paragraph("", "Caution: "+caution+".")
	}
	text := changesOpening + "\n"
	for _, line := range d.lines {
		text += strings.TrimRight(indent+line, " ") + "\n"
	}
	return []byte(text)
}

const terminalWidth = 110

// Identical says that a run's builds are all the same. If dir is named, it gets the files that a script may expect.
func Identical(run *results.Run, dir string, options Options) (string, error) {
	text := strings.Join(analysis.BuildNotes(run), "\n") + "\nThere is nothing to measure.\n"
	if dir == "" {
		return text, nil
	}
	return text, newFolder(
		ofReport,
		dir,
		options,
	).write(map[string][]byte{"changes.csv": changesCSV(nil), "changes.md": changesMarkdown(nil, run, nil)})
}
