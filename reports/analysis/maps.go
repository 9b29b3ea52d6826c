package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/reports/words"
)

// Map is who leads where: a lead for each size, in each of some groups that differ in workload or a further parameter.
type Map struct {
	// Name is the stem of its chart's name, and Subject says what was measured.
	Name, Subject string
	// RowLabel names what its rows differ in.
	RowLabel string
	// Group is that of the first row.
	Group *Group
	Sizes []float64
	Rows  []MapRow
	// Whole is set if it has every group of its problem or function.
	Whole bool

	// axes names the size and what the rows differ in.
	axes      string
	questions []*Question
}

// MapRow is one group. It has a lead for each of the map's sizes, which is nil where nothing was measured.
type MapRow struct {
	Label string
	Leads []*Lead
}

// mapsOf returns the map of a whole family and, if several keys vary in it, those in which only one does.
func mapsOf(family []*Group) []*Map {
	all := newMaps(family, true)
	for _, key := range varyingKeys(family) {
		otherKeys := func(g *Group) string { return g.spell(func(name string) bool { return name != key }) }
		for _, some := range gather(family, otherKeys) {
			if len(some) < len(family) {
				all = append(all, newMaps(some, false)...)
			}
		}
	}
	return all
}

// varyingKeys names the keys whose values are not the same in all of some groups.
func varyingKeys(groups []*Group) (names []string) {
	for _, g := range groups {
		for _, key := range g.keys {
			lacks := func(other *Group) bool { return !slices.Contains(other.keys, key) }
			if !slices.Contains(names, key.Name) && slices.ContainsFunc(groups, lacks) {
				names = append(names, key.Name)
			}
		}
	}
	return names
}

// newMaps returns one map of some groups, or one of their queries and one of their builds.
func newMaps(groups []*Group, whole bool) (found []*Map) {
	if len(groups) < 2 || len(groups) > MostSeries {
		return nil
	}
	first, varying := groups[0], varyingKeys(groups)
	varies := func(name string) bool { return slices.Contains(varying, name) }
	fixed := first.spell(func(name string) bool { return !varies(name) })
	function, subject := cmp.Or(first.function, "Benchmarks"), cmp.Or(first.function, "Benchmarks")
	if first.Problem != nil {
		subject = first.Problem.Title
	}
	for i, c := range first.contests(nil) {
		m := &Map{
			Name:     results.JoinNonEmpty(" ", function, c.name, fixed, first.Source),
			Subject:  results.JoinNonEmpty(", ", subject, fixed, first.Source) + "." + timeOf[c.name],
			RowLabel: words.List(varying), Group: first, Whole: whole,
			axes: words.List(append([]string{first.SizeKey}, varying...)),
		}
		for _, g := range groups {
			m.add(g.spell(varies), g.overview(g.contests(g.Series)[i]))
		}
		if m.fill() {
			found = append(found, m)
		}
	}
	return found
}

var timeOf = map[string]string{queryQuestion: " Time of one query.", buildQuestion: " Time to build."}

// add gives a row to a question, if anything was timed for it.
func (m *Map) add(label string, q *Question) {
	if q != nil && q.Unit == Time {
		m.questions, m.Rows = append(m.questions, q), append(m.Rows, MapRow{Label: label})
	}
}

// fill gives a column to each size that two rows have, or one ends at. It reports whether the map compares anything.
func (m *Map) fill() (compares bool) {
	rows := map[float64]int{}
	for _, q := range m.questions {
		for _, size := range q.Sizes() {
			rows[size]++
		}
		rows[slices.Max(q.Sizes())]++
	}
	maps.DeleteFunc(rows, func(_ float64, count int) bool { return count < 2 })
	m.Sizes = slices.Sorted(maps.Keys(rows))
	for i, q := range m.questions {
		for _, size := range m.Sizes {
			l := q.LeadAt(size)
			m.Rows[i].Leads, compares = append(m.Rows[i].Leads, l), compares || l != nil && l.Kind != Alone
		}
	}
	return compares && len(m.Rows) > 1
}

// Variants names all that the map ranks or could.
func (m *Map) Variants() (names []string) {
	for _, q := range m.questions {
		for _, s := range q.Series {
			if !slices.Contains(names, s.Name) {
				names = append(names, s.Name)
			}
		}
	}
	return names
}

// Narrow is the map of some variants, or of all if none is given, as [Question.Narrow] leaves them.
// It returns nil if nothing is left to compare.
func (m *Map) Narrow(variants []string, labels map[string]string, from, to float64) *Map {
	narrow := *m
	narrow.questions, narrow.Rows = nil, nil
	for i, q := range m.questions {
		series := slices.DeleteFunc(slices.Clone(q.Series),
			func(s *Series) bool { return len(variants) > 0 && !slices.Contains(variants, s.Name) })
		narrow.add(m.Rows[i].Label, q.Narrow(series, labels, from, to))
	}
	if !narrow.fill() {
		return nil
	}
	return &narrow
}

func (m *Map) leads() (leads []*Lead) {
	for _, row := range m.Rows {
		leads = append(leads, row.Leads...)
	}
	return slices.DeleteFunc(leads, func(l *Lead) bool { return l == nil })
}

// Points returns every case that the map ranks.
func (m *Map) Points() (points []*Point) {
	for _, l := range m.leads() {
		points = append(points, l.Ranking...)
	}
	return points
}

// winners returns a point of each variant that has a clear lead somewhere, and how many it has, the most first.
func (m *Map) winners() (winners []*Point, wins map[string]int) {
	wins = map[string]int{}
	for _, l := range m.leads() {
		if name := l.Best.Series.Name; l.Kind == Clear {
			if wins[name]++; wins[name] == 1 {
				winners = append(winners, l.Best)
			}
		}
	}
	slices.SortStableFunc(winners, func(a, b *Point) int { return wins[b.Series.Name] - wins[a.Series.Name] })
	return winners, wins
}

// Heading names the map among a report's sections.
func (m *Map) Heading() string {
	if m.Group.Guessed {
		return m.Name + " by " + m.axes
	}
	return "Who leads where? (" + m.Name + ")"
}

// Headline counts the clear leads.
func (m *Map) Headline() string {
	const named = 3
	winners, wins := m.winners()
	cases := len(m.leads())
	switch {
	case m.Group.Guessed:
		return "The shortest time at each " + m.axes
	case len(winners) == 0:
		return "No variant has a clear lead in any of " + words.Count(cases, "case")
	case wins[winners[0].Series.Name] == cases:
		return winners[0].name() + " is fastest in each of " + words.Count(cases, "case")
	}
	var parts []string
	for _, p := range winners {
		parts = append(parts, fmt.Sprint(p.name(), " in ", wins[p.Series.Name]))
	}
	parts[0] = fmt.Sprintf("%s is fastest in %d of %d cases", winners[0].name(), wins[winners[0].Series.Name], cases)
	if len(parts) > named {
		parts = append(parts[:named-1], fmt.Sprint(len(parts)-named+1, " others elsewhere"))
	}
	if len(winners) == 1 { // or the rest would read as losses
		return parts[0] + ", and the others have no clear winner"
	}
	return strings.Join(parts, ", ")
}

// Answer is the headline, and the worst that the most frequent winner does.
func (m *Map) Answer() string {
	if winners, _ := m.winners(); len(winners) > 0 && !m.Group.Guessed {
		return results.JoinNonEmpty(" ", m.Headline()+".", lossText(worstLoss(winners[0].Series.Name, m.questions)))
	}
	return m.Headline() + "."
}

// Findings give the worst that each other winner does, and count what has no winner.
func (m *Map) Findings() (sentences []string) {
	if m.Group.Guessed {
		return []string{m.Group.guessNote()}
	}
	winners, _ := m.winners()
	for _, p := range winners[min(1, len(winners)):] {
		sentences = append(sentences, lossText(worstLoss(p.Series.Name, m.questions)))
	}
	kinds := map[LeadKind]int{}
	for _, l := range m.leads() {
		kinds[l.Kind]++
	}
	for _, kind := range []LeadKind{Tied, InDoubt, Alone} {
		if kinds[kind] > 0 {
			sentences = append(sentences, "In "+words.Count(kinds[kind], "case")+" "+withoutWinner[kind]+".")
		}
	}
	return slices.DeleteFunc(sentences, func(s string) bool { return s == "" })
}

var withoutWinner = map[LeadKind]string{
	Tied: "the lead is shared", InDoubt: "the lead is in doubt", Alone: "only one variant was measured",
}
