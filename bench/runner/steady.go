package runner

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"puzzlebench/bench/stats"
)

// steadyTimes gives the nanoseconds of [results.Steady] for the parts of a round that have any.
//
// A shared core flips between full speed and about half of it within milliseconds, so the mean of a few turns mostly
// tells how lucky a process was. But two turns that follow each other on one core nearly always meet the same speed.
// Processes that went round together are therefore ranked by [standings], and together keep the level of their samples.
func steadyTimes(parts []*part) map[*part]float64 {
	const fewestLaps = 3
	// Those that went round together have as many laps, and glimpses of one count or none.
	type circuit struct{ laps, glimpse int }
	circuits := map[circuit][]*part{}
	for _, p := range parts {
		own := circuit{laps: len(p.turns)}
		if len(p.glimpses) > 0 {
			own = circuit{len(p.glimpses), p.Glimpse}
		}
		if p.outcome.Kind == "" && own.laps >= fewestLaps {
			circuits[own] = append(circuits[own], p)
		}
	}
	times := map[*part]float64{}
	for _, members := range circuits {
		if len(members) < 2 {
			continue
		}
		var logs [][]float64
		var samples []float64
		for _, p := range members {
			logs, samples = append(logs, p.logTimes()), append(samples, summarise(p.turns).PerOp())
		}
		level := stat.GeometricMean(samples, nil)
		for i, standing := range standings(logs) {
			times[members[i]] = level * math.Exp(standing)
		}
	}
	return times
}

// logTimes are those of its glimpses, or else of its turns.
func (p *part) logTimes() (logs []float64) {
	for i := 1; i < len(p.glimpses); i++ {
		// An interrupt spoils one glimpse in four or five, but seldom two in a row.
		quicker := min(p.glimpses[i-1], p.glimpses[i])
		logs = append(logs, math.Log(max(quicker, math.SmallestNonzeroFloat32)))
	}
	if len(logs) > 0 {
		return logs
	}
	for _, turn := range p.turns {
		logs = append(logs, math.Log(turn.PerOp()))
	}
	return logs
}

// standings takes the log times of processes that went round in this order,
// and returns one for each, with a mean of zero.
//
// They are the least-squares fit to the gaps of all pairs. A pair counts by how steady its gap is,
// so two cases that the machine slows alike are ranked by each other, and not by way of a third.
func standings(logs [][]float64) []float64 {
	const leastSpread = 0.002
	n := len(logs)
	weights, pulls := mat.NewDense(n, n, nil), mat.NewVecDense(n, nil)
	weights.Apply(func(_, _ int, _ float64) float64 { return 1 }, weights) // which holds the mean at zero
	for i := range n {
		for k := range i {
			gap, spread := gapBetween(logs[k], logs[i])
			weight := 1 / (spread*spread + leastSpread*leastSpread)
			for _, end := range []struct {
				own, other int
				gap        float64
			}{{i, k, gap}, {k, i, -gap}} {
				weights.Set(end.own, end.own, weights.At(end.own, end.own)+weight)
				weights.Set(end.own, end.other, weights.At(end.own, end.other)-weight)
				pulls.SetVec(end.own, pulls.AtVec(end.own)+weight*end.gap)
			}
		}
	}
	var fit mat.VecDense
	if fit.SolveVec(weights, pulls) != nil {
		return nil
	}
	return fit.RawVector().Data
}

// gapBetween holds each of the later process's turns against the earlier one's on both sides of it.
// It returns the median of those gaps, and their median distance from it.
func gapBetween(earlier, later []float64) (gap, spread float64) {
	var gaps []float64
	for j, own := range later {
		gaps = append(gaps, own-earlier[j])
		if j+1 < len(earlier) {
			gaps = append(gaps, own-earlier[j+1])
		}
	}
	gap = stats.Median(gaps)
	for j := range gaps {
		gaps[j] = math.Abs(gaps[j] - gap)
	}
	return gap, stats.Median(gaps)
}
