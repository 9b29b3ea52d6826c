package analysis

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

// generated has up to five variants that are equal, close or far apart, with any noise, and curves that cross or end.
func generated(rng *rand.Rand, key string) *results.File {
	file := &results.File{Name: "generated"}
	samples, paired := []int{1, 6, 12, 40}[rng.IntN(4)], rng.IntN(2) == 0
	alike := rng.IntN(5) == 0
	for variant := range 2 + rng.IntN(4) {
		scale := []float64{1, 1, 1.02, 1.2, 2, 50}[rng.IntN(6)]
		start, noise := []float64{0, 0, 300}[rng.IntN(3)], []float64{0.002, 0.002, 0.05, 0.4}[rng.IntN(4)]
		if alike && variant < 3 {
			scale, start, noise = 1, 0, 0.002
		}
		for i, n := range []float64{10, 100, 1000, 1e4} {
			cell := &results.Cell{Name: fmt.Sprintf("F/%sv%c/n=%.0f", key, 'a'+variant, n), Procs: 1}
			file.Cells = append(file.Cells, cell)
			if scale == 50 && i > 1 && variant > 0 {
				cell.Outcome = results.SlowerThan(2)
				continue
			}
			for round := range samples {
				if !paired {
					round = -1
				}
				cell.Ensure(results.TimeUnit).Add(1e-9*(start+scale*n)*math.Exp(noise*rng.NormFloat64()), round+1, 0)
			}
		}
	}
	return file
}

func titles(q *Question) []string {
	return []string{q.Headline(), q.LeadHeadline(), q.TimeHeadline(), q.RatioHeadline(), q.Winner()}
}

func sentences(q *Question) []string {
	return slices.Concat(titles(q), []string{q.Answer(), q.Lead().Sentence()}, q.Findings())
}

// questions holds the generated ones by the key of their variants, since making them is most of these tests' work.
var questions = map[string][]*Question{}

func forGenerated(t *testing.T, key string, check func(q *Question)) {
	t.Helper()
	for rng := seeded(); len(questions[key]) < 120; {
		questions[key] = append(questions[key], analyse(t, generated(rng, key)).Questions[0])
	}
	for _, q := range questions[key] {
		check(q)
	}
}

// claims are the forms in which sentences say something of two variants, and what the samples must then show.
var claims = map[string]func(first, second *Point, ranking []*Point) bool{
	`(v.) is [^;\n]*? as fast as (v.)`: func(a, b *Point, ranking []*Point) bool {
		return a == ranking[0] && RatioOf(b, a, Time).Verdict == stats.Worse
	},
	`(v.) is ahead of (v.) by [\d.,]+× \(.*not yet a verdict`: func(a, b *Point, ranking []*Point) bool {
		return a == ranking[0] && RatioOf(b, a, Time).Value > 1
	},
	`(v.) and (v.) (?:take the same time|share the lead)`: func(a, b *Point, _ []*Point) bool {
		return RatioOf(b, a, Time).Verdict == stats.Same
	},
	`(v.) are within 3% of (v.)`: func(a, b *Point, _ []*Point) bool { return RatioOf(a, b, Time).Verdict == stats.Same },
	`(v.) is fastest, .* as (v.)`: func(a, _ *Point, ranking []*Point) bool {
		return !slices.ContainsFunc(ranking, func(p *Point) bool { return p != a && !slower(p, a) })
	},
}

func TestNoSentenceClaimsMoreThanTheTableShows(t *testing.T) {
	seen := map[string]bool{}
	forGenerated(t, "impl=", func(q *Question) {
		all := strings.Join(sentences(q), "\n")
		for form, holds := range claims {
			for _, match := range regexp.MustCompile(`At n = ([\d,]+), [^.\n]*?`+form).FindAllStringSubmatch(all, -1) {
				size := math.Pow10(strings.Count(match[1], "0"))
				a, b := q.Group.Find(match[2]).At(size), q.Group.Find(match[3]).At(size)
				if seen[form] = true; !holds(a, b, q.rank(size, Time)) {
					t.Errorf("the samples do not bear out %q", match[0])
				}
			}
		}
	})
	if len(seen) < len(claims) {
		t.Errorf("only these forms were met: %v", seen)
	}
}

func TestEveryDoubtIsStatedWithItsReason(t *testing.T) {
	forGenerated(t, "impl=", func(q *Question) {
		l := q.Lead()
		inDoubt := slices.ContainsFunc(
			q.Ranking[1:],
			func(p *Point) bool { return q.Behind(p).Verdict == stats.Unresolved },
		)
		said := strings.Contains(q.Answer(), "not yet a verdict ("+ReasonText(l.Margin.Reason)+")")
		if inDoubt != (l.Kind == InDoubt) || inDoubt != said ||
			inDoubt && !strings.Contains(q.Answer(), l.Margin.WithInterval()) {
			t.Errorf("a lead that is %s reads %q", l.Kind, q.Answer())
		}
		if hedged := regexp.MustCompile(`in doubt|not yet`).MatchString(q.Headline()); hedged != inDoubt {
			t.Errorf("a lead that is %s has the title %q", l.Kind, q.Headline())
		}
	})
}

func TestAGuessCrownsNobody(t *testing.T) {
	crown := regexp.MustCompile(`fast|ahead|lead|best|better|win`)
	forGenerated(t, "", func(q *Question) {
		all := sentences(q)
		for _, p := range q.Ranking {
			all = append(all, q.Note(p))
		}
		if text := strings.Join(all, "\n"); crown.MatchString(text) || !strings.Contains(text, "--series 1") {
			t.Errorf("got\n%s", text)
		}
	})
}

func TestTitlesAreShortAndOpenWithAChangeOfLead(t *testing.T) {
	const twoLines = 110 // leaves room for labels that are longer than these
	changes := 0
	forGenerated(t, "impl=", func(q *Question) {
		for _, title := range titles(q) {
			if utf8.RuneCountInString(title) > twoLines || strings.Contains(title, ". ") ||
				strings.Contains(title, ";") {
				t.Errorf("%q is not one short statement", title)
			}
		}
		for _, c := range q.Crossovers {
			if changes++; q.rank(c.From, Time)[0].Series != c.Before || q.rank(c.To, Time)[0].Series != c.After {
				t.Errorf("%q names a variant that did not lead", c.Sentence())
			}
		}
		if n := len(q.Crossovers); n > 0 {
			title := q.TimeHeadline()
			if !strings.Contains(title, q.Group.Where(q.Crossovers[n-1].To)) || !strings.HasPrefix(q.Answer(), title) {
				t.Errorf("the title %q or the answer %q passes over the change", title, q.Answer())
			}
		}
	})
	if changes == 0 {
		t.Error("no lead changed")
	}
}

func TestChangesOfLeadInWords(t *testing.T) {
	flat := func(nanoseconds float64) curve { return power(nanoseconds, 0) }
	for want, file := range map[string]*results.File{
		"a is ahead up to n = 300, b from n = 1,000": synthetic(seeded(), 10, decades, power(1, 1), flat(550)),
		"a is ahead up to n = 30, then b, and c from n = 10,000": synthetic(seeded(), 10, decades,
			power(1, 2), power(55, 1), flat(3e5)),
		"The curves of a and b cross between n = 300 and n = 1,000, on too few samples for a verdict": synthetic(
			seeded(), 1, decades, power(1, 1), flat(550)),
		"At n = 1,000,000, b is":              synthetic(seeded(), 20, decades, power(1, 1), flat(13.5)),
		"a is ahead at n = 10, b from n = 30": synthetic(seeded(), 10, decades, power(1, 2), flat(400)),
		// b overtakes c, and never leads.
		"At n = 1,000,000, a is": synthetic(seeded(), 10, decades, flat(1), flat(550), power(1, 1)),
	} {
		if got := analyse(t, file).Questions[0].TimeHeadline(); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALabelWithACommaIsQuoted(t *testing.T) {
	g := analyse(t, synthetic(seeded(), 10, decades[:1], power(1, 1), power(3, 1))).Groups[0]
	g.Series[0].Label = "sort, then merge"
	if got := g.Overview().Headline(); !strings.HasPrefix(got, "At n = 10, “sort, then merge” is ") {
		t.Errorf("got %q", got)
	}
}

func TestALaddersTitleCountsTheStepsOfEveryBranch(t *testing.T) {
	g := analyse(t, synthetic(seeded(), 10, decades[:1], power(9, 1), power(3, 1), power(1, 1), power(5, 1))).Groups[0]
	g.Problem = &results.Problem{Variants: []results.Variant{
		{Name: "a"}, {Name: "b", Improves: "a"}, {Name: "c", Improves: "b"}, {Name: "d", Improves: "a"},
	}}
	if got := g.LadderAt(10).Headline(); !strings.HasPrefix(got, "At n = 10, the best of 3 steps, c, is ") {
		t.Errorf("got %q", got)
	}
}

func TestAheadUpToASizeMeansAheadAtEverySmallerOne(t *testing.T) {
	rng := seeded()
	said := 0
	for range 60 {
		level := func() curve { return power(math.Exp(3*rng.NormFloat64()), rng.Float64()) }
		first := level()
		twin := func(n float64) float64 { return first(n) * (1 + 0.02*math.Sin(n)) }
		q := analyse(t, synthetic(rng, 10, decades, first, twin, level())).Questions[0]
		if !strings.Contains(q.TimeHeadline(), "is ahead up to") {
			continue
		}
		said++
		for _, l := range q.leads() {
			if c := q.Crossovers[0]; l.Best.X <= c.From && (l.Best.Series != c.Before || l.Kind == Tied) {
				t.Errorf("%q, but %s", q.TimeHeadline(), l.Sentence())
			}
		}
	}
	if said == 0 {
		t.Error("no title said so")
	}
}

func TestALeaderThatStopsEarlyIsNamed(t *testing.T) {
	file := synthetic(seeded(), 10, decades[:4], power(1, 1), power(20, 1), power(50, 1))
	file.Cells = slices.Delete(file.Cells, 2, 4)
	q := analyse(t, file).Questions[0]
	if got := q.TimeHeadline(); !strings.HasPrefix(got, "At n = 30, a is ") || !strings.HasSuffix(got, "no further") {
		t.Errorf("got %q", got)
	}
}

func TestATieIsCalledCloseOnlyOnAnIntervalThatShowsIt(t *testing.T) {
	for r, want := range map[Ratio]bool{
		{Estimate: Estimate{1.01, 0.94, 1.09, 9}, Reason: stats.Wide}:             true,
		{Estimate: Estimate{1.05, 0.98, 1.12, 9}, Reason: stats.Wide}:             false,
		{Estimate: Estimate{1.01, 0.99, 1.02, 9}, Reason: stats.LongRunDisagrees}: false,
		{Estimate: Estimate(stats.Unbounded(1.01, 3)), Reason: stats.Wide}:        false,
	} {
		if text := brief.doubt(r); strings.Contains(text, "close") != want {
			t.Errorf("%+v reads %q", r, text)
		}
	}
}

func TestOnlyASlightLeadAtTheSmallestSizesLosesTheTitle(t *testing.T) {
	for _, test := range []struct {
		lead, upTo float64
		titled     bool
	}{{1.6, 1, false}, {1.6, 2, false}, {1.6, 4, true}, {3, 1, true}} {
		run := newProblemRun("early", "late")
		for size := 1.0; size <= 10; size++ {
			if size <= test.upTo {
				run.add("Random", "", size, 100, 100*test.lead)
			} else {
				run.add("Random", "", size, 900, 300)
			}
		}
		if title := analyse(t, run.File).Questions[0].TimeHeadline(); strings.Contains(title, "ahead") != test.titled {
			t.Errorf("%+v has the title %q", test, title)
		}
	}
}

func TestASizeOfOneIsSingularWhereItsNounIsKnown(t *testing.T) {
	for key, want := range map[string]string{"digits": "1 digit", "queries": "queries = 1", "n": "n = 1"} {
		g := &Group{Problem: &results.Problem{Element: "digit"}}
		if g.SizeKey = key; g.Where(1) != want {
			t.Errorf("got %q, want %q", g.Where(1), want)
		}
	}
}
