// BFS that dequeues by advancing an index into a slice that only grows.
//
// Cost: O(y) time and memory; the queue keeps every value it has held.

package convert

import (
	"puzzlebench/variants"
	"puzzlebench/variants/internal/queue"
)

var bfsIndex = variant{
	Name: "bfs-index", Label: "head index", Improves: "bfs-reslice", MaxSize: tableLimit, Essential: true,
	Solve: solveIndex, Count: countSearch, Support: queue.Source("index.go"),
}

func solveIndex(in input) int {
	x, y, n := in.narrow()
	if x == y {
		return 0
	}
	seen := make([]bool, y+1)
	var q queue.Index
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
