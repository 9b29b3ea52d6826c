package reports

import (
	"strings"
	"text/tabwriter"

	"puzzlebench/reports/analysis"
	"puzzlebench/reports/figure"
)

// leadersText is who is ahead in each group, and who is missing from those rankings.
func leadersText(report *analysis.Report) string {
	text := terminalTable(figure.Leaders(report))
	if absent := figure.Absentees(report); len(absent) > 0 {
		text += "Not in the ranking:\n  " + strings.Join(absent, "\n  ") + "\n"
	}
	return text
}

// terminalTable lines up a table's columns, under its caption.
func terminalTable(t figure.Table) string {
	var aligned, out strings.Builder
	columns := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range t.Rows {
		_, _ = columns.Write([]byte(strings.Join(row, "\t") + "\n")) // a builder takes everything
	}
	_ = columns.Flush()
	if t.Caption != "" {
		out.WriteString(t.Caption + "\n")
	}
	for line := range strings.Lines(aligned.String()) {
		out.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return out.String()
}
