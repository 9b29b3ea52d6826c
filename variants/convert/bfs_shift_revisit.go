package convert

import "puzzlebench/variants/internal/queue"

// Both mistakes at once: no visited check, and a dequeue that copies the queue.
//
// Cost: the square of bfs-revisit's exponential time.
//
//puzzlebench:variant name=bfs-shift-revisit label="BFS with both mistakes" max=1e6
//puzzlebench:variant limit=AtMost1MillionQueued counts=CountShiftRevisit show=../internal/queue/shift.go
func SolveShiftRevisit(in Input) int {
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
	return NoWay
}
