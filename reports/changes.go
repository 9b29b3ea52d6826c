package reports

import (
	"bytes"
	"cmp"
	"encoding/csv"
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

const changesColumns = "pkg,name,procs,unit,old,new,old_median,new_median,ratio,ratio_low,ratio_high,verdict,reason"

func changesCSV(comparisons []*analysis.Comparison) []byte {
	rows := [][]string{strings.Split(changesColumns, ",")}
	for _, c := range comparisons {
		add := func(key results.Key, unit string, verdict analysis.Verdict, reason string, numbers ...float64) {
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
			rows = append(rows, append(row, string(verdict), reason))
		}
		for _, u := range c.Units {
			for _, change := range u.Rows() {
				r := change.Ratio
				verdict, reason := csvVerdict(change)
				add(
					change.Key,
					change.Unit,
					verdict,
					reason,
					change.Old.Value,
					change.NewMedian,
					r.Value,
					r.Low,
					r.High,
				)
			}
		}
		for _, absent := range c.Absent {
			none := slices.Repeat([]float64{math.NaN()}, 5)
			add(absent.Key, results.TimeUnit, absent.Verdict, string(absent.Gap), none...)
		}
	}
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(rows) // a buffer takes everything
	return out.Bytes()
}

func csvVerdict(change analysis.Change) (verdict analysis.Verdict, reason string) {
	switch r := change.Ratio; {
	case r.Verdict == stats.Changed: // the file has no verdict for a change with no known direction
		return stats.Unresolved, "no-direction"
	case change.OfOtherCode:
		return r.Verdict, string(analysis.OtherCode)
	default:
		return r.Verdict, string(r.Reason)
	}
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
	d.notCompared(c)
	d.gap()
	for _, sentence := range append(figure.ChangeFindings(c), figure.Tally(c)) {
		d.paragraph("", sentence)
	}
}

// notCompared gives each failure a line, and lists the other cases by their reason, which hundreds may share.
func (d *digest) notCompared(c *analysis.Comparison) {
	var failed, others [][]string
	var reasons []string
	names := map[string][]string{}
	for _, absent := range c.NotCompared() {
		if absent.Verdict == analysis.Failed {
			failed = append(failed, []string{absent.Name + failedOn(absent), absent.Outcome.Reason})
			continue
		}
		reason := absent.String()
		if names[reason] == nil {
			reasons = append(reasons, reason)
		}
		names[reason] = append(names[reason], absent.Name)
	}
	for _, reason := range reasons {
		others = append(others, []string{words.List(names[reason]), reason})
	}
	d.rows("failed:", failed)
	d.rows("not compared:", others)
}

func changeRows(c *analysis.Comparison, verdict analysis.Verdict) (rows [][]string) {
	for _, change := range slices.Concat(c.Cases()...) {
		row := change.Deciding()
		if row.Ratio.Verdict != verdict {
			continue
		}
		interval := ""
		if row.Ratio.Low < row.Ratio.High {
			interval = "(" + figure.ChangeInterval(row.Ratio, row.Unit) + ")"
		}
		if change.IsDecidedOnOneCore() {
			interval += figure.AllCores(change)
		}
		rows = append(rows, []string{row.Name, figure.FromTo(row), figure.Percent(row), interval})
	}
	return rows
}

// changesText writes the comparisons of a run's builds for a terminal.
func changesText(report *analysis.Report) string {
	d, run := &digest{width: terminalWidth}, report.Files[0].Run
	for _, l := range report.Commits() {
		d.lines = append(d.lines, terminalTable(figure.CommitsTable(l)))
	}
	for _, c := range againstTheFirst(report) {
		d.comparison(c, run)
		d.gap()
	}
	for _, note := range append(analysis.BuildNotes(run), method(report.Changes)) {
		d.paragraph("", note)
	}
	return strings.Join(d.lines, "\n") + "\n"
}

// againstTheFirst returns the comparisons to show. Of a range that is only its whole length.
func againstTheFirst(report *analysis.Report) []*analysis.Comparison {
	if report.IsRange() {
		return report.Changes[len(report.Changes)-1:]
	}
	return report.Changes
}

func method(comparisons []*analysis.Comparison) string {
	machines, layouts := "", 0
	for _, c := range comparisons {
		machines, layouts = cmp.Or(machines, c.Machines), max(layouts, c.Layouts)
	}
	if machines == "" { // nothing was timed
		return ""
	}
	text := "Intervals are 95%."
	if layouts > 0 {
		text = "Paired rounds over up to " + words.Count(layouts, "code layout") + ". " + text +
			" A new time is the old median times the paired ratio."
	}
	return results.JoinNonEmpty(". ", machines, strings.Replace(text, "up to 1 ", "1 ", 1))
}

// changesMarkdown is for a pull request or a commit message. The run is nil unless the comparisons are of its builds.
func changesMarkdown(
	comparisons []*analysis.Comparison,
	commits []*analysis.Ladder,
	run *results.Run,
	cautions []string,
) []byte {
	var m page.Markdown
	m.Block(changesOpening)
	for _, l := range commits {
		m.Table(figure.CommitsTable(l))
	}
	for _, c := range comparisons {
		m.Block("**" + page.Escape(figure.Direction(c)+".") + "** " + page.Escape(figure.Tally(c)))
		m.Table(figure.Verdicts(c))
		m.List("", figure.ChangeFindings(c))
		if run != nil {
			old, now := analysis.DescribeBuild(run, c.Old), analysis.DescribeBuild(run, c.New)
			m.Block(page.Escape("Old: " + old + ". New: " + now + "."))
		}
	}
	if len(comparisons) > 0 {
		cautions = slices.Concat(comparisons[0].Doubts, cautions)
	}
	var notes []string
	for _, caution := range cautions {
		notes = append(notes, "Caution: "+caution+".")
	}
	if run != nil {
		notes = append(notes, analysis.BuildNotes(run)...)
	}
	m.List("", notes)
	if text := method(comparisons); text != "" {
		m.Block(page.Escape(text))
	}
	return []byte(m.String())
}

const changesOpening = "Benchmark changes, measured with puzzlebench:"

const terminalWidth = 110

// Unmeasured is the report of a run of builds in which no case has samples, as when the change reaches none.
// It writes changes.md and changes.csv into dir, and returns what a terminal should show.
func Unmeasured(file *results.File, dir string, options Options) (string, error) {
	report := &analysis.Report{Files: []*results.File{file}, Changes: analysis.CompareBuilds(file)}
	return changesText(report), newFolder(ofReport, dir, options, file).write(map[string][]byte{
		"changes.csv": changesCSV(report.Changes),
		changesName:   changesMarkdown(againstTheFirst(report), nil, file.Run, nil),
	})
}
