package elevator

const (
	groupDigits = 8 * blockDigits
	// Below fewestForPlanes digits, loading the tables and padding the last group cost more than the method saves.
	fewestForPlanes = 8 * groupDigits
)

// planes is what one group of eight blocks tells the next.
type planes struct {
	// high marks the digits from 5 in its last block, and middle the 4s and 5s.
	high, middle uint64 //nolint:unused // only the assembly touches them
	// saved is 1 if the last digit that was settled saved a move.
	saved uint64 //nolint:unused // likewise
}

// AVX-512 that settles 512 digits at once. In avx512-runs each block's mask goes to the integer units, and
// waits there for the block before, through four instructions in turn. Here two bits of each digit are gathered
// from eight blocks, and transposed into two vectors of masks. The runs are then found in all eight lanes
// together, and one addition passes the carry through them.
//
// Cost: O(digits) time, at 10 instructions for 64 digits, and no memory.
//
//puzzlebench:variant name=avx512-planes label="bit-plane AVX-512" improves=avx512-runs
//puzzlebench:variant needs=NeedsAVX512Bits show=planes_amd64.s
func SolvePlanes(s Storey) int {
	if len(s) < fewestForPlanes {
		return SolveWideRuns(s)
	}
	var state planes
	groups := len(s) / groupDigits
	moves := planeGroups(&s[0], groups, &state)

	var tail [groupDigits]byte // trailing zeros cost nothing, and the first of them settles the last digit
	copy(tail[:], s[groups*groupDigits:])
	return moves + planeGroups(&tail[0], 1, &state)
}
