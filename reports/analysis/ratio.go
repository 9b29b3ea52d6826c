package analysis

import (
	"fmt"
	"math"

	"puzzlebench/bench/stats"

	"puzzlebench/reports/words"
)

// Verdict is the outcome of a comparison.
type Verdict = stats.Verdict

// Verdicts that a report adds to those of package stats.
const (
	Baseline Verdict = "baseline"
	OnlyOld  Verdict = "only-old"
	OnlyNew  Verdict = "only-new"
	Failed   Verdict = "failed"
)

// Ratio is one case's value over another's. Value is NaN where no ratio exists, as over zero.
type Ratio struct {
	Estimate
	Verdict Verdict
	// Paired is set when it comes from samples that took turns.
	Paired bool
	// Unchecked is set if it would be called the same, had a long run shown that no rare cost is missing.
	Unchecked bool
}

// VerdictText is the verdict, with the reason if its interval alone does not give that.
func (r Ratio) VerdictText() string {
	if r.Unchecked && r.Verdict == stats.Unresolved {
		return "close, but not borne out by a long run"
	}
	switch { // a verdict needs more than an interval does, and a difference above the noise floor
	case r.Verdict == stats.Unresolved && r.High < 1:
		return "likely less, but unresolved"
	case r.Verdict == stats.Unresolved && r.Low > 1:
		return "likely more, but unresolved"
	default:
		return string(r.Verdict)
	}
}

// RatioOf compares p with base in a unit that both have.
func RatioOf(p, base *Point, unit Unit) Ratio { return ratioAmong(p, base, unit, 2) }

// ratioAmong allows for the two having been picked, by their results, from so many cases.
func ratioAmong(p, base *Point, unit Unit, cases int) Ratio {
	if p == base {
		return Ratio{Estimate: Estimate{1, 1, 1, p.Values[unit.Name].N}, Verdict: Baseline}
	}
	// Format 1 numbered the rounds of all groups alike, so a shared number alone does not show that two ran together.
	together := p.File == base.File && p.Series.Group.Subject == base.Series.Group.Subject && p.Size == base.Size
	// Builds take turns case by case, so there the rounds tell all.
	together = together || p.File == base.File && HasBuilds(p.File)
	r := stats.Compare(p.side(unit.Name), base.side(unit.Name), together)
	rule := stats.Rule{
		Better: unit.Better, Floor: max(p.Noise.floorOf(unit.Name), base.Noise.floorOf(unit.Name)),
		Within: p.Series.Group.Within, NeedsLongRun: needsLongRuns(p.File),
	}
	return Ratio{Estimate(r.Estimate), rule.Among(cases).Judge(r), r.Paired, rule.AwaitsLongRun(r)}
}

func (p *Point) side(unit string) stats.Side {
	return stats.Side{Samples: p.Cell.Unit(unit), Summary: stats.Estimate(p.Values[unit])}
}

func quotient(a, b Estimate) Ratio {
	return Ratio{Estimate: Estimate(stats.Quotient(stats.Estimate(a), stats.Estimate(b)))}
}

// slower reports whether p is resolved to take longer than other.
func slower(p, other *Point) bool { return RatioOf(p, other, Time).Verdict == stats.Worse }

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

// AsPercent writes a ratio of times as in "12% faster (9–15%)".
// Faster is by speed, and slower by time, so both can pass 100%.
func (r Ratio) AsPercent() string {
	low, value, high, direction := r.Low, r.Value, r.High, "slower"
	if r.Value < 1 {
		low, value, high, direction = 1/r.High, 1/r.Value, 1/r.Low, "faster"
	}
	percent := func(ratio float64, round func(float64) float64) string {
		return words.Exact(round(words.Round(100*(ratio-1), 9)) + 0)
	}
	switch {
	case !r.Bounded():
		return percent(value, math.Round) + "% " + direction
	case low < 1: // it may be neither
		return fmt.Sprintf("%s%% %s (−%s to %s%%)",
			percent(value, math.Round), direction, percent(2-low, math.Ceil), percent(high, math.Ceil))
	default:
		return fmt.Sprintf("%s%% %s (%s–%s%%)",
			percent(value, math.Round), direction, percent(low, math.Floor), percent(high, math.Ceil))
	}
}
