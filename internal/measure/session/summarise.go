package session

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"puzzlebench/internal/measure/worker"
)

// summarise makes one sample of each process's turns in a round.
//
// A shared core flips between full speed and as little as 60% of it within milliseconds. The
// mean of a few turns is what a long run would give, but mostly tells how lucky the process was.
// Its quickest turns tell the code's speed, but leave the machine's slowness out. So processes
// that took equally many turns are each set at their quickest turns, times the slowdown that
// they met on average. A sample is never moved far from its own mean, since code may be uneven too.
func summarise(turns [][]worker.Sample) []worker.Sample {
	const furthest = 1.12
	slowdowns := map[int][]float64{}
	samples := make([]worker.Sample, len(turns))
	for i, own := range turns {
		if len(own) > 0 {
			samples[i] = mean(undisturbed(own))
			slowdowns[len(own)] = append(slowdowns[len(own)], samples[i].PerOp()/quickest(own))
		}
	}
	for i, own := range turns {
		if len(own) == 0 {
			continue
		}
		factor := quickest(own) * stat.GeometricMean(slowdowns[len(own)], nil) / samples[i].PerOp()
		factor = min(max(factor, 1/furthest), furthest)
		for j, value := range samples[i].Values {
			switch value.Unit {
			case worker.Nanoseconds:
				samples[i].Values[j].Amount *= factor
			case worker.Throughput:
				samples[i].Values[j].Amount /= factor
			}
		}
	}
	return samples
}

// undisturbed leaves out the few turns during which the process was not running at all.
func undisturbed(turns []worker.Sample) []worker.Sample {
	const interrupted = 2
	sorted := slices.SortedStableFunc(slices.Values(turns), func(a, b worker.Sample) int { return cmp.Compare(a.PerOp(), b.PerOp()) })
	kept := len(sorted)
	for kept > len(sorted)-len(sorted)/8 && sorted[kept-1].PerOp() > interrupted*sorted[len(sorted)/2].PerOp() {
		kept--
	}
	return sorted[:kept]
}

// quickest is the time of the quickest turn. Where turns report their collections, it
// takes the quickest for each number of them, since a long run pays for those too.
func quickest(turns []worker.Sample) float64 {
	best := map[float64]float64{}
	for _, turn := range turns {
		collections := turn.Value(worker.Collections)
		best[collections] = min(cmp.Or(best[collections], math.Inf(1)), turn.PerOp())
	}
	total := 0.0
	for _, turn := range turns {
		total += best[turn.Value(worker.Collections)]
	}
	return total / float64(len(turns))
}

func mean(turns []worker.Sample) worker.Sample {
	middle := turns[len(turns)/2]
	sample := worker.Sample{Iterations: middle.Iterations, Wall: middle.Wall}
	for _, value := range middle.Values {
		var amounts []float64
		for _, turn := range turns {
			amounts = append(amounts, turn.Value(value.Unit))
		}
		slices.Sort(amounts)
		switch {
		case value.Unit == worker.Bytes, value.Unit == worker.Allocations, amounts[0] == amounts[len(amounts)-1]: // counts stay whole
			value.Amount = amounts[(len(amounts)-1)/2]
		case value.Unit == worker.Throughput && amounts[0] > 0:
			value.Amount = stat.HarmonicMean(amounts, nil)
		default:
			value.Amount = stat.Mean(amounts, nil)
		}
		sample.Values = append(sample.Values, value)
	}
	return sample
}
