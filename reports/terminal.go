package reports

import (
	"strings"
	"text/tabwriter"

	"puzzlebench/reports/figure"
)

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
