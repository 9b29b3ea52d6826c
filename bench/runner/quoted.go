package runner

import (
	"cmp"
	"slices"

	"puzzlebench/bench/results"
)

// A problem's findings rank each set of its variants. At the first workload's largest size they quote the leader
// against the runner-up, the baseline and the slowest. The last curve to end before that is set against the baseline.
// Another workload has its close rivals in a map, and a sentence where it has another leader.
// The schedule serves those pairs first.

// ranking is one set of a problem's variants.
type ranking struct {
	// variants begin with the baseline.
	variants []string
	// isMapped is set if a map shows its leader on every workload.
	isMapped bool
}

// rankingsOf returns the variants of each role, and those of each named question.
func rankingsOf(problem *results.Problem) (all []ranking) {
	for _, role := range []results.Role{results.Ranked, results.Setup, results.Query} {
		set := ranking{isMapped: true}
		if role == results.Ranked {
			set.variants = []string{problem.Baseline}
		}
		for _, v := range problem.Variants {
			if v.Role == role {
				set.variants = append(set.variants, v.Name)
			}
		}
		all = append(all, set)
	}
	for _, question := range problem.Comparisons {
		all = append(all, ranking{variants: append([]string{question.Baseline}, question.Variants...)})
	}
	return all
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
			p.markRanking(set, groups, func(step *results.Step) bool { return step.Size == ends[step.Curve] })
		}
	}
}

// markRanking takes a problem's groups in the order of their workloads, and within one in that of their sizes.
func (p *pilot) markRanking(set ranking, groups []*results.PlannedGroup, isEnd func(*results.Step) bool) {
	var usualLeader string
	var earlyEnd *results.PlannedGroup
	var ofEarlyEnd results.Quote
	for _, g := range groups {
		ranked := slices.DeleteFunc(slices.Clone(g.Steps), func(step *results.Step) bool {
			return !slices.Contains(set.variants, p.cases[step.Key].Variant)
		})
		if len(ranked) < 2 || !slices.ContainsFunc(ranked, isEnd) {
			continue
		}
		slices.SortStableFunc(ranked, func(a, b *results.Step) int { return cmp.Compare(a.Pilot.Timed, b.Pilot.Timed) })
		names := func(wanted func(*results.Step) bool) (found []string) {
			for _, step := range ranked {
				if wanted(step) {
					found = append(found, step.Name)
				}
			}
			return found
		}
		is := func(variant string) func(*results.Step) bool {
			return func(step *results.Step) bool { return p.cases[step.Key].Variant == variant }
		}
		all, isBaseline := names(func(*results.Step) bool { return true }), is(set.variants[0])
		first, leader := p.cases[groups[0].Steps[0].Key], p.cases[ranked[0].Key]
		switch {
		case leader.Workload != first.Workload || leader.Setting != first.Setting:
			g.Quotes = append(g.Quotes, results.Quote{Ranked: all, Always: names(is(usualLeader)), Close: set.isMapped})
		case isEnd(ranked[0]):
			g.Quotes = append(g.Quotes, results.Quote{Ranked: all, Always: names(isBaseline), Field: true})
			usualLeader = leader.Variant
		default:
			reference := names(func(step *results.Step) bool { return isBaseline(step) && !isEnd(step) })
			if reference == nil { // the baseline itself ends
				reference = names(is(leader.Variant))
			}
			ending := names(isEnd)
			slowest := ending[len(ending)-1:]
			earlyEnd, ofEarlyEnd = g, results.Quote{Ranked: slices.Concat(reference, slowest), Always: slowest}
		}
	}
	if earlyEnd != nil {
		earlyEnd.Quotes = append(earlyEnd.Quotes, ofEarlyEnd)
	}
}
