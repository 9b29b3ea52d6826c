package elevator

// chain is what one block tells the next.
type chain struct {
	// carry is all ones if the digit before was rounded down, and low is 1 if the block's first digit is below 5.
	carry, low uint64
}

// AVX2 with fewer vector instructions, and a few more on the integer ports instead.
// With t = digit + (1 if the next digit is 5 or more), a digit costs min(t, 10-t), which is
// one table lookup. Only where t = 5 may it save a move, by going the way of the digit
// before it. That is how a carry passes through an adder, so one 64-bit addition
// settles 64 digits, as one settles eight in swar.
//
// Cost: O(digits) time, at 27 instructions for 64 digits, and no memory.
//
//puzzlebench:variant name=avx2-carry label="carry-chain AVX2" improves=avx2
//puzzlebench:variant needs=NeedsAVX2 show=carry_amd64.s
func SolveCarryChain(s Storey) int {
	if len(s) <= blockDigits {
		return SolveSWAR(s)
	}
	// A zero stands before the first digit, and is rounded down.
	moves, state := 0, chain{carry: ^uint64(0), low: 1}
	if s[0] >= '5' {
		moves, state.low = 1, 0
	}
	blocks := (len(s) - 1) / blockDigits
	moves += carryBlocks(&s[0], blocks, &state)

	tail := [blockDigits + 1]byte([]byte(zeros)) // trailing zeros cost nothing
	copy(tail[:], s[blocks*blockDigits:])
	return moves + carryBlocks(&tail[0], 1, &state)
}

const zeros = "00000000000000000000000000000000000000000000000000000000000000000"
