package post

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"text/template"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/words"
)

// claims are the functions that write nothing and record a check. A bound must hold for the whole 95% interval.
func (f *filler) claims() template.FuncMap {
	return template.FuncMap{
		"claimFaster":   f.claimFaster,
		"claimTie":      f.claimTie,
		"claimSame":     f.claimSame,
		"claimWithin":   f.claimWithin,
		"claimLess":     f.claimLess,
		"claimGrows":    f.claimGrows,
		"claimExponent": f.claimExponent,
	}
}

func (f *filler) check(holds bool, claim, measured string) (string, error) {
	f.Checks = append(f.Checks, Check{Line: f.line, Holds: holds, Claim: claim, Measured: measured})
	return silent, nil
}

const tooFew = ", on too few samples for an interval"

func factor(value ...reflect.Value) (float64, error) {
	if len(value) == 0 {
		return 1, nil
	}
	k, err := number(value[0])
	if err == nil && (k < 1 || len(value) > 1) {
		return 0, mistake("a claim takes one factor, of 1 or more")
	}
	return k, err
}

// claimRatio checks something of how many times as long b takes as a.
func (f *filler) claimRatio(
	a, b string,
	bound []reflect.Value,
	claim func(k string) string,
	holds func(r analysis.Ratio, k float64) bool,
) (string, error) {
	k, err := factor(bound...)
	if err != nil {
		return "", err
	}
	points, err := f.timed(a, b)
	if points == nil {
		return silent, err
	}
	r := analysis.RatioOf(points[1], points[0], analysis.Time)
	measured := r.WithInterval() + " as fast"
	if !r.Bounded() {
		measured += tooFew
	} else if r.Verdict == stats.Unresolved {
		measured += ", unresolved"
	}
	isFair := results.MayLead(points[0].Cell) && results.MayLead(points[1].Cell)
	if !isFair {
		measured += ", but a caution says that the two may not have done the same work"
	}
	return f.check(r.Bounded() && isFair && holds(r, k), claim(words.Exact(k)+"×"), measured)
}

func (f *filler) claimFaster(a, b string, by ...reflect.Value) (string, error) {
	return f.claimRatio(a, b, by, func(k string) string {
		return strings.TrimSuffix(a+" is faster than "+b+", by at least "+k, ", by at least 1×")
	},
		func(r analysis.Ratio, k float64) bool { return r.Verdict == stats.Worse && r.Low >= k })
}

func (f *filler) claimTie(a, b string) (string, error) {
	return f.claimRatio(a, b, nil, func(string) string { return a + " and " + b + " cannot be told apart" },
		func(r analysis.Ratio, _ float64) bool { return !r.Verdict.Differs() })
}

func (f *filler) claimSame(a, b string) (string, error) {
	return f.claimRatio(a, b, nil,
		func(string) string { return a + " and " + b + " are the same within the run's tolerance" },
		func(r analysis.Ratio, _ float64) bool { return r.Verdict == stats.Same })
}

func (f *filler) claimWithin(a, b string, within reflect.Value) (string, error) {
	return f.claimRatio(a, b, []reflect.Value{within},
		func(k string) string { return a + " is within " + k + " of " + b },
		func(r analysis.Ratio, k float64) bool { return r.Low >= 1/k && r.High <= k })
}

// claimLess is for units other than time. A count of work or of peak memory does not vary, and is taken as it is.
func (f *filler) claimLess(unit, a, b string, by ...reflect.Value) (string, error) {
	k, err := factor(by...)
	if err != nil {
		return "", err
	}
	if unit == results.TimeUnit {
		return f.claimFaster(a, b, by...)
	}
	points, err := f.points(unit, a, b)
	if points == nil {
		return silent, err
	}
	less, more := points[0].Values[unit], points[1].Values[unit]
	claim, measured := fmt.Sprintf("%s has less %s than %s, by at least %s×", a, unit, b, words.Exact(k)),
		less.Text(unit)+" against "+more.Text(unit)
	if points[0].Cell.Unit(unit) == nil && unit != results.FirstCallFact {
		return f.check(less.Value < more.Value && less.Value*k <= more.Value, claim, measured)
	}
	if !less.Bounded() || !more.Bounded() {
		return f.check(false, claim, measured+tooFew)
	}
	r := analysis.RatioOf(points[1], points[0], points[0].Series.Group.Unit(unit))
	return f.check(r.Verdict.Differs() && less.Value < more.Value && (r.Low >= k || less.High*k <= more.Low), claim,
		measured)
}

func (f *filler) claimGrows(group, variant, model string) (string, error) {
	model = strings.NewReplacer("^2", "²", "^3", "³", "sqrt n", "√n", "sqrt(n)", "√n").Replace(model)
	if !slices.Contains(analysis.Models, model) {
		return "", mistake(
			fmt.Sprintf("there is no model %q; choose from %s", model, strings.Join(analysis.Models, ", ")),
		)
	}
	s, err := f.growth(group, variant)
	if s == nil {
		return silent, err
	}
	return f.check(s.Growth.Fits(model) && s.Growth.Exponent.Bounded(),
		fmt.Sprintf("%s grows like %s in %s", variant, model, group),
		strings.TrimSuffix(s.GrowthSentence(), ".")+doubtOf(s.Growth))
}

func (f *filler) claimExponent(group, variant string, from, to reflect.Value) (string, error) {
	low, err := number(from)
	if err != nil {
		return "", err
	}
	high, err := number(to)
	if err != nil {
		return "", err
	}
	s, err := f.growth(group, variant)
	if s == nil {
		return silent, err
	}
	e := s.Growth.Exponent
	return f.check(low <= e.Low && e.High <= high,
		fmt.Sprintf("the exponent of %s in %s is from %g to %g", variant, group, low, high),
		s.Growth.ExponentText()+doubtOf(s.Growth))
}

func doubtOf(g analysis.Growth) string {
	if g.Exponent.Bounded() {
		return ""
	}
	return tooFew
}
