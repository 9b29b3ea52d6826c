package convert

import "puzzlebench/variants/internal/queue"

// Head-index BFS with the bound y but no visited check. It is right, but it
// walks every sequence of operations instead of every value.
//
// Cost: time and memory exponential in the number of steps.
//
//puzzlebench:variant name=bfs-revisit label="no visited check" max=1e6
//puzzlebench:variant limit=AtMost30MillionQueued counts=CountRevisit show=../internal/queue/index.go
func SolveRevisit(in Input) int {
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
	return NoWay
}
