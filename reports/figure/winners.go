package figure

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
	"puzzlebench/reports/words"
)

// Winners is a map of who leads where, and its chart.
type Winners struct {
	*analysis.Map
	Figure *Figure
}

func (s *Set) addWinners(m *analysis.Map) Winners {
	f := s.add(ungrouped(m.Name), "Winners", func() *chart.Chart { return s.winners(m) })
	f.narrow = func(o options) (*chart.Chart, error) { return o.narrowMap(m, s.winners) }
	return Winners{m, f}
}

// IsOpening reports whether the map sums up its problem, and has few enough holes to be shown first.
func (w Winners) IsOpening() bool {
	all := leadsOf(w.Map)
	return w.Whole && 2*len(slices.DeleteFunc(slices.Clone(all), isHole)) > len(all)
}

func leadsOf(m *analysis.Map) (leads []*analysis.Lead) {
	for _, row := range m.Rows {
		leads = append(leads, row.Leads...)
	}
	return leads
}

func isHole(lead *analysis.Lead) bool { return lead == nil }

func (s *Set) winners(m *analysis.Map) *chart.Chart {
	g := m.Group
	c := &chart.Chart{
		Title:    m.Headline(),
		Subtitle: m.Subject,
		Grid:     &chart.Grid{},
		X:        chart.Axis{Label: g.SizeLabel()},
	}
	if !strings.Contains(m.Rows[0].Label, "=") { // or each row names its own key
		c.Y.Label = m.RowLabel
	}
	for _, size := range m.Sizes {
		c.Grid.Columns = append(c.Grid.Columns, cmp.Or(g.SizeNames()[size], sizeText(size, g.SizeUnit())))
	}
	styles, drawn := s.leaderStyles(m), map[analysis.LeadKind]bool{}
	sentences := []string{c.Title + "."}
	for _, row := range m.Rows {
		tiles := make([]chart.Tile, len(row.Leads))
		var texts []string
		for i, lead := range row.Leads {
			if lead != nil {
				tiles[i], drawn[lead.Kind] = tileOf(lead, styles[lead.Best.Series.Name]), true
				tiles[i].Tip = row.Label + ". " + lead.Sentence()
				texts = append(texts, tiles[i].Label+" ("+tiles[i].Note+") at "+lead.Best.Where())
			}
		}
		c.Grid.Rows, c.Grid.Tiles = append(c.Grid.Rows, row.Label), append(c.Grid.Tiles, tiles)
		sentences = append(sentences, row.Label+": "+strings.Join(texts, "; ")+".")
	}
	c.Description = strings.Join(sentences, " ")
	c.Footer = mapKey(drawn, g)
	if slices.ContainsFunc(leadsOf(m), isHole) {
		c.Footer += " A dash: not measured."
	}
	if !slices.ContainsFunc(m.Points(), func(p *analysis.Point) bool { return p.Time().Bounded() }) {
		c.Footer += " The samples are too few to be sure of any order."
	}
	c.Footer += "\n" + preview(m.Points()) + analysis.Machines(m.Points()) + "."
	return c
}

// sizeText writes a size in full while that is short, since a map has no axis to give 1k its meaning.
func sizeText(size float64, unit string) string {
	if unit == "" && math.Abs(size) < 1e9 {
		return words.Exact(size)
	}
	return words.Tick(size, unit)
}

func preview(points []*analysis.Point) string {
	if slices.ContainsFunc(points, func(p *analysis.Point) bool { return p.File.Run != nil && p.File.Run.Quick }) {
		return "Preview run. "
	}
	return ""
}

// tileOf gives a variant's colour only to a lead that is shown.
func tileOf(lead *analysis.Lead, style chart.Style) chart.Tile {
	const deepestAt = 10 // times
	tile := chart.Tile{Label: lead.Best.Series.Label, Note: lead.Note(), Style: chart.Neutral}
	switch lead.Kind {
	case analysis.Clear:
		tile.Style = style
		if margin := lead.Margin.Value; margin > 1 {
			tile.Strength = min(math.Log(margin)/math.Log(deepestAt), 1)
		}
	case analysis.InDoubt:
		tile.Style, tile.InDoubt = style, true
	}
	return tile
}

// leaderStyles gives each leader the colour of its curves. Those that would then look like another get a free one.
func (s *Set) leaderStyles(m *analysis.Map) map[string]chart.Style {
	const nearlyGrey = 6 // as a tint it would pass for a tie
	styles, taken := map[string]chart.Style{}, []chart.Style{nearlyGrey}
	isFree := func(style chart.Style) bool {
		return !slices.ContainsFunc(taken,
			func(other chart.Style) bool { return other.Colour() == style.Colour() || other.Resembles(style) })
	}
	leads := slices.DeleteFunc(leadsOf(m), isHole)
	for shift := range chart.Style(chart.Colours + 1) {
		for _, lead := range leads {
			name := lead.Best.Series.Name
			_, styled := styles[name]
			if style := s.styles[name] + shift; !styled && (isFree(style) || shift == chart.Colours) {
				styles[name], taken = style, append(taken, style)
			}
		}
	}
	return styles
}

// mapKey explains the kinds of tile that a map has.
func mapKey(drawn map[analysis.LeadKind]bool, g *analysis.Group) string {
	key := []string{"Each cell has the variant with the shortest time, and its margin over the next."}
	if drawn[analysis.Clear] {
		key = append(key, "Deeper colour: a wider margin.")
	}
	var grey []string
	if drawn[analysis.Tied] {
		grey = append(grey, "the same within "+words.Percent(g.Within))
	}
	if drawn[analysis.Alone] {
		grey = append(grey, "no rival was measured")
	}
	if grey != nil {
		key = append(key, "Grey: "+strings.Join(grey, ", or ")+".")
	}
	if drawn[analysis.InDoubt] {
		key = append(key, "Dashed: the order is in doubt.")
	}
	return strings.Join(key, " ")
}
