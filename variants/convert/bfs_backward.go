package convert

import "puzzlebench/variants/internal/queue"

// Head-index BFS from y down to x, dividing only when the division is exact.
// Going up, every value has three successors; going down, a value has 1.8 on
// average, and they crowd together, so few are ever reached.
//
// Cost: time grows with the values reached, O(y) at worst; the visited table is O(y) memory.
//
//puzzlebench:variant name=bfs-backward label="backward BFS" improves=bfs-index max=1e8 counts=CountBackward
func SolveBackward(in Input) int {
	x, y, n := in.narrow()
	if x == y {
		return 0
	}
	seen := make([]bool, y+1)
	var q queue.Index
	q.Push(y)
	for steps := 1; q.Len() > 0; steps++ {
		for range q.Len() {
			for _, next := range predecessors(q.Pop(), n) {
				if next == x {
					return steps
				}
				if next > x && !seen[next] {
					seen[next] = true
					q.Push(next)
				}
			}
		}
	}
	return NoWay
}

// predecessors gives 0, which is below any x, in place of an inexact division.
func predecessors(v, n int32) [3]int32 {
	before := [3]int32{v - n}
	if v%2 == 0 {
		before[1] = v / 2
	}
	if v%3 == 0 {
		before[2] = v / 3
	}
	return before
}
