package convert

import "puzzlebench/variants/internal/queue"

// BFS on a ring buffer that doubles when full and reuses its slots.
//
// Cost: O(y) time and memory; the queue is only as large as its longest backlog.
//
//puzzlebench:variant name=bfs-ring label="ring buffer" improves=bfs-index max=1e8 keep
//puzzlebench:variant counts=CountSearch show=../internal/queue/ring.go
func SolveRing(in Input) int {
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
	return NoWay
}
