package post

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/page"
)

// nameCases numbers a name that occurs under several CPU counts or machines, so that it cannot mean the wrong one.
func (f *filler) nameCases() {
	sharing := map[string][]*analysis.Point{}
	for _, g := range f.report.Groups {
		for _, s := range g.Series {
			for _, p := range slices.Concat(s.Points, s.Missing) {
				name := p.Cell.Name
				if g.Aside {
					name += " [" + p.Cell.Config.Build + "]"
				}
				sharing[name] = append(sharing[name], p)
			}
		}
	}
	f.cases, f.names = map[string]*analysis.Point{}, map[*analysis.Point]string{}
	for name, points := range sharing {
		for i, p := range points {
			f.names[p] = name
			if len(points) > 1 {
				f.names[p] = fmt.Sprintf("%s #%d (procs=%d)", name, i+1, p.Cell.Procs)
			}
			f.cases[f.names[p]] = p
			if p.OneCore != nil {
				f.names[p.OneCore] = f.names[p] + onOneCore
				f.cases[f.names[p.OneCore]] = p.OneCore
			}
		}
	}
}

func (f *filler) group(name string) (*analysis.Group, error) {
	var names []string
	for _, g := range f.report.Groups {
		names = append(names, g.Name)
		if g.Name == name {
			return g, nil
		}
	}
	return nil, unknown("group", name, names)
}

func (f *filler) series(group string, variants ...string) ([]*analysis.Series, error) {
	g, err := f.group(group)
	if err != nil {
		return nil, err
	}
	var found []*analysis.Series
	for _, variant := range variants {
		found = append(found, g.Find(variant))
		if g.Find(variant) == nil {
			var names []string
			for _, s := range g.Series {
				names = append(names, s.Name)
			}
			return nil, unknown("variant", variant, names)
		}
	}
	return found, nil
}

// caseName finds a case by group, variant and, if the group has sizes, size.
func (f *filler) caseName(group, variant string, size ...reflect.Value) (string, error) {
	series, err := f.series(group, variant)
	if err != nil {
		return "", err
	}
	wanted, err := sizeOf(series[0].Group, size...)
	if err != nil {
		return "", err
	}
	var sizes []string
	for _, p := range slices.Concat(series[0].Points, series[0].Missing) {
		sizes = append(sizes, page.CSVNumber(p.Size))
		if p.Size == wanted {
			return f.names[p], nil
		}
	}
	return "", unknown("case of "+variant+" at size", page.CSVNumber(wanted), sizes)
}

// inBuild names the same case in another build of the run.
func (f *filler) inBuild(build, name string) (string, error) {
	p := f.cases[name]
	if p == nil {
		return "", unknown("case", name, slices.Collect(maps.Keys(f.cases)))
	}
	if other := f.report.InBuild(p, build); other != nil {
		return f.names[other], nil
	}
	var builds []string
	for _, c := range f.report.Changes {
		builds = append(builds, c.Old, c.New)
	}
	return "", unknown("build of "+name+" called", build, builds)
}

const onOneCore = " (on one core)"

// oneCore names the same case on one core. If the run lacks it, the check fails and the template runs on.
func (f *filler) oneCore(name string) (string, error) {
	points, err := f.timed(name)
	switch {
	case points == nil, points[0].Cell.Procs == 1:
		return name, err
	case points[0].OneCore == nil:
		f.lacks(name+" was measured on one core", "it was not; use --cpu 1")
		return name, nil
	default:
		return f.names[points[0].OneCore], nil
	}
}

func sizeOf(g *analysis.Group, size ...reflect.Value) (float64, error) {
	switch {
	case len(size) == 0 && g.SizeKey == "":
		return 0, nil
	case len(size) != 1:
		return 0, mistake("a case of " + g.Name + " needs one size")
	case size[0].Kind() == reflect.String && len(g.SizeNames()) > 0:
		for value, name := range g.SizeNames() {
			if name == size[0].String() {
				return value, nil
			}
		}
		return 0, unknown("size", size[0].String(), slices.Collect(maps.Values(g.SizeNames())))
	default:
		return number(size[0])
	}
}

// number takes a template's integer or float, which text/template does not convert once it is in a variable.
func number(value reflect.Value) (float64, error) {
	switch {
	case value.CanInt():
		return float64(value.Int()), nil
	case value.CanFloat():
		return value.Float(), nil
	default:
		return 0, mistake(fmt.Sprintf("%q is not a number; write it without quotes", fmt.Sprint(value)))
	}
}

// points finds cases that must have a value in unit. If the run lacks one, it records a failed check and returns none.
func (f *filler) points(unit string, names ...string) ([]*analysis.Point, error) {
	var points []*analysis.Point
	for _, name := range names {
		p := f.cases[name]
		switch {
		case p == nil:
			return nil, unknown("case", name, slices.Collect(maps.Keys(f.cases)))
		case len(p.Values) > 0 && !p.Has(unit):
			return nil, unknown("unit of "+name+" called", unit, slices.Collect(maps.Keys(p.Values)))
		}
		points = append(points, p)
	}
	for _, p := range points {
		switch {
		case p.Cell.Outcome.Cause() == results.Unavailable:
			f.note(
				Check{
					Line:         f.line,
					Holds:        true,
					Inapplicable: true,
					Claim:        p.Cell.Name + " was measured",
					Measured:     p.Cell.Outcome.Reason,
				},
			)
			return nil, nil
		case !p.Has(unit):
			f.lacks(p.Cell.Name+" was measured", p.Cell.Outcome.Reason)
			return nil, nil
		case results.HasCaution(p.Cell, results.IgnoresN):
			f.lacks(p.Cell.Name+" has a time per call", "it ignores its iteration count")
			return nil, nil
		}
	}
	return points, nil
}

func (f *filler) timed(names ...string) ([]*analysis.Point, error) {
	return f.points(results.TimeUnit, names...)
}

// lacks records a figure that the run cannot supply.
func (f *filler) lacks(claim, measured string) {
	f.note(Check{Line: f.line, Claim: claim, Measured: measured})
}

func (f *filler) note(check Check) {
	if !slices.Contains(f.Checks, check) {
		f.Checks = append(f.Checks, check)
	}
}

// growth returns a curve that has a fit. If it has none, it records a failed check and returns nil.
func (f *filler) growth(group, variant string) (*analysis.Series, error) {
	series, err := f.series(group, variant)
	if err != nil {
		return nil, err
	}
	if !series[0].Growth.Fitted() {
		f.lacks(variant+" has a growth to state", series[0].GrowthSentence())
		return nil, nil
	}
	return series[0], nil
}

// label is what the run calls a case's variant, so that a figure cannot be credited to another.
func (f *filler) label(name string) (string, error) {
	if f.cases[name] == nil {
		return "", unknown("case", name, slices.Collect(maps.Keys(f.cases)))
	}
	return page.Escape(f.cases[name].Series.Label), nil
}

// fastest names the case with the lowest time among the rivals of a group, at a size if it has sizes.
func (f *filler) fastest(group string, size ...reflect.Value) (string, error) {
	g, err := f.group(group)
	if err != nil {
		return "", err
	}
	wanted, err := sizeOf(g, size...)
	if err != nil {
		return "", err
	}
	if g.Guessed {
		return "", mistake(
			"nothing says that the cases of " + group + " are rivals; confirm it with " + g.Confirmation(),
		)
	}
	if q := g.Overview(); q != nil && q.Unit == analysis.Time && q.LeadAt(wanted) != nil {
		return f.names[q.LeadAt(wanted).Best], nil
	}
	return "", mistake(group + " has no measured rivals at that size")
}
