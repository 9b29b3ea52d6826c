// BFS that dequeues by copying the rest of the queue down one place, which is
// what JavaScript's shift() does to a large array.
//
// Cost: O(y) dequeues that each move the whole queue, so close to O(y²) time; O(y) memory.

package convert

import (
	"puzzlebench/variants"
	"puzzlebench/variants/internal/queue"
)

var bfsShift = variant{
	Name: "bfs-shift", Label: "copy-down shift", MaxSize: contestLimit, Essential: true,
	Solve: solveShift, Count: countShift, Support: queue.Source("shift.go"),
}

func solveShift(in input) int {
	x, y, n := in.narrow()
	if x == y {
		return 0
	}
	seen := make([]bool, y+1)
	var q queue.Shift
	q.Push(x)
	for steps := 1; q.Len() > 0; steps++ {
		for range q.Len() {
			v := q.Pop()
			for _, next := range [...]int32{v + n, v * 2, v * 3} {
				if next == y {
					return steps
				}
				if next < y && !seen[next] {
					seen[next] = true
					q.Push(next)
				}
			}
		}
	}
	return variants.NoWay
}
