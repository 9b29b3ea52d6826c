package elevator

const blockDigits = 64

// runState is what one block tells the next about a run of lone digits that reaches its end.
type runState struct {
	lone  uint64
	carry uint64 //nolint:unused // only the assembly touches it
}

// AVX2 assembly: 32 digits a vector, two vectors a step. It is chosen at run
// time, and is unavailable on other processors.
//
// Call a digit high if it is 5 or more. Rounding every high digit up costs
// min(d, 9-d) for each digit, plus one wherever a high digit meets a low one.
// That is best except at a lone 4 between high digits or a lone 5 between low
// ones, where going the neighbours' way saves one move. Two adjacent digits
// cannot both do so, so every other one in a run counts, and the carry of one
// 64-bit addition picks those out.
//
// Cost: O(digits) time, close to that of reading them, and no memory.
//
//puzzlebench:variant name=avx2 label="AVX2" improves=swar needs=NeedsAVX2 show=blocks_amd64.s
func SolveAVX2(s Storey) int {
	if len(s) < blockDigits+2 {
		return SolveSWAR(s)
	}
	// A block reads one digit on each side of itself, so the first digit is settled here.
	first, high, nextHigh := int(s[0]-'0'), s[0] >= '5', s[1] >= '5'
	moves := min(first, 9-first)
	var state runState
	if high {
		moves++
	}
	if high != nextHigh {
		moves++
	}
	if first == 5 && !nextHigh {
		moves, state.lone = moves-1, 1
	}
	blocks := (len(s) - 2) / blockDigits
	moves += sumBlocks(&s[0], blocks, &state)

	var tail [blockDigits + 2]byte // trailing zeros cost nothing
	copy(tail[:], s[blocks*blockDigits:])
	return moves + sumBlocks(&tail[0], 1, &state)
}
