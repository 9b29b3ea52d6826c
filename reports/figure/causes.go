package figure

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
	"puzzlebench/reports/words"
)

func workStyle(work results.Work) chart.Style {
	styles := map[results.Work]chart.Style{
		results.OwnCode:     chart.Plain,
		results.MapWork:     3,
		results.Copying:     4,
		results.Allocation:  7,
		results.Collection:  5,
		results.StackGrowth: 6,
		results.Library:     chart.Good,
	}
	if style, known := styles[work]; known {
		return style
	}
	return chart.Neutral
}

func causesChart(c analysis.Causes, method string) *chart.Chart {
	subject, samples := c.Title()+".", 0.0
	if len(c) == 2 {
		subject = fmt.Sprintf("From %s to %s.", c[0].Name, c.Sides()[1])
		if c[0].Name == c[1].Name {
			subject = fmt.Sprintf("%s, from %s to %s.", c[0].Name, c.Sides()[0], c.Sides()[1])
		}
	}
	for _, p := range c {
		samples += analysis.Total(p) / p.Sample
	}
	footer := fmt.Sprintf("%s Times are for one call, from %s.\n%s.",
		method, words.Count(int(samples), "profile sample"), c[0].Machine)
	return &chart.Chart{Title: c.Headline(), Description: c.Headline() + ".", Subtitle: subject, Footer: footer}
}

// KindsOfWork charts the time of a call by kind of work.
func KindsOfWork(c analysis.Causes) *chart.Chart {
	drawn := causesChart(c, "The collector's own threads are left out.")
	drawn.Y = chart.Axis{Label: "CPU time per call", Unit: results.TimeUnit, Linear: true}
	for _, part := range c.Kinds() {
		for side, name := range c.Sides() {
			bar := chart.Bar{
				Label: part.Name,
				Style: workStyle(results.Work(part.Name)),
				Note:  analysis.Seconds(part.Seconds[side]),
			}
			if len(c) == 2 {
				bar.Label, bar.Style = part.Name+" · "+name, []chart.Style{chart.Neutral, chart.Plain}[side]
			}
			bar.Point = chart.Point{
				Value: part.Seconds[side],
				Low:   math.NaN(),
				High:  math.NaN(),
				Tip:   bar.Label + ": " + bar.Note,
			}
			drawn.Bars = append(drawn.Bars, bar)
		}
	}
	describeBars(drawn)
	return drawn
}

// IsHot reports whether a line costs enough to have its figures and the compiler's decisions shown.
func IsHot(p *results.Profile, line results.Line) bool {
	const leastShare = 0.005
	return line.Seconds >= leastShare*analysis.Total(p) || line.Bytes >= 1
}

// Remarks says what a line allocates, and what the compiler decided there.
func Remarks(line results.Line) (remarks []string) {
	if line.Bytes >= 1 {
		remarks = append(remarks, "allocates "+words.Quantity(math.Round(line.Bytes), "B/op", 2))
	}
	for _, note := range line.Notes {
		remarks = append(remarks, analysis.NoteText(note))
	}
	return remarks
}

// HotLines charts some functions of a profile line by line. Of a long one it shows the hot lines and their neighbours.
func HotLines(p *results.Profile, functions []results.Function) *chart.Chart {
	const longest, around = 32, 2
	drawn := causesChart(analysis.Causes{p},
		"A line is charged for what it calls in the runtime and the standard library.")
	var hottest results.Line
	for _, f := range functions {
		drawn.Code = append(drawn.Code, chart.CodeLine{Text: results.ShortName(f.Name) + ", in " + f.File})
		for i, line := range f.Lines {
			near := f.Lines[max(i-around, 0):min(i+around+1, len(f.Lines))]
			if len(f.Lines) > longest && i > 0 &&
				!slices.ContainsFunc(near, func(l results.Line) bool { return IsHot(p, l) }) {
				continue
			}
			code := chart.CodeLine{Number: line.Number, Text: line.Text}
			if IsHot(p, line) {
				code.Cost, code.Share, code.Remark = analysis.Seconds(line.Seconds), line.Seconds/analysis.Total(p),
					strings.Join(Remarks(line), "; ")
			}
			drawn.Code = append(drawn.Code, code)
			if line.Seconds > hottest.Seconds {
				hottest = line
				drawn.Title = fmt.Sprintf("Line %d of %s takes %s of a call's %s of CPU time",
					line.Number, f.File, code.Cost, analysis.Seconds(analysis.Total(p)))
			}
		}
	}
	drawn.Description = drawn.Title + ": " + strings.TrimSpace(hottest.Text)
	return drawn
}

// HotFunctions returns the few functions that hold most of a profile's time.
func HotFunctions(p *results.Profile, most int) []results.Function {
	const leastShare = 0.05
	hot := slices.DeleteFunc(slices.Clone(p.Functions), func(f results.Function) bool {
		seconds, _ := f.Cost()
		return seconds < leastShare*analysis.Total(p) && f.Name != p.Functions[0].Name
	})
	return hot[:min(len(hot), most)]
}

// PartsTable gives the time of each part: with its share for one case, and with its change for a pair.
func PartsTable(c analysis.Causes, heading string, parts []analysis.Part) Table {
	const most = 10
	t := Table{Rows: [][]string{{"Per call", "CPU time", heading}}}
	if len(c) == 2 {
		t.Rows[0] = append(c.Sides(), "Change", heading)
	}
	parts = slices.DeleteFunc(slices.Clone(parts), func(p analysis.Part) bool { return p.Seconds == [2]float64{} })
	if len(parts) > most {
		rest := analysis.Part{Name: fmt.Sprint(len(parts)-most+1, " others")}
		for _, part := range parts[most-1:] {
			rest.Seconds[0], rest.Seconds[1] = rest.Seconds[0]+part.Seconds[0], rest.Seconds[1]+part.Seconds[1]
		}
		parts = append(parts[:most-1], rest)
	}
	for _, part := range parts {
		old, now := part.Seconds[0], part.Seconds[1]
		row := []string{analysis.Seconds(old), ShareText(old / analysis.Total(c[0])), part.Name}
		if len(c) == 2 {
			row = []string{analysis.Seconds(old), analysis.Seconds(now), "no clear change", part.Name}
			if c.Differs(part.Seconds) {
				row[2] = strings.Replace("+"+analysis.Seconds(now-old), "+-", "-", 1)
			}
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// ShareText writes a share to the whole percent, which is all that a few hundred samples support.
func ShareText(fraction float64) string {
	if fraction > 0 && fraction < 0.005 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*fraction)
}
