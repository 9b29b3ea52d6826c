// BFS that dequeues with q = q[1:], Go's usual shift. Nothing is copied on a
// dequeue, but the space at the front is lost, so append reallocates often.
//
// Cost: O(y) time and memory.

package convert

import (
	"puzzlebench/variants"
	"puzzlebench/variants/internal/queue"
)

var bfsReslice = variant{
	Name: "bfs-reslice", Label: "q = q[1:]", Improves: "bfs-shift", MaxSize: tableLimit, Essential: true,
	Solve: solveReslice, Count: countSearch, Support: queue.Source("reslice.go"),
}

func solveReslice(in input) int {
	x, y, n := in.narrow()
	if x == y {
		return 0
	}
	seen := make([]bool, y+1)
	var q queue.Reslice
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
