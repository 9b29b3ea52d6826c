package analysis

import (
	"fmt"
	"math"
	"slices"

	"github.com/montanaflynn/stats"
	"golang.org/x/perf/benchmath"

	"puzzlebench/internal/record"
	"puzzlebench/internal/report/words"
)

// Verdict is the outcome of a comparison. It is empty for a resolved
// difference in a unit where neither direction is known to be better.
type Verdict string

// The verdicts.
const (
	Baseline   Verdict = "baseline"
	Better     Verdict = "better"
	Worse      Verdict = "worse"
	Unresolved Verdict = "unresolved"
)

// Ratio is one case's value over another's. Value is NaN where no ratio exists, as over zero.
type Ratio struct {
	Estimate
	Verdict Verdict
	// Paired is set when it comes from samples taken back to back.
	Paired bool
}

// RatioOf compares p with base in a unit that both have.
func RatioOf(p, base *Point, unit Unit) Ratio {
	a, b := p.Values[unit.Name], base.Values[unit.Name]
	if p == base {
		return Ratio{Estimate: Estimate{1, 1, 1, a.N}, Verdict: Baseline}
	}
	r := Ratio{Estimate: unpairedRatio(a, b), Verdict: Unresolved}
	if p.File == base.File && p.Series.Group == base.Series.Group && p.Size == base.Size {
		// If a case ended early, the few rounds that the two share may say less than all their samples.
		if paired := pairedRatio(p.Cell.Unit(unit.Name), base.Cell.Unit(unit.Name)); paired.N >= min(fewestSamples, a.N, b.N) {
			r.Estimate, r.Paired = paired, true
		}
	}
	apart := (r.Low > 1 || r.High < 1) && math.Abs(math.Log(r.Value)) > math.Log1p(p.Series.Group.Noise.Floor)
	lower := r.Value < 1
	if a.Value <= 0 || b.Value <= 0 {
		apart, lower = a.High < b.Low || a.Low > b.High, a.Value < b.Value
	}
	if apart {
		r.Verdict = unit.verdict(lower)
	}
	return r
}

func (u Unit) verdict(lower bool) Verdict {
	switch {
	case u.Better == 0:
		return ""
	case lower == (u.Better < 0):
		return Better
	default:
		return Worse
	}
}

// pairedRatio is the median of the per-round log ratios. N is 0 if the samples cannot be paired.
func pairedRatio(a, b *record.Samples) Estimate {
	if a == nil || b == nil || len(a.Rounds) != len(a.Values) || len(b.Rounds) != len(b.Values) {
		return Estimate{}
	}
	byRound := make(map[int]float64, len(b.Rounds))
	for i, round := range b.Rounds {
		byRound[round] = b.Values[i]
	}
	var logs []float64
	for i, round := range a.Rounds {
		if base, shared := byRound[round]; shared {
			if base <= 0 || a.Values[i] <= 0 {
				return Estimate{}
			}
			logs = append(logs, math.Log(a.Values[i]/base))
		}
	}
	if len(logs) == 0 {
		return Estimate{}
	}
	e := estimate(logs, benchmath.AssumeNothing)
	return Estimate{math.Exp(e.Value), math.Exp(e.Low), math.Exp(e.High), e.N}
}

// unpairedRatio is the ratio of two medians. Its interval joins theirs on the log
// scale, by Zou and Donner's method of variance estimates recovery.
func unpairedRatio(a, b Estimate) Estimate {
	n := min(a.N, b.N)
	switch {
	case a.Value == b.Value && b.Value <= 0:
		return unbounded(1, n)
	case b.Value <= 0 || a.Value < 0:
		return unbounded(math.NaN(), n)
	case !(a.Low > 0 && b.Low > 0):
		return unbounded(a.Value/b.Value, n)
	}
	ratio := a.Value / b.Value
	down := math.Hypot(math.Log(a.Value/a.Low), math.Log(b.High/b.Value))
	up := math.Hypot(math.Log(a.High/a.Value), math.Log(b.Value/b.Low))
	return Estimate{ratio, ratio * math.Exp(-down), ratio * math.Exp(up), n}
}

// slower reports whether p is resolved to take longer than other.
func slower(p, other *Point) bool { return RatioOf(p, other, Time).Verdict == Worse }

func (r Ratio) digits() int {
	if !r.Bounded() {
		return 2
	}
	return words.Digits(r.Value, r.Low, r.High)
}

// String writes the ratio alone, as in "1.3×".
func (r Ratio) String() string {
	if math.IsNaN(r.Value) {
		return "no ratio"
	}
	return words.Times(r.Value, r.digits())
}

// WithInterval writes the ratio as in "1.3× (1.2–1.5×)". The interval is rounded outward.
func (r Ratio) WithInterval() string {
	if !r.Bounded() {
		return r.String()
	}
	write := func(value float64, round func(float64) float64) string {
		digits := r.digits()
		if r.Value > 0.85 && r.Value < 1.2 && value >= 1 && value < 10 { // hundredths, as just below 1
			digits = 3
		}
		step := math.Pow(10, math.Floor(math.Log10(value))-float64(digits-1))
		return words.Number(round(words.Round(value/step, 9))*step, digits)
	}
	return fmt.Sprintf("%s× (%s–%s×)", write(r.Value, math.Round), write(r.Low, math.Floor), write(r.High, math.Ceil))
}

// Noise is how far apart identical code came out.
type Noise struct {
	// Floor is the largest difference, as a fraction, that is put down to noise.
	Floor float64
	// Controls is the number of cases measured twice; with none, Floor is only its minimum.
	Controls int
}

const leastFloor = 0.01

// noiseOf takes the difference that 95% of a run's controls stay within.
func noiseOf(file *record.File) Noise {
	const fewControls = 10
	var differences, margins stats.Float64Data
	for _, cell := range slices.Concat(file.Cells, file.UnselectedControls) {
		if r := pairedRatio(&cell.Control, cell.Unit(record.TimeUnit)); r.N > 0 && cell.Outcome.Kind != record.Failed {
			differences = append(differences, math.Abs(math.Log(r.Value)))
			if r.Bounded() {
				margins = append(margins, math.Log(r.High/r.Low)/2)
			}
		}
	}
	// Both fail only for no data, which leaves the minimum.
	floor, err := stats.PercentileNearestRank(differences, 100*confidence)
	if err != nil {
		return Noise{Floor: leastFloor}
	}
	// A few controls can agree by luck; the width of their intervals cannot.
	if margin, err := stats.Median(margins); err == nil && len(differences) < fewControls {
		floor = max(floor, margin)
	}
	return Noise{Floor: max(words.Round(math.Expm1(floor), 2), leastFloor), Controls: len(differences)}
}

// String states the floor, or is empty if no control measured one.
func (n Noise) String() string {
	if n.Controls == 0 {
		return ""
	}
	return fmt.Sprintf("Differences under %s are not resolved here (from %s measured twice).", words.Percent(n.Floor), words.Count(n.Controls, "case"))
}
