package elevator

// The carry chain of avx2-carry in NEON assembly, for Arm: 16 digits a vector, and four
// vectors a step. NEON cannot gather the top bit of each byte, so its masks are built by
// giving each lane a bit and adding lanes in pairs. It is unavailable on other processors.
//
// Cost: O(digits) time and no memory.
//
//puzzlebench:variant name=neon label="NEON" improves=swar needs=NeedsNEON show=carry_arm64.s
func SolveNEON(s Storey) int { return SolveCarryChain(s) }
