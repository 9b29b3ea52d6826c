package post

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"text/template"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/figure"
	"puzzlebench/reports/page"
	"puzzlebench/reports/words"
)

// notMeasured stands for a figure of a variant that this machine lacks.
const notMeasured = "(not measured here)"

// values are the functions that write something. All that they return is Markdown, with names escaped.
func (f *filler) values() template.FuncMap {
	return template.FuncMap{
		"case":       f.caseName,
		"label":      f.label,
		"fastest":    f.fastest,
		"build":      f.inBuild,
		"oneCore":    f.oneCore,
		"percent":    func(a, b string) (string, error) { return f.ratio(a, b, analysis.Ratio.AsPercent) },
		"time":       func(name string) (string, error) { return f.value(name, results.TimeUnit) },
		"value":      f.value,
		"rate":       f.rate,
		"size":       f.size,
		"ratio":      func(a, b string) (string, error) { return f.ratio(a, b, analysis.Ratio.WithInterval) },
		"times":      func(a, b string) (string, error) { return f.ratio(a, b, analysis.Ratio.String) },
		"exponent":   f.exponent,
		"crossover":  f.crossover,
		"payoff":     f.payoff,
		"relinking":  f.relinking,
		"relinked":   f.relinked,
		"table":      f.table,
		"chart":      f.chart,
		"ladder":     f.ladder,
		"diff":       f.diff,
		"diffFile":   f.diffFile,
		"source":     f.source,
		"sourceFile": f.sourceFile,
		"machine":    func() string { return page.Escape(analysis.Machines(f.report.Points())) },
		"noise":      func() string { return words.Percent(analysis.TypicalNoise(f.report.Files[0]).Floor) },
	}
}

func (f *filler) value(name, unit string) (string, error) {
	points, err := f.points(unit, name)
	if points == nil {
		return notMeasured, err
	}
	e := points[0].Values[unit]
	if e.N == 1 && e.Value == math.Trunc(e.Value) && !words.IsTime(unit) && !words.IsBytes(unit) {
		return words.Exact(e.Value), nil // a count, which prose gives in full
	}
	return points[0].Text(unit), nil
}

// rate is an amount of work over the case's time: bytes a second, or else the time that each one takes.
func (f *filler) rate(name, unit string) (string, error) {
	if words.IsRate(unit) || words.IsTime(unit) {
		return "", mistake(fmt.Sprintf("rate needs an amount, and %s is already a rate or a time; use value", unit))
	}
	points, err := f.points(unit, name)
	if points == nil {
		return notMeasured, err
	}
	amount, seconds := points[0].Values[unit].Value, points[0].Time().Value
	switch {
	case amount <= 0 || seconds <= 0:
		f.lacks(name+" has a rate in "+unit, points[0].Text(unit))
		return "", nil
	case words.IsBytes(unit):
		return words.Quantity(amount/seconds, "B/s", 2), nil
	default:
		return words.Quantity(seconds/amount, results.TimeUnit, 2), nil
	}
}

func (f *filler) size(name string) (string, error) {
	points, err := f.timed(name)
	if points == nil {
		return notMeasured, err
	}
	return words.Exact(points[0].X), nil
}

func (f *filler) ratio(a, b string, write func(analysis.Ratio) string) (string, error) {
	points, err := f.timed(a, b)
	if points == nil {
		return notMeasured, err
	}
	return write(analysis.RatioOf(points[0], points[1], analysis.Time)), nil
}

func (f *filler) exponent(group, variant string) (string, error) {
	s, err := f.growth(group, variant)
	if s == nil {
		return "", err
	}
	return s.Growth.ExponentText(), nil
}

// crossover says where the lead last passes from before to after.
func (f *filler) crossover(group, before, after string) (string, error) {
	series, err := f.series(group, before, after)
	if err != nil {
		return "", err
	}
	g := series[0].Group
	if q := g.Ask(series, nil); q != nil {
		for _, c := range slices.Backward(q.Crossovers) {
			if c.Before == series[0] {
				return page.Escape("between " + g.Where(c.From) + " and " + g.Where(c.To)), nil
			}
		}
	}
	f.lacks(fmt.Sprintf("the lead passes from %s to %s in %s", before, after, group), "no such crossover is resolved")
	return "", nil
}

// payoff is the number of calls after which a query's dearer build beats a rival. With no query named, any may do so.
func (f *filler) payoff(rival string, query ...string) (string, error) {
	if len(query) > 1 {
		return "", mistake("payoff takes a rival, and at most one query")
	}
	points, err := f.timed(append([]string{rival}, query...)...)
	if points == nil {
		return notMeasured, err
	}
	if points[0].Series.Role == results.Setup {
		return "", mistake(rival + " is a build; payoff takes the case that a dearer build would beat")
	}
	queries, pays := analysis.Payoff(points[0])
	if len(query) == 1 {
		if points[1].Series.Role != results.Query {
			return "", mistake(query[0] + " is not the query of a variant with a builder")
		}
		queries, pays = analysis.PayoffOf(points[1], points[0])
	}
	if !pays {
		f.lacks("building once pays against "+rival, "no query with a dearer build is resolved to be faster")
		return "", nil
	}
	return analysis.PayoffText(queries), nil
}

// relinking is how far single layouts were seen to move a case.
func (f *filler) relinking(name string) (string, error) {
	return f.overLayouts(name, func(p *analysis.Point) string {
		if effect := stats.LayoutEffect(p.Cell, p.Series.Group.Within); effect > 0 {
			return "about " + words.Percent(effect)
		}
		return "not seen"
	})
}

// relinked is the ratio that a build which changed nothing would get, to set beside those of real changes.
func (f *filler) relinked(name string) (string, error) {
	return f.overLayouts(name, func(p *analysis.Point) string {
		if run := f.report.Files[0].Run; run != nil && run.Plan != nil && run.Plan.ControlsInPlace {
			f.lacks(name+" was measured against itself in other layouts", "it was in only a few; use --layouts")
			return ""
		}
		ratio := stats.Paired(&p.Cell.Control, p.Cell.Unit(results.TimeUnit))
		return analysis.Ratio{Estimate: analysis.Estimate(ratio.Estimate)}.WithInterval()
	})
}

func (f *filler) overLayouts(name string, write func(*analysis.Point) string) (string, error) {
	points, err := f.timed(name)
	if points == nil {
		return notMeasured, err
	}
	if len(points[0].Cell.Control.Layouts) == 0 {
		f.lacks(name+" was measured against itself in other layouts",
			"it was not; use --layouts, and a case of the first build")
		return "", nil
	}
	return write(points[0]), nil
}

// table sets cases of one group and size against the first of them. After the first, a variant's name is enough.
func (f *filler) table(first string, variants ...string) (string, error) {
	points, err := f.timed(first)
	if points == nil {
		return notMeasured, err
	}
	base := points[0].Series
	// Builds stand beside builds, and queries beside queries.
	series := base.Group.Series
	for _, q := range base.Group.Overviews() {
		if slices.Contains(q.Series, base) {
			series = q.Series
		}
	}
	if len(variants) > 0 {
		if series, err = f.series(base.Group.Name, variants...); err != nil {
			return "", err
		}
		if !slices.Contains(series, base) {
			series = slices.Insert(series, 0, base)
		}
	}
	return page.MarkdownTable(figure.Standings(base.Group.Ask(series, base), points[0].Size)), nil
}

func (f *filler) chart(name string, settings ...string) (string, error) {
	found, err := f.figures.Find(name, settings)
	if err != nil {
		return "", mistake(err.Error())
	}
	return f.Picture(found), nil
}

// ladder draws a group's own ladder, or one of the cases that it is given. Chart options may follow either.
func (f *filler) ladder(first string, rest ...string) (string, error) {
	names, settings := f.splitOptions(rest)
	names = slices.Insert(names, 0, first)
	l, subject, err := f.ladderOf(names)
	if l == nil {
		return "", err
	}
	name := figure.Names{}.New(first, "ladder")
	if len(names) > 1 {
		name += "-" + results.Fingerprint([]byte(strings.Join(names, "\n")))[:6]
	}
	return f.picture(figure.Single(name, figure.LadderChart(l, subject)), settings)
}

// splitOptions parts a function's own arguments from the chart options that follow them.
func (f *filler) splitOptions(arguments []string) (own, settings []string) {
	for i, word := range arguments {
		option, _, hasValue := strings.Cut(word, "=")
		isSwitch := option == "linear" || option == "caches"
		if f.cases[word] == nil && slices.Contains(figure.OptionNames, option) && (hasValue || isSwitch) {
			return slices.Clone(arguments[:i]), arguments[i:]
		}
	}
	return arguments, nil
}

// picture shows a figure as an author's settings change it.
func (f *filler) picture(drawn *figure.Figure, settings []string) (string, error) {
	drawn, err := figure.Tailor(drawn, settings)
	if err != nil {
		return "", mistake(err.Error())
	}
	return f.Picture(drawn), nil
}

func (f *filler) ladderOf(names []string) (l *analysis.Ladder, subject string, err error) {
	if len(names) == 1 {
		g, err := f.group(names[0])
		if err != nil {
			return nil, "", err
		}
		l = g.Ladder()
		if l == nil {
			return nil, "", mistake(
				"no variant of " + g.Name + " names one that it improves on; give ladder the cases, in order",
			)
		}
		return l, figure.Subject(g), nil
	}
	points, err := f.timed(names...)
	if points == nil {
		return nil, "", err
	}
	var labels []string
	for _, p := range points {
		switch first := points[0]; {
		case !slices.ContainsFunc(points, func(q *analysis.Point) bool { return q.Cell.Name != first.Cell.Name }):
			labels = append(labels, cmp.Or(p.Cell.Config.Build, p.Series.Label))
		case !slices.ContainsFunc(points, func(other *analysis.Point) bool {
			return other.Series.Group != first.Series.Group || other.Size != first.Size
		}):
			labels = append(labels, p.Series.Label)
		default:
			labels = append(labels, f.names[p])
		}
	}
	return analysis.Chain(points, labels), points[0].Series.Group.Subject + ".", nil
}
