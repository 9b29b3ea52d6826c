package figure

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"puzzlebench/bench/naming"
	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
)

// OptionNames are what an author may set of a chart, each as "name=value".
var OptionNames = []string{
	"variants", "label", "baseline", "title", "subtitle", "footer", "x-label", "y-label", "reword",
	"from", "to", "y-range", "linear", "caches", "size", "theme",
}

type options struct {
	variants []string
	labels   map[string]string
	baseline string
	// texts has those that were set, by their options' names. An empty one is dropped.
	texts          map[string]string
	rewordings     []string
	from, to       string
	yRange         string
	linear, caches bool
	width, height  int
	theme          *chart.Theme
}

func parseOptions(settings []string) (options, error) {
	const smallest, largest = 300, 8000
	o := options{labels: map[string]string{}, texts: map[string]string{}}
	for _, setting := range settings {
		name, value, _ := strings.Cut(results.Printable(setting), "=")
		switch name {
		case "variants":
			o.variants = append(o.variants, value)
		case "label":
			variant, text, _ := strings.Cut(value, "=")
			o.labels[variant] = text
			if strings.TrimSpace(text) == "" {
				return o, fmt.Errorf("the label %q must be a variant, an equals sign and its text", value)
			}
		case "title", "subtitle", "footer", "x-label", "y-label":
			o.texts[name] = value
		case "reword":
			old, now, found := strings.Cut(value, "=>")
			if o.rewordings = append(o.rewordings, old, now); !found || old == "" {
				return o, fmt.Errorf(
					"the rewording %q must be some words of the chart, => and what is to stand there",
					value,
				)
			}
		case "caches":
			o.caches = value != "false"
		case "from":
			o.from = value
		case "to":
			o.to = value
		case "baseline":
			o.baseline = value
		case "y-range":
			o.yRange = value
		case "linear":
			o.linear = value != "false"
		case "size":
			width, height, _ := strings.Cut(value, "x")
			o.width, _ = strconv.Atoi(width)
			o.height, _ = strconv.Atoi(height)
			if min(o.width, o.height) < smallest || max(o.width, o.height) > largest {
				return o, fmt.Errorf("the size %q must be like 1280x720, with sides of %d to %d pixels",
					value, smallest, largest)
			}
		case "theme":
			o.theme = map[string]*chart.Theme{chart.Light.Name: chart.Light, chart.Dark.Name: chart.Dark}[value]
			if o.theme == nil {
				return o, fmt.Errorf("the theme %q must be light or dark", value)
			}
		default:
			return o, naming.Unknown("option", name, OptionNames)
		}
	}
	return o, nil
}

// Find returns the figure of that name, from charts/ or highlights/, as an author's settings change it.
func (s *Set) Find(name string, settings []string) (*Figure, error) {
	var names []string
	for _, f := range slices.Concat(s.named, s.Highlights) {
		names = append(names, f.Name)
		if f.Name == name {
			return Tailor(f, settings)
		}
	}
	return nil, naming.Unknown("chart", strings.TrimSpace(name), names)
}

// Tailor returns a figure as an author's settings change it, under a name of its own.
func Tailor(f *Figure, settings []string) (*Figure, error) {
	o, err := parseOptions(settings)
	if err != nil || len(settings) == 0 {
		return f, err
	}
	var c *chart.Chart
	if f.narrow != nil {
		c, err = f.narrow(o)
	} else {
		c, err = o.narrowRows(f)
	}
	if err != nil {
		return nil, err
	}
	if o.yRange != "" {
		if err := fixRange(c, o.yRange); err != nil {
			return nil, err
		}
	}
	o.reword(c)
	c.X.Linear, c.Y.Linear = c.X.Linear || o.linear, c.Y.Linear || o.linear
	c.Width, c.Height = o.width, o.height
	tailored := Single(f.Name+"-"+results.Fingerprint([]byte(strings.Join(settings, "\n")))[:6], c)
	tailored.Only = o.theme
	return tailored, nil
}

func (o options) reword(c *chart.Chart) {
	if title, set := o.texts["title"]; set {
		c.Description = strings.TrimLeft(title+strings.TrimPrefix(c.Description, c.Title), ". ")
	}
	across := &c.X.Label
	if len(c.Bars) > 0 { // rows have their values along the bottom
		across = &c.Y.Label
	}
	for _, part := range []struct {
		option string
		text   *string
	}{
		{"title", &c.Title}, {"subtitle", &c.Subtitle}, {"footer", &c.Footer},
		{"y-label", &c.Y.Label}, {"x-label", across},
	} {
		if text, set := o.texts[part.option]; set {
			*part.text = text
		}
	}
	// The description is also a post's alt text, which no drawing passes through.
	c.Rewordings, c.Description = o.rewordings, strings.NewReplacer(o.rewordings...).Replace(c.Description)
}

var errNothingLeft = errors.New("those variants and sizes leave nothing of the chart")

// narrowQuestion returns a chart of its own, which the caller may change.
func (o options) narrowQuestion(
	q *analysis.Question,
	build func(*analysis.Question) *chart.Chart,
) (*chart.Chart, error) {
	g := q.Group
	var names []string
	for _, s := range g.Series {
		names = append(names, s.Name)
	}
	chosen, err := o.choose(names)
	series := q.Series
	if len(chosen) > 0 {
		series = nil
		for _, name := range chosen {
			series = append(series, g.Find(name))
		}
	}
	from, to, sizeErr := o.sizesIn(g)
	if err := cmp.Or(err, sizeErr); err != nil {
		return nil, err
	}
	asked := *q
	if o.baseline != "" {
		if asked.Baseline = g.Find(o.baseline); len(asked.Baseline.Points) == 0 {
			return nil, fmt.Errorf("the baseline %s was not measured", o.baseline)
		}
		if !slices.Contains(series, asked.Baseline) {
			series = append(slices.Clone(series), asked.Baseline)
		}
	}
	q = asked.Narrow(series, o.labels, from, to)
	if q != nil {
		c := build(q)
		if o.caches && c.Y.Unit != results.PeakUnit {
			markCaches(c, q)
		}
		if len(c.Curves) > 0 || slices.ContainsFunc(c.Bars, func(bar chart.Bar) bool { return !bar.Absent }) {
			return c, nil
		}
	}
	return nil, errNothingLeft
}

func (o options) narrowMap(m *analysis.Map, build func(*analysis.Map) *chart.Chart) (*chart.Chart, error) {
	if o.baseline != "" {
		return nil, errors.New("a map sets each leader against the next, and takes no baseline")
	}
	chosen, err := o.choose(m.Variants())
	from, to, sizeErr := o.sizesIn(m.Group)
	if err := cmp.Or(err, sizeErr); err != nil {
		return nil, err
	}
	if m = m.Narrow(chosen, o.labels, from, to); m == nil {
		return nil, errNothingLeft
	}
	return build(m), nil
}

func (o options) sizesIn(g *analysis.Group) (from, to float64, err error) {
	from, fromErr := sizeIn(g, o.from, math.Inf(-1))
	to, toErr := sizeIn(g, o.to, math.Inf(1))
	return from, to, cmp.Or(fromErr, toErr)
}

// choose checks the variants and the labels against the names that there are.
func (o options) choose(names []string) (chosen []string, err error) {
	for _, list := range o.variants {
		if slices.Contains(names, list) { // a name may hold a comma
			chosen = append(chosen, list)
			continue
		}
		for name := range strings.SplitSeq(list, ",") {
			name = strings.TrimSpace(name)
			if !slices.Contains(chosen, name) {
				chosen = append(chosen, name)
			}
		}
	}
	named := slices.Concat(chosen, slices.Sorted(maps.Keys(o.labels)))
	if o.baseline != "" {
		named = append(named, o.baseline)
	}
	for _, name := range named {
		if !slices.Contains(names, name) {
			return nil, naming.Unknown("variant", name, names)
		}
	}
	return chosen, nil
}

func sizeIn(g *analysis.Group, text string, otherwise float64) (float64, error) {
	for size, name := range g.SizeNames() {
		if name == text {
			return size, nil
		}
	}
	size, valid := naming.ParseSize(text)
	switch {
	case text == "":
		return otherwise, nil
	case g.SizeKey == "":
		return 0, fmt.Errorf("%s has no sizes to choose from", g.Name)
	case !valid:
		return 0, fmt.Errorf("%q is not a size; write one such as 1000, 1e6 or 32KiB", text)
	}
	return size, nil
}

// narrowRows serves the charts of changes and ladders.
// Their titles speak of all their rows, so rows can be renamed but not left out.
func (o options) narrowRows(f *Figure) (*chart.Chart, error) {
	if len(o.variants) > 0 || o.from+o.to+o.baseline != "" {
		return nil, fmt.Errorf(
			"%s takes no variants, sizes or baseline; a template's ladder takes the cases that you name", f.Name)
	}
	c := *f.Chart()
	c.Bars, c.Curves = slices.Clone(c.Bars), slices.Clone(c.Curves)
	var labels []*string
	for i := range c.Bars {
		labels = append(labels, &c.Bars[i].Label)
	}
	for i := range c.Curves {
		labels = append(labels, &c.Curves[i].Label)
	}
	var names, renamings []string
	for _, label := range labels {
		names = append(names, *label)
		if o.labels[*label] != "" {
			renamings, *label = append(renamings, *label, o.labels[*label]), o.labels[*label]
		}
	}
	rename := strings.NewReplacer(renamings...)
	c.Title, c.Description = rename.Replace(c.Title), rename.Replace(c.Description)
	_, err := o.choose(names)
	return &c, err
}
