// Bottom-up DP from x to y: each value takes the best of v-n, v/2 and v/3.
// The table is a slice, read and written in ascending order.
//
// Cost: O(y) time and memory.

package convert

import "puzzlebench/variants"

var dpArray = variant{
	Name: "dp-array", Label: "DP in an array", Improves: "dp-map", MaxSize: tableLimit, Essential: true,
	Solve: solveDPArray, Count: countCells,
}

func solveDPArray(in input) int {
	x, y, n := in.narrow()
	if x > y {
		return variants.NoWay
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
		return variants.NoWay
	}
	return int(steps[y-x])
}
