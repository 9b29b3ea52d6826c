// Head-index BFS with the bound y but no visited check. It is right, but it
// walks every sequence of operations instead of every value.
//
// Cost: time and memory exponential in the number of steps.

package convert

import (
	"puzzlebench/variants"
	"puzzlebench/variants/internal/queue"
)

var bfsRevisit = variant{
	Name: "bfs-revisit", Label: "no visited check", MaxSize: contestLimit,
	Limit: "at most 30,000,000 queued values", Accepts: queuesAtMost(30_000_000),
	Solve: solveRevisit, Count: countRevisit, Support: queue.Source("index.go"),
}

func solveRevisit(in input) int {
	x, y, n := in.narrow()
	if x == y {
		return 0
	}
	var q queue.Index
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
