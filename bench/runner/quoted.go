package runner

import (
	"cmp"
	"slices"

	"puzzlebench/bench/results"
)

// A problem's findings rank each set of its variants. At the largest size that two reach on the first workload, they
// quote the leader against the runner-up, the baseline and the slowest. Its ladder sets the leader beside any floor.
// The last curve to end before that is set against the baseline.
// Another workload has its close rivals in a map, and a sentence where it has another leader.
// The schedule serves those pairs first.

// ranking is one set of a problem's variants.
type ranking struct {
	variants []string
	baseline string
	// floors show the least that a call can cost.
	floors []string
	// isMapped is set if a map shows its leader on every workload.
	isMapped bool
}

// rankingsOf returns the sets that a report ranks: all that answer a call, all builds, and those of each question.
func rankingsOf(problem *results.Problem) (all []ranking) {
	byRole := map[results.Role][]string{}
	for _, v := range problem.Variants {
		byRole[v.Role] = append(byRole[v.Role], v.Name)
	}
	calls, builds := byRole[results.Ranked], byRole[results.Setup]
	if problem.RanksQueries() {
		calls = append(calls, byRole[results.Query]...)
		all = append(all, ranking{variants: builds, baseline: problem.Baseline, isMapped: true})
	}
	all = append(all, ranking{calls, problem.Baseline, byRole[results.Floor], true})
	for _, question := range problem.Comparisons {
		among := func(set []string) []string {
			return slices.DeleteFunc(slices.Clone(question.Variants),
				func(name string) bool { return !slices.Contains(set, name) })
		}
		rivals := among(calls)
		if len(rivals) == 0 {
			rivals = among(builds)
		}
		all = append(all, ranking{variants: rivals, baseline: question.Baseline})
	}
	return all
}

// entrant is a case in a ranking.
type entrant struct {
	results.Case
	group   *results.PlannedGroup
	seconds float64
	// ends is set at the last size of its curve.
	ends bool
}

// field is the entrants of one group, quickest first.
type field []entrant

func (f field) quote(q results.Quote) { f[0].group.Quotes = append(f[0].group.Quotes, q) }

func (f field) names(wanted func(entrant) bool) (found []string) {
	for _, e := range f {
		if wanted(e) {
			found = append(found, e.Name)
		}
	}
	return found
}

func (f field) all() []string { return f.names(func(entrant) bool { return true }) }

func (f field) ending() []string { return f.names(func(e entrant) bool { return e.ends }) }

func (f field) of(variant string) []string {
	return f.names(func(e entrant) bool { return results.WholeName(e.Variant) == results.WholeName(variant) })
}

// earlyEnd sets the slowest curve that ends here against the baseline, or against the leader if that ends too.
func (f field) earlyEnd(baseline string) results.Quote {
	reference, ending := f.of(baseline), f.ending()
	if len(reference) == 0 || slices.Contains(ending, reference[0]) {
		reference = []string{f[0].Name}
	}
	slowest := ending[len(ending)-1:]
	return results.Quote{Ranked: slices.Concat(reference, slowest), Always: slowest}
}

// markQuoted tells each group which of its cases the findings will quote, as far as the pilot foretells that.
func (p *pilot) markQuoted(plan *results.Plan) {
	ends := map[int]float64{}
	for _, g := range plan.Groups {
		g.Quotes = nil
		for _, step := range g.Steps {
			ends[step.Curve] = max(ends[step.Curve], step.Size)
		}
	}
	for i := range p.Run.Problems {
		problem := &p.Run.Problems[i]
		groups := slices.DeleteFunc(slices.Clone(plan.Groups), func(g *results.PlannedGroup) bool {
			c := p.cases[g.Steps[0].Key]
			cell := &results.Cell{Place: c.Place, Config: results.Config{Pkg: c.Package}}
			return c.Build != "" || p.Run.ProblemOf(cell) != problem
		})
		for _, set := range rankingsOf(problem) {
			p.markRanking(set, groups, ends)
		}
	}
}

// fieldOf takes the size at which each curve ends.
func (p *pilot) fieldOf(g *results.PlannedGroup, set ranking, ends map[int]float64) (f field) {
	for _, step := range g.Steps {
		c := p.cases[step.Key]
		if slices.Contains(set.variants, c.Variant) && results.MayLead(&results.Cell{Cautions: c.Cautions}) {
			f = append(f, entrant{c, g, step.Pilot.Timed, step.Size == ends[step.Curve]})
		}
	}
	slices.SortStableFunc(f, func(a, b entrant) int { return cmp.Compare(a.seconds, b.seconds) })
	return f
}

// markRanking takes a problem's groups in the order of their workloads, and within one in that of their sizes.
func (p *pilot) markRanking(set ranking, groups []*results.PlannedGroup, ends map[int]float64) {
	var sweep, others []field
	for _, g := range groups {
		f, first := p.fieldOf(g, set, ends), p.cases[groups[0].Steps[0].Key]
		switch {
		case len(f) < 2:
		case f[0].Workload == first.Workload && f[0].Setting == first.Setting:
			sweep = append(sweep, f)
		case len(f.ending()) > 0:
			others = append(others, f)
		}
	}
	usualLeader := ""
	if len(sweep) > 0 {
		set.markSweep(sweep)
		largest := sweep[len(sweep)-1]
		usualLeader = largest[0].Variant
		for _, floor := range p.fieldOf(largest[0].group, ranking{variants: set.floors}, ends) {
			pair := []string{floor.Name, largest[0].Name}
			largest.quote(results.Quote{Ranked: pair, Always: pair})
		}
	}
	for _, f := range others {
		f.quote(results.Quote{Ranked: f.all(), Always: f.of(usualLeader), Close: set.isMapped})
	}
}

// markSweep takes the first workload's sizes at which two or more were measured.
func (set ranking) markSweep(sweep []field) {
	last := func(among []field, wanted func(field) bool) (found field) {
		for _, f := range among {
			if wanted(f) {
				found = f
			}
		}
		return found
	}
	largest, smaller := sweep[len(sweep)-1], sweep[:len(sweep)-1]
	largest.quote(results.Quote{Ranked: largest.all(), Always: largest.of(set.baseline), Field: true})
	if f := last(smaller, func(f field) bool { return len(f.ending()) > 0 }); f != nil {
		f.quote(f.earlyEnd(set.baseline))
	}
	// An overview stands at the largest size that three quarters reach.
	most := len(slices.MaxFunc(sweep, func(a, b field) int { return len(a) - len(b) }))
	f := last(sweep, func(f field) bool { return 4*len(f) >= 3*most })
	if set.isMapped && f[0].group != largest[0].group {
		f.quote(results.Quote{Ranked: f.all(), Always: f.of(set.baseline), Field: true})
	}
}
