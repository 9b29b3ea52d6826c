package convert

import "puzzlebench/variants/internal/queue"

// BFS that dequeues with q = q[1:], Go's usual shift. Nothing is copied on a
// dequeue, but the space at the front is lost, so append reallocates often.
//
// Cost: O(y) time and memory.
//
//puzzlebench:variant name=bfs-reslice label="q = q[1:]" improves=bfs-shift max=1e8 keep
//puzzlebench:variant counts=CountSearch show=../internal/queue/reslice.go
func SolveReslice(in Input) int {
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
	return NoWay
}
