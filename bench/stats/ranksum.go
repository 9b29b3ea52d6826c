package stats

import (
	"math"
	"slices"

	descriptive "github.com/montanaflynn/stats"
	"golang.org/x/perf/benchmath"
	"gonum.org/v1/gonum/stat/combin"
)

// RankSumP is benchstat's two-sided Mann-Whitney p-value, except for ties between small
// samples: with unequal sizes benchmath's answer depends on their order, and it is slow.
func RankSumP(a, b []float64) float64 {
	const largestExact = 25 // past this, benchmath uses a normal approximation, which is sound
	pooled := slices.Concat(a, b)
	slices.Sort(pooled)
	if tied := len(slices.Compact(slices.Clone(pooled))) < len(pooled); tied && max(len(a), len(b)) <= largestExact {
		return permutationP(a, b)
	}
	return benchmath.AssumeNothing.Compare(newSample(a), newSample(b)).P
}

// permutationP is the share of all ways to pick len(a) of the pooled values
// whose rank sum lies at least as far from its mean as a's does.
func permutationP(a, b []float64) float64 {
	pooled, _ := descriptive.Rank(slices.Concat(a, b)) // it fails only for no values
	// Tied values share their mean rank; doubling keeps it whole.
	doubledRank := func(rank float64) int { return int(2 * (rank - 1)) }
	observed, mean := 0, len(a)*(len(pooled)-1)
	for _, rank := range pooled[:len(a)] {
		observed += doubledRank(rank)
	}
	slices.Sort(pooled)
	// ways[k][sum] counts the picks of k values with that rank sum.
	ways := make([][]float64, len(a)+1)
	for k := range ways {
		ways[k] = make([]float64, 2*k*len(pooled)+1)
	}
	ways[0][0] = 1
	for _, value := range pooled {
		rank := doubledRank(value)
		for k := len(a); k > 0; k-- {
			for sum, count := range ways[k-1] {
				ways[k][sum+rank] += count
			}
		}
	}
	extreme, all := 0.0, 0.0
	for sum, count := range ways[len(a)] {
		all += count
		if math.Abs(float64(sum-mean)) >= math.Abs(float64(observed-mean)) {
			extreme += count
		}
	}
	return extreme / all
}

// LeastP is the p-value of two samples that do not overlap.
func LeastP(n1, n2 int) float64 {
	return min(2/math.Exp(combin.LogGeneralizedBinomial(float64(n1+n2), float64(n1))), 1)
}
