package analysis

import (
	"cmp"
	"math"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/reports/words"
)

// A variant with a builder is two series: its build, which is paid once, and its query, which is paid in every call.

func isBuild(s *Series) bool { return s.Role == results.Setup }

// Competes reports whether s takes part in the question's ranking. A build does so only among builds.
func (q *Question) Competes(s *Series) bool {
	switch s.Role {
	case results.Setup:
		return q.ofBuilds
	case results.Query:
		return q.Group.ranksQueries
	default:
		return s.Ranked()
	}
}

// The names of the two questions of a problem with builders.
const queryQuestion, buildQuestion = "query", "build"

// contest is some series that can be ranked together, and what to call their question.
type contest struct {
	name, text string
	series     []*Series
	baseline   *Series
}

// contests keeps builds apart from queries, if both are ranked.
func (g *Group) contests(series []*Series) []contest {
	if !g.ranksQueries {
		return []contest{{series: series, baseline: g.Baseline}}
	}
	queries := slices.DeleteFunc(slices.Clone(series), isBuild)
	builds := slices.DeleteFunc(slices.Clone(series), func(s *Series) bool { return !isBuild(s) })
	return []contest{
		{queryQuestion, "Which answers a query fastest?", queries, g.Baseline.half(results.QuerySuffix)},
		{buildQuestion, "Which builds fastest?", builds, g.Baseline.half(results.SetupSuffix)},
	}
}

// BaselineOf returns what s is set against: the group's baseline, or its half of that if builds are ranked apart.
func (g *Group) BaselineOf(s *Series) *Series {
	switch {
	case !g.ranksQueries:
		return g.Baseline
	case isBuild(s):
		return cmp.Or(g.Baseline.half(results.SetupSuffix), g.Series[slices.IndexFunc(g.Series, isBuild)])
	default:
		return g.Baseline.half(results.QuerySuffix)
	}
}

// Ranks reports whether p takes part in any of the group's rankings.
func (g *Group) Ranks(p *Point) bool {
	q := Question{Group: g, ofBuilds: g.ranksQueries}
	return q.Competes(p.Series) && results.MayLead(cmp.Or(p.allCores, p).Cell)
}

// half returns the build or the query of the variant that s is a half of. Any other variant is all query.
func (s *Series) half(suffix string) *Series {
	switch {
	case s == nil:
		return nil
	case s.Role == results.Setup, s.Role == results.Query:
		return s.Group.Find(results.WholeName(s.Name) + suffix)
	case suffix == results.QuerySuffix:
		return s
	default:
		return nil
	}
}

// build returns the build that p is, or that it needs. It is nil if there is none, or that was not measured.
func (p *Point) build() *Point {
	if s := p.Series.half(results.SetupSuffix); s != nil {
		return s.At(p.Size)
	}
	return nil
}

// PayoffOf is the number of calls after which a query and its build have cost less than a rival and any build of its.
// It is false unless the query is resolved to be faster, and its build is the dearer.
func PayoffOf(query, rival *Point) (Estimate, bool) {
	if !query.build().Has(results.TimeUnit) || !query.Has(results.TimeUnit) || !slower(rival, query) {
		return Estimate{}, false
	}
	dear, cheap := query.build().Time(), Estimate{}
	if rival.Series.Role == results.Query {
		if !rival.build().Has(results.TimeUnit) {
			return Estimate{}, false
		}
		cheap = rival.build().Time()
	}
	// dear + calls·q = cheap + calls·r
	calls := func(extra, saving float64) float64 { return math.Ceil(max(extra, 0) / max(saving, 0)) }
	q, r := query.Time(), rival.Time()
	return Estimate{
		calls(dear.Value-cheap.Value, r.Value-q.Value),
		calls(dear.Low-cheap.High, r.High-q.Low),
		calls(dear.High-cheap.Low, r.Low-q.High),
		dear.N,
	}, r.Value > q.Value && dear.Value > cheap.Value
}

// Payoff is the fewest calls after which any builder of its group has paid against a rival.
func Payoff(rival *Point) (fewest Estimate, pays bool) {
	for _, s := range rival.Series.Group.Series {
		if query := s.At(rival.Size); s.Role == results.Query && query != nil {
			if calls, does := PayoffOf(query, rival); does && (!pays || calls.Value < fewest.Value) {
				fewest, pays = calls, true
			}
		}
	}
	return fewest, pays
}

// PayoffText writes a number of calls and its range.
func PayoffText(calls Estimate) string {
	text := words.Count(int(words.Round(calls.Value, 2)), "call")
	if calls.Bounded() && calls.Low != calls.High && !math.IsInf(calls.High, 0) && !math.IsNaN(calls.High) {
		text += " (" + words.Exact(words.Round(calls.Low, 2)) + "–" + words.Exact(words.Round(calls.High, 2)) + ")"
	}
	return text
}

// payoffs says when each of the question's builders has paid against each slower rival.
func (q *Question) payoffs() (sentences []string) {
	for _, s := range q.Series {
		for _, rival := range q.Ranking {
			if sentence := payoffSentence(s.At(rival.Size), rival); sentence != "" {
				sentences = append(sentences, sentence)
			}
		}
	}
	return sentences
}

// payoffSentence is empty unless query is a builder's, and its build ever pays.
func payoffSentence(query, rival *Point) string {
	if query == nil || query.Series.Role != results.Query || !results.MayLead(query.Cell) {
		return ""
	}
	calls, pays := PayoffOf(query, rival)
	if !pays {
		return ""
	}
	building := "building once"
	if query.Series.Group.ranksQueries {
		building = "building " + query.variant()
	}
	return at(rival, "%s pays after %s against %s.", building, PayoffText(calls), rival.variant())
}

// variant names the whole variant that p may be one half of.
func (p *Point) variant() string {
	if p.Series.Ranked() {
		return p.name()
	}
	return results.WholeName(p.Series.Name)
}

// retained says how much memory each ranked variant keeps once it is built.
func (q *Question) retained() []string {
	var amounts []string
	for _, p := range q.Ranking {
		if built := p.build(); built.Has(results.RetainedUnit) {
			amounts = append(amounts, p.variant()+" keeps "+built.Text(results.RetainedUnit))
		}
	}
	if amounts == nil {
		return nil
	}
	return []string{"Once built, " + words.List(amounts) + "."}
}
