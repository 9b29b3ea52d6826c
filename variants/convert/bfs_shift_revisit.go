// Both mistakes at once: no visited check, and a dequeue that copies the queue.
//
// Cost: the square of bfs-revisit's exponential time.

package convert

import (
	"puzzlebench/variants"
	"puzzlebench/variants/internal/queue"
)

var bfsShiftRevisit = variant{
	Name: "bfs-shift-revisit", Label: "BFS with both mistakes", MaxSize: contestLimit,
	Limit: "at most 1,000,000 queued values", Accepts: queuesAtMost(1_000_000),
	Solve: solveShiftRevisit, Count: countShiftRevisit, Support: queue.Source("shift.go"),
}

func solveShiftRevisit(in input) int {
	x, y, n := in.narrow()
	if x == y {
		return 0
	}
	var q queue.Shift
	q.Push(x)
	for steps := 1; q.Len() > 0; steps++ {
		for range q.Len() {
			v := q.Pop()
			for _, next := range [...]int32{v + n, v * 2, v * 3} {
				if next == y {
					return steps
				}
				if next < y {
					q.Push(next)
				}
			}
		}
	}
	return variants.NoWay
}
