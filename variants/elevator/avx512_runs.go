// The method of avx2-runs in AVX-512, with a block of 64 digits in one vector.
// Twice as wide is not twice as fast: the integer work on each mask is the same,
// and the loads of a digit's two neighbours now always straddle two cache lines.
//
// Cost: O(digits) time, at 16 instructions for 64 digits, and no memory.

package elevator

import _ "embed" // for the source shown in reports

//go:embed wide_runs_amd64.s
var avx512RunsSource string

var avx512Runs = variant{
	Name: "avx512-runs", Label: "one-mask AVX-512", Improves: "avx2-runs", MaxSize: maxDigits,
	Unavailable: whyNoAVX512(), Solve: solveWideRuns, Support: avx512RunsSource,
}

func solveWideRuns(s storey) int { return sumRuns(s, true) }
