package convert

import "puzzlebench/variants/internal/queue"

// BFS that dequeues by copying the rest of the queue down one place, which is
// what JavaScript's shift() does to a large array.
//
// Cost: O(y) dequeues that each move the whole queue, so close to O(y²) time; O(y) memory.
//
//puzzlebench:variant name=bfs-shift label="copy-down shift" max=1e6 keep
//puzzlebench:variant counts=CountShift show=../internal/queue/shift.go
func SolveShift(in Input) int {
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
	return NoWay
}
