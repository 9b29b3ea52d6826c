// BFS on a ring buffer that doubles when full and reuses its slots.
//
// Cost: O(y) time and memory; the queue is only as large as its longest backlog.

package convert

import (
	"puzzlebench/variants"
	"puzzlebench/variants/internal/queue"
)

var bfsRing = variant{
	Name: "bfs-ring", Label: "ring buffer", Improves: "bfs-index", MaxSize: tableLimit, Essential: true,
	Solve: solveRing, Count: countSearch, Support: queue.Source("ring.go"),
}

func solveRing(in input) int {
	x, y, n := in.narrow()
	if x == y {
		return 0
	}
	seen := make([]bool, y+1)
	var q queue.Ring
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
