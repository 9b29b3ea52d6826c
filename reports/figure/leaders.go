package figure

import (
	"fmt"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/analysis"
)

// Leaders is who is ahead in each group, for the end of a run. A group that has no winner gets a row for each series.
func Leaders(report *analysis.Report) Table {
	t := Table{Rows: [][]string{{"Group", "At", "Fastest", "Time", "Baseline takes", "Takes"}}}
	for _, q := range overviews(report) {
		l := q.Lead()
		if l == nil || q.Group.Guessed {
			t.Rows = append(t.Rows, unranked(q)...)
			continue
		}
		gain := ""
		if base := q.Baseline.At(q.Size()); base.Has(q.Unit.Name) && base != l.Best {
			gain = analysis.RatioOf(base, l.Best, q.Unit).String() + " (" + base.Series.Name + ")"
		}
		fastest := leader(l) + q.Reservation()
		if last := q.LeadAt(slices.Max(q.Sizes())); last != nil && last.Kind == analysis.Clear &&
			last.Best.Series != l.Best.Series {
			fastest += "; " + last.Best.Series.Name + " at " + last.Best.Where()
		}
		t.Rows = append(t.Rows,
			[]string{rankingName(q), sizeOf(l.Best), fastest, l.Best.Text(q.Unit.Name), gain, ""})
	}
	return t.withoutEmptyColumns()
}

func overviews(report *analysis.Report) (all []*analysis.Question) {
	for _, g := range report.Groups {
		all = append(all, g.Overviews()...)
	}
	return slices.DeleteFunc(all, func(q *analysis.Question) bool { return q.Unit != analysis.Time })
}

func rankingName(q *analysis.Question) string {
	return strings.TrimSuffix(q.Group.Name+" ("+q.Name+")", " ()")
}

func sizeOf(p *analysis.Point) string {
	if p.Series.Group.SizeKey == "" {
		return ""
	}
	return p.Where()
}

// leader names the best, and says so if its lead is not clear.
func leader(l *analysis.Lead) string {
	name := l.Best.Series.Name
	switch {
	case l.Kind == analysis.Alone:
		return name + " (no rival)"
	case l.Kind == analysis.Tied:
		return name + " (same as " + others(l.Same[1:]) + ")"
	case l.Kind == analysis.InDoubt && !l.Margin.Bounded():
		return name + " (too few samples)"
	case l.Kind == analysis.InDoubt && l.Margin.OneCore != nil && l.Margin.OneCore.Verdict == stats.Worse:
		return name + " (on one core; with all, in doubt against " + l.Next.Series.Name + ")"
	case l.Kind == analysis.InDoubt:
		return name + " (in doubt against " + others(l.Open) + ")"
	default:
		return name
	}
}

// others names the first of some rivals, and counts the rest.
func others(points []*analysis.Point) string {
	if len(points) == 1 {
		return points[0].Series.Name
	}
	return fmt.Sprintf("%s and %d more", points[0].Series.Name, len(points)-1)
}

// unranked is a row of [Leaders] for each series, at its largest size.
func unranked(q *analysis.Question) (rows [][]string) {
	g := q.Group
	for _, s := range q.Series {
		if len(s.Points) == 0 {
			continue
		}
		last, name := s.Points[len(s.Points)-1], g.Name+": "+s.Name
		if len(q.Series) == 1 && strings.HasPrefix(g.Name, s.Name) {
			name = g.Name
		} else if rest, ofFunctions := strings.CutPrefix(g.Name, "Benchmarks"); ofFunctions {
			name = s.Name + strings.TrimPrefix(rest, " by "+g.SizeKey)
		}
		time, ratio := last.Text(results.TimeUnit), ""
		switch base := q.Baseline.At(last.Size); {
		case !q.Competes(s):
			time = "in doubt"
		case base != last && q.Competes(q.Baseline) && last.Has(results.TimeUnit) && base.Has(results.TimeUnit):
			ratio = analysis.RatioOf(last, base, analysis.Time).String() + " as long as " + base.Series.Name
		}
		rows = append(rows, []string{name, sizeOf(last), "", time, "", ratio})
	}
	return rows
}

// Absentees has a line for each row of [Leaders] whose ranking lacks some variants. It names them all, by reason.
func Absentees(report *analysis.Report) (lines []string) {
	for _, q := range overviews(report) {
		var reasons []string
		names := map[string][]string{}
		for _, s := range q.Series {
			if reason := whyUnranked(q, s); reason != "" {
				if names[reason] = append(names[reason], s.Name); len(names[reason]) == 1 {
					reasons = append(reasons, reason)
				}
			}
		}
		for i, reason := range reasons {
			reasons[i] = strings.Join(names[reason], ", ") + " (" + reason + ")"
		}
		if len(reasons) > 0 {
			lines = append(lines, rankingName(q)+": "+strings.Join(reasons, "; "))
		}
	}
	return lines
}

// whyUnranked is empty for a series that is in the ranking, or has a row of its own.
func whyUnranked(q *analysis.Question, s *analysis.Series) string {
	p := s.At(q.Size())
	switch {
	case slices.Contains(q.Ranking, p), len(s.Points) > 0 && (q.Group.Guessed || len(q.Ranking) == 0):
		return ""
	case !p.Has(q.Unit.Name):
		return s.WhyAbsent(q.Size())
	case s.IsFloor():
		return "the floor"
	case !q.Competes(s) && (s.Role == results.Setup || s.Role == results.Query):
		return "half of the job"
	default:
		return "its figure has a caution"
	}
}
