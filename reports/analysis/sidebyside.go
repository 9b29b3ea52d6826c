package analysis

import (
	"fmt"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

// SideBySide is the same cases from several machines, Go versions or files, at the largest size that all reach.
type SideBySide struct {
	Groups []*Group
	// Rows holds a variant's points in the order of Groups; any but one may be nil.
	Rows [][]*Point
}

// SidesBySide pairs up the groups that differ only in their source.
func (r *Report) SidesBySide() []SideBySide {
	var subjects []string
	groups := map[string][]*Group{}
	for _, g := range r.Groups {
		if g.Aside {
			continue
		}
		if groups[g.Subject] == nil {
			subjects = append(subjects, g.Subject)
		}
		groups[g.Subject] = append(groups[g.Subject], g)
	}
	var all []SideBySide
	for _, subject := range subjects {
		if s := sideBySide(groups[subject]); len(s.Rows) > 0 {
			all = append(all, s)
		}
	}
	return all
}

func sideBySide(groups []*Group) SideBySide {
	s := SideBySide{Groups: groups}
	first := groups[0].Ask(groups[0].Series, nil)
	if len(groups) < 2 || first == nil {
		return s
	}
	fullest := 0
	for _, size := range first.Sizes() {
		var rows [][]*Point
		shared := 0
		for _, series := range first.Series[:min(len(first.Series), MostSeries)] {
			row := make([]*Point, len(groups))
			for i, g := range groups {
				if same := g.Find(series.Name); same != nil && same.At(size).Has(results.TimeUnit) {
					row[i] = same.At(size)
				}
			}
			if row[0] != nil && slices.ContainsFunc(row[1:], func(p *Point) bool { return p != nil }) {
				rows, shared = append(rows, row), shared+1
			}
		}
		if shared > 0 && 4*shared >= 3*fullest {
			s.Rows, fullest = rows, max(fullest, shared)
		}
	}
	return s
}

// Headline counts the variants that are resolved to be faster and slower than in the first source.
func (s SideBySide) Headline() string {
	verdicts := map[Verdict]int{}
	for _, row := range s.Rows {
		for _, p := range row[1:] {
			if p != nil {
				verdicts[RatioOf(p, row[0], Time).Verdict]++
			}
		}
	}
	counts := fmt.Sprintf("%d faster, %d slower", verdicts[stats.Better], verdicts[stats.Worse])
	if verdicts[stats.Same] > 0 {
		counts += fmt.Sprintf(", %d the same", verdicts[stats.Same])
	}
	counts += fmt.Sprintf(", %d unresolved", verdicts[stats.Unresolved])
	if all := len(s.Groups[0].Series); all > MostSeries {
		counts += fmt.Sprintf(", among the first %d of %d variants", MostSeries, all)
	}
	return at(s.Rows[0][0], "against %s: %s", s.Groups[0].Source, counts)
}
