package convert

import "puzzlebench/variants/internal/queue"

// BFS that dequeues by advancing an index into a slice that only grows.
//
// Cost: O(y) time and memory; the queue keeps every value it has held.
//
//puzzlebench:variant name=bfs-index label="head index" baseline improves=bfs-reslice max=1e8 keep
//puzzlebench:variant counts=CountSearch profile=1e6 show=../internal/queue/index.go
func SolveIndex(in Input) int {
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
	return NoWay
}
