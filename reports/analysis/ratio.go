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
	// NotCompared is for a case that has samples on neither side, or none in the same unit.
	NotCompared Verdict = "not-compared"
)

// Ratio is one case's value over another's. Value is NaN where no ratio exists, as over zero.
type Ratio struct {
	Estimate
	Verdict Verdict
	// Reason says why the verdict is unresolved.
	Reason stats.Reason
	// Paired is set when it comes from samples that took turns.
	Paired bool
	// OneCore is the same ratio on one core, if the run measured both cases there too. It is another quantity.
	OneCore *Ratio
}

func ratioOf(c stats.Comparison) Ratio {
	r := Ratio{Estimate: Estimate(c.Estimate), Verdict: c.Verdict, Reason: c.Reason, Paired: c.Paired}
	if c.OneCore != nil {
		twin := ratioOf(*c.OneCore)
		r.OneCore = &twin
	}
	return r
}

var reasonTexts = map[stats.Reason]string{
	stats.TooFew:           "too few samples",
	stats.Wide:             "the interval is too wide",
	stats.Weak:             "the evidence is not yet strong enough",
	stats.Slight:           "it may be under the noise floor or the tolerance",
	stats.NoLongRun:        "no long run has ruled out a rare cost",
	stats.LongRunDisagrees: "long runs disagree with the samples",
	stats.LayoutLuck:       "the difference is gone in some layouts of the code",
	stats.IgnoresN:         "it ignores its iteration count",
	stats.DependsOnN:       "it depends on the iteration count, which differed",
	stats.Truncated:        "go test's rounding down can make so small a step",
	stats.Cautioned:        "it has a caution",
}

// ReasonText gives a reason as a clause that can follow "since". It is empty for none.
func ReasonText(reason stats.Reason) string { return reasonTexts[reason] }

// VerdictText is the verdict, with what its interval alone does not say.
func (r Ratio) VerdictText() string {
	switch {
	case r.Verdict != stats.Unresolved:
		return string(r.Verdict)
	case r.Reason == stats.NoLongRun, r.Reason == stats.LongRunDisagrees:
		return "close, but not borne out by a long run"
	case r.High < 1:
		return "likely less, but unresolved"
	case r.Low > 1:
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
	if p.allCores != nil && base.allCores != nil { // the rule judges it as part of that comparison
		if r := ratioAmong(p.allCores, base.allCores, unit, cases); r.OneCore != nil {
			return *r.OneCore
		}
	}
	// Format 1 numbered the rounds of all groups alike, so a shared number alone does not show that two ran together.
	together := p.File == base.File && p.Series.Group.Subject == base.Series.Group.Subject && p.Size == base.Size
	// Builds take turns case by case, so there the rounds tell all.
	together = together || p.File == base.File && HasBuilds(p.File)
	rule := ruleOf(p.File, unit, max(p.Noise.floorOf(unit.Name), base.Noise.floorOf(unit.Name))).Among(cases)
	rule.Within = p.Series.Group.Within
	if !together {
		rule.Sampling = stats.Apart
	}
	ofP, ofBase := stats.Estimate(p.Values[unit.Name]), stats.Estimate(base.Values[unit.Name])
	return ratioOf(rule.CompareWith(p.Cell, base.Cell, ofP, ofBase))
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
	// Rounding outward must not make an interval read far wider, nor one that is fit to quote read as if it were not.
	const mostAdded, widest = 1.0 / 3, stats.Quotable * stats.Quotable
	low, high := roundTo(r.Low, 2, math.Floor), roundTo(r.High, 2, math.Ceil)
	isCoarse := lastPlace(r.High, 2) > mostAdded*(r.High-r.Low)/2 || r.High/r.Low <= widest && high/low > widest
	if isCoarse && (r.Low >= 1 || r.High < 1) {
		return 3
	}
	return words.Digits(r.Value, r.Low, r.High)
}

// lastPlace is what the last of a value's first digits is worth.
func lastPlace(value float64, digits int) float64 {
	return math.Pow(10, math.Floor(math.Log10(value))-float64(digits-1))
}

func roundTo(value float64, digits int, round func(float64) float64) float64 {
	step := lastPlace(value, digits)
	return round(words.Round(value/step, 9)) * step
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
		return words.Number(roundTo(value, digits, round), digits)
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
