package page

import (
	"math"
	"strconv"
	"strings"

	"puzzlebench/reports/chart"
)

// CSVText keeps a spreadsheet from running a name as a formula.
func CSVText(text string) string {
	if trimmed := strings.TrimLeft(text, " \t\r\n"); trimmed != "" && strings.ContainsAny(trimmed[:1], "=+-@") {
		return "'" + text
	}
	return text
}

// CSVNumber writes a plain decimal without the noise of unit conversion. What is unknown stays empty.
func CSVNumber(value float64) string {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return ""
	}
	if value != math.Trunc(value) {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', 11, 64), 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// chartRows returns what a chart shows.
func chartRows(c *chart.Chart) [][]string {
	if len(c.Frames) > 0 {
		return frameRows(c.Frames)
	}
	if c.Grid != nil {
		rows := c.Grid.Table()
		for _, row := range rows {
			for i := range row {
				row[i] = CSVText(row[i])
			}
		}
		return rows
	}
	rows := [][]string{{"variant", "size", "unit", "value", "low", "high"}}
	add := func(label string, p chart.Point) {
		rows = append(rows, []string{
			CSVText(label), CSVNumber(p.X), CSVText(c.Y.Unit), CSVNumber(p.Value), CSVNumber(p.Low), CSVNumber(p.High),
		})
	}
	for _, curve := range c.Curves {
		for _, p := range curve.Points {
			add(curve.Label, p)
		}
	}
	for _, bar := range c.Bars {
		if !bar.Absent {
			add(bar.Label, bar.Point)
		}
	}
	return rows
}

// frameRows names each frame by the calls that lead to it.
func frameRows(frames []chart.Frame) [][]string {
	rows := [][]string{{"stack", "sec_per_op"}}
	if len(frames[0].Values) == 2 {
		rows[0] = []string{"stack", "old_sec_per_op", "new_sec_per_op"}
	}
	var stack []string
	for _, frame := range frames {
		stack = append(stack[:frame.Depth], frame.Name)
		row := []string{CSVText(strings.Join(stack, ";"))}
		for _, value := range frame.Values {
			row = append(row, CSVNumber(value))
		}
		rows = append(rows, row)
	}
	return rows
}
