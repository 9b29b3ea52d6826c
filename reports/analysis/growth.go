package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/words"
)

// Growth is how a curve's time rises at its large sizes.
type Growth struct {
	// Exponent is the slope on log-log axes, between the sizes From and To. Its N is 0 if there are too few of them.
	Exponent Estimate
	From, To float64
	// Model is empty unless one fits the points and agrees with the exponent. Rivals do so about as well.
	Model  string
	Rivals []string
	// Factor is what each unit of size multiplies the time by, under the exponential model.
	Factor float64
	// Cached is set if the curve lies between n and n log n in a way that leaving a cache would explain as well.
	Cached bool
}

// Fitted reports whether there were sizes enough for an exponent.
func (g Growth) Fitted() bool { return g.Exponent.N > 0 }

const (
	exponential = "exponential"
	fewestSizes = 4
)

// Models names the growth models, slowest first.
var Models = []string{"constant", "log n", "log² n", "√n", "n", "n log n", "n²", "n³", exponential}

// powers holds, for each model but the exponential, the powers of n and of log n.
var powers = [][2]float64{{0, 0}, {0, 1}, {0, 2}, {0.5, 0}, {1, 0}, {1, 1}, {2, 0}, {3, 0}}

// largeSizes returns the upper half of a curve on a log axis, where fixed costs
// have faded, and more if that is too little for a fit.
func largeSizes(s *Series) []*Point {
	points := slices.DeleteFunc(
		s.With(results.TimeUnit),
		func(p *Point) bool { return p.X <= 0 || p.Time().Value <= 0 },
	)
	points = slices.CompactFunc(points, func(a, b *Point) bool { return a.X == b.X })
	if len(points) <= fewestSizes {
		return points
	}
	first, largest := len(points)-fewestSizes, points[len(points)-1].X
	if largest < 100*points[first].X {
		first--
	}
	for first > 0 && points[first-1].X >= math.Sqrt(points[0].X*largest) {
		first--
	}
	return points[first:]
}

// fitGrowth works on logarithms, so that every point counts by its relative error.
func fitGrowth(s *Series) Growth {
	points := largeSizes(s)
	if len(points) < fewestSizes || !s.Group.CountsWork() {
		return Growth{}
	}
	var sizes, logSizes, logTimes []float64
	for _, p := range points {
		sizes, logSizes, logTimes = append(sizes, p.X), append(logSizes, math.Log(p.X)),
			append(logTimes, math.Log(p.Time().Value))
	}
	n := float64(len(points))
	t := distuv.StudentsT{Sigma: 1, Nu: n - 2}.Quantile((1 + stats.Confidence) / 2)
	slope, squares := regress(logSizes, logTimes)
	margin := t * math.Sqrt(squares/(n-2)/(stat.Variance(logSizes, nil)*(n-1)))
	g := Growth{
		Exponent: Estimate{slope, slope - margin, slope + margin, len(points)},
		From:     sizes[0],
		To:       sizes[len(sizes)-1],
	}
	g.chooseModel(sizes, logTimes, squares, leavesACache(points))
	thin := slices.DeleteFunc(slices.Clone(points), func(p *Point) bool { return p.Time().Bounded() })
	if 2*len(thin) > len(points) { // the line may be straight by luck
		g.Exponent = unbounded(slope, len(points))
	}
	return g
}

// Caches returns the sizes of the caches of the machine that measured p, by name, if both are known.
func (p *Point) Caches() map[string]float64 {
	if run := p.File.Run; run != nil && run.Machine.L2 > 0 && run.Machine.L3 > 0 {
		return map[string]float64{"L2": float64(run.Machine.L2), "L3": float64(run.Machine.L3)}
	}
	return nil
}

func leavesACache(points []*Point) bool {
	first, last := points[0].Values[results.PeakUnit].Value, points[len(points)-1].Values[results.PeakUnit].Value
	return slices.ContainsFunc(slices.Collect(maps.Values(points[0].Caches())),
		func(size float64) bool { return first <= size && size < last })
}

// regress returns a straight line's slope and its sum of squared errors.
func regress(x, y []float64) (slope, squares float64) {
	intercept, slope := stat.LinearRegression(x, y, nil, false)
	for i := range x {
		miss := y[i] - intercept - slope*x[i]
		squares += miss * miss
	}
	return slope, squares
}

// fit is how far a model misses the points, as a sum of squares on the log scale.
type fit struct {
	model   string
	squares float64
}

// chooseModel is given the squares of the best power law of any exponent.
func (g *Growth) chooseModel(sizes, logTimes []float64, powerSquares float64, leavesCache bool) {
	// A cache makes a step where a logarithm makes a slope, so a logarithm must fit far more closely to be believed.
	const leastError, poorError, poorForLogarithm, exponentSlack = 0.01, 0.2, 0.05, 0.1
	freedom := float64(len(sizes) - 1)
	misses := func(f fit) float64 { return math.Sqrt(f.squares / freedom) }
	// near is the error up to which an F test cannot tell a model from a better one.
	near := func(squares float64) float64 {
		t := distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile((1 + stats.Confidence) / 2)
		return squares + t*t*max(squares/freedom, leastError*leastError)
	}
	var fits []fit
	for i, power := range powers {
		logModel := func(n float64) float64 { return power[0]*math.Log(n) + power[1]*math.Log(math.Log(max(n, 2))) }
		scales := make([]float64, len(sizes))
		for j, n := range sizes {
			scales[j] = logTimes[j] - logModel(n)
		}
		f := fit{Models[i], stat.Variance(scales, nil) * freedom}
		exponent := (logModel(g.To) - logModel(g.From)) / math.Log(g.To/g.From)
		if misses(f) <= poorError && g.Exponent.Low-exponentSlack <= exponent &&
			exponent <= g.Exponent.High+exponentSlack {
			fits = append(fits, f)
		}
	}
	slices.SortStableFunc(fits, func(a, b fit) int { return cmp.Compare(a.squares, b.squares) })
	// The exponential has a second parameter, and with it could mimic a constant or a
	// power over a short range: it must show real growth, and clearly beat every power.
	rate, squares := regress(sizes, logTimes)
	curve := fit{exponential, squares}
	if rate*(g.To-g.From) > math.Log(4) && misses(curve) <= poorError && powerSquares > near(squares) {
		g.Factor, fits = math.Exp(rate), []fit{curve}
	}
	if len(fits) == 0 {
		return
	}
	if best := fits[0]; best.model == "n log n" && (leavesCache || misses(best) > poorForLogarithm) {
		g.Cached = true
		return
	}
	g.Model = fits[0].model
	for _, other := range fits[1:] {
		if other.squares <= near(fits[0].squares) {
			g.Rivals = append(g.Rivals, other.model)
		}
	}
}

// Fits reports whether model is the best one, or cannot be told from it.
func (g Growth) Fits(model string) bool { return model == g.Model || slices.Contains(g.Rivals, model) }

// ExponentText writes the exponent and its interval, as in "1.98 (1.93 to 2.03)".
func (g Growth) ExponentText() string {
	e, decimals := g.Exponent, 2
	if !e.Bounded() {
		return strings.ReplaceAll(fmt.Sprintf("%.1f", math.Round(10*e.Value)/10+0), "-", "−")
	}
	if e.High-e.Low >= 0.2 {
		decimals = 1
	}
	step := math.Pow(10, -float64(decimals))
	text := func(value float64, round func(float64) float64) string {
		return fmt.Sprintf("%.*f",
			decimals, round(words.Round(value/step, 9))*step+0) // adding 0 clears a negative zero
	}
	return strings.ReplaceAll(
		fmt.Sprintf("%s (%s to %s)", text(e.Value, math.Round), text(e.Low, math.Floor), text(e.High, math.Ceil)),
		"-",
		"−",
	)
}

// GrowthSentence says how s grows.
func (s *Series) GrowthSentence() string {
	g, group := s.Growth, s.Group
	if !g.Fitted() {
		return fmt.Sprintf("%s: too few sizes to fit its growth (%d are needed).", s.Label, fewestSizes)
	}
	model := "the best fit is " + g.Model
	switch {
	case g.Cached:
		model = "the data cannot tell n log n from a linear cost that outgrows a cache"
	case g.Model == "":
		model = "no model fits well"
	case len(g.Rivals) > 0:
		model = words.List(append([]string{g.Model}, g.Rivals...)) + " cannot be told apart"
	case g.Model == exponential && g.Factor > 1.1:
		model += fmt.Sprintf(", about %s for each step of 1 in %s", words.Times(g.Factor, 2), group.SizeKey)
	}
	return fmt.Sprintf("%s: exponent %s from %s to %s; %s.",
		s.Label, g.ExponentText(), group.Where(g.From), group.Where(g.To), model)
}
