package convert

// Bottom-up DP from x to y: each value takes the best of v-n, v/2 and v/3.
// The table is a slice, read and written in ascending order.
//
// Cost: O(y) time and memory.
//
//puzzlebench:variant name=dp-array label="DP in an array" improves=dp-map max=1e8 keep
//puzzlebench:variant counts=CountCells profile=1e6
func SolveDPArray(in Input) int {
	x, y, n := in.narrow()
	if x > y {
		return NoWay
	}
	steps := make([]int32, y-x+1) // steps[v-x] leads to v
	steps[0] = 0
	for v := x + 1; v <= y; v++ {
		best := int32(unreached)
		if v-n >= x {
			best = min(best, steps[v-n-x]+1)
		}
		if v%2 == 0 && v/2 >= x {
			best = min(best, steps[v/2-x]+1)
		}
		if v%3 == 0 && v/3 >= x {
			best = min(best, steps[v/3-x]+1)
		}
		steps[v-x] = best
	}
	if steps[y-x] == unreached {
		return NoWay
	}
	return int(steps[y-x])
}
