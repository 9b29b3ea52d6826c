package runner

import (
	"cmp"
	"slices"

	"puzzlebench/bench/results"
)

// A problem's findings rank each set of its variants. On the first workload they do that wherever the curve of one of
// them ends, and quote the leader against the runner-up, the baseline, the slowest and the one that ends. Another
// workload gets a sentence only where it has another leader. The schedule serves those pairs first.

// ranking is one set of a problem's variants. Its first is the baseline.
type ranking []string

// rankingsOf returns the variants of each role, and those of each named question.
func rankingsOf(problem *results.Problem) (all []ranking) {
	for _, role := range []results.Role{results.Ranked, results.Setup, results.Query} {
		set := ranking{problem.Baseline}
		if role != results.Ranked {
			set = nil
		}
		for _, v := range problem.Variants {
			if v.Role == role {
				set = append(set, v.Name)
			}
		}
		all = append(all, set)
	}
	for _, question := range problem.Comparisons {
		all = append(all, append(ranking{question.Baseline}, question.Variants...))
	}
	return all
}

// markQuoted tells each group which of its cases the findings will quote, as far as the pilot foretells that.
func (p *pilot) markQuoted(plan *results.Plan) {
	ends := map[int]float64{}
	for _, g := range plan.Groups {
		g.Quoted = nil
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
	for _, g := range groups {
		ranked := slices.DeleteFunc(slices.Clone(g.Steps), func(step *results.Step) bool {
			return !slices.Contains(set, p.cases[step.Key].Variant)
		})
		if len(ranked) < 2 || !slices.ContainsFunc(ranked, isEnd) {
			continue
		}
		slices.SortStableFunc(ranked, func(a, b *results.Step) int { return cmp.Compare(a.Pilot.Timed, b.Pilot.Timed) })
		first, leader := p.cases[groups[0].Steps[0].Key], p.cases[ranked[0].Key]
		isFirstWorkload := leader.Workload == first.Workload && leader.Setting == first.Setting
		isLargest := isEnd(ranked[0])
		var quoted []string
		for place, step := range ranked {
			variant := p.cases[step.Key].Variant
			switch {
			case place == 0,
				!isFirstWorkload && variant == usualLeader,
				isFirstWorkload && !isLargest && isEnd(step),
				isFirstWorkload && isLargest && (place == 1 || place == len(ranked)-1 || variant == set[0]):
				quoted = append(quoted, step.Name)
			}
		}
		if isFirstWorkload {
			usualLeader = leader.Variant
		}
		if len(quoted) > 1 {
			g.Quoted = append(g.Quoted, quoted)
		}
	}
}
