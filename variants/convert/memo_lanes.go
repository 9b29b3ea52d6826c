package convert

import "math/bits"

// diagonals is what the sweep starts from. Lane b is the row of b thirdings.
type diagonals struct {
	// rows holds each row's first value, or 0 if that is below x. The even rows come first.
	rows [2][8]int32
	x, n int32
	// inverse times a multiple of n is the quotient, and times anything else is more than mostWalk.
	inverse, mostWalk uint32
}

// The grid of memo-table, swept by diagonals in AVX2. A cell needs the one to its left and the one
// above it, so within a row each must wait for the last. But both lie on the diagonal before its own,
// so all cells of a diagonal can be worked out at once, one in each lane. Sixteen lanes hold the
// grid of any y below 3¹⁶. A larger y, or an n that shares a factor with 6, is left to memo-table.
//
// Cost: about log y steps of 45 instructions, and no memory.
//
//puzzlebench:variant name=memo-lanes label="memo in vector lanes" improves=memo-table
//puzzlebench:variant needs=NeedsAVX2 counts=CountStates show=lanes_amd64.s
func SolveMemoLanes(in Input) int {
	const widest, noWay = 43_046_721, 1 << 28 // 3¹⁶, and what the sweep returns at least if there is none
	if in.n%2 == 0 || in.n%3 == 0 || max(in.y, in.n) >= widest || in.y < in.x {
		return SolveMemoTable(in)
	}
	x, y, n := uint32(in.x), uint32(in.y), uint32(in.n)
	var grid diagonals
	grid.x, grid.n, grid.inverse, grid.mostWalk = int32(x), int32(n), uint32(inverseOfOdd(uint64(n))), y/n
	for b, v := 0, int32(y); v >= grid.x; b, v = b+1, third(v, n) {
		grid.rows[b&1][b>>1&7] = v
	}
	if steps := sweepDiagonals(&grid, bits.Len32(y)-bits.Len32(x)); steps < noWay {
		return steps
	}
	return NoWay
}

// third divides whichever of v, v - n and v - 2n is a multiple of 3. Multiplying by the inverse of 3 modulo 2³²
// does that to a multiple, and throws the other two a third of the way round, so the least is the quotient.
func third(v int32, n uint32) int32 {
	const inverseOf3, aboveZero = 0xAAAAAAAB, 1 << 29
	t, step := uint32(v)*inverseOf3+aboveZero, n*inverseOf3
	return int32(min(t, t-step, t-2*step) - aboveZero)
}
