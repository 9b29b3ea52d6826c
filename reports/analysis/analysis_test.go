package analysis

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

var decades = []float64{10, 30, 100, 300, 1e3, 3e3, 1e4, 3e4, 1e5, 3e5, 1e6}

type curve func(n float64) float64

// synthetic makes the curves "a", "b" and so on, with 5% noise on every sample.
func synthetic(rng *rand.Rand, samples int, sizes []float64, curves ...curve) *results.File {
	file := &results.File{Name: "synthetic"}
	for i, nanoseconds := range curves {
		for _, n := range sizes {
			times := &results.Samples{Unit: results.TimeUnit}
			for range samples {
				times.Values = append(times.Values, 1e-9*nanoseconds(n)*math.Exp(0.05*rng.NormFloat64()))
			}
			file.Cells = append(
				file.Cells,
				&results.Cell{
					Name:    fmt.Sprintf("F/variant=%c/n=%.0f", 'a'+i, n),
					Procs:   1,
					Samples: []*results.Samples{times},
				},
			)
		}
	}
	return file
}

// inRounds pairs a file's samples, gives every cell a control, and multiplies each round by its level.
func inRounds(rng *rand.Rand, file *results.File, level func(round int) float64) *results.File {
	for _, cell := range file.Cells {
		times := cell.Samples[0]
		centre := estimate(times.Values, Time.Assumption).Value
		for i := range times.Values {
			times.Values[i] *= level(i)
			times.Rounds = append(times.Rounds, i+1)
			cell.Control.Values = append(cell.Control.Values, centre*level(i)*math.Exp(0.05*rng.NormFloat64()))
		}
		cell.Control.Rounds = times.Rounds
	}
	return file
}

func analyse(t *testing.T, file *results.File) *Report {
	t.Helper()
	report, err := Analyse([]*results.File{file}, results.Layout{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func power(scale, exponent float64) curve {
	return func(n float64) float64 { return scale * math.Pow(n, exponent) }
}

func TestExponentsAreCloseAndTheirIntervalsCover(t *testing.T) {
	rng, covered, trials := seeded(), 0, 0
	for _, truth := range []float64{0, 0.5, 1, 2} {
		for range 250 {
			e := analyse(t, synthetic(rng, 6, decades, power(7, truth))).Groups[0].Series[0].Growth.Exponent
			if math.Abs(e.Value-truth) > 0.08 {
				t.Errorf("exponent %v for %v", e.Value, truth)
			}
			trials++
			if e.Low <= truth && truth <= e.High {
				covered++
			}
		}
	}
	if share := float64(covered) / float64(trials); share < 0.93 || share > 0.97 {
		t.Errorf("the intervals cover the truth %.1f%% of the time", 100*share)
	}
}

func TestEachModelIsRecognised(t *testing.T) {
	rng := seeded()
	for model, f := range map[string]curve{
		"constant": power(5,
			0), "log n": math.Log, "log² n": func(n float64) float64 { return math.Pow(math.Log(n), 2) },
		"n": power(5, 1), "n log n": func(n float64) float64 { return n * math.Log(n) }, "n²": power(5,
			2), "n³": power(5, 3), "√n": power(5, 0.5),
		exponential: math.Exp2,
	} {
		sizes := decades
		if model == exponential {
			sizes = []float64{1, 2, 3, 4, 6, 9, 12, 15}
		}
		for range 40 {
			if g := analyse(t, synthetic(rng, 10, sizes, f)).Groups[0].Series[0].Growth; g.Model != model {
				t.Fatalf("%s was taken for %+v", model, g)
			}
		}
	}
}

func TestGrowthSaysWhatItCannotTell(t *testing.T) {
	for want, file := range map[string]*results.File{
		"too few sizes":        synthetic(seeded(), 10, decades[:3], power(1, 1)),
		"cannot be told apart": synthetic(seeded(), 10, []float64{1000, 1100, 1200, 1300}, power(1, 1)),
		"no model fits well":   synthetic(seeded(), 10, decades, power(1, 1.5)),
		"outgrows a cache": synthetic(seeded(), 10, decades,
			func(n float64) float64 { return n * (1 + min(math.Floor(n/5e4), 1)*0.6) }),
	} {
		if got := analyse(t, file).Groups[0].Series[0].GrowthSentence(); !strings.Contains(got, want) {
			t.Errorf("%q does not say %q", got, want)
		}
	}
}

func TestCrossovers(t *testing.T) {
	rng := seeded()
	for range 200 {
		found := analyse(t, synthetic(rng, 10, decades, power(1, 2), power(550, 1))).Questions[0].Crossovers
		if len(found) != 1 || found[0].Before.Name != "a" || found[0].After.Name != "b" || found[0].From != 300 ||
			found[0].To != 1000 {
			t.Fatalf("got %+v", found)
		}
		found = analyse(t, synthetic(rng, 10, decades, power(5, 1), power(5, 1))).Questions[0].Crossovers
		if len(found) > 0 {
			t.Fatalf("equal curves cross: %+v", found)
		}
	}
}

func TestPairingSeesThroughDriftAndTheFloorHoldsBackNoise(t *testing.T) {
	rng, covered, fooled, trials := seeded(), 0, 0, 0
	for range 40 {
		file := synthetic(rng, 20, decades, power(10, 1), power(10, 1), power(13, 1))
		report := analyse(t, inRounds(rng, file, func(round int) float64 { return 1 + float64(round)/5 }))
		series := report.Groups[0].Series
		for i, base := range series[0].Points {
			planted := RatioOf(series[2].Points[i], base, Time)
			trials++
			if !planted.Paired || planted.Verdict != stats.Worse {
				t.Fatalf("a planted 30%% came out as %+v", planted)
			}
			if planted.Low <= 1.3 && 1.3 <= planted.High {
				covered++
			}
			if RatioOf(series[1].Points[i], base, Time).Verdict.Differs() {
				fooled++
			}
		}
		if !slices.ContainsFunc(report.Warnings, func(w string) bool { return strings.HasPrefix(w, "drift") }) {
			t.Fatalf("no drift in %q", report.Warnings)
		}
	}
	if covered < trials*93/100 || fooled > trials*4/100 {
		t.Errorf("of %d, %d intervals covered the truth and %d equal pairs were called different",
			trials, covered, fooled)
	}
}

func TestADifferenceUnderTheFloorIsUnresolved(t *testing.T) {
	g := analyse(t, synthetic(seeded(), 2000, decades[:1], power(100, 0), power(104, 0))).Groups[0]
	for floor, want := range map[float64]Verdict{0.01: stats.Worse, 0.05: stats.Unresolved} {
		g.Series[0].Points[0].Noise.Floor = floor
		if RatioOf(g.Series[1].Points[0], g.Series[0].Points[0], Time).Verdict != want {
			t.Errorf("4%% under a floor of %v is not %s", floor, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	for want, level := range map[string]func(int) float64{
		"":            func(int) float64 { return 1 },
		"outliers":    func(round int) float64 { return 1 + 4*float64(min(round%10, 1)^1) },
		"wide spread": func(round int) float64 { return 1 + float64(round%3) },
	} {
		rng := seeded()
		got := strings.Join(analyse(t, inRounds(rng, synthetic(rng, 20, decades, power(1, 1)), level)).Warnings, "\n")
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTimeAgainstMemory(t *testing.T) {
	for _, fastBytes := range []float64{1 << 20, 1 << 10} {
		file := synthetic(seeded(), 10, decades[:1], power(1, 1), power(3, 1))
		file.Cells[0].Facts, file.Cells[1].Facts = map[string]float64{
			results.PeakUnit: fastBytes,
		}, map[string]float64{
			results.PeakUnit: 1 << 12,
		}
		got := strings.Join(analyse(t, file).Questions[0].Findings(), " ")
		if strings.Contains(got, "disagree") != (fastBytes > 1<<12) {
			t.Errorf("with %v bytes: %q", fastBytes, got)
		}
	}
}

func TestFailedCasesAreNeverRanked(t *testing.T) {
	file := synthetic(seeded(), 10, decades[:1], power(1, 1), power(3, 1))
	file.Cells[0].Outcome = results.Outcome{Kind: results.Failed, Reason: "wrong answer: 3, not 4"}
	report := analyse(t, file)
	points := report.Points()
	if len(points) != 1 || points[0].Series.Name != "b" || !strings.Contains(report.Warnings[0], "wrong answer") {
		t.Errorf("got %v and %q", points, report.Warnings)
	}
}

func TestPairedRoundsOverruleMediansThatDriftHasMisled(t *testing.T) {
	// In every round but the middle one b takes 30% longer; there a alone
	// meets the slowdown, and has the higher median.
	file := synthetic(seeded(), 21, decades[:1], power(1, 1), power(1, 1))
	a, b := file.Cells[0].Samples[0], file.Cells[1].Samples[0]
	for i := range 21 {
		a.Values[i], b.Values[i] = float64(1+min(i/10, 1)), 1.3*float64(1+i/11)
		a.Rounds, b.Rounds = append(a.Rounds, i+1), append(b.Rounds, i+1)
	}
	if got := analyse(t, file).Questions[0].Answer(); !strings.Contains(got, "a is 1.30×") {
		t.Errorf("got %q", got)
	}
}

func TestEightIdenticalVariantsSeldomGetAWinner(t *testing.T) {
	rng, winners := seeded(), 0
	for range 300 {
		file := synthetic(rng, 20, decades[:1], slices.Repeat([]curve{power(1, 1)}, 8)...)
		if q := analyse(t, inRounds(rng, file, func(int) float64 { return 1 })).Questions[0]; len(q.Lead().Behind) > 0 {
			winners++
		}
	}
	if winners > 15 {
		t.Errorf("%d of 300 headlines put some ahead of others", winners)
	}
}

func TestCasesOfDifferentSizesAreNeverPaired(t *testing.T) {
	rng := seeded()
	s := analyse(t, inRounds(rng, synthetic(rng, 10, decades[:2], power(1, 1), power(1, 1)),
		func(int) float64 { return 1 })).Groups[0].Series
	if RatioOf(s[0].Points[0], s[1].Points[1], Time).Paired || !RatioOf(s[0].Points[1], s[1].Points[1], Time).Paired {
		t.Error("only cases of one size ran together")
	}
}

func TestEveryPageOfManyVariantsHasTheOneWinner(t *testing.T) {
	file := synthetic(seeded(), 8, decades[:1], slices.Repeat([]curve{power(9, 1)}, 25)...)
	file.Cells = append(file.Cells,
		synthetic(seeded(), 8, decades[:1], append(slices.Repeat([]curve{power(5, 1)}, 19), power(1, 1))...).Cells...)
	for i, cell := range file.Cells {
		cell.Name = fmt.Sprint("F/impl=v", i)
	}
	questions := analyse(t, file).Questions
	for _, q := range questions {
		if len(questions) != 2 || !strings.HasPrefix(q.Answer(), "v44 is") {
			t.Errorf("of %d pages, one says %q", len(questions), q.Answer())
		}
	}
}

func TestHeadlinesStepBackFromPointsWithOneSample(t *testing.T) {
	sizes := []float64{10, 100, 1000, 10000}
	file := synthetic(seeded(), 6, sizes, power(1, 1), power(3, 1), power(1, 3))
	for _, cell := range file.Cells {
		switch cell.Name {
		case "F/variant=c/n=10000", "F/variant=c/n=1000":
			cell.Samples, cell.Outcome = nil, results.Outcome{Kind: results.Skipped, Reason: "over 2 s a call"}
		case "F/variant=c/n=100", "F/variant=b/n=10000":
			cell.Samples[0].Values = cell.Samples[0].Values[:1]
		}
	}
	g := analyse(t, file).Groups[0]
	g.Problem = &results.Problem{}
	q := g.Ask(g.Series, g.Find("a"))
	if headline := q.TimeHeadline(); q.Size() != 1000 || !strings.HasPrefix(headline, "At n = 10, c already takes") {
		t.Errorf("ranked at %v: %s", q.Size(), headline)
	}
}

func TestAPeakIsNeverZeroBesideAllocatedBytes(t *testing.T) {
	for allocations, known := range map[float64]bool{0: true, 3: false} {
		file := synthetic(seeded(), 6, decades[:1], power(1, 1))
		cell := file.Cells[0]
		cell.Facts = map[string]float64{results.PeakUnit: 0}
		cell.Ensure("B/op").Values, cell.Ensure("allocs/op").Values = []float64{2}, []float64{allocations}
		p := analyse(t, file).Groups[0].Series[0].Points[0]
		if p.Has(results.PeakUnit) != known || known && p.Values[results.PeakUnit].Value != 2 {
			t.Errorf("with %v allocations it has %v", allocations, p.Values)
		}
	}
}
