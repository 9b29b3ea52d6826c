package elevator

// AVX2 that hands the integer units one bit a digit, where avx2-carry hands them two.
// Only a 5 between low digits, or a 4 between high ones, can save a move. In a run of such
// digits the first saves, and then every second one. So a mask of them is all that is needed,
// and one subtraction finds every second bit of all the runs in it.
//
// Cost: O(digits) time, at 23 instructions for 64 digits, and no memory.
//
//puzzlebench:variant name=avx2-runs label="one-mask AVX2" improves=avx2-carry
//puzzlebench:variant needs=NeedsAVX2 show=runs_amd64.s
func SolveRuns(s Storey) int { return sumRuns(s, false) }

// sumRuns is told which loop to call, since what it handed to a function value would escape to the heap.
func sumRuns(s Storey, wide bool) int {
	if len(s) <= blockDigits+1 {
		return SolveSWAR(s)
	}
	// Blocks read the digit before them, so the first digit, which follows a zero, is settled here.
	t := int(s[0] - '0')
	if s[1] >= '5' {
		t++
	}
	moves, saved := min(t, 10-t), uint64(0)
	switch {
	case s[0] == '5' && t == 5:
		saved = 1 << 63 // the move that it saves cancels the zero's
	case s[0] >= '5':
		moves++
	}
	blocks := (len(s) - 2) / blockDigits
	tail := [blockDigits + 2]byte([]byte(zeros + "0")) // trailing zeros cost nothing
	copy(tail[:], s[blocks*blockDigits:])
	if wide {
		return moves + wideRunBlocks(&s[0], blocks, &saved) + wideRunBlocks(&tail[0], 1, &saved)
	}
	return moves + runBlocks(&s[0], blocks, &saved) + runBlocks(&tail[0], 1, &saved)
}
