// The carry chain of avx2-carry in NEON assembly, for Arm: 16 digits a vector, and four
// vectors a step. NEON cannot gather the top bit of each byte, so its masks are built by
// giving each lane a bit and adding lanes in pairs. It is unavailable on other processors.
//
// Cost: O(digits) time and no memory.

package elevator

import _ "embed" // for the source shown in reports

//go:embed carry_arm64.s
var neonSource string

var neon = variant{
	Name: "neon", Label: "NEON", Improves: "swar", MaxSize: maxDigits,
	Unavailable: whyNoNEON, Solve: solveNEON, Support: neonSource,
}

func solveNEON(s storey) int { return solveCarryChain(s) }
