package session

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"puzzlebench/internal/measure/worker"
	"puzzlebench/internal/stats"
)

// summarise makes one sample of each process's turns in a round.
//
// A shared core flips between full speed and about half of it within milliseconds. The mean
// of a few turns is what a long run would give, but mostly tells how lucky the process was.
// So processes that took equally many turns share their luck: together they keep their mean
// level, and among themselves they stand as their [standings] say. A sample is never moved
// far from its own mean, since code may be uneven too.
func summarise(turns [][]worker.Sample) []worker.Sample {
	const furthest = 1.15
	samples, classes := make([]worker.Sample, len(turns)), map[int][]int{}
	for i, own := range turns {
		if len(own) > 0 {
			samples[i], classes[len(own)] = mean(undisturbed(own)), append(classes[len(own)], i)
		}
	}
	for _, class := range classes {
		var members [][]worker.Sample
		for _, i := range class {
			members = append(members, turns[i])
		}
		factors := standings(members)
		for k, i := range class {
			factors[k] /= samples[i].PerOp()
		}
		level := stat.GeometricMean(factors, nil)
		for k, i := range class {
			scale(samples[i], min(max(factors[k]/level, 1/furthest), furthest))
		}
	}
	return samples
}

// standings says how the times of some processes stand to each other, up to a common factor. Their quickest
// turns tell that best while the core is often free. While it is seldom free, neighbouring turns do. It joins the two.
func standings(members [][]worker.Sample) []float64 {
	const fewestTurns = 4
	// A median of neighbouring turns would leave out the few that met a collection.
	collects := slices.ContainsFunc(slices.Concat(members...), func(t worker.Sample) bool { return t.Value(worker.Collections) > 0 })
	standings := make([]float64, len(members))
	for k, own := range members {
		standings[k] = quickest(own)
		if collects || len(own) < fewestTurns {
			continue
		}
		var against []float64
		for _, other := range members {
			ratios := make([]float64, len(own))
			for j := range own {
				ratios[j] = math.Log(own[j].PerOp() / other[j].PerOp())
			}
			against = append(against, stats.Median(ratios))
		}
		standings[k] = math.Sqrt(standings[k] * math.Exp(stat.Mean(against, nil)))
	}
	return standings
}

func scale(sample worker.Sample, factor float64) {
	for j, value := range sample.Values {
		switch value.Unit {
		case worker.Nanoseconds:
			sample.Values[j].Amount *= factor
		case worker.Throughput:
			sample.Values[j].Amount /= factor
		}
	}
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

// quickest is the time of the quickest turn, or of the two quickest among many. Where turns report
// their collections, it takes those for each number of them, since a long run pays for collections too.
func quickest(turns []worker.Sample) float64 {
	const many = 8
	byCollections := map[float64][]float64{}
	for _, turn := range turns {
		byCollections[turn.Value(worker.Collections)] = append(byCollections[turn.Value(worker.Collections)], turn.PerOp())
	}
	total := 0.0
	for _, times := range byCollections {
		slices.Sort(times)
		total += stat.Mean(times[:min(1+len(times)/many, 2)], nil) * float64(len(times))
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
