package convert

import "puzzlebench/variants/internal/queue"

// A published attempt, kept as a counter-example. It has no visited or bound
// check, and gives up at the first value whose three successors all pass y,
// although smaller values may still be waiting. It answers -1 for 1 to 4 with
// n = 2, where 2 is right.
//
// Cost: exponential in the number of steps. It is never timed.
//
//puzzlebench:variant name=bfs-early-exit label="early exit" max=1e4 wrong
func SolveEarlyExit(in Input) int {
	x, y, n := in.narrow()
	distance := map[int32]int{x: 0}
	var q queue.Index
	for q.Push(x); ; {
		v := q.Pop()
		successors := [...]int32{v + n, v * 2, v * 3}
		if v == y || min(successors[0], successors[1], successors[2]) > y {
			break
		}
		for _, next := range successors {
			if _, noted := distance[next]; !noted {
				distance[next] = distance[v] + 1
			}
			q.Push(next)
		}
	}
	if steps, noted := distance[y]; noted {
		return steps
	}
	return NoWay
}
