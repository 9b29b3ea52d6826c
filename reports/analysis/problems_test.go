package analysis

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"puzzlebench/bench/results"
)

// problemRun makes up a run of one problem, whose samples vary by a thousandth.
type problemRun struct{ *results.File }

func newProblemRun(variants ...string) problemRun {
	problem := results.Problem{
		Function: "P", Title: "Problem", SizeKey: "n", Baseline: variants[0],
		Workloads: []results.Workload{{Name: "Random"}, {Name: "Sorted"}},
	}
	for _, name := range variants {
		v := results.Variant{Name: name, Label: name, Role: results.Ranked}
		if _, half, found := strings.Cut(name, "-"); found {
			v.Role = results.Role(half)
		}
		problem.Variants = append(problem.Variants, v)
	}
	return problemRun{&results.File{Run: &results.Run{Problems: []results.Problem{problem}}}}
}

// add takes the nanoseconds of each variant, in their order.
func (r problemRun) add(
	workload string,
	setting results.Setting,
	size float64,
	times ...float64,
) (cells []*results.Cell) {
	problem := &r.Run.Problems[0]
	for i, nanoseconds := range times {
		c := problem.CaseAt(
			results.Place{Workload: workload, Setting: setting, Variant: problem.Variants[i].Name, Size: size},
		)
		cells = append(cells, &results.Cell{Name: c.Name, Place: c.Place, Procs: 1, Samples: steady(nanoseconds)})
	}
	r.Cells = append(r.Cells, cells...)
	return cells
}

func steady(nanoseconds float64) []*results.Samples {
	times := &results.Samples{Unit: results.TimeUnit}
	for round := range 16 {
		times.Add(1e-9*nanoseconds*(1+float64(round%3)/1000), round+1, 0)
	}
	return []*results.Samples{times}
}

// disturb leaves a case's median as it is, and makes its interval wide.
func disturb(cell *results.Cell) {
	for i := range cell.Samples[0].Values {
		cell.Samples[0].Values[i] *= []float64{0.4, 1, 2.5}[i%3]
	}
}

func expect(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if absent, negated := strings.CutPrefix(want, "! "); strings.Contains(text, absent) == negated {
			t.Errorf("want %q in\n%s", want, text)
		}
	}
}

func said(q *Question) string { return q.Answer() + "\n" + strings.Join(q.Findings(), "\n") }

func topK() problemRun {
	run := newProblemRun("sort", "heap")
	for _, n := range []float64{10, 1000} {
		run.add("Random", "k=1", n, 10*n, n)
		run.add("Sorted", "k=1", n, n, n*n/10+n)
	}
	run.add("Random", "k=1000", 10, 300, 100)
	disturb(run.add("Random", "k=1000", 1000, 1300, 1000)[0])
	run.add("Sorted", "k=1000", 1000, 500, 500)
	return run
}

func TestAMapShowsWinsTiesAndDoubtsOfEveryWorkload(t *testing.T) {
	maps := analyse(t, topK().File).Maps
	var names, cells []string
	for _, m := range maps {
		names = append(names, fmt.Sprint(m.Name, " by ", m.RowLabel, " ", m.Whole))
	}
	want := []string{
		"P by workload and k true", "P k = 1 by workload false", "P k = 1,000 by workload false",
		"P Random by k false", "P Sorted by k false",
	}
	if !slices.Equal(names, want) {
		t.Fatalf("got %q", names)
	}
	for _, row := range maps[0].Rows {
		for _, l := range row.Leads {
			if l == nil {
				cells = append(cells, "-")
			} else {
				cells = append(cells, l.Best.Series.Name+" "+l.Note())
			}
		}
	}
	expect(t, strings.Join(cells, "|"),
		"heap 10.0×|heap 10.0×|sort 2.00×|sort 101×|heap 3.00×|heap 1.2×, in doubt|-|sort same as heap")
	expect(
		t,
		maps[0].Answer(),
		"heap is fastest in 3 of 7 cases, sort in 2. On Sorted, k = 1 at n = 1,000, heap takes 101×",
	)
	expect(
		t,
		strings.Join(maps[0].Findings(), "\n"),
		"sort takes 10.0×",
		"1 case the lead is shared",
		"1 case the lead is in doubt",
	)
	if narrow := maps[0].Narrow(nil, nil, 0, 10); narrow.Headline() != "heap is fastest in 2 of 3 cases, sort in 1" {
		t.Errorf("narrowed: %s", narrow.Headline())
	}
}

func TestTheFirstAnswerNamesTheWorkloadWhereItsLeaderLoses(t *testing.T) {
	expect(t, analyse(t, topK().File).Questions[0].Answer(),
		"heap is 10.0×", "On Sorted, k = 1 at n = 1,000, heap takes 101×")
}

func TestADoubtOnAnotherWorkloadIsNoLoss(t *testing.T) {
	run := newProblemRun("sort", "heap")
	run.add("Random", "", 10, 200, 100)
	disturb(run.add("Sorted", "", 10, 100, 130)[1])
	expect(t, analyse(t, run.File).Questions[0].Answer(), "! Sorted")
}

func TestSavedResultsWithTwoNumbersGetAMap(t *testing.T) {
	for key, want := range map[string]string{"impl=": "a is fastest in each of 6 cases", "": "The shortest time at each n and m"} {
		file := &results.File{}
		for i := range 24 {
			name := fmt.Sprintf("F/%s%c/m=%d/n=%d/text=%c", key, 'a'+i%2, i/2%2, 1+i/4%3, 'x'+i/12)
			file.Cells = append(
				file.Cells,
				&results.Cell{Name: name, Procs: 1, Samples: steady(float64(10 + 10*(i%2)))},
			)
		}
		if maps := analyse(t, file).Maps; len(maps) != 2 || maps[0].Headline() != want {
			t.Errorf("with %q there are %d maps, and none says %q", key, len(maps), want)
		}
	}
}

func TestBuildsAndQueriesAreRankedApart(t *testing.T) {
	run := newProblemRun("scan", "sorted-build", "sorted-query", "hash-build", "hash-query", "slow-build", "slow-query")
	cells := run.add("Random", "", 1000, 1100, 20_000, 100, 68_000, 20, 90_000, 500)
	cells[1].Facts = map[string]float64{results.RetainedUnit: 8 << 10}
	cells[3].Facts = map[string]float64{results.RetainedUnit: 24 << 10}
	questions := analyse(t, run.File).Questions
	if len(questions) != 2 {
		t.Fatalf("there are %d questions", len(questions))
	}
	expect(t, said(questions[0]), "hash-query is 5.00× (5.00–5.00×) as fast as sorted-query, and 55.0×",
		"hash pays after 600 calls", "against sorted.", "sorted pays after 20 calls", "against scan.",
		"! against slow", "! against hash", "Once built, hash keeps 24.0 KiB and sorted keeps 8.00 KiB.")
	expect(t, questions[0].Answer(), "building hash pays after 600 calls")
	expect(t, questions[1].Answer(), "sorted-build is 3.40×", "sorted keeps 8.00 KiB", "! query")
}

func TestANamedQuestionTakesNoRivalFromThoseOfQueriesAndBuilds(t *testing.T) {
	run := newProblemRun("scan", "sorted-build", "sorted-query", "hash-build", "hash-query")
	run.add("Random", "", 1000, 1100, 20_000, 100, 68_000, 20)
	run.Run.Problems[0].Comparisons = []results.Comparison{
		{Name: "queries", Variants: []string{"sorted-query", "hash-query"}},
		{Name: "builds", Variants: []string{"sorted-build", "hash-build"}},
	}
	questions := analyse(t, run.File).Questions
	if len(questions) != 4 || len(questions[2].Ranking) != 3 || len(questions[3].Ranking) != 2 {
		t.Fatalf("there are %d questions, and the third says %s", len(questions), said(questions[2]))
	}
}

func TestOneBuilderAmongWholeJobsIsNotRanked(t *testing.T) {
	run := newProblemRun("a", "b", "graph-build", "graph-query")
	run.add("Random", "", 10, 110, 210, 1000, 10)
	expect(
		t,
		said(analyse(t, run.File).Questions[0]),
		"building once pays after 10 calls",
		"a is 1.91×",
		"! graph-query is",
	)
}

func TestAPayoffNamesTheBestRivalIfItDoesNotPayAgainstThat(t *testing.T) {
	run := newProblemRun("a", "b", "graph-build", "graph-query")
	run.add("Random", "", 10, 9, 210, 1000, 10)
	expect(t, analyse(t, run.File).Questions[0].Answer(), "against b, but is not shown to pay against a.")
}

func TestACaseThatMayNotLeadWinsNothing(t *testing.T) {
	run := newProblemRun("plain", "memo", "slow")
	run.add("Random", "", 10, 100, 1, 200)[1].Cautions = []results.Caution{{Kind: results.Remembers}}
	run.Run.Problems[0].Variants[2].ChangesInput = true
	expect(t, said(analyse(t, run.File).Questions[0]), "plain is 2.00×", "! memo is", "slow changes its input.")
}

func TestAComparisonOnOneCoreIsAlwaysNamed(t *testing.T) {
	run := newProblemRun("a", "b")
	cells := run.add("Random", "", 10, 100, 120)
	disturb(cells[1])
	cells[0].OneCore, cells[1].OneCore = &results.Cell{Samples: steady(200)}, &results.Cell{Samples: steady(280)}
	q := analyse(t, run.File).Questions[0]
	expect(t, q.Headline(), "a is 1.40× as fast as b on one core; with all cores, 1.")
	for _, sentence := range sentences(q) {
		if strings.Contains(sentence, "1.40×") && !strings.Contains(sentence, "on one core; with all cores") {
			t.Errorf("%q passes one core off as all", sentence)
		}
	}
}

func TestOneCoreHasOneVerdictWhereverItIsQuoted(t *testing.T) {
	run := newProblemRun("a", "b")
	cells := run.add("Random", "", 10, 100, 120)
	cells[0].Control = *steady(130)[0] // a floor of 30% on all cores
	cells[0].OneCore, cells[1].OneCore = &results.Cell{Samples: steady(200)}, &results.Cell{Samples: steady(220)}
	ranking := analyse(t, run.File).Questions[0].Ranking
	a, b := ranking[0], ranking[1]
	if within, alone := RatioOf(b, a, Time).OneCore, RatioOf(b.OneCore, a.OneCore, Time); alone != *within ||
		!alone.Verdict.Differs() {
		t.Errorf("%+v as a row, and %+v in a sentence", alone, within)
	}
}

func TestACautionKeepsAVariantOutOfTheRankingOnOneCoreToo(t *testing.T) {
	run := newProblemRun("a", "b")
	cells := run.add("Random", "", 10, 100, 120)
	cells[0].Cautions = []results.Caution{{Kind: results.Remembers}}
	cells[0].OneCore, cells[1].OneCore = &results.Cell{Samples: steady(200)}, &results.Cell{Samples: steady(220)}
	g := analyse(t, run.File).Groups[0]
	if a, b := g.Series[0].Points[0], g.Series[1].Points[0]; g.Ranks(a.OneCore) || !g.Ranks(b.OneCore) {
		t.Errorf("on one core, a is ranked: %v, and b: %v", g.Ranks(a.OneCore), g.Ranks(b.OneCore))
	}
}

func TestALeadThatItsLongRunsContradictIsInDoubt(t *testing.T) {
	for _, test := range []struct {
		own, other []float64
		want       LeadKind
	}{
		{[]float64{450}, nil, InDoubt},
		{[]float64{450}, []float64{200}, InDoubt},
		{[]float64{150}, nil, Clear},
		{[]float64{450, 100}, nil, Clear},
		{[]float64{450}, []float64{900}, Clear},
	} {
		run := newProblemRun("a", "b")
		cells := run.add("Random", "", 10, 100, 200)
		for i, long := range [][]float64{test.own, test.other} {
			for round, nanoseconds := range long {
				cells[i].Samples[0].AddLong(1e-9*nanoseconds, 20+round)
			}
		}
		if got := analyse(t, run.File).Questions[0].Lead().Kind; got != test.want {
			t.Errorf("%+v is %s", test, got)
		}
	}
}

func TestAPrintedIntervalIsLittleWiderThanTheTrueOne(t *testing.T) {
	for margin, printed := range map[float64]float64{1.095: 1.105, 1.11: 1.15} {
		for value := 1.25; value < 890; value *= 1.037 {
			text := Ratio{Estimate: Estimate{value, value / margin, value * margin, 9}}.WithInterval()
			var middle, low, high float64
			_, err := fmt.Sscanf(text, "%f× (%f–%f×)", &middle, &low, &high)
			if err != nil || high/low > printed*printed {
				t.Errorf("%v on either side of %v is written %s (%v)", margin, value, text, err)
			}
		}
	}
}

func TestALaddersTimesStepsAndTotalsAgreeHoweverTheMachineDrifts(t *testing.T) {
	rng := seeded()
	for range 40 {
		run := newProblemRun("a", "b", "c", "d")
		for i, below := range []string{"", "a", "b", "b"} {
			run.Run.Problems[0].Variants[i].Improves = below
		}
		for i, cell := range run.add("Random", "", 10, 900, 110, 100, 300) {
			times := cell.Unit(results.TimeUnit)
			for round := range times.Values {
				times.Values[round] *= 1 + 0.2*rng.Float64()
			}
			for round := 100; i >= 2 && round < 120; round++ { // only some were sharpened, and in a slow spell
				times.Add(2*times.Values[0], round, 0)
			}
		}
		l := analyse(t, run.File).Groups[0].Ladder()
		for _, r := range l.Rungs[1:] {
			byTimes, byTotals := r.Below.Seconds.Value/r.Seconds.Value, r.Total.Value/r.Below.Total.Value
			if max(byTimes, byTotals, r.Step.Value) > 1.001*min(byTimes, byTotals, r.Step.Value) {
				t.Fatalf("%s is a step of %v, by its times of %v, and by its totals of %v",
					r.Label, r.Step.Value, byTimes, byTotals)
			}
		}
	}
}
