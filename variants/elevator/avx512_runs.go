package elevator

// The method of avx2-runs in AVX-512, with a block of 64 digits in one vector.
// Twice as wide is not twice as fast: the integer work on each mask is the same,
// and the loads of a digit's two neighbours now always straddle two cache lines.
//
// Cost: O(digits) time, at 16 instructions for 64 digits, and no memory.
//
//puzzlebench:variant name=avx512-runs label="one-mask AVX-512" improves=avx2-runs
//puzzlebench:variant needs=NeedsAVX512 show=wide_runs_amd64.s
func SolveWideRuns(s Storey) int { return sumRuns(s, true) }
