package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"puzzlebench/internal/record"
	"puzzlebench/internal/report/words"
	"puzzlebench/internal/stats"
)

// Growth is how a curve's time rises at its large sizes. Model is empty if there are too few of them.
type Growth struct {
	// Exponent is the slope on log-log axes, between the sizes From and To.
	Exponent Estimate
	From, To float64
	Model    string
	// Rivals fit about as well as Model does.
	Rivals []string
	// Poor is set when even the best model misses the points by a wide margin.
	Poor bool
	// Factor is what each unit of size multiplies the time by, under the exponential model.
	Factor float64
}

const (
	exponential = "exponential"
	fewestSizes = 4
)

// Models names the growth models, slowest first.
var Models = []string{"constant", "log n", "log² n", "n", "n log n", "n²", exponential}

// powers holds, for each model but the exponential, the powers of n and of log n.
var powers = [][2]float64{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {2, 0}}

// largeSizes returns the upper half of a curve on a log axis, where fixed costs
// have faded, and more if that is too little for a fit.
func largeSizes(s *Series) []*Point {
	points := slices.DeleteFunc(s.With(record.TimeUnit), func(p *Point) bool { return p.X <= 0 || p.Time().Value <= 0 })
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
	if len(points) < fewestSizes {
		return Growth{}
	}
	var sizes, logSizes, logTimes []float64
	for _, p := range points {
		sizes, logSizes, logTimes = append(sizes, p.X), append(logSizes, math.Log(p.X)), append(logTimes, math.Log(p.Time().Value))
	}
	n := float64(len(points))
	t := distuv.StudentsT{Sigma: 1, Nu: n - 2}.Quantile((1 + stats.Confidence) / 2)
	slope, squares := regress(logSizes, logTimes)
	margin := t * math.Sqrt(squares/(n-2)/(stat.Variance(logSizes, nil)*(n-1)))
	g := Growth{Exponent: Estimate{slope, slope - margin, slope + margin, len(points)}, From: sizes[0], To: sizes[len(sizes)-1]}
	g.chooseModel(sizes, logTimes)
	return g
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

func (g *Growth) chooseModel(sizes, logTimes []float64) {
	const leastError, poorError = 0.01, 0.25
	type fit struct {
		model   string
		squares float64
	}
	var fits []fit
	freedom := float64(len(sizes) - 1)
	for i, power := range powers {
		scales := make([]float64, len(sizes))
		for j, n := range sizes {
			scales[j] = logTimes[j] - power[0]*math.Log(n) - power[1]*math.Log(math.Log(max(n, 2)))
		}
		fits = append(fits, fit{Models[i], stat.Variance(scales, nil) * freedom})
	}
	byError := func(a, b fit) int { return cmp.Compare(a.squares, b.squares) }
	// near is the error up to which an F test cannot tell a model from the best one.
	near := func(best fit) float64 {
		t := distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile((1 + stats.Confidence) / 2)
		return best.squares + t*t*max(best.squares/freedom, leastError*leastError)
	}
	slices.SortStableFunc(fits, byError)
	// The exponential has a second parameter, and with it could mimic a constant: it must
	// show real growth, and leads only if it is clearly better.
	rate, squares := regress(sizes, logTimes)
	if curve := (fit{exponential, squares}); rate*(g.To-g.From) > math.Log(4) {
		if g.Factor = math.Exp(rate); fits[0].squares > near(curve) {
			fits = slices.Insert(fits, 0, curve)
		} else {
			fits = append(fits, curve)
		}
	}
	g.Model, g.Poor = fits[0].model, math.Sqrt(fits[0].squares/freedom) > poorError
	for _, other := range fits[1:] {
		if other.squares <= near(fits[0]) {
			g.Rivals = append(g.Rivals, other.model)
		}
	}
}

// Fits reports whether model is the best one, or cannot be told from it.
func (g Growth) Fits(model string) bool { return model == g.Model || slices.Contains(g.Rivals, model) }

// ExponentText writes the exponent and its interval, as in "1.98 (1.93 to 2.03)".
func (g Growth) ExponentText() string {
	e, decimals := g.Exponent, 2
	if e.High-e.Low >= 0.2 {
		decimals = 1
	}
	step := math.Pow(10, -float64(decimals))
	text := func(value float64, round func(float64) float64) string {
		return fmt.Sprintf("%.*f", decimals, round(words.Round(value/step, 9))*step+0) // adding 0 clears a negative zero
	}
	return strings.ReplaceAll(fmt.Sprintf("%s (%s to %s)", text(e.Value, math.Round), text(e.Low, math.Floor), text(e.High, math.Ceil)), "-", "−")
}

// GrowthSentence says how s grows.
func (s *Series) GrowthSentence() string {
	g, group := s.Growth, s.Group
	if g.Model == "" {
		return fmt.Sprintf("%s: too few sizes to fit its growth (%d are needed).", s.Label, fewestSizes)
	}
	model := "the best fit is " + g.Model
	switch {
	case g.Poor:
		model = "no model fits well; the nearest is " + g.Model
	case len(g.Rivals) > 0:
		model = words.List(append([]string{g.Model}, g.Rivals...)) + " cannot be told apart"
	case g.Model == exponential && g.Factor > 1.1:
		model += fmt.Sprintf(", about %s for each step of 1 in %s", words.Times(g.Factor, 2), group.SizeKey)
	}
	return fmt.Sprintf("%s: exponent %s from %s to %s; %s.", s.Label, g.ExponentText(), group.Where(g.From), group.Where(g.To), model)
}
