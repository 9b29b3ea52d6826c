package convert

// The grid of memo-table, for n = 1. There a halvings and b thirdings always lead to
// y / 3^b >> a, so a whole row comes from one number by shifts, and the remainder of a
// thirding from that number and the next row's. No cell waits for a multiplication,
// and only a row's last cell can be the one from which to walk down to x. Any other n
// is left to memo-table.
//
// Cost: about log² y cells of a few additions each, and no memory.
//
//puzzlebench:variant name=memo-shifts label="memo by shifts" improves=memo-table
//puzzlebench:variant counts=CountStates profile=1e6
func SolveMemoShifts(in Input) int {
	if in.n != 1 || in.y < in.x {
		return SolveMemoTable(in)
	}
	return int(sweepShifts(uint64(in.x), uint64(in.y)))
}

func sweepShifts(x, y uint64) uint64 {
	// fromAbove[a] is the cost of coming down to cell a from the row above, less a + b:
	// every move counts once for its division, so that part is added only at the end.
	var fromAbove [64]uint64
	for a, v := 1, y>>1; v >= x; a, v = a+1, v>>1 {
		fromAbove[a&63] = noSteps
	}
	best := uint64(noSteps)
	for b, row := uint64(0), y; row >= x; b, row = b+1, row/3 {
		a, v, below, cost := uint64(0), row, row/3, fromAbove[0]
		for ; ; a++ {
			fromAbove[a&63] = cost + v - 3*below
			if v < 2*x {
				break
			}
			cost = min(cost+v&1, fromAbove[(a+1)&63])
			v, below = v>>1, below>>1
		}
		best = min(best, cost+a+b+v-x)
	}
	return best
}
