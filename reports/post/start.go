package post

import (
	"fmt"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/figure"
	"puzzlebench/reports/page"
	"puzzlebench/reports/words"
)

// Start returns a first template for a report: its findings with their real
// names, and a claim for each that is resolved.
func Start(report *analysis.Report) string {
	const mostSections = 12
	f := &filler{report: report, figures: figure.NewSet(report)}
	f.nameCases()
	var m page.Markdown
	m.Block("# What we measured")
	m.Block(
		"{{/* Write around the figures, and delete what you do not need. A claim writes nothing, " +
			"and stops the post if a later run no longer bears it out. */ -}}",
	)
	for _, c := range report.Changes {
		f.startChanges(&m, c)
	}
	for _, winners := range f.figures.Maps {
		if winners.Whole {
			m.Block("## " + prose(winners.Heading()))
			m.Block(fmt.Sprintf("{{chart %q}}", winners.Figure.Name))
		}
	}
	questions := figure.Featured(report)
	for _, q := range questions[:min(len(questions), mostSections)] {
		m.Block("## " + prose(strings.TrimSuffix(q.Group.Name+": "+q.Text, ": ")))
		if len(q.Ranking) > 0 && q.Unit == analysis.Time {
			f.startFinding(&m, q)
		}
		for _, shown := range f.figures.Opening(q) {
			m.Block(fmt.Sprintf("{{chart %q}}", shown.Name))
		}
	}
	if rest := len(questions) - mostSections; rest > 0 {
		m.Block("{{/* The run has " + words.Count(rest, "more question") + "; see its report. */ -}}")
	}
	m.Block("Measured on {{machine}}.")
	return m.String()
}

// prose keeps a name from being read as Markdown or as an action.
func prose(text string) string { return strings.ReplaceAll(page.Escape(text), "{", `\{`) }

func named(p *analysis.Point) string { return prose(words.Name(p.Series.Label)) }

func (f *filler) startFinding(m *page.Markdown, q *analysis.Question) {
	best, worst := q.Ranking[0], q.Ranking[len(q.Ranking)-1]
	text := fmt.Sprintf("{{$best := %q}}%s takes {{time $best}}", f.names[best], named(best))
	if q.Group.SizeKey != "" {
		text += " at " + prose(best.Where())
	}
	if best == worst {
		m.Block(text + ".")
		return
	}
	text += fmt.Sprintf(".\n{{$other := %q}}%s takes {{ratio $other $best}} as long.",
		f.names[worst], named(worst))
	m.Block(text + claimFor(analysis.RatioOf(worst, best, analysis.Time), "$best", "$other"))
	m.Block("{{table $best}}")
	if loser, winner := q.Upset(); loser != nil {
		text := fmt.Sprintf(
			"{{$here := %q}}{{$winner := %q}}On %s at %s, %s takes {{ratio $here $winner}} as long as %s.",
			f.names[loser],
			f.names[winner],
			prose(loser.Series.Group.Input()),
			prose(loser.Where()),
			named(loser),
			named(winner),
		)
		m.Block(text + claimFor(analysis.RatioOf(loser, winner, analysis.Time), "$winner", "$here"))
	}
	f.startBuilders(m, q)
}

// startBuilders says what each build keeps, and when the leader's build has paid.
func (f *filler) startBuilders(m *page.Markdown, q *analysis.Question) {
	var lines []string
	best := q.Ranking[0]
	for _, p := range q.Ranking {
		if p.Has(results.RetainedUnit) {
			lines = append(lines,
				fmt.Sprintf("- %s keeps {{value %q %q}}.", named(p), f.names[p], results.RetainedUnit))
		}
		if _, pays := analysis.PayoffOf(best, p); pays && best.Series.Role == results.Query {
			lines = append(lines, fmt.Sprintf("- With its build, %s beats %s after {{payoff %q $best}}.",
				named(best), named(p), f.names[p]))
		}
	}
	m.Block(strings.Join(lines, "\n"))
}

// claimFor states how many times as long b takes as a, with room for the next run to differ.
func claimFor(r analysis.Ratio, a, b string) string {
	const margin = 1.5
	switch {
	case r.Verdict == stats.Worse && r.Low > 2*margin:
		return fmt.Sprintf("\n{{claimFaster %s %s %s}}", a, b, page.CSVNumber(words.Round(r.Low/margin, 2)))
	case r.Verdict == stats.Worse:
		return fmt.Sprintf("\n{{claimFaster %s %s}}", a, b)
	case r.Verdict == stats.Better:
		return fmt.Sprintf("\n{{claimFaster %s %s}}", b, a)
	case r.Bounded():
		return fmt.Sprintf("\n{{claimWithin %s %s %.2f}}", a, b, 1.1*max(r.High, 1/r.Low))
	default:
		return "" // no claim holds on so few samples
	}
}

func (f *filler) startChanges(m *page.Markdown, c *analysis.Comparison) {
	figures := f.figures.ByChange[c]
	if len(figures) == 0 {
		return
	}
	m.Block("## " + prose(c.New+" against "+c.Old))
	for _, change := range c.Time().Changes {
		if change.Ratio.Verdict.Differs() {
			now := f.report.PointOf(change.Key)
			text := fmt.Sprintf("{{$new := %q}}{{$old := build %q $new}}%s is {{percent $new $old}}.",
				f.names[now], c.Old, prose(change.Name))
			m.Block(text + claimFor(analysis.RatioOf(f.report.InBuild(now, c.Old), now, analysis.Time), "$new", "$old"))
		}
	}
	m.Block(fmt.Sprintf("{{chart %q}}", figures[0].Name))
}
