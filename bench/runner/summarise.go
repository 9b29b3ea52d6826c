package runner

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat"

	"puzzlebench/bench/runner/worker"
)

// summarise makes one sample of a process's turns in a round.
func summarise(turns []worker.Sample) worker.Sample { return mean(undisturbed(turns)) }

// undisturbed leaves out the few turns during which the process was not running at all.
func undisturbed(turns []worker.Sample) []worker.Sample {
	const interrupted = 2
	sorted := slices.SortedStableFunc(slices.Values(turns),
		func(a, b worker.Sample) int { return cmp.Compare(a.PerOp(), b.PerOp()) })
	kept := len(sorted)
	for kept > len(sorted)-len(sorted)/8 && sorted[kept-1].PerOp() > interrupted*sorted[len(sorted)/2].PerOp() {
		kept--
	}
	return sorted[:kept]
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
		case value.Unit == worker.Bytes,
			value.Unit == worker.Allocations,
			amounts[0] == amounts[len(amounts)-1]: // counts stay whole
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
